import { boxMean, mapPlane, meanOf, type Plane, resizePlane } from "../image/plane.ts";
import { areaOf, type Box, centreOf, overlap } from "./boxes.ts";
import type { Thing } from "./detector.ts";
import { bestOutline, OUTLINE_SIZE, type Outliner, type Prompt, tidied } from "./outliner.ts";
import {
  above,
  boxAround,
  componentsOf,
  meanWithin,
  placesOf,
  pointAt,
  regionOf,
  regionOverlap,
  spreadOut,
  union,
  valueAt,
} from "./regions.ts";

/** A picture has a subject if this share of its patches are this likely to be part of one. */
const LEAST_SUBJECT = { share: 0.003, probability: 0.85 };
/** An outline belongs to the subject if the rough map is this sure of it on average. */
const BELONGS = 0.6;
/** The chair that someone sits on is near the subject without being it. */
const THING_BELONGS = 0.8;
const MAX_THINGS = 16;
const MAX_FURTHER_PARTS = 3;

export const hasSubject = (rough: Plane): boolean =>
  meanOf(above(rough, LEAST_SUBJECT.probability)) >= LEAST_SUBJECT.share;

/** Of SAM's readings of a prompt, the one that it trusts and that fills the box and obeys the points. */
export async function outlineObject(prompt: Prompt, outline: Outliner): Promise<Plane> {
  const { box, points = [], exclude = [] } = prompt;
  return tidied(bestOutline(await outline(prompt), ({ logits, score }) => {
    const region = above(logits, 0);
    const wrong = points.filter((it) => !valueAt(region, it)).length +
      exclude.filter((it) => valueAt(region, it)).length;
    const fit = box ? overlap(box, boxAround(placesOf(region), region)) + 0.5 * meanOf(region) / areaOf(box) : 0;
    return score + fit - wrong;
  }));
}

/** Where the subject is, without its outline. It is the box of the rough map's larger parts. */
export function subjectBox(rough: Plane): Box | undefined {
  if (!hasSubject(rough)) return undefined;
  const parts = componentsOf(above(rough, BELONGS));
  return boxAround(parts.filter(({ length }) => length >= 0.2 * parts[0].length).flat(), rough);
}

/** People, animals and things that the rough map points at, each whole; then whatever else it points at. */
export async function outlineSubject(rough: Plane, things: Thing[], outline: Outliner): Promise<Plane | undefined> {
  const likely = resizePlane(rough, OUTLINE_SIZE);
  const outlines: Plane[] = [];
  const isNear = ({ box }: Thing): boolean => valueAt(boxMean(rough, 1), centreOf(box)) > 0.3;
  const largest = Math.max(...things.filter(isNear).map(({ box }) => areaOf(box)));
  const wanted = things.filter((thing) => isNear(thing) && areaOf(thing.box) > largest / 20);
  for (const { box, kind } of wanted.slice(0, MAX_THINGS)) {
    const logits = await outlineObject({ box }, outline);
    if (meanWithin(likely, above(logits, 0)) > (kind === "other" ? THING_BELONGS : BELONGS)) outlines.push(logits);
  }

  const total = placesOf(above(rough, BELONGS)).length;
  const tried = mapPlane(rough, () => 0);
  for (let round = 0; round < MAX_FURTHER_PARTS; round++) {
    // The rough map spills a patch beyond what it points at.
    const covered = outlines.length > 0 ? boxMean(resizePlane(above(union(outlines), 0), rough), 1) : tried;
    const isLeft = (probability: number, at: number): boolean =>
      probability > BELONGS && covered.values[at] < 0.1 && !tried.values[at];
    const [part] = componentsOf(mapPlane(rough, (probability, at) => isLeft(probability, at) ? 1 : 0));
    if (!part || part.length < 0.1 * total) break;
    for (const at of part) tried.values[at] = 1;
    const logits = await outlinePart(part, rough, outline);
    if (meanWithin(likely, above(logits, 0)) > BELONGS) outlines.push(logits);
  }
  if (outlines.length === 0) return undefined;
  // Deep inside the rough map's subject, SAM gets the benefit of its doubts.
  const depth = resizePlane(boxMean(rough, 1), OUTLINE_SIZE).values;
  return tidied(mapPlane(union(outlines), (logit, at) => logit + 20 * Math.max(0, depth[at] - 0.88)));
}

/** SAM is asked by the part's box and by its points, and the answer that is most like the part wins. */
async function outlinePart(part: number[], rough: Plane, outline: Outliner): Promise<Plane> {
  const region = regionOf(part, rough);
  const depth = boxMean(mapPlane(region, (inside, at) => inside * rough.values[at]), 2).values;
  const core = part.toSorted((a, b) => depth[b] - depth[a]).slice(0, 1 + part.length / 3);
  const points = spreadOut(core.map((at) => pointAt(rough, at)), 3);
  const box = boxAround(part, rough);
  const answers = [
    ...await outline({ box }),
    ...await outline({ box, points }),
    ...await outline({ points: points.slice(0, 1) }),
  ];
  const wanted = resizePlane(region, OUTLINE_SIZE);
  return tidied(bestOutline(answers, ({ logits, score }) => regionOverlap(above(logits, 0), wanted) + 0.5 * score));
}
