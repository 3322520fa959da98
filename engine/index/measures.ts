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
  /** Only culling takes this look, and only at the photos that need it. */
  close?: CloseLook;
}

/** What matters most in a picture. A `blur` is the radius of an edge's blur in pixels: about 0.7 when crisp. */
export interface CloseLook {
  /** The long edge that was asked for, and whether there was a model to find the subject with. */
  size: number;
  hadModel: boolean;
  /** As in `Measures`, at this size. */
  sharpness: number;
  /** Where they are, and nothing of whose they are. `eyesApart` is in pixels. */
  faces: { box: number[]; blur: number; eyesApart: number; openness?: number }[];
  subjectBlur?: number;
}

const asJson = (numbers: object): string =>
  JSON.stringify(numbers, (_, value) => typeof value === "number" ? +value.toFixed(4) : value);

/** It is kept with the photo's measures, and so is forgotten when they are taken again. */
export function saveCloseLook(db: DatabaseSync, photo: number, close: CloseLook): void {
  db.prepare("UPDATE measures SET numbers = json_set(numbers, '$.close', json(?)) WHERE photo = ?")
    .run(asJson(close), photo);
}

export function saveMeasures(db: DatabaseSync, photo: number, { hash, colours, grid, ...numbers }: Measures): void {
  db.prepare("INSERT OR REPLACE INTO measures VALUES (?, ?, ?)").run(
    photo,
    asJson(numbers),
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
