import { allocate, kernels } from "../../kernels/kernels.ts";

/** Three planes of floats in the kernels' memory. */
export interface Planes {
  r: Float32Array;
  g: Float32Array;
  b: Float32Array;
}

/** One row of the window in working colour, on its way through the stages. It stays in the processor's cache. */
export interface Row extends Planes {
  y: number;
  /** The columns to work on: `from` is one of them, `to` is not. A stage may also change the three from `to` on. */
  from: number;
  to: number;
  /** Each pixel's place on the guide's brightness axis. */
  level: Float32Array;
  /** Where the row starts in the strip's detail planes. */
  start: number;
}

/** Changes a row in place. A stage at its defaults is `undefined`, and so costs nothing. */
export type RowStage = (row: Row) => void;

export function newRow(width: number): Row {
  const [r, g, b, level] = [0, 1, 2, 3].map(() => allocate(width));
  return { y: 0, from: 0, to: width, r, g, b, level, start: 0 };
}

/** The address of one float of a plane. */
export const addressOf = (plane: Float32Array, index: number): number => plane.byteOffset + 4 * index;

/** The first four arguments of most kernels: where a run of pixels starts in each plane, and its length. */
export function pixelsOf({ r, g, b, from, to }: Planes & Pick<Row, "from" | "to">): [number, number, number, number] {
  return [addressOf(r, from), addressOf(g, from), addressOf(b, from), to - from];
}

/** The same for the whole of some planes. */
export const wholeOf = ({ r, g, b }: Planes): ReturnType<typeof pixelsOf> =>
  pixelsOf({ r, g, b, from: 0, to: r.length });

// In loops over pixels the next two beat Math.max, Math.min and comparisons, whose branches noise makes unpredictable.
export const larger = (a: number, b: number): number => 0.5 * (a + b + Math.abs(a - b));
export const smaller = (a: number, b: number): number => 0.5 * (a + b - Math.abs(a - b));

/** The luminance of a working colour. ProPhoto's blue has none. */
export const workingLuminance = (r: number, g: number): number => 0.288 * r + 0.712 * g;

/** Multiplies each pixel by its gain. `gains` is by column, and in the kernels' memory. */
export function amplify(row: Row, gains: Float32Array): void {
  kernels.amplify(...pixelsOf(row), addressOf(gains, row.from));
}

/** A repeatable random number from -0.5 to 0.5 for a lattice point. */
export function hash(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1);
  bits = Math.imul(bits ^ bits >>> 15, 0x85ebca6b);
  return Math.imul(bits ^ bits >>> 13, 0xc2b2ae35) / 4294967296;
}
