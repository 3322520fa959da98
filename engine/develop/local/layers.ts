// A mask as the pipeline takes it: its shapes in order, with strokes and mattes already drawn.
import type { Size } from "../../image/orientation.ts";
import type { Shape } from "../masks.ts";

/** A drawing's pixels are compared in tiles of this side, so that its empty and its solid parts cost nothing. */
export const TILE = 32;
/** What a tile holds in place of its one value, if it has several. */
export const VARIED = -1;

/** Weights as whole numbers, followed by the value of each tile. */
export interface Drawing extends Size {
  bits: 8 | 16;
  buffer: ArrayBufferLike;
  /** The part of the photo that it covers, from 0 to 1. Beyond that, it repeats its edge. */
  area: { left: number; top: number; width: number; height: number };
  /** Whether it fits the file's own pixels, which the lens has distorted, rather than the corrected photo. */
  fitsSource: boolean;
}

/** A shape of a mask. A brush or a shape found by a model has a drawing; without one it is empty. */
export type Layer = Shape & { drawing?: Drawing };

const tileCount = (side: number): number => Math.ceil(side / TILE);
const pixelBytes = ({ width, height, bits }: Size & { bits: number }): number =>
  4 * Math.ceil(width * height * bits / 32);

export function drawingBytes(drawing: Size & { bits: number }): number {
  return pixelBytes(drawing) + 4 * tileCount(drawing.width) * tileCount(drawing.height);
}

export function valuesOf({ width, height, bits, buffer }: Drawing): Uint8Array | Uint16Array {
  return new (bits === 8 ? Uint8Array : Uint16Array)(buffer as ArrayBuffer, 0, width * height);
}

export function tilesOf(drawing: Drawing): { tiles: Int32Array; columns: number } {
  const columns = tileCount(drawing.width);
  return { tiles: new Int32Array(drawing.buffer, pixelBytes(drawing), columns * tileCount(drawing.height)), columns };
}

/** Call once a drawing's pixels are finished. A tile has one value only if a margin around it has that value too. */
export function noteTiles(drawing: Drawing): void {
  const { width, height } = drawing;
  const values = valuesOf(drawing);
  const { tiles, columns } = tilesOf(drawing);
  const margin = TILE / 4;
  const valueOfTile = (left: number, top: number): number => {
    const value = values[top * width + left];
    const from = Math.max(0, left - margin), to = Math.min(width, left + TILE + margin);
    for (let y = Math.max(0, top - margin); y < Math.min(height, top + TILE + margin); y++) {
      for (let at = y * width + from, end = y * width + to; at < end; at++) if (values[at] !== value) return VARIED;
    }
    return value;
  };
  for (let tile = 0; tile < tiles.length; tile++) {
    tiles[tile] = valueOfTile(tile % columns * TILE, Math.floor(tile / columns) * TILE);
  }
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
