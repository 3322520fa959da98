import { diagonal, IDENTITY, invert, isIdentity, keepWhite, type Matrix } from "./matrix.ts";
import { multiply, transform, transpose, type Vector } from "./matrix.ts";

/** From stored values to linear light, both 0 to 1: ICC's parameters `[g, a, b, c, d, e, f]`, or even samples. */
export type TransferCurve = { parameters: readonly number[] } | { samples: readonly number[] };

/**
 * How stored values become linear light with sRGB's primaries and no bounds: wider colours have values below 0 or
 * above 1.
 */
export interface Encoding {
  curves: readonly TransferCurve[];
  toSrgb: Matrix;
}

export interface ColorSpace {
  name: string;
  /** To XYZ under D50, as ICC has it. */
  toXyz: Matrix;
  white: Vector;
  parameters: readonly number[];
}

export const BRADFORD: Matrix = [0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296];
/** The share of each channel of linear sRGB in luminance. */
export const LUMA: Vector = [0.2126, 0.7152, 0.0722];
export const luminance = (r: number, g: number, b: number): number => 0.2126 * r + 0.7152 * g + 0.0722 * b;

const xyzOf = (x: number, y: number): Vector => [x / y, 1, (1 - x - y) / y];
export const D50: Vector = [0.9642, 1, 0.8249];
export const D65 = xyzOf(0.3127, 0.329);

/** Bradford's chromatic adaptation between two whites. */
export function adaptation(from: Vector, to: Vector): Matrix {
  const [source, target] = [from, to].map((white) => transform(BRADFORD, white));
  return multiply(invert(BRADFORD), diagonal(target.map((cone, i) => cone / source[i])), BRADFORD);
}

export const gammaCurve = (gamma: number): number[] => [gamma, 1, 0, 0, 0, 0, 0];
const SRGB_CURVE = [2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045, 0, 0];
const REC709_CURVE = [1 / 0.45, 1 / 1.0993, 0.0993 / 1.0993, 1 / 4.5, 0.08124, 0, 0];

function space(name: string, xy: number[], white: Vector, parameters: number[]): ColorSpace {
  const primaries = transpose([0, 2, 4].flatMap((i) => xyzOf(xy[i], xy[i + 1])));
  const toXyz = multiply(adaptation(white, D50), primaries, diagonal(transform(invert(primaries), white)));
  return { name, toXyz, white, parameters };
}

export const COLOR_SPACES = {
  srgb: space("sRGB", [0.64, 0.33, 0.3, 0.6, 0.15, 0.06], D65, SRGB_CURVE),
  displayP3: space("Display P3", [0.68, 0.32, 0.265, 0.69, 0.15, 0.06], D65, SRGB_CURVE),
  adobeRgb: space("Compatible with Adobe RGB (1998)", [0.64, 0.33, 0.21, 0.71, 0.15, 0.06], D65, gammaCurve(563 / 256)),
  proPhoto: space("ProPhoto RGB", [0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001], D50, gammaCurve(1.8)),
  rec2020: space("Rec. 2020", [0.708, 0.292, 0.17, 0.797, 0.131, 0.046], D65, REC709_CURVE),
};

export type ColorSpaceName = keyof typeof COLOR_SPACES;

/** From linear sRGB to XYZ under its own white, D65. */
export const SRGB_TO_XYZ = multiply(adaptation(D50, D65), COLOR_SPACES.srgb.toXyz);

/** The matrix into linear sRGB. The many sRGB profiles differ only by rounding, which is taken out. */
export function srgbMatrix(toXyz: Matrix): Matrix {
  const matrix = keepWhite(multiply(invert(COLOR_SPACES.srgb.toXyz), toXyz));
  return isIdentity(matrix, 0.002) ? IDENTITY : matrix;
}

/** From linear sRGB to the working space, in which pictures are developed. It is linear ProPhoto, as Adobe's is. */
export const SRGB_TO_WORKING = invert(srgbMatrix(COLOR_SPACES.proPhoto.toXyz));
export const WORKING_TO_SRGB = invert(SRGB_TO_WORKING);

export function encodingOf({ toXyz, parameters }: Pick<ColorSpace, "toXyz" | "parameters">): Encoding {
  return { curves: [{ parameters }], toSrgb: srgbMatrix(toXyz) };
}

export function toLinear(curve: TransferCurve, value: number): number {
  if ("parameters" in curve) {
    const p = curve.parameters;
    if (value < p[4]) return p[3] * value + p[6];
    return (p[0] === 1 ? p[1] * value + p[2] : Math.max(0, p[1] * value + p[2]) ** p[0]) + p[5];
  }
  const at = value * (curve.samples.length - 1);
  const below = Math.min(Math.floor(at), curve.samples.length - 2);
  return curve.samples[below] + (at - below) * (curve.samples[below + 1] - curve.samples[below]);
}

/** The stored value, from 0 to 1, for linear light in one of our own spaces. */
export function fromLinear(p: readonly number[], light: number): number {
  return light < p[3] * p[4] ? light / p[3] : (light ** (1 / p[0]) - p[2]) / p[1];
}

const SRGB: TransferCurve = { parameters: SRGB_CURVE };
export const srgbToLinear = (value: number): number => toLinear(SRGB, value);
export const linearToSrgb = (light: number): number => fromLinear(SRGB_CURVE, light);
