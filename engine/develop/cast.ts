import { D65, luminance, SRGB_TO_XYZ } from "../image/color_spaces.ts";
import { xyzToLight } from "../image/light.ts";
import { transform } from "../image/matrix.ts";
import { shiftBetween } from "./white_balance.ts";

/** The colour of what should be grey in a picture. */
export interface Cast {
  /** How much each pixel counts as grey. */
  weights: Float32Array;
  /** The share of the picture's light that has very nearly this colour. A real cast colours most of it. */
  coverage: number;
  /** How far the picture leans to yellow and to magenta, in the units of `wb.warmth` and `wb.tintShift`. */
  warmth: number;
  tint: number;
}

const FLOOR = 0.002;

/** The weighted mean colour of linear pixels. */
export function meanColor(pixels: Float32Array, weights?: Float32Array): number[] {
  const sums = [1e-9, 1e-9, 1e-9];
  let total = 1e-9;
  for (let p = 0; p < pixels.length / 3; p++) {
    const weight = weights?.[p] ?? 1;
    for (let c = 0; c < 3; c++) sums[c] += weight * pixels[3 * p + c];
    total += weight;
  }
  return sums.map((sum) => sum / total);
}

/** A colour's place on the blue-to-amber and green-to-magenta axes, as natural logarithms. */
export function chromaOf([r, g, b]: readonly number[]): number[] {
  const [red, green, blue] = [Math.log(r + FLOOR), Math.log(g + FLOOR), Math.log(b + FLOOR)];
  return [red - blue, (red + blue) / 2 - green];
}

/** Estimates the light's colour by mean shift over the bright, unclipped pixels, starting from neutral. */
export function findCast(pixels: Float32Array): Cast {
  const count = pixels.length / 3;
  const [ambers, magentas, lights, weights] = Array.from({ length: 4 }, () => new Float32Array(count));
  for (let p = 0; p < count; p++) {
    const r = pixels[3 * p];
    const g = pixels[3 * p + 1];
    const b = pixels[3 * p + 2];
    [ambers[p], magentas[p]] = chromaOf([r, g, b]);
    lights[p] = Math.max(r, g, b) > 0.98 ? 0 : luminance(r, g, b);
  }
  const near = (p: number, [amber, magenta]: number[], width: number): number =>
    lights[p] * Math.exp(-(((ambers[p] - amber) / width) ** 2) - ((magentas[p] - magenta) / (0.35 * width)) ** 2);
  let centre = [0, 0];
  for (const width of [0.7, 0.5, 0.35]) {
    for (let p = 0; p < count; p++) weights[p] = near(p, centre, width);
    centre = chromaOf(meanColor(pixels, weights));
  }
  const coverage = lights.reduce((sum, _, p) => sum + near(p, centre, 0.3), 0) / lights.reduce((a, b) => a + b, 1e-9);
  const [warmth, tint] = shiftBetween(
    xyzToLight(transform(SRGB_TO_XYZ, meanColor(pixels, weights))),
    xyzToLight(D65),
  );
  return { weights, coverage, warmth, tint };
}
