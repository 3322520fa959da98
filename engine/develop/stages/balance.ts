import { BRADFORD, D65, SRGB_TO_WORKING, SRGB_TO_XYZ, WORKING_TO_SRGB } from "../../image/color_spaces.ts";
import { type Light, lightToXyz, xyzToLight } from "../../image/light.ts";
import { diagonal, IDENTITY, invert, type Matrix, multiply, transform } from "../../image/matrix.ts";
import type { DecodedImage, Sensor } from "../../image/raster.ts";
import { balancedToSrgb, neutralOf } from "../../image/raw/color_profile.ts";
import { smoothstep } from "../curves.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { NAMED_LIGHTS, shiftLight } from "../white_balance.ts";
import { type RowStage, workingLuminance } from "./row.ts";

const D65_LIGHT = xyzToLight(D65);
const TO_CONES = multiply(BRADFORD, SRGB_TO_XYZ, WORKING_TO_SRGB);

/** The gains that make `wanted` look as `current` did, in Bradford's cone responses. */
function gainsFor(current: Light, wanted: Light): Matrix {
  const [before, after] = [current, wanted].map((light) => transform(BRADFORD, lightToXyz(light)));
  return diagonal(before.map((value, i) => Math.max(value, 1e-3) / Math.max(after[i], 0.05 * value, 1e-3)));
}

function keepLuminance(matrix: Matrix): Matrix {
  const white = transform(matrix, [1, 1, 1]);
  // A light bluer than any real one has next to no luminance, and making up for that would blow the whole picture out.
  const brightness = Math.max(0.2, workingLuminance(white[0], white[1]), 0.1 * Math.max(...white));
  return matrix.map((value) => value / brightness);
}

/** A warmth and tint shift of a finished picture, in working colour. */
export function shiftMatrix(warmth: number, tint: number): Matrix {
  if (!warmth && !tint) return IDENTITY;
  const gains = gainsFor(D65_LIGHT, shiftLight(D65_LIGHT, warmth, tint));
  return keepLuminance(multiply(invert(TO_CONES), gains, TO_CONES));
}

/** The light that the settings balance a raw for. */
export function lightFor({ asShot }: Sensor, settings: Settings): Light {
  const base = NAMED_LIGHTS[settings["wb.mode"] as string] ?? asShot;
  const light = { temp: Number(settings["wb.temp"] ?? base.temp), tint: Number(settings["wb.tint"] ?? base.tint) };
  return shiftLight(light, sliderValue(settings, "wb.warmth"), sliderValue(settings, "wb.tintShift"));
}

/** From the source's channels to working colour, with white balance. A raw's is worked out in its camera's channels. */
export function balanceMatrix({ sensor, encoding: { toSrgb } }: DecodedImage, settings: Settings): Matrix {
  if (!sensor) {
    const shift = shiftMatrix(sliderValue(settings, "wb.warmth"), sliderValue(settings, "wb.tintShift"));
    return multiply(shift, SRGB_TO_WORKING, toSrgb);
  }
  if (!Object.keys(settings).some((key) => key.startsWith("wb."))) return multiply(SRGB_TO_WORKING, toSrgb);
  const { profile, asShot } = sensor;
  const light = lightFor(sensor, settings);
  // Counted from the as-shot light, which is only near the file's neutral where that is off the sliders' scale.
  const [before, after] = [neutralOf(profile, asShot), neutralOf(profile, light)];
  const gains = before.map((share, channel) => share / after[channel]);
  const neutral = sensor.neutral.map((share, channel) => share / gains[channel]);
  // A light bluer or redder than any real one would blow the whole picture out.
  const excess = Math.max(1, Math.max(...gains) / 6);
  return multiply(
    SRGB_TO_WORKING,
    balancedToSrgb(profile, neutral, light.temp),
    diagonal(gains.map((gain) => gain / excess)),
  );
}

/**
 * Moves each primary round the hue circle, and towards or away from white. Each slider adds a share of the difference
 * between two channels, so greys are untouched.
 */
export function calibrationMatrix(settings: Settings): Matrix {
  const matrix = [...IDENTITY];
  ["red", "green", "blue"].forEach((name, primary) => {
    const hue = sliderValue(settings, `calibration.${name}Hue`) / 100;
    const saturation = sliderValue(settings, `calibration.${name}Sat`) / 100;
    for (const [other, turn] of [[(primary + 1) % 3, hue], [(primary + 2) % 3, -hue]]) {
      const share = 0.3 * turn - 0.4 * saturation;
      matrix[3 * other + primary] += share;
      matrix[3 * other + other] -= share;
    }
  });
  return matrix;
}

/**
 * Follows a white balance that turned `white` into the colour `tinted`. A finished picture's blown areas have no
 * colour to correct, so they go back to white.
 */
export function blownWhiteStage(tinted: readonly number[]): RowStage | undefined {
  const peak = Math.max(...tinted), [red, green, blue] = tinted;
  if (peak - Math.min(...tinted) < 1e-6 || Math.min(...tinted) <= 0) return undefined;
  return ({ r, g, b, from, to }) => {
    for (let x = from, limit = 0.86 * green; x < to; x++) {
      if (g[x] < limit) continue;
      const blown = smoothstep(0.86, 0.99, Math.min(r[x] / red, g[x] / green, b[x] / blue));
      r[x] *= 1 + blown * (peak / red - 1);
      g[x] *= 1 + blown * (peak / green - 1);
      b[x] *= 1 + blown * (peak / blue - 1);
    }
  };
}

/** Tints the shadows green or magenta. */
export function shadowTintStage(amount: number): RowStage | undefined {
  if (!amount) return undefined;
  return ({ r, g, b, from, to }) => {
    for (let x = from; x < to; x++) {
      const tint = amount / 100 * 0.006 / (0.02 + Math.abs(workingLuminance(r[x], g[x])));
      r[x] *= 1 + 0.712 * tint;
      g[x] *= 1 - 0.288 * tint;
      b[x] *= 1 + 0.712 * tint;
    }
  };
}
