// A raw's default tone curve, fitted to measurements of Adobe Camera Raw. docs/rendering.md names their source.
import { srgbToLinear } from "../../image/color_spaces.ts";
import { type Curve, evenSpline, inverseOf } from "../curves.ts";

/** The level out of 255 for scene light at each half stop from -10 stops, while the sensor is far from clipping. */
// deno-fmt-ignore
const LEVELS = evenSpline(-10, 0.5, [
  1.58, 2.51, 3.85, 5.76, 8.19, 11.57, 16.11, 22.09, 30.14, 40.31, 53.46, 69.47, 88.32, 111.01, 137.27, 164.56, 189.73,
  210.36, 226.07, 237.64, 245.35, 249.88, 252.36, 253.67, 254.34, 254.69, 254.87, 254.96, 255,
]);
const DARKEST = 2 ** -10;
/** How hard the top of the curve is stretched to reach white, by the stop at which the sensor clips. */
const STRETCHES = evenSpline(-1.14, 1, [0.42, 0.72, 0.95, 0.7, 0.3, 0]);
/** Under a lower exposure than puts the clipping level here, what is clipped turns grey. */
const LOWEST_WHITE = 0.45;

function unbounded(light: number): number {
  if (light < DARKEST) return unbounded(DARKEST) * (Math.max(0, light) / DARKEST) ** 1.35;
  return srgbToLinear(LEVELS(Math.log2(light)) / 255);
}

/** From scene light to the light that is shown: a toe, and a long shoulder that ends at `white`. */
export function defaultCurve(white: number): Curve {
  const end = Math.max(white, LOWEST_WHITE);
  const stretch = STRETCHES(Math.log2(end));
  const stretched = (share: number): number => unbounded(share * end * (1 - 0.97 * share ** 2.5) ** -stretch);
  const shortfall = 1 - stretched(1);
  return (light) => light >= end ? 1 : light <= 0 ? 0 : stretched(light / end) + shortfall * (light / end) ** 16;
}

/** The scene light at which a typical camera's last channel clips. */
export const TYPICAL_WHITE = 1.82;
export const TYPICAL_CURVE = defaultCurve(TYPICAL_WHITE);
export const TYPICAL_CURVE_INVERSE = inverseOf(TYPICAL_CURVE, TYPICAL_WHITE);
