// Works out the lens blur on a grid that is much coarser than the picture.
import type { Size } from "../../image/orientation.ts";
import { newPlane, type Plane } from "../../image/plane.ts";
import { fillGaps, newGrid, type WeightedGrid } from "../../image/push_pull.ts";
import { allocate, copyIn, kernels } from "../../kernels/kernels.ts";
import { smoothstep } from "../curves.ts";
import type { Upright } from "../stages/sampling.ts";
import { storedTable, storedValue } from "../stages/source_light.ts";

/** The disc's radius at a blur of 100, as a share of the long edge. */
const MAX_RADIUS = 0.03;
/** The grid has about this many cells to the disc's radius, and at most this many along its edge. */
const CELLS_PER_RADIUS = 11;
const MAX_CELLS = 1600;
/** About this many pixels along each side of a cell are read. */
const SAMPLES_PER_CELL = 2.5;
/** Light above this is near to clipping. */
const CLIPPING = 0.85;
/** As in the kernels. */
const KEPT_ROWS = 32;

/** A picture with the mask that blurs it. */
export interface MaskedPicture {
  view: Upright;
  /** For each channel, linear light by stored value. */
  light: Float32Array[];
  weightsAt(y: number): Float32Array;
}

/** Each cell has four floats: a blurred colour in the source's stored values, and the greatest weight nearby. */
export interface BlurGrid extends Size {
  /** The disc's radius in cells, where the mask is full. */
  radius: number;
  buffer: ArrayBufferLike;
}

export const cellsOf = ({ buffer, width, height }: BlurGrid): Float32Array =>
  new Float32Array(buffer, 0, 4 * width * height);

/** The grid for a blur of up to 100 on a picture of this size. */
export function blurGridShape({ width, height }: Size, amount: number): Omit<BlurGrid, "buffer"> & { bytes: number } {
  const long = Math.max(width, height);
  const pixels = amount / 100 * MAX_RADIUS * long;
  const cell = Math.max(1, pixels / CELLS_PER_RADIUS, long / MAX_CELLS);
  const size = { width: Math.ceil(width / cell), height: Math.ceil(height / cell) };
  return { ...size, radius: pixels / cell, bytes: 16 * size.width * size.height };
}

/** The grid's light, and the least and the greatest weight in each of its cells. */
function gather(
  { view, light, weightsAt }: MaskedPicture,
  size: Size,
  boost: number,
): { grid: WeightedGrid; least: Plane; most: Plane } {
  const { samples, right } = view, [red, green, blue] = light;
  const grid = newGrid(size, 3), least = newPlane(size), most = newPlane(size);
  const { sums } = grid, lows = least.values.fill(1), highs = most.values;
  const skip = Math.ceil(view.width / size.width / SAMPLES_PER_CELL), cellsPerPixel = size.width / view.width;
  for (let y = skip >> 1; y < view.height; y += skip) {
    const weights = weightsAt(y), first = Math.floor((y + 0.5) * size.height / view.height) * size.width;
    for (let x = skip >> 1, origin = view.origin + y * view.down; x < view.width; x += skip) {
      const cell = first + ((x + 0.5) * cellsPerPixel | 0), at = origin + x * right, weight = weights[x];
      const r = red[samples[at]], g = green[samples[at + 1]], b = blue[samples[at + 2]];
      const isBright = r > CLIPPING || g > CLIPPING || b > CLIPPING;
      const gain = isBright ? 1 + (boost - 1) * smoothstep(CLIPPING, 1, Math.max(r, g, b)) : 1;
      sums[4 * cell] += gain * r;
      sums[4 * cell + 1] += gain * g;
      sums[4 * cell + 2] += gain * b;
      sums[4 * cell + 3]++;
      if (weight < lows[cell]) lows[cell] = weight;
      if (weight > highs[cell]) highs[cell] = weight;
    }
  }
  return { grid, least, most };
}

