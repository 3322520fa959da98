// A mask as the pipeline takes it: its shapes in order, with strokes and mattes already drawn.
import type { Size } from "../../image/orientation.ts";
import type { Shape } from "../masks.ts";

/** Weights as whole numbers. */
export interface Drawing extends Size {
  bits: 8 | 16;
  buffer: ArrayBufferLike;
  /** The part of the photo that it covers, from 0 to 1. Beyond that it repeats its edge, which is empty inside the photo. */
  area: { left: number; top: number; width: number; height: number };
  /** Whether it fits the file's own pixels, which the lens has distorted, rather than the corrected photo. */
  fitsSource: boolean;
}

/** A shape of a mask. A brush or a shape found by a model has a drawing; without one it is empty. */
export type Layer = Shape & { drawing?: Drawing };

export const drawingBytes = ({ width, height, bits }: Omit<Drawing, "buffer">): number => width * height * bits / 8;

export function valuesOf({ width, height, bits, buffer }: Drawing): Uint8Array | Uint16Array {
  return new (bits === 8 ? Uint8Array : Uint16Array)(buffer as ArrayBuffer, 0, width * height);
}

/** Shapes, with each run of strokes that all add or all subtract as one group, since one drawing serves it. */
export function groupStrokes(shapes: Shape[]): Shape[][] {
  const groups: Shape[][] = [];
  const isPlain = ({ kind, op, invert }: Shape): boolean => kind === "brush" && op !== "intersect" && !invert;
  for (const shape of shapes) {
    const last = groups.at(-1)?.[0];
    const continues = last && isPlain(last) && isPlain(shape) && (last.op ?? "add") === (shape.op ?? "add");
    if (continues) groups.at(-1)!.push(shape);
    else groups.push([shape]);
  }
  return groups;
}
