import { LUMA } from "../../image/color_spaces.ts";
import { transform, transpose, type Vector } from "../../image/matrix.ts";
import type { DecodedImage } from "../../image/raster.ts";
import type { Curve } from "../curves.ts";
import { TYPICAL_CURVE, TYPICAL_CURVE_INVERSE } from "./default_curve.ts";

/**
 * The brightness scale of a source's linear values, which run from 0 to 1. Adobe's sliders work on *scene light*, which
 * is a raw's light before its tone curve. A finished picture's is estimated by undoing a typical curve.
 */
interface Lighting {
  /** The value at which the file's first channel clips. A raw's rebuilt highlights lie above it. */
  clip: number;
  /** From the source's channels to luminance. */
  weights: Vector;
  toScene: Curve;
  fromScene: Curve;
}

export function lightingOf({ sensor, encoding }: DecodedImage): Lighting {
  if (!sensor) {
    const weights = transform(transpose(encoding.toSrgb), LUMA);
    return { clip: 1, weights, toScene: TYPICAL_CURVE_INVERSE, fromScene: TYPICAL_CURVE };
  }
  // A camera's true weight for blue is negative, which would amplify noise and take a blue lamp for black.
  const weights = [0.24, 0.68, 0.08];
  const unit = 2 ** (sensor.baselineExposure + (sensor.profile.exposureOffset ?? 0)) / sensor.saturation;
  return { clip: sensor.saturation, weights, toScene: (value) => value * unit, fromScene: (light) => light / unit };
}
