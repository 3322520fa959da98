/** One row of the window on its way through the stages. It stays in the processor's cache the whole way. */
export interface Row {
  y: number;
  /** The columns to work on: `from` is one of them, `to` is not. */
  from: number;
  to: number;
  /** Working colour, interleaved. */
  rgb: Float64Array;
  /** Each pixel's place on the guide's brightness axis. */
  level: Float64Array;
  /** Where the row starts in the strip's detail planes. */
  start: number;
}

/** Changes a row in place. A stage at its defaults is `undefined`, and so costs nothing. */
export type RowStage = (row: Row) => void;

export function newRow(width: number): Row {
  return { y: 0, from: 0, to: width, rgb: new Float64Array(width * 3), level: new Float64Array(width), start: 0 };
}

// In kernels the next two beat Math.max, Math.min and comparisons, whose branches noise makes unpredictable.
export const larger = (a: number, b: number): number => 0.5 * (a + b + Math.abs(a - b));
export const smaller = (a: number, b: number): number => 0.5 * (a + b - Math.abs(a - b));

export const luminance = (r: number, g: number, b: number): number => 0.2126 * r + 0.7152 * g + 0.0722 * b;

/** Luminance, but no less than sRGB's blue would have: a colour far outside the gamut can have none and be bright. */
export const brightness = (r: number, g: number, b: number): number =>
  larger(luminance(r, g, b), 0.0722 * larger(r, b));

/** Multiplies each pixel by its gain. */
export function amplify({ rgb, from, to }: Row, gains: Float64Array): void {
  for (let x = from, i = 3 * from; x < to; x++, i += 3) {
    const gain = gains[x];
    rgb[i] *= gain;
    rgb[i + 1] *= gain;
    rgb[i + 2] *= gain;
  }
}

/** A repeatable random number from -0.5 to 0.5 for a lattice point. */
export function hash(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1);
  bits = Math.imul(bits ^ bits >>> 15, 0x85ebca6b);
  return Math.imul(bits ^ bits >>> 13, 0xc2b2ae35) / 4294967296;
}
