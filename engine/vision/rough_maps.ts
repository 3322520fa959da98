// Roughly where the sky and the subject are: linear probes on the patches of DINOv2 (Oquab and others, 2023).
// Its own preprocessing keeps only the middle square, and a mask needs the whole picture.
import { clamp } from "../image/clamp.ts";
import type { Size } from "../image/orientation.ts";
import { newPlane, type Plane } from "../image/plane.ts";
import { IMAGENET, planesOf } from "./model_input.ts";
import { ourGraph, runModel } from "./onnx.ts";
import { type Pixels, resized } from "./preview.ts";
import { logistic } from "./regions.ts";

/** The side of a patch in pixels, and that of a square picture in patches. */
const PATCH = 14;
const GRID = 32;
const FEATURES = 384;

/** The probability that each patch is sky. The picture keeps its shape, as the model's preprocessing has it. */
export function roughSky(pixels: Pixels, weights: string): Promise<Plane> {
  const stretch = clamp(Math.sqrt(pixels.width / pixels.height), 1 / 3, 3);
  return roughMap("sky", pixels, { width: Math.round(GRID * stretch), height: Math.round(GRID / stretch) }, weights);
}

/**
 * The probability that each patch is part of the subject. The picture is squeezed into a square, as the probe's
 * training photos were. Of 12 photos, keeping the shape made one mask better and three worse.
 */
export function roughSubject(pixels: Pixels, weights: string): Promise<Plane> {
  return roughMap("subject", pixels, { width: GRID, height: GRID }, weights);
}

async function roughMap(probe: "sky" | "subject", pixels: Pixels, grid: Size, weights: string): Promise<Plane> {
  const probes = JSON.parse(Deno.readTextFileSync(new URL("./graphs/probes.json", import.meta.url)));
  const picture = planesOf(await resized(pixels, { width: PATCH * grid.width, height: PATCH * grid.height }), IMAGENET);
  const { tokens } = await runModel(ourGraph("dino", weights), () => picture);
  return score(probes[probe], tokens, grid);
}

/** A probe is a bias, weights for a patch's token, and weights for its product with the whole picture's token. */
function score(probe: string, tokens: Float32Array, grid: Size): Plane {
  const [bias, ...numbers] = probe.split(" ").map(Number);
  const weights = numbers.slice(0, FEATURES).map((weight, at) => weight + numbers[FEATURES + at] * tokens[at] / 4);
  const map = newPlane(grid);
  for (let patch = 0; patch < map.values.length; patch++) {
    let logit = bias;
    for (let at = 0; at < FEATURES; at++) logit += weights[at] * tokens[(patch + 1) * FEATURES + at];
    map.values[patch] = logistic(logit);
  }
  return map;
}
