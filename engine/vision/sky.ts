import { boxMean, mapPlane, meanOf, newPlane, type Plane, resizePlane } from "../image/plane.ts";
import { distanceFromInside, edgeDoubt, INSIDE, matte, OUTSIDE, trimapOf, UNKNOWN, unmix } from "./matting.ts";
import { bestOutline, OUTLINE_SIZE, type Outliner } from "./outliner.ts";
import type { Pixels } from "./preview.ts";
import {
  above,
  componentsOf,
  meanWithin,
  placesOf,
  pointAt,
  regionOf,
  regionOverlap,
  spreadOut,
  union,
} from "./regions.ts";

/** A picture has a sky if this share of its patches are this likely to be sky. */
const LEAST_SKY = { share: 0.004, probability: 0.8 };
/** Where the rough map gives this probability, there may be sky among twigs. */
const AMONG_TWIGS = 0.15;
/** Gaps are looked for up to this many patches beside or above the sky. Below it they would be reflections. */
const GAP_REACH = 5;
/** How close a gap's colour must be to the open sky's, where sky is unlikely and where it is likely. */
const SAME_COLOUR = { unlikely: 0.045, likely: 0.11 };
const GAP_ROUNDS = 3;
const MAX_PARTS = 4;

export const hasSky = (rough: Plane): boolean => meanOf(above(rough, LEAST_SKY.probability)) >= LEAST_SKY.share;

/** SAM's outline of each large part of the sky. The rough map says where to ask, and which answers to believe. */
async function outlineSky(rough: Plane, outline: Outliner): Promise<Plane | undefined> {
  const likely = resizePlane(rough, OUTLINE_SIZE);
  const smooth = boxMean(rough, 1);
  const pointsOf = (places: number[]): number[][] => places.map((at) => pointAt(rough, at));
  const ground = placesOf(mapPlane(smooth, (probability) => probability < 0.15 ? 1 : 0));
  const nextToSky = ground.toSorted((a, b) => smooth.values[b] - smooth.values[a]).slice(0, 1 + ground.length / 2);
  const exclude = spreadOut(pointsOf(nextToSky), 4);
  const outlines: Plane[] = [];
  for (const part of componentsOf(above(rough, 0.7)).filter(({ length }) => length >= 3).slice(0, MAX_PARTS)) {
    const surest = part.toSorted((a, b) => smooth.values[b] - smooth.values[a]).slice(0, 1 + 0.6 * part.length);
    const points = spreadOut(pointsOf(surest), Math.min(5, Math.ceil(part.length / 20)));
    const wanted = resizePlane(regionOf(part, rough), OUTLINE_SIZE);
    const best = bestOutline(
      await outline({ points, exclude }),
      ({ logits }) => regionOverlap(above(logits, 0), wanted),
    );
    if (meanWithin(likely, above(best, 0)) > 0.55) outlines.push(best);
  }
  return outlines.length > 0 ? union(outlines) : undefined;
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

/** The pixels outside the open sky that have its colour. Each round goes on from what the last one found. */
function gapsOfSky(pixels: Pixels, open: Plane, rough: Plane): Plane {
  // A lone patch that looks like sky is more often a reflection or white paint.
  const support = boxMean(rough, 1).values;
  const supported = mapPlane(rough, (probability, at) => Math.min(probability, 3 * support[at] - 0.3));
  const nearness = nearnessOf(supported).values;
  const tolerance = mapPlane(
    supported,
    (probability, at) =>
      Math.max(SAME_COLOUR.unlikely * Math.min(1, 3 * nearness[at]), SAME_COLOUR.likely * Math.min(1, 2 * probability)),
  );
  const allowed = resizePlane(tolerance, pixels).values;
  let known = mapPlane(open, (known, at) => known === OUTSIDE && allowed[at] > 0 ? UNKNOWN : known);
  let gaps = newPlane(pixels);
  for (let round = 0; round < GAP_ROUNDS; round++) {
    const found = gaps.values;
    const alike = mapPlane(distanceFromInside(pixels, known), (distance, at) => found[at] || +(distance < allowed[at]));
    // A pixel or two of the right colour is chance, and would speckle a pale wall.
    const around = boxMean(alike, 1).values;
    gaps = mapPlane(alike, (isAlike, at) => around[at] > 0.6 ? isAlike : 0);
    known = mapPlane(known, (value, at) => gaps.values[at] && around[at] > 0.99 ? INSIDE : value);
  }
  return gaps;
}

/** An outline passes round trees, wires and lattices. The sky that shows through them is found by its colour. */
export async function skyMatte(pixels: Pixels, rough: Plane, outline: Outliner): Promise<Plane> {
  const outlined = await outlineSky(rough, outline);
  const likely = resizePlane(rough, pixels).values;
  const logits = resizePlane(outlined ?? mapPlane(rough, (probability) => probability - 0.8), pixels);
  const open = mapPlane(logits, (logit, at) => logit > 0 && likely[at] > 0.05 || likely[at] > 0.97 ? 1 : 0);
  const doubt = edgeDoubt(pixels);
  const edge = trimapOf(open, doubt);

  const gaps = gapsOfSky(pixels, edge, rough);
  const besideGap = boxMean(gaps, doubt).values;

  // Twigs mix with the sky unevenly. Haze mixes evenly, and a hazy mountain is not sky.
  const mixed =
    unmix(pixels, mapPlane(edge, (known, at) => known === OUTSIDE && likely[at] > AMONG_TWIGS ? UNKNOWN : known)).alpha;
  const smoothed = boxMean(mixed, 1).values;
  const unevenness = boxMean(mapPlane(mixed, (alpha, at) => Math.abs(alpha - smoothed[at])), 3).values;

  const trimap = mapPlane(edge, (known, at) => {
    if (known === INSIDE || known === OUTSIDE && gaps.values[at]) return INSIDE;
    const isTwigs = unevenness[at] > 0.04 && mixed.values[at] > 0.03;
    return known === UNKNOWN || besideGap[at] > 1e-3 || isTwigs ? UNKNOWN : OUTSIDE;
  });
  return matte(pixels, trimap, boxMean(union([open, gaps]), 1));
}
