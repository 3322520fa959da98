import { blur } from "../../image/blur.ts";
import { clamp } from "../../image/clamp.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { allocate, kernels, scratch } from "../../kernels/kernels.ts";
import { type Layout, locateRow } from "../layout.ts";
import { throughLens } from "../lens_warp.ts";
import { lightingOf } from "./lighting.ts";
import { addressOf, type Row } from "./row.ts";
import { upright } from "./sampling.ts";
import { coarseTables } from "./source_light.ts";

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
  return { columns, rows, cell, bytes: 4 * columns * rows * (2 * LEVELS + 1) };
}

/**
 * The two fields, by row, column and level: against wide surroundings, and against near ones. `haze` has one value for
 * each cell: the darkest channel around it.
 */
export function guideFields({ columns, rows, buffer }: Guide): Record<"broad" | "near" | "haze", Float32Array> {
  const length = columns * rows * LEVELS;
  return {
    broad: new Float32Array(buffer, 0, length),
    near: new Float32Array(buffer, 4 * length, length),
    haze: new Float32Array(buffer, 8 * length, columns * rows),
  };
}

/** The place of a luminance, from 0 to 1, on the brightness axis: always short of the last step. */
const levelOf = (light: number): number => Math.sqrt(Math.sqrt(clamp(light, 0, 0.9999 ** 4))) * (LEVELS - 1);

/** Counts samples of the frame into `counts` by level, row and column, and keeps each cell's darkest channel. */
function countSamples(source: DecodedImage, layout: Layout, guide: Guide, counts: Float32Array): Float32Array {
  const { columns, rows, cell } = guide;
  const { samples, width, height, origin, right, down } = upright(source, layout);
  const { tables: [red, green, blue], shift } = coarseTables(source);
  const [redWeight, greenWeight, blueWeight] = lightingOf(source).weights;
  const plane = columns * rows, share = 1 / SAMPLES_PER_SIDE ** 2;
  const spacing = cell / SAMPLES_PER_SIDE, first = (spacing - cell) / 2;
  const positions = new Float64Array(2 * columns * SAMPLES_PER_SIDE);
  const darkest = new Float32Array(plane).fill(1);
  for (let line = 0; line < rows * SAMPLES_PER_SIDE; line++) {
    locateRow(layout, first, first + line * spacing, spacing, positions, layout.lens && throughLens(layout.lens, 1));
    const start = Math.floor(line / SAMPLES_PER_SIDE) * columns;
    for (let p = 0; p < positions.length / 2; p++) {
      const x = clamp(positions[2 * p] * width | 0, 0, width - 1);
      const y = clamp(positions[2 * p + 1] * height | 0, 0, height - 1);
      const i = origin + x * right + y * down, place = start + (p / SAMPLES_PER_SIDE | 0);
      const r = red[samples[i] >> shift], g = green[samples[i + 1] >> shift], b = blue[samples[i + 2] >> shift];
      const level = levelOf(redWeight * r + greenWeight * g + blueWeight * b), below = level | 0;
      counts[below * plane + place] += share * (below + 1 - level);
      counts[(below + 1) * plane + place] += share * (level - below);
      darkest[place] = Math.min(darkest[place], r, g, b);
    }
  }
  return darkest;
}

/** Each cell's least value within two cells. */
function erode(plane: Float32Array, columns: number): Float32Array {
  const along = (values: Float32Array, step: number, inside: (i: number, offset: number) => boolean): Float32Array =>
    values.map((least, i) => {
      for (let offset = -2; offset <= 2; offset++) {
        if (inside(i, offset)) least = Math.min(least, values[i + offset * step]);
      }
      return least;
    });
  const across = along(plane, 1, (i, offset) => i % columns + offset >= 0 && i % columns + offset < columns);
  return along(across, columns, (i, offset) => i + offset * columns >= 0 && i + offset * columns < plane.length);
}

