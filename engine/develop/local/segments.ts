// A spot or a stroke as segments with a radius, in pixels. A round spot is one segment of no length.
import { clamp } from "../../image/clamp.ts";

export interface Segment {
  from: number[];
  to: number[];
  radius: number;
}

export function segmentsOf(points: number[][], radius: number): Segment[] {
  if (points.length === 1) return [{ from: points[0], to: points[0], radius }];
  return points.slice(1).map((to, index) => ({ from: points[index], to, radius }));
}

export function distanceTo({ from, to }: Segment, x: number, y: number): number {
  const dx = to[0] - from[0], dy = to[1] - from[1];
  const along = clamp(((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy + 1e-12), 0, 1);
  return Math.sqrt((x - from[0] - along * dx) ** 2 + (y - from[1] - along * dy) ** 2);
}

/** The whole pixels within `reach` of a segment lie in `[left, top, right, bottom]`, whose ends are not included. */
export function boundsOf({ from, to }: Segment, reach: number, width: number, height: number): number[] {
  const low = (axis: number): number => Math.max(0, Math.floor(Math.min(from[axis], to[axis]) - reach));
  const high = (axis: number, side: number): number =>
    Math.min(side, Math.ceil(Math.max(from[axis], to[axis]) + reach));
  return [low(0), low(1), high(0, width), high(1, height)];
}

/** Points about `spacing` apart, all the way round a segment at this distance from it. */
export function pointsAround({ from, to }: Segment, distance: number, spacing: number): number[][] {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const sideSteps = Math.ceil(length / spacing), capSteps = Math.max(4, Math.ceil(Math.PI * distance / spacing));
  return [[from, to, heading], [to, from, heading + Math.PI]].flatMap((side) => {
    const [start, end, direction] = side as [number[], number[], number];
    const beside = (share: number, angle: number): number[] => [
      start[0] + share * (end[0] - start[0]) + distance * Math.cos(direction + angle),
      start[1] + share * (end[1] - start[1]) + distance * Math.sin(direction + angle),
    ];
    return [
      ...Array.from({ length: sideSteps }, (_, step) => beside(step / sideSteps, -Math.PI / 2)),
      ...Array.from({ length: capSteps }, (_, step) => beside(1, Math.PI * (step / capSteps - 0.5))),
    ];
  });
}

/** How far a spot's feather reaches. It lies outside the radius, so that all of the blemish is covered. */
export const reachOf = (radius: number, feather = 50): number => radius * (1 + feather / 200) + 0.5;
