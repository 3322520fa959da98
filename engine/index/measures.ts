import { Buffer } from "node:buffer";
import type { DatabaseSync } from "node:sqlite";
import { LIST } from "./schema.ts";

/** Recorded as the "model" of the cull task. A new name has every photo measured again. */
export const MEASURES_VERSION = "measures-1";
export const HASH_BYTES = 8;
export const COLOUR_SIDE = 4;
export const GRID_SIDE = 32;

/** What culling knows of a picture. None of it needs a model. */
export interface Measures {
  /** Of the sharpest part of the picture: about 0.5 or more when crisp, under 0.15 when nothing is in focus. */
  sharpness: number;
  /** The same for the middle of the frame. */
  centreSharpness: number;
  /** From 0 to 1: the mean, and the level that only a two-hundredth of the picture passes in any channel. */
  brightness: number;
  highlights: number;
  /** The shares of the picture that are clipped in some channel, and pure black. */
  blown: number;
  blocked: number;
  aspect: number;
  hash: Uint8Array;
  /** The picture in RGB at `COLOUR_SIDE` pixels square, and in grey at `GRID_SIDE`. */
  colours: Uint8Array;
  grid: Uint8Array;
}

export function saveMeasures(db: DatabaseSync, photo: number, { hash, colours, grid, ...numbers }: Measures): void {
  const rounded = JSON.stringify(numbers, (_, value) => typeof value === "number" ? +value.toFixed(4) : value);
  db.prepare("INSERT OR REPLACE INTO measures VALUES (?, ?, ?)").run(
    photo,
    rounded,
    Buffer.concat([hash, colours, grid]),
  );
}

export function loadMeasures(db: DatabaseSync, photos: number[]): Map<number, Measures> {
  const rows = db.prepare(`SELECT photo, numbers, look FROM measures WHERE photo IN ${LIST}`)
    .all(JSON.stringify(photos)) as { photo: number; numbers: string; look: Uint8Array }[];
  const gridStart = HASH_BYTES + 3 * COLOUR_SIDE ** 2;
  return new Map(rows.map(({ photo, numbers, look }) => {
    const [hash, colours] = [look.subarray(0, HASH_BYTES), look.subarray(HASH_BYTES, gridStart)];
    return [photo, Object.assign(JSON.parse(numbers), { hash, colours, grid: look.subarray(gridStart) })];
  }));
}