/** Dilation, or with a `sign` of -1 erosion: the extreme within `reach` cells, along rows and then along columns. */
function extremes({ width, height, values }: Plane, reach: number, sign: 1 | -1): Float32Array {
  const spread = (from: Float32Array, stride: number, length: number): Float32Array => {
    const to = from.slice();
    for (let at = 0; at + stride < from.length; at++) {
      // Only a value that differs from the next can change anything.
      if (from[at] === from[at + stride]) continue;
      const place = (at / stride | 0) % length;
      const peak = sign * from[at] > sign * from[at + stride] ? 0 : 1, value = from[at + peak * stride];
      if (place === length - 1) continue;
      for (let step = Math.max(-place, peak - reach); step <= Math.min(length - 1 - place, peak + reach); step++) {
        if (sign * value > sign * to[at + step * stride]) to[at + step * stride] = value;
      }
    }
    return to;
  };
  return spread(spread(values, 1, width), width, height);
}

/**
 * How far each cell's light can be trusted to belong to the mask. A mask's edge is a little uncertain, so none is taken
 * from right beside it, except in a part that is too thin to have anything else.
 */
function surenessOf(least: Plane, most: Plane, margin: number, hasOneDepth: boolean): Float32Array {
  const sureness = extremes(least, margin, -1);
  // The gaps in a cut-out take the light of the rest of it, however far away that is.
  const around = hasOneDepth ? undefined : extremes({ ...least, values: sureness }, 3 * margin, 1);
  let surest = 0;
  for (let at = 0; at < sureness.length; at++) if (sureness[at] > surest) surest = sureness[at];
  for (let at = 0; at < sureness.length; at++) {
    const lacking = most.values[at] - (around ? around[at] : surest);
    if (lacking > sureness[at]) sureness[at] = lacking;
  }
  return sureness;
}

/** Each cell's sum over a disc of `radius` times its own size. */
function discSums(grid: WeightedGrid, sureness: Float32Array, sizes: Float32Array, radius: number): WeightedGrid {
  const { width, height, sums } = grid;
  const discs = newGrid(grid, 3);
  const [running, work] = [allocate(8 * (width + 1) * KEPT_ROWS).byteOffset, allocate(KEPT_ROWS).byteOffset];
  const out = allocate(4 * width);
  const rowOf = (name: string, values: Float32Array, y: number): number => {
    const length = values.length / height;
    return copyIn(name, values.subarray(y * length, (y + 1) * length)).byteOffset;
  };
  for (let y = 0, summed = 0; y < height; y++) {
    for (; summed <= Math.min(height - 1, y + Math.ceil(radius)); summed++) {
      kernels.sumRow(rowOf("cells", sums, summed), rowOf("sureness", sureness, summed), summed, width, running);
    }
    kernels.sumDiscs(running, y, width, height, rowOf("sizes", sizes, y), radius, work, out.byteOffset);
    discs.sums.set(out, y * out.length);
  }
  return discs;
}

/** Clipped light is multiplied by `boost`. With `hasOneDepth`, all that the mask touches gets the whole disc. */
export function fillBlurGrid(picture: MaskedPicture, target: BlurGrid, boost: number, hasOneDepth: boolean): void {
  const { grid, least, most } = gather(picture, target, boost);
  const margin = Math.max(1, Math.round(0.003 * Math.max(grid.width, grid.height)));
  const sureness = surenessOf(least, most, margin, hasOneDepth);
  const nearby = extremes(most, 2 * margin, 1);
  for (let at = 0; hasOneDepth && at < nearby.length; at++) if (nearby[at] > 0) nearby[at] = 1;
  const blurred = discSums(grid, sureness, nearby, target.radius);
  fillGaps(blurred, 1e-3);
  storeCells(blurred.sums, nearby, picture.light.map(storedTable), cellsOf(target));
}

function storeCells(light: Float32Array, nearby: Float32Array, stored: Float32Array[], cells: Float32Array): void {
  for (let cell = 0; cell < nearby.length; cell++) {
    for (let channel = 0; channel < 3; channel++) {
      cells[4 * cell + channel] = storedValue(stored[channel], light[4 * cell + channel]);
    }
    cells[4 * cell + 3] = nearby[cell];
  }
}