/** Sums, for each level, the differences from the other levels, which fade out beyond `range`. */
function standOut(counts: Float32Array, range: number, field: Float32Array): void {
  const plane = counts.length / LEVELS;
  const [sums, weights] = [scratch("guide sums", plane), scratch("guide weights", LEVELS)];
  for (let level = 0; level < LEVELS; level++) {
    for (let other = 0; other < LEVELS; other++) {
      const difference = (level - other) / (LEVELS - 1);
      weights[other] = difference * Math.exp(-0.5 * (difference / range) ** 2);
    }
    kernels.weighPlanes(counts.byteOffset, plane, weights.byteOffset, LEVELS, sums.byteOffset);
    for (let i = 0; i < plane; i++) field[i * LEVELS + level] = sums[i];
  }
}

/** Fills the guide's buffer from the source. */
export function buildGuide(source: DecodedImage, layout: Layout, guide: Guide): void {
  const { columns, rows } = guide;
  const plane = columns * rows;
  const [counts, middle, mixed] = ["counts", "middle", "mixed"].map((name) => scratch(name, plane * LEVELS).fill(0));
  const darkest = countSamples(source, layout, guide, counts);
  const blurLevels = (from: Float32Array, to: Float32Array, sigma: number): Float32Array => {
    for (let at = 0; at < from.length; at += plane) {
      blur(from.subarray(at, at + plane), to.subarray(at, at + plane), columns, sigma);
    }
    return to;
  };
  // Mixing two scales leaves no one width at which a halo could show.
  const withMiddle = (other: Float32Array): Float32Array => {
    kernels.mixLists(middle.byteOffset, other.byteOffset, mixed.length, 0.5, mixed.byteOffset);
    return mixed;
  };
  const { broad, near, haze } = guideFields(guide);
  // So wide a blur leaves no halo where hazy sky meets a dark subject.
  blur(erode(darkest, columns), haze, columns, 7);
  blurLevels(counts, middle, 2);
  standOut(withMiddle(blurLevels(counts, mixed, 0.6)), 0.09, near);
  standOut(withMiddle(blurLevels(counts, mixed, 6)), 0.1, broad);
}

/**
 * Gives each pixel of a row a value that `bake` works out once per cell and level. `bake` fills one row of cells,
 * which starts at `start` in the guide's fields.
 */
export function guideReader(
  guide: Guide,
  { window }: Layout,
  bake: (out: Float32Array, start: number) => void,
): (row: Row) => Float32Array {
  const length = guide.columns * LEVELS;
  const [cells, values] = [allocate(length), allocate(window.width)];
  // A thread only moves down the picture, so two rows of cells are all that it needs at once.
  const baked = [0, 1].map(() => ({ index: -1, values: allocate(length) }));
  const bakedRow = (index: number): number => {
    const slot = baked[index % 2];
    if (slot.index !== index) bake(slot.values, index * length);
    slot.index = index;
    return slot.values.byteOffset;
  };
  let known = NaN;
  return ({ y, from, to, level }) => {
    const place = (window.top + y + 0.5) / guide.cell, above = Math.floor(place);
    // A mask comes back for each span of a row.
    if (y !== known) kernels.mixLists(bakedRow(above), bakedRow(above + 1), length, place - above, cells.byteOffset);
    known = y;
    const first = (window.left + from + 0.5) / guide.cell;
    const [levels, out] = [addressOf(level, from), addressOf(values, from)];
    kernels.sliceGrid(cells.byteOffset, LEVELS, levels, to - from, first, 1 / guide.cell, out);
    return values;
  };
}

/** Gives each pixel of a row the haze around it, which is no less than `least`. */
export function hazeReader(guide: Guide, layout: Layout, least: number): (row: Row) => Float32Array {
  const { haze } = guideFields(guide);
  return guideReader(guide, layout, (out, start) => {
    for (let column = 0; column < guide.columns; column++) {
      out.fill(Math.max(least, haze[start / LEVELS + column]), column * LEVELS, (column + 1) * LEVELS);
    }
  });
}
