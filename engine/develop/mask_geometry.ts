// Masks and spots under turns and flips of the photo.
import { isMirrored, orientSize, toUpright } from "../image/orientation.ts";
import { moveRect } from "./crop.ts";
import type { Shape, Spot } from "./masks.ts";
import type { Rect } from "./setting_values.ts";

/** To the six places that Adobe keeps. */
export const rounded = (value: number): number => Number(value.toFixed(6)) + 0;

/** Gives where each point goes when an EXIF orientation is applied. */
export const pointMover = (orientation: number) => (point: readonly number[]): number[] =>
  toUpright(point, orientation).map(rounded);

/** The shape that covers the same things after an EXIF orientation is applied to the photo. */
export function orientShape(shape: Shape, orientation: number): Shape {
  const move = pointMover(orientation);
  const { from, to, center, radius, angle, points, exclude, box } = shape;
  const sides = radius && orientSize({ width: radius[0], height: radius[1] }, orientation);
  return {
    ...shape,
    ...(from && to && { from: move(from), to: move(to) }),
    ...(center && { center: move(center) }),
    ...(sides && { radius: [sides.width, sides.height] }),
    ...(angle && isMirrored(orientation) && { angle: -angle }),
    ...(points && { points: points.map(move) }),
    ...(exclude && { exclude: exclude.map(move) }),
    ...(box && { box: moveRect(box as Rect, move) }),
  };
}

export function orientSpot(spot: Spot, orientation: number): Spot {
  const move = pointMover(orientation);
  const { at, source, points, sources } = spot;
  return {
    ...spot,
    at: move(at),
    source: move(source),
    ...(points && { points: points.map(move) }),
    ...(sources && { sources: sources.map(move) }),
  };
}
