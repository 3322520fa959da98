// Roughly where the sky and the subject are: linear probes on the patches of DINOv2 (Oquab and others, 2023).
import { newPlane, type Plane } from "../image/plane.ts";
import { IMAGENET, planesOf, squared } from "./model_input.ts";
import { ourGraph, runModel } from "./onnx.ts";
import type { Pixels } from "./preview.ts";
import { logistic } from "./regions.ts";

const SIDE = 448;
const GRID = 32;
const FEATURES = 384;

/** The probability of each, for 32 by 32 patches, whatever the picture's shape. */
export interface RoughMaps {
  sky: Plane;
  subject: Plane;
}

/** A probe is a bias, weights for a patch's token, and weights for its product with the whole picture's token. */
function score(probe: string, tokens: Float32Array): Plane {
  const [bias, ...numbers] = probe.split(" ").map(Number);
  const weights = numbers.slice(0, FEATURES).map((weight, at) => weight + numbers[FEATURES + at] * tokens[at] / 4);
  const map = newPlane({ width: GRID, height: GRID });
  for (let patch = 0; patch < GRID * GRID; patch++) {
    let logit = bias;
    for (let at = 0; at < FEATURES; at++) logit += weights[at] * tokens[(patch + 1) * FEATURES + at];
    map.values[patch] = logistic(logit);
  }
  return map;
}

export async function roughMaps(pixels: Pixels, weights: string): Promise<RoughMaps> {
  const probes = JSON.parse(Deno.readTextFileSync(new URL("./graphs/probes.json", import.meta.url)));
  const picture = planesOf(await squared(pixels, SIDE), IMAGENET);
  const { tokens } = await runModel(ourGraph("dino", weights), () => picture);
  return { sky: score(probes.sky, tokens), subject: score(probes.subject, tokens) };
}
