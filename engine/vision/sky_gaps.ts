// An outline passes round trees, wires and lattices, and stops short of the horizon. This finds the sky that it leaves.
import { boxMean, mapPlane, newPlane, type Plane, resizePlane } from "../image/plane.ts";
import { distancesFrom, INSIDE, OUTSIDE, UNKNOWN } from "./matting.ts";
import type { Pixels } from "./preview.ts";
import { above, componentsOf, placesOf } from "./regions.ts";

/** The sky goes on where the colour changes by less than this across a pixel, while it is at least this likely. */
const SMOOTH = { change: 0.02, probability: 0.1 };
/** Gaps are looked for up to this many patches beside or above the sky, and wherever the rough map suggests them. */
const GAP_REACH = 6;
/** How close a gap's colour must be to the open sky's, where sky is unlikely and where it is likely. */
const SAME_COLOUR = { unlikely: 0.06, likely: 0.25 };
/** A gap must also be this many times further from the colour of the ground around it than from the sky's. */
const UNLIKE_GROUND = 2.5;
const GAP_ROUNDS = 3;
const CLOUD_PROBABILITY = 0.65;
/** This share of a gap's rim must lie on edges, across which the colour changes by this much. */
const FRAME = { share: 0.85, change: 0.09 };

/** Region growing, from `margin` pixels inside the region. */
export function grownWhereSmooth(region: Plane, margin: number, edges: Plane, likely: Plane): Plane {
  const core = boxMean(region, margin).values;
  // The mean closes the one weak pixel through which the sky would leak.
  const change = boxMean(edges, 1).values;
  const passable = mapPlane(
    likely,
    (probability, at) => Number(change[at] < SMOOTH.change && probability > SMOOTH.probability),
  );
  const grown = mapPlane(region, (inside) => inside);
  for (const part of componentsOf(passable)) {
    if (!part.some((at) => core[at] > 0.999)) continue;
    for (const at of part) grown.values[at] = 1;
  }
  return grown;
}

/** An outline may pass round a cloud. Unlike a bird or a mast, a cloud is likely to be sky and is as bright as the rest. */
export function withClouds(sky: Plane, { rgb }: Pixels, likely: Plane): Plane {
  const meanAt = (places: number[], read: (at: number) => number): number =>
    places.reduce((sum, at) => sum + read(at), 0) / places.length;
  const greenAt = (at: number): number => rgb[3 * at + 1];
  const usual = meanAt(placesOf(sky), greenAt);
  const filled = mapPlane(sky, (inside) => inside);
  for (const hole of componentsOf(mapPlane(sky, (inside) => 1 - inside))) {
    if (meanAt(hole, (at) => likely.values[at]) < CLOUD_PROBABILITY || meanAt(hole, greenAt) < 0.9 * usual) continue;
    for (const at of hole) filled.values[at] = 1;
  }
  return filled;
}

/** For each patch, how near the sky is beside or below it: from 1 where it touches to 0 beyond `GAP_REACH`. */
function nearnessOf(sky: Plane): Plane {
  const { width, height, values } = sky;
  return mapPlane(sky, (_, at) => {
    const x = at % width, y = Math.floor(at / width);
    let nearness = 0;
    for (let v = Math.max(0, y - 1); v < Math.min(height, y + GAP_REACH); v++) {
      for (let u = Math.max(0, x - GAP_REACH); u < Math.min(width, x + GAP_REACH + 1); u++) {
        const distance = Math.hypot(u - x, v < y ? GAP_REACH - 1 : v - y);
        if (values[v * width + u] > 0.5) nearness = Math.max(nearness, 1 - distance / (GAP_REACH + 1));
      }
    }
    return nearness;
  });
}

/** A true gap is framed by edges, or by the open sky. A patch of a lake or of a hazy mountain just fades away. */
function framed(gaps: Plane, open: Plane, edges: Plane): Plane {
  const depth = boxMean(gaps, 1).values;
  const besideEdge = boxMean(above(edges, FRAME.change), 2).values;
  const result = newPlane(gaps);
  for (const gap of componentsOf(gaps)) {
    const rim = gap.filter((at) => depth[at] < 0.99);
    const unframed = rim.filter((at) => besideEdge[at] < 0.01 && open.values[at] === OUTSIDE);
    if (unframed.length > (1 - FRAME.share) * rim.length) continue;
    for (const at of gap) result.values[at] = 1;
  }
  return result;
}

/** The pixels beyond the open sky, a trimap, that have its colour. Each round goes on from what the last one found. */
export function gapsOfSky(pixels: Pixels, open: Plane, rough: Plane, edges: Plane): Plane {
  // A lone patch that looks like sky is more often a reflection or white paint.
  const support = boxMean(rough, 1).values;
  const supported = mapPlane(rough, (probability, at) => Math.min(probability, 4 * support[at] - 0.15));
  const nearness = nearnessOf(supported).values;
  // What has the sky's colour well below all of the sky is water.
  const lowestRow = Math.floor(supported.values.findLastIndex((probability) => probability > 0.5) / rough.width);
  const tolerance = mapPlane(supported, (_, at) => {
    if (Math.floor(at / rough.width) > lowestRow + 1) return 0;
    const ifNear = SAME_COLOUR.unlikely * Math.min(1, 3 * nearness[at]);
    return Math.max(ifNear, SAME_COLOUR.likely * Math.min(1, 5 * support[at] - 0.1));
  });
  const allowed = resizePlane(tolerance, pixels).values;
  const wanted = mapPlane(open, (known, at) => Number(known !== INSIDE && allowed[at] > 0));
  let known = open;
  let gaps = newPlane(pixels);
  for (let round = 0; round < GAP_ROUNDS; round++) {
    const found = gaps.values;
    const fromSky = distancesFrom(pixels, known, INSIDE, wanted);
    const ground = mapPlane(fromSky, (distance, at) => distance < allowed[at] ? UNKNOWN : open.values[at]);
    const fromGround = distancesFrom(pixels, ground, OUTSIDE, wanted).values;
    const alike = mapPlane(fromSky, (distance, at) => {
      const limit = Math.min(allowed[at], Math.max(0.6 * SAME_COLOUR.unlikely, fromGround[at] / UNLIKE_GROUND));
      return found[at] || Number(distance < limit);
    });
    // A pixel or two of the right colour is chance, and would speckle a pale wall.
    const around = boxMean(alike, 1).values;
    gaps = mapPlane(alike, (isAlike, at) => around[at] > 0.4 ? isAlike : 0);
    known = mapPlane(known, (value, at) => around[at] > 0.99 ? INSIDE : value);
  }
  return framed(gaps, open, edges);
}
