import { blur } from "../../image/blur.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { scratch } from "../../image/strips.ts";
import { clamp } from "../curves.ts";
import { type Layout, locateRow } from "../layout.ts";
import { type Sampler, sampler } from "./geometry.ts";
import { lightingOf } from "./lighting.ts";
import type { Row } from "./row.ts";

/** Steps on the brightness axis, which is the fourth root of luminance: near to stops, but finite at black. */
export const LEVELS = 24;
const CELLS_ON_LONG_EDGE = 80;
const SAMPLES_PER_SIDE = 5;

/**
 * A bilateral grid: for each place in the frame and each brightness, how far a pixel of that brightness would stand
 * above its surroundings, counting only those of similar brightness. Edges are not crossed, so tone built on it has
 * no halos. It does not depend on any tone control, and so outlives slider changes.
 */
export interface Guide {
  columns: number;
  rows: number;
  /** Output pixels per cell. */
  cell: number;
  buffer: ArrayBufferLike;
}

export function guideShape({ frame, longEdge }: Layout): Omit<Guide, "buffer"> & { bytes: number } {
  const cell = longEdge / CELLS_ON_LONG_EDGE;
  const [columns, rows] = [frame.width, frame.height].map((side) => Math.ceil(side / cell) + 1);
  return { columns, rows, cell, bytes: 2 * 4 * columns * rows * LEVELS };
}

/** The two fields, by row, column and level: against wide surroundings, and against near ones. */
export function guideFields({ columns, rows, buffer }: Guide): { broad: Float32Array; near: Float32Array } {
  const length = columns * rows * LEVELS;
  return { broad: new Float32Array(buffer, 0, length), near: new Float32Array(buffer, 4 * length, length) };
}

/** The place of a luminance, from 0 to 1, on the brightness axis: always short of the last step. */
export const levelOf = (light: number): number => Math.sqrt(Math.sqrt(clamp(light, 0, 0.9999 ** 4))) * (LEVELS - 1);

function splatRow(
  source: Sampler,
  weights: readonly number[],
  positions: Float64Array,
  counts: Float32Array,
  start: number,
): void {
  const { samples, width, height, origin, right, down, tables: [red, green, blue] } = source;
  const plane = counts.length / LEVELS | 0, share = 1 / SAMPLES_PER_SIDE ** 2;
  for (let p = 0; p < positions.length / 2; p++) {
    const x = clamp(positions[2 * p] * width | 0, 0, width - 1),
      y = clamp(positions[2 * p + 1] * height | 0, 0, height - 1);
    const i = origin + x * right + y * down;
    const level = levelOf(
      weights[0] * red[samples[i]] + weights[1] * green[samples[i + 1]] + weights[2] * blue[samples[i + 2]],
    );
    const below = level | 0, at = below * plane + start + (p / SAMPLES_PER_SIDE | 0);
    counts[at] += share * (below + 1 - level);
    counts[at + plane] += share * (level - below);
  }
}

/** Sums, for each level, the differences from the other levels, which fade out beyond `range`. */
function standOut(counts: Float32Array, range: number, field: Float32Array): void {
  const plane = counts.length / LEVELS | 0, sums = new Float32Array(plane);
  for (let level = 0; level < LEVELS; level++) {
    sums.fill(0);
    for (let other = 0; other < LEVELS; other++) {
      const difference = (level - other) / (LEVELS - 1);
      const weight = difference * Math.exp(-0.5 * (difference / range) ** 2);
      if (Math.abs(weight) > 3e-4) accumulate(sums, counts, other * plane, weight);
    }
    for (let i = 0; i < plane; i++) field[i * LEVELS + level] = sums[i];
  }
}

function accumulate(sums: Float32Array, values: Float32Array, start: number, weight: number): void {
  for (let i = 0; i < sums.length; i++) sums[i] += weight * values[start + i];
}

/** Fills the guide's buffer from the source. */
export function buildGuide(source: DecodedImage, layout: Layout, guide: Guide): void {
  const { columns, rows, cell } = guide;
  const plane = columns * rows;
  const [counts, middle, mixed] = ["counts", "middle", "mixed"].map((name) => scratch(name, plane * LEVELS).fill(0));
  const pixels = sampler(source, layout);
  const { weights, top } = lightingOf(source);
  const spacing = cell / SAMPLES_PER_SIDE;
  const positions = new Float64Array(2 * columns * SAMPLES_PER_SIDE);
  const first = (spacing - cell) / 2, scaled = weights.map((weight) => weight / top);
  for (let line = 0; line < rows * SAMPLES_PER_SIDE; line++) {
    locateRow(layout, first, first + line * spacing, spacing, positions);
    splatRow(pixels, scaled, positions, counts, Math.floor(line / SAMPLES_PER_SIDE) * columns);
  }
  const blurLevels = (from: Float32Array, to: Float32Array, sigma: number): Float32Array => {
    for (let at = 0; at < from.length; at += plane) {
      blur(from.subarray(at, at + plane), to.subarray(at, at + plane), columns, sigma);
    }
    return to;
  };
  // Mixing two scales leaves no one width at which a halo could show.
  const withMiddle = (other: Float32Array): Float32Array => {
    for (let i = 0; i < mixed.length; i++) mixed[i] = 0.5 * (middle[i] + other[i]);
    return mixed;
  };
  const { broad, near } = guideFields(guide);
  blurLevels(counts, middle, 2);
  standOut(withMiddle(blurLevels(counts, mixed, 0.6)), 0.09, near);
  standOut(withMiddle(blurLevels(counts, mixed, 6)), 0.1, broad);
}

function slice({ level, from, to }: Row, cells: Float64Array, first: number, step: number, out: Float64Array): void {
  for (let x = from; x < to; x++) {
    const place = first + x * step, column = place | 0, across = place - column;
    const below = level[x] | 0, up = level[x] - below, at = column * LEVELS + below;
    const left = cells[at] + up * (cells[at + 1] - cells[at]);
    const right = cells[at + LEVELS] + up * (cells[at + LEVELS + 1] - cells[at + LEVELS]);
    out[x] = left + across * (right - left);
  }
}

function blend(above: Float64Array, below: Float64Array, share: number, out: Float64Array): void {
  for (let i = 0; i < out.length; i++) out[i] = above[i] + share * (below[i] - above[i]);
}

/**
 * Gives each pixel of a row a value that `bake` works out once per cell and level. `bake` fills one row of cells,
 * which starts at `start` in the guide's fields.
 */
export function guideReader(
  guide: Guide,
  { window }: Layout,
  bake: (out: Float64Array, start: number) => void,
): (row: Row) => Float64Array {
  const length = guide.columns * LEVELS;
  const cells = new Float64Array(length);
  const values = new Float64Array(window.width);
  // A thread only moves down the picture, so two rows of cells are all that it needs at once.
  const baked = [0, 1].map(() => ({ index: -1, values: new Float64Array(length) }));
  const bakedRow = (index: number): Float64Array => {
    const slot = baked[index % 2];
    if (slot.index !== index) bake(slot.values, (slot.index = index) * length);
    return slot.values;
  };
  return (row) => {
    const place = (window.top + row.y + 0.5) / guide.cell, above = Math.floor(place);
    blend(bakedRow(above), bakedRow(above + 1), place - above, cells);
    slice(row, cells, (window.left + 0.5) / guide.cell, 1 / guide.cell, values);
    return values;
  };
}
