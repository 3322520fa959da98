import { BRADFORD, D65, LUMA, WORKING_TO_XYZ } from "../../image/color_spaces.ts";
import { type Light, lightToXyz, xyzToLight } from "../../image/light.ts";
import { diagonal, dot, IDENTITY, invert, isIdentity, keepWhite, type Matrix } from "../../image/matrix.ts";
import { multiply, transform, transpose } from "../../image/matrix.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { smoothstep } from "../curves.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { NAMED_LIGHTS, shiftLight } from "../white_balance.ts";
import { luminance, type Row, type RowStage } from "./row.ts";

const D65_LIGHT = xyzToLight(D65);
const TO_CONES = multiply(BRADFORD, WORKING_TO_XYZ);

/** The gains that make `wanted` look as `current` did, for channels that `fromXyz` describes. */
function gainsFor(fromXyz: Matrix, current: Light, wanted: Light): Matrix {
  const [before, after] = [current, wanted].map((light) => transform(fromXyz, lightToXyz(light)));
  return diagonal(before.map((value, i) => Math.max(value, 1e-3) / Math.max(after[i], 0.05 * value, 1e-3)));
}

function keepLuminance(matrix: Matrix): Matrix {
  const white = transform(matrix, [1, 1, 1]);
  // A light bluer than any real one has next to no luminance, and making up for that would blow the whole picture out.
  const brightness = Math.max(0.2, dot(LUMA, white), LUMA[2] * Math.max(...white));
  return matrix.map((value) => value / brightness);
}

/** A warmth and tint shift of a finished picture, in working colour. */
export function shiftMatrix(warmth: number, tint: number): Matrix {
  if (!warmth && !tint) return IDENTITY;
  const gains = gainsFor(BRADFORD, D65_LIGHT, shiftLight(D65_LIGHT, warmth, tint));
  return keepLuminance(multiply(invert(TO_CONES), gains, TO_CONES));
}

/** White balance, in working colour. A raw's is worked out in its camera's own channels. */
export function whiteBalanceMatrix({ sensor, encoding: { toWorking } }: DecodedImage, settings: Settings): Matrix {
  const warmth = sliderValue(settings, "wb.warmth");
  const tintShift = sliderValue(settings, "wb.tintShift");
  if (!sensor) return shiftMatrix(warmth, tintShift);
  const base = NAMED_LIGHTS[settings["wb.mode"] as string] ?? sensor.asShot;
  const light = { temp: Number(settings["wb.temp"] ?? base.temp), tint: Number(settings["wb.tint"] ?? base.tint) };
  const gains = gainsFor(sensor.fromXyz, sensor.asShot, shiftLight(light, warmth, tintShift));
  return keepLuminance(multiply(toWorking, gains, invert(toWorking)));
}

/** Moves each primary round the hue circle, and towards or away from white. Greys are untouched. */
export function calibrationMatrix(settings: Settings): Matrix {
  const columns = ["red", "green", "blue"].flatMap((primary, index) => {
    const [hue, saturation] = ["Hue", "Sat"].map((part) =>
      sliderValue(settings, `calibration.${primary}${part}`) / 100
    );
    const column = [1 + 0.4 * saturation, -0.2 * saturation + 0.2 * hue, -0.2 * saturation - 0.2 * hue];
    return [0, 1, 2].map((channel) => column[(channel - index + 3) % 3]);
  });
  // Balancing on the diagonal keeps white without undoing the change.
  const matrix = transpose(columns), sums = transform(matrix, [1, 1, 1]);
  return keepWhite(matrix.map((value, i) => i % 4 === 0 ? value + 0.5 * (1 - sums[i / 4]) : value));
}

/** Multiplies each pixel by a matrix. */
function mixChannels({ rgb, from, to }: Row, m: Float64Array): void {
  const m0 = m[0], m1 = m[1], m2 = m[2], m3 = m[3], m4 = m[4], m5 = m[5], m6 = m[6], m7 = m[7], m8 = m[8];
  for (let i = 3 * from, end = 3 * to; i < end; i += 3) {
    const r = rgb[i], g = rgb[i + 1], b = rgb[i + 2];
    rgb[i] = m0 * r + m1 * g + m2 * b;
    rgb[i + 1] = m3 * r + m4 * g + m5 * b;
    rgb[i + 2] = m6 * r + m7 * g + m8 * b;
  }
}

export function matrixStage(matrix: Matrix): RowStage | undefined {
  if (isIdentity(matrix)) return undefined;
  const values = Float64Array.from(matrix);
  return (row) => mixChannels(row, values);
}

/**
 * Follows a white balance that turned `white` into the colour `tinted`. A finished picture's blown areas have no
 * colour to correct, so they go back to white.
 */
export function blownWhiteStage(tinted: readonly number[]): RowStage | undefined {
  const peak = Math.max(...tinted), [red, green, blue] = tinted;
  if (peak - Math.min(...tinted) < 1e-6 || Math.min(...tinted) <= 0) return undefined;
  return ({ rgb, from, to }) => {
    for (let i = 3 * from, limit = 0.86 * green; i < 3 * to; i += 3) {
      if (rgb[i + 1] < limit) continue;
      const blown = smoothstep(0.86, 0.99, Math.min(rgb[i] / red, rgb[i + 1] / green, rgb[i + 2] / blue));
      rgb[i] *= 1 + blown * (peak / red - 1);
      rgb[i + 1] *= 1 + blown * (peak / green - 1);
      rgb[i + 2] *= 1 + blown * (peak / blue - 1);
    }
  };
}

/** Tints the shadows green or magenta. */
export function shadowTintStage(amount: number): RowStage | undefined {
  if (!amount) return undefined;
  return ({ rgb, from, to }) => {
    for (let i = 3 * from; i < 3 * to; i += 3) {
      const tint = amount / 100 * 0.015 / (0.03 + Math.abs(luminance(rgb[i], rgb[i + 1], rgb[i + 2])));
      rgb[i] *= 1 + 0.7152 * tint;
      rgb[i + 1] *= 1 - 0.2848 * tint;
      rgb[i + 2] *= 1 + 0.7152 * tint;
    }
  };
}
