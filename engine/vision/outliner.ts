// SAM 2.1 (Ravi and others, 2024) outlines whatever a box or some points indicate.
import { boxMean, mapPlane, type Plane } from "../image/plane.ts";
import type { Box } from "./boxes.ts";
import { IMAGENET, planesOf, squared } from "./model_input.ts";
import { type Input, ourGraph, runModel } from "./onnx.ts";
import type { Pixels } from "./preview.ts";
import { above, componentsOf } from "./regions.ts";

/** SAM 2's own preprocessing squeezes every picture into this square. */
const SIDE = 1024;
/** Outlines are planes of this many pixels square, whatever the picture's shape. */
export const OUTLINE_SIZE = { width: 256, height: 256 };
const FEATURE_SHAPES: Record<string, number[]> = {
  fine: [1, 32, 256, 256],
  middle: [1, 64, 128, 128],
  coarse: [1, 256, 64, 64],
};
const LABELS = { exclude: 0n, include: 1n, topLeft: 2n, bottomRight: 3n };
/** A speck or a hole below this share of an outline's area is noise. */
const SPECK = 0.004;

export interface Prompt {
  box?: Box;
  points?: number[][];
  exclude?: number[][];
}

interface Outline {
  /** Positive inside. */
  logits: Plane;
  /** How good the model takes it to be, from 0 to 1. */
  score: number;
}

/** Gives three readings of a prompt, such as a sleeve, a coat and a person. */
export type Outliner = (prompt: Prompt) => Promise<Outline[]>;

/** Reading the picture takes seconds; each prompt then takes a twentieth of one. */
export async function outlinerFor(pixels: Pixels, weights: string): Promise<Outliner> {
  const picture = planesOf(await squared(pixels, SIDE), IMAGENET);
  const features = await runModel(ourGraph("sam_encoder", weights), () => picture);
  return async ({ box, points = [], exclude = [] }) => {
    const marks = [
      ...box ? [{ at: box.slice(0, 2), label: LABELS.topLeft }, { at: box.slice(2), label: LABELS.bottomRight }] : [],
      ...points.map((at) => ({ at, label: LABELS.include })),
      ...exclude.map((at) => ({ at, label: LABELS.exclude })),
    ];
    const prompt: Record<string, Input> = {
      points: {
        data: Float32Array.from(marks.flatMap(({ at }) => at), (it) => it * SIDE),
        shape: [1, 1, marks.length, 2],
      },
      labels: { data: BigInt64Array.from(marks, ({ label }) => label), shape: [1, 1, marks.length] },
    };
    const input = (name: string): Input => prompt[name] ?? { data: features[name], shape: FEATURE_SHAPES[name] };
    const { masks, scores } = await runModel(ourGraph("sam_decoder", weights), input);
    const area = OUTLINE_SIZE.width * OUTLINE_SIZE.height;
    return Array.from(scores, (score, at) => ({
      logits: { ...OUTLINE_SIZE, values: masks.subarray(at * area, (at + 1) * area) },
      score,
    }));
  };
}

export function bestOutline(outlines: Outline[], merit: (outline: Outline) => number): Plane {
  const merits = outlines.map(merit);
  return outlines[merits.indexOf(Math.max(...merits))].logits;
}

/** Where SAM cannot decide, it gives a chequered pattern around zero. Its mean is the better guess. */
function withoutDither(logits: Plane): Plane {
  const sureness = boxMean(mapPlane(logits, Math.abs), 3).values;
  const mean = boxMean(logits, 3).values;
  return mapPlane(logits, (logit, at) => sureness[at] < 1.5 ? mean[at] : logit);
}

/** Takes out specks, and fills those holes that the model is itself unsure of. */
export function tidied(raw: Plane): Plane {
  const logits = withoutDither(raw);
  const parts = componentsOf(above(logits, 0));
  const limit = SPECK * parts.reduce((area, { length }) => area + length, 0);
  const holes = componentsOf(mapPlane(logits, (logit) => logit > 0 ? 0 : 1));
  const result = mapPlane(logits, (logit) => logit);
  const isSlight = (hole: number[]): boolean => hole.length < 8 * limit && hole.every((at) => logits.values[at] > -3);
  for (const at of parts.filter(({ length }) => length < limit).flat()) result.values[at] = -4;
  for (const at of holes.filter(isSlight).flat()) result.values[at] = 4;
  return result;
}
