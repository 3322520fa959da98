import type { Point } from "../image/orientation.ts";

/** A lens's distortion and lateral chromatic aberration, for the upright photo. */
export interface LensWarp {
  /** The optical centre, from 0 to 1. */
  centre: Point;
  /** The photo's width and height in units of radius. */
  extent: Point;
  /** For red, green and blue: the radius to sample over the output's radius, at even steps of `step`. */
  ratios: number[][];
  step: number;
  /** Brown's decentring terms, as a vector. */
  tangential: Point;
}

/** A list's value at a fractional index, held at its ends. */
export function valueAt(values: readonly number[], index: number): number {
  const below = Math.max(0, Math.min(values.length - 2, Math.floor(index)));
  return values[below] + Math.min(1, index - below) * (values[below + 1] - values[below]);
}

/** Takes a point of the corrected photo to where the lens put it in one channel. Both run from 0 to 1. */
export function throughLens(
  { centre, extent, ratios, step, tangential }: LensWarp,
  channel: number,
): (point: Point) => Point {
  return (point) => {
    const x = (point[0] - centre[0]) * extent[0], y = (point[1] - centre[1]) * extent[1];
    const squared = x * x + y * y;
    const ratio = valueAt(ratios[channel], Math.sqrt(squared) / step) + 2 * (tangential[0] * x + tangential[1] * y);
    return [
      centre[0] + (x * ratio + tangential[0] * squared) / extent[0],
      centre[1] + (y * ratio + tangential[1] * squared) / extent[1],
    ];
  };
}
