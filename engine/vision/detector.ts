// DETR (Carion and others, 2020) puts boxes around 80 kinds of thing.
import { clamp } from "../image/clamp.ts";
import { type Box, distinct } from "./boxes.ts";
import { IMAGENET, planesOf, squared } from "./model_input.ts";
import { ourGraph, runModel } from "./onnx.ts";
import type { Pixels } from "./preview.ts";

/**
 * DETR's own preprocessing keeps the shape, with a short side of 800. On 13 photos of people that took over twice as
 * long, made no mask better, and lost a person from two groups.
 */
const SIDE = 640;
/** The classes of COCO, and then "nothing". */
const CLASSES = 92;
const PERSON = 1;
const ANIMALS = { first: 16, last: 25 };
const MIN_SCORE = 0.7;

export interface Thing {
  kind: "person" | "animal" | "other";
  box: Box;
  score: number;
}

/** The surest first. */
export async function detectThings(pixels: Pixels, weights: string): Promise<Thing[]> {
  const picture = planesOf(await squared(pixels, SIDE), IMAGENET);
  const { classes, boxes } = await runModel(ourGraph("detr", weights), () => picture);
  const things: Thing[] = [];
  for (let slot = 0; slot < boxes.length / 4; slot++) {
    const scores = classes.subarray(slot * CLASSES, (slot + 1) * CLASSES - 1);
    const score = Math.max(...scores);
    if (score < MIN_SCORE) continue;
    const id = scores.indexOf(score);
    const [x, y, width, height] = boxes.subarray(4 * slot);
    const box = [x - width / 2, y - height / 2, x + width / 2, y + height / 2].map((it) => clamp(it, 0, 1));
    things.push({
      kind: id === PERSON ? "person" : id >= ANIMALS.first && id <= ANIMALS.last ? "animal" : "other",
      box,
      score,
    });
  }
  return distinct(things, 0.8);
}
