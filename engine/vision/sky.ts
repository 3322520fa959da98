import { clamp } from "../image/clamp.ts";
import { boxMean, mapPlane, meanOf, type Plane, resizePlane } from "../image/plane.ts";
import { edgeDoubt, edgeStrength, INSIDE, matte, OUTSIDE, trimapOf, UNKNOWN, unmix } from "./matting.ts";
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
import { gapsOfSky, grownWhereSmooth, withClouds } from "./sky_gaps.ts";

/** A picture has a sky if this share of its patches are this likely to be sky. */
const LEAST_SKY = { share: 0.004, probability: 0.8 };
/** Where the rough map gives this probability, there may be sky among twigs. */
const AMONG_TWIGS = 0.15;
/** A border along which the colour changes by less than this is no horizon, and fades over this share of the picture. */
const NO_EDGE = 0.022;
const FADE = 0.012;
/** Masts and cables can cut a sky into many parts. */
const MAX_PARTS = 8;
/** An outline is believed if the rough map gives it this probability on average. */
const LIKELY_PART = 0.55;
/** The map doubts every patch that a cable crosses. So less will do if this share has hardly any change of colour. */
const PLAIN_PART = { probability: 0.35, share: 0.5, change: 0.04 };

export const hasSky = (rough: Plane): boolean => meanOf(above(rough, LEAST_SKY.probability)) >= LEAST_SKY.share;

/** SAM's outline of each large part of the sky. The rough map says where to ask, and which answers to believe. */
async function outlineSky(rough: Plane, edges: Plane, outline: Outliner): Promise<Plane | undefined> {
  const plain = mapPlane(resizePlane(edges, OUTLINE_SIZE), (change) => Number(change < PLAIN_PART.change));
  const likely = resizePlane(rough, OUTLINE_SIZE);
  const smooth = boxMean(rough, 1);
  const pointsOf = (places: number[]): number[][] => places.map((at) => pointAt(rough, at));
  const ground = placesOf(mapPlane(smooth, (probability) => probability < 0.15 ? 1 : 0));
  const nextToSky = ground.toSorted((a, b) => smooth.values[b] - smooth.values[a]).slice(0, 1 + ground.length / 2);
  const exclude = spreadOut(pointsOf(nextToSky), 4);
  const outlines: Plane[] = [];
  const tried = mapPlane(rough, () => 0);
  for (let round = 0; round < MAX_PARTS; round++) {
    // A mast or a bank of cloud can cut an outline short. What it leaves is asked about in its turn.
    const covered = outlines.length > 0 ? resizePlane(above(union(outlines), 0), rough) : mapPlane(rough, () => 0);
    const [part] = componentsOf(
      mapPlane(rough, (probability, at) => Number(probability > 0.7 && covered.values[at] < 0.5 && !tried.values[at])),
    );
    if (!part || part.length < 3) break;
    for (const at of round > 0 ? part : []) tried.values[at] = 1;
    const surest = part.toSorted((a, b) => smooth.values[b] - smooth.values[a]).slice(0, 1 + 0.6 * part.length);
    const points = spreadOut(pointsOf(surest), Math.min(5, Math.ceil(part.length / 20)));
    const wanted = resizePlane(regionOf(part, rough), OUTLINE_SIZE);
    const best = bestOutline(
      await outline({ points, exclude }),
      ({ logits }) => regionOverlap(above(logits, 0), wanted),
    );
    const region = above(best, 0);
    const likelihood = meanWithin(likely, region);
    const isPlainSky = likelihood > PLAIN_PART.probability && meanWithin(plain, region) > PLAIN_PART.share;
    if (likelihood > LIKELY_PART || (round > 0 && isPlainSky)) outlines.push(best);
  }
  return outlines.length > 0 ? union(outlines) : undefined;
}

/** Where the sky ends in haze, or the outline has simply stopped, a hard border would draw a line on the picture. */
function fadedWhereEdgeless(sky: Plane, edges: Plane): Plane {
  const radius = Math.ceil(FADE * Math.max(sky.width, sky.height));
  const blurred = (plane: Plane): Float32Array => boxMean(boxMean(plane, radius), radius).values;
  const border = mapPlane(boxMean(sky, 1), (share) => share * (1 - share));
  const amount = blurred(border);
  const strength = blurred(mapPlane(border, (weight, at) => weight * Math.min(edges.values[at], 3 * NO_EDGE)));
  const soft = blurred(sky);
  return mapPlane(sky, (alpha, at) => {
    const fading = clamp(2 * (1.5 - strength[at] / (amount[at] + 1e-9) / NO_EDGE), 0, 1);
    return alpha + fading * (soft[at] - alpha);
  });
}

export async function skyMatte(pixels: Pixels, rough: Plane, outline: Outliner): Promise<Plane> {
  const edges = edgeStrength(pixels);
  const outlined = await outlineSky(rough, edges, outline);
  const likely = resizePlane(rough, pixels);
  const logits = resizePlane(outlined ?? mapPlane(rough, (probability) => probability - 0.8), pixels);
  const isOpen = (logit: number, probability: number): boolean => logit > 0 && probability > 0.05 || probability > 0.97;
  const outlinedSky = mapPlane(logits, (logit, at) => Number(isOpen(logit, likely.values[at])));
  const doubt = edgeDoubt(pixels);
  const open = withClouds(grownWhereSmooth(outlinedSky, doubt, edges, likely), pixels, likely);
  const edge = trimapOf(open, doubt);
  const gaps = gapsOfSky(pixels, edge, rough, edges);
  const besideGap = boxMean(gaps, doubt).values;

  // Twigs mix with the sky unevenly. Haze mixes evenly, and a hazy mountain is not sky.
  const amongTwigs = mapPlane(
    edge,
    (known, at) => known === OUTSIDE && likely.values[at] > AMONG_TWIGS ? UNKNOWN : known,
  );
  const mixed = unmix(pixels, amongTwigs).alpha;
  const smoothed = boxMean(mixed, 1).values;
  const unevenness = boxMean(mapPlane(mixed, (alpha, at) => Math.abs(alpha - smoothed[at])), 3).values;

  const deepInGap = boxMean(gaps, 1).values;
  const trimap = mapPlane(edge, (known, at) => {
    if (known === INSIDE || deepInGap[at] > 0.99) return INSIDE;
    const isTwigs = unevenness[at] > 0.04 && mixed.values[at] > 0.03;
    return known === UNKNOWN || besideGap[at] > 1e-3 || isTwigs ? UNKNOWN : OUTSIDE;
  });
  const sky = matte(pixels, trimap, boxMean(union([open, gaps]), 1));
  return fadedWhereEdgeless(sky, edges);
}
