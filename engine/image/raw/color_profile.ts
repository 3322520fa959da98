// A camera's colour as chapter 6 of the DNG specification describes it. Other raws are put in the same terms.
import { clamp } from "../clamp.ts";
import { adaptation, COLOR_SPACES, D50, SRGB_TO_XYZ, srgbMatrix } from "../color_spaces.ts";
import { type Light, lightToXyz, xyzToLight } from "../light.ts";
import { diagonal, IDENTITY, invert, type Matrix, multiply, transform, type Vector } from "../matrix.ts";

/** Shifts of hue and factors for saturation and value, by value, hue and saturation. */
export interface HueTable {
  hues: number;
  saturations: number;
  values: number;
  /** Whether the value axis is on sRGB's scale rather than linear. */
  encodedValues: boolean;
  entries: Float32Array;
}

/** The camera under one illuminant. */
export interface Calibration {
  /** In Kelvin. */
  temp: number;
  /** From XYZ to the model's channels. */
  colorMatrix: Matrix;
  /** From the model's channels to this one body's: DNG's AnalogBalance times its CameraCalibration. */
  body: Matrix;
  /** From the model's balanced channels to XYZ under D50. */
  forwardMatrix?: Matrix;
  hueTable?: HueTable;
}

export interface ColorProfile {
  /** One or two, from the warmer to the cooler. */
  calibrations: Calibration[];
  /** The gains that the camera gave its channels before it stored them. */
  analogBalance?: Vector;
  lookTable?: HueTable;
  /** `[x, y]` points on linear light. It takes the place of the default curve. */
  toneCurve?: number[][];
  /** In stops. */
  exposureOffset?: number;
}

/** The profile of a camera that is known by one matrix, from its channels balanced for daylight to linear sRGB. */
export function matrixProfile(toSrgb: Matrix, daylightNeutral: Vector): ColorProfile {
  const colorMatrix = multiply(diagonal(daylightNeutral), invert(toSrgb), invert(SRGB_TO_XYZ));
  const forwardMatrix = multiply(COLOR_SPACES.srgb.toXyz, toSrgb);
  return { calibrations: [{ temp: 6500, colorMatrix, body: IDENTITY, forwardMatrix }] };
}

/** A profile for a camera model, in place of the one that a file has. The file's channels keep their gains. */
export function inPlaceOf(own: ColorProfile, chosen: ColorProfile): ColorProfile {
  const body = diagonal(own.analogBalance ?? [1, 1, 1]);
  return { ...chosen, calibrations: chosen.calibrations.map((calibration) => ({ ...calibration, body })) };
}

/** A colour matrix scaled so that D50 gives 1 in the strongest channel. Two must have one scale to be blended. */
export function unitScale(colorMatrix: Matrix): Matrix {
  const strongest = Math.max(...transform(colorMatrix, D50));
  return strongest > 0 ? colorMatrix.map((value) => value / strongest) : colorMatrix;
}

/** How far a temperature is from the first calibration towards the last, in mireds. */
export function coolShare({ calibrations }: ColorProfile, temp: number): number {
  const [warm, cool] = [calibrations[0].temp, calibrations.at(-1)!.temp];
  return warm === cool ? 0 : clamp((1 / warm - 1 / temp) / (1 / warm - 1 / cool), 0, 1);
}

/** The matrices for a temperature between the calibrations. */
export function calibrationAt(profile: ColorProfile, temp: number): Calibration & { fromXyz: Matrix } {
  const [warm, cool] = [profile.calibrations[0], profile.calibrations.at(-1)!];
  const share = coolShare(profile, temp);
  const blend = (a: Matrix, b: Matrix): Matrix => a.map((value, i) => value + share * (b[i] - value));
  const [colorMatrix, body] = [blend(warm.colorMatrix, cool.colorMatrix), blend(warm.body, cool.body)];
  const forwardMatrix = warm.forwardMatrix && cool.forwardMatrix
    ? blend(warm.forwardMatrix, cool.forwardMatrix)
    : warm.forwardMatrix ?? cool.forwardMatrix;
  return { temp, colorMatrix, body, forwardMatrix, fromXyz: multiply(body, colorMatrix) };
}

/** What the sensor records of white under a light, with 1 in its strongest channel. */
export function neutralOf(profile: ColorProfile, light: Light): Vector {
  const recorded = transform(calibrationAt(profile, light.temp).fromXyz, lightToXyz(light));
  // The far ends of the sliders are lights that no lamp gives, and a channel can come out negative there.
  return recorded.map((value) => Math.max(0.04, value / Math.max(...recorded)));
}

/** The light under which the sensor records white as `neutral`. The matrices depend on it, so it is found in rounds. */
export function lightOf(profile: ColorProfile, neutral: Vector): Light {
  let light = { temp: 5000, tint: 0 };
  for (let round = 0; round < (profile.calibrations.length > 1 ? 8 : 1); round++) {
    light = xyzToLight(transform(invert(calibrationAt(profile, light.temp).fromXyz), neutral));
  }
  return light;
}

/** From the camera's channels, each divided by its `neutral`, to linear sRGB. `temp` is that neutral's. */
export function balancedToSrgb(profile: ColorProfile, neutral: Vector, temp: number): Matrix {
  const { forwardMatrix, body, fromXyz } = calibrationAt(profile, temp);
  const toReference = multiply(invert(forwardMatrix ? body : fromXyz), diagonal(neutral));
  const white = transform(toReference, [1, 1, 1]);
  const toD50 = forwardMatrix ? multiply(forwardMatrix, invert(diagonal(white))) : adaptation(white, D50);
  return srgbMatrix(multiply(toD50, toReference));
}
