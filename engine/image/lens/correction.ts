// Every source of lens data is put in one form: tables by radius, where 1 is the corner of the unturned picture.
import type { Point } from "../orientation.ts";

/** Half the diagonal of a full frame, in millimetres. */
export const FULL_FRAME_RADIUS = 21.63;
export const RADIUS_STEP = 1 / 64;
/** Tables reach past the corner, for a centre that is off the middle and for zooming out. */
const RADII = Array.from({ length: 97 }, (_, i) => i * RADIUS_STEP);

/** What can be done about one fault. */
interface Remedy {
  /** The optical centre, as shares of the unturned picture. By default its middle. */
  centre?: Point;
  /** Whether the camera would apply it itself, and a real file or a standard confirms our reading of its data. */
  byDefault?: boolean;
}

export interface Distortion extends Remedy {
  /** For each radius of the corrected picture, the radius to sample over that one. */
  ratios: number[];
  /** Brown's decentring terms, as a vector. */
  tangential?: Point;
  /** Whether the maker has chosen the zoom. Otherwise it is the widest that fills the frame. */
  isFramed?: boolean;
}

/** Lateral chromatic aberration. */
export interface Aberration extends Remedy {
  /** For red and for blue, by green's radius in the file: their radius over green's. */
  ratios: number[][];
}

export interface Vignetting extends Remedy {
  /** By the radius in the file. */
  gains: number[];
}

export interface LensCorrection {
  distortion?: Distortion;
  aberration?: Aberration;
  vignetting?: Vignetting;
}

/** A list's value at a fractional index, held at its ends. */
export function valueAt(values: readonly number[], index: number): number {
  const below = Math.max(0, Math.min(values.length - 2, Math.floor(index)));
  return values[below] + Math.min(1, index - below) * (values[below + 1] - values[below]);
}

export const byRadius = (value: (radius: number) => number): number[] => RADII.map(value);

/** `terms[0] + terms[1] * x + terms[2] * x^2` and so on. */
export const polynomial = (terms: readonly number[], x: number): number =>
  terms.reduceRight((sum, term) => sum * x + term, 0);

/** Straight lines through knots, held at the ends. */
export function throughKnots(knots: readonly number[], values: readonly number[]): (radius: number) => number {
  return (radius) => {
    const after = knots.findIndex((knot) => knot > radius);
    if (after <= 0) return values.at(after)!;
    return valueAt(values, after - 1 + (radius - knots[after - 1]) / (knots[after] - knots[after - 1]));
  };
}

/** A distortion's ratios, from a formula that runs the other way: `shrunk` is the corrected radius over the file's. */
export function invertedRatios(shrunk: (source: number) => number): number[] {
  const sources = RADII.filter((radius) => radius <= 1.05);
  return byRadius(
    throughKnots(sources.map((radius) => radius * shrunk(radius)), sources.map((radius) => 1 / shrunk(radius))),
  );
}

/** A table's part that lies inside the picture. */
const inside = (values: number[]): number[] => values.slice(0, 1 / RADIUS_STEP + 1);
const between = (values: number[], low: number, high: number): boolean => values.every((it) => it >= low && it <= high);

/** Whether a real lens could need this. */
export function isCredible({ distortion, aberration, vignetting }: LensCorrection): boolean {
  const radii = inside(distortion?.ratios ?? []).map((ratio, i) => ratio * i);
  return radii.every((radius, i) => i === 0 || radius > radii[i - 1]) &&
    between(inside(distortion?.ratios ?? []), 0.3, 1.6) &&
    between(distortion?.ratios ?? [], -100, 100) &&
    between(distortion?.tangential ?? [], -0.05, 0.05) &&
    between(aberration?.ratios.flatMap(inside) ?? [], 0.99, 1.01) &&
    between(inside(vignetting?.gains ?? []), 0.5, 24) &&
    between([distortion, aberration, vignetting].flatMap((it) => it?.centre ?? []), 0.25, 0.75);
}
