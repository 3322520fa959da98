/**
 * Puts part of a picture out of focus. As in a lens, each point's light is spread evenly over a disc, so highlights become
 * bright circles. Only light from inside the mask is gathered (normalised convolution), so a subject leaves no glow.
 */
import { SRGB_TO_WORKING } from "../../image/color_spaces.ts";
import { multiply } from "../../image/matrix.ts";
import type { Size } from "../../image/orientation.ts";
import { bilinearTaps, newPlane, type Plane } from "../../image/plane.ts";
import { fillGaps, newGrid, type WeightedGrid } from "../../image/push_pull.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { smoothstep } from "../curves.ts";
import type { Layout } from "../layout.ts";
import { isContentShape } from "../masks.ts";
import { lightingOf } from "../stages/lighting.ts";
import { hash, newRow } from "../stages/row.ts";
import { type Upright, upright } from "../stages/sampling.ts";
import type { Layer } from "./layers.ts";
import { lightTables, ROOT_STEPS, storedTable } from "./source_light.ts";
import { maskWeights, rowPositions } from "./weights.ts";

/** The disc's radius at a blur of 100, as a share of the long edge. */
const MAX_RADIUS = 0.03;
/** The blur is worked out on a grid with about this many cells to the radius, and at most this many along its edge. */
const CELLS_PER_RADIUS = 11;
const MAX_CELLS = 1600;
/** A finished picture has clipped its highlights, which were at least this much brighter. */
const CLIPPED_GAIN = 3;

export interface Blur {
  amount: number;
  layers: Layer[];
  invert: boolean;
}

/** Gives a mask's weights for a row of the source. */
function weigher(
  source: DecodedImage,
  view: Upright,
  light: Float32Array[],
  { layers, invert }: Blur,
): (y: number) => Float32Array {
  const { width, height, samples } = view;
  // A lens's distortion is small beside a gradient or a stroke, so those are placed as if there were none.
  const positions = rowPositions(width, (x, y) => [(x + 0.5) / width, (y + 0.5) / height]);
  const weightsOf = maskWeights(layers, invert, { width, photo: view, locate: positions, shown: (it) => it });
  const readsColor = layers.some(({ kind }) => kind === "luminance" || kind === "color");
  const m = multiply(SRGB_TO_WORKING, source.encoding.toSrgb).map((term) => term / lightingOf(source).clip);
  const row = newRow(width);
  return (y) => {
    for (let x = 0, at = view.origin + y * view.down; readsColor && x < width; x++, at += view.right) {
      const r = light[0][samples[at]], g = light[1][samples[at + 1]], b = light[2][samples[at + 2]];
      row.r[x] = m[0] * r + m[1] * g + m[2] * b;
      row.g[x] = m[3] * r + m[4] * g + m[5] * b;
      row.b[x] = m[6] * r + m[7] * g + m[8] * b;
    }
    return weightsOf({ ...row, y });
  };
}

/** The grid's light, and the least and the greatest weight in each of its cells. */
function gather(
  view: Upright,
  light: Float32Array[],
  weightsAt: (y: number) => Float32Array,
  size: Size,
  boost: number,
): { grid: WeightedGrid; least: Plane; most: Plane } {
  const { samples } = view;
  const grid = newGrid(size, 3), least = newPlane(size), most = newPlane(size);
  const { sums } = grid;
  least.values.fill(1);
  const skip = Math.ceil(view.width / size.width / 5);
  for (let y = 0; y < view.height; y += skip) {
    const weights = weightsAt(y), first = Math.floor((y + 0.5) * size.height / view.height) * size.width;
    for (let x = 0; x < view.width; x += skip) {
      const cell = first + ((x + 0.5) * size.width / view.width | 0), at = view.origin + x * view.right + y * view.down;
      const r = light[0][samples[at]], g = light[1][samples[at + 1]], b = light[2][samples[at + 2]];
      const gain = 1 + (boost - 1) * smoothstep(0.85, 1, Math.max(r, g, b));
      sums[4 * cell] += gain * r;
      sums[4 * cell + 1] += gain * g;
      sums[4 * cell + 2] += gain * b;
      sums[4 * cell + 3]++;
      least.values[cell] = Math.min(least.values[cell], weights[x]);
      most.values[cell] = Math.max(most.values[cell], weights[x]);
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

/** Each cell's weighted sum over a disc of its own radius, from running sums along the rows. */
function discSums(grid: WeightedGrid, weights: Float32Array, radii: Float32Array): WeightedGrid {
  const { width, height, sums } = grid;
  const stride = 4 * (width + 1);
  const running = new Float64Array(stride * height);
  for (let y = 0, cell = 0; y < height; y++) {
    for (let at = y * stride, end = at + 4 * width; at < end; at += 4, cell++) {
      const weight = weights[cell] / (sums[4 * cell + 3] || 1);
      for (let channel = 0; channel < 4; channel++) {
        running[at + 4 + channel] = running[at + channel] + weight * sums[4 * cell + channel];
      }
    }
  }
  const discs = newGrid(grid, 3);
  for (let y = 0, cell = 0; y < height; y++) {
    for (let x = 0; x < width; x++, cell++) {
      const radius = radii[cell], reach = radius | 0;
      let r = 0, g = 0, b = 0, total = 0;
      for (let v = Math.max(0, y - reach); radius > 0 && v <= Math.min(height - 1, y + reach); v++) {
        const half = Math.sqrt(radius * radius - (v - y) * (v - y)) | 0;
        const from = v * stride + 4 * Math.max(0, x - half), to = v * stride + 4 * Math.min(width, x + half + 1);
        r += running[to] - running[from];
        g += running[to + 1] - running[from + 1];
        b += running[to + 2] - running[from + 2];
        total += running[to + 3] - running[from + 3];
      }
      discs.sums[4 * cell] = r;
      discs.sums[4 * cell + 1] = g;
      discs.sums[4 * cell + 2] = b;
      discs.sums[4 * cell + 3] = total;
    }
  }
  return discs;
}

/**
 * Mixes the blurred grid into the picture. Each of its cells has a colour, and then the greatest weight nearby. A pixel
 * whose own weight is lower than that lies on the edge of something sharp.
 */
function mixIn(
  view: Upright,
  light: Float32Array[],
  weightsAt: (y: number) => Float32Array,
  blurred: WeightedGrid,
  radius: number,
): void {
  const { samples } = view;
  const stored = light.map(storedTable);
  const top = light[0].length - 1;
  const columns = bilinearTaps(blurred.width, view.width), rows = bilinearTaps(blurred.height, view.height);
  const line = new Float32Array(4 * blurred.width);
  for (let y = 0; y < view.height; y++) {
    const weights = weightsAt(y), above = rows.before[y] * line.length, below = rows.after[y] * line.length;
    for (let i = 0; i < line.length; i++) {
      line[i] = blurred.sums[above + i] + rows.share[y] * (blurred.sums[below + i] - blurred.sums[above + i]);
    }
    for (let x = 0, at = view.origin + y * view.down; x < view.width; x++, at += view.right) {
      if (weights[x] < 0.004) continue;
      const left = 4 * columns.before[x], right = 4 * columns.after[x], share = columns.share[x];
      const nearby = line[left + 3] + share * (line[right + 3] - line[left + 3]);
      const inside = Math.min(1, weights[x] / (nearby + 1e-6));
      // Squared, so that a hair which fills half its pixel is not thinned further. Discs under two cells fade in.
      const mix = inside * inside * Math.min(1, nearby * radius / 2);
      // Dither, since a smooth gradient would show the steps of 8 bits.
      const rounding = 0.5 + mix * hash(x, y);
      for (let channel = 0; channel < 3; channel++) {
        const sharp = light[channel][samples[at + channel]];
        const soft = line[left + channel] + share * (line[right + channel] - line[left + channel]);
        const place = Math.sqrt(Math.max(0, sharp + mix * (Math.min(1, soft) - sharp))) * ROOT_STEPS, step = place | 0;
        const table = stored[channel];
        samples[at + channel] = Math.min(
          top,
          table[step] + (place - step) * (table[step + 1] - table[step]) + rounding,
        );
      }
    }
  }
}

/** Blurs the source in place. The disc's radius follows the mask's weight, so a gradient gives a growing blur. */
export function applyBlur(source: DecodedImage, layout: Layout, blur: Blur): void {
  const view = upright(source, layout);
  const light = lightTables(source);
  const long = Math.max(view.width, view.height);
  const pixels = blur.amount / 100 * MAX_RADIUS * long;
  const cell = Math.max(1, pixels / CELLS_PER_RADIUS, long / MAX_CELLS);
  const size = { width: Math.ceil(view.width / cell), height: Math.ceil(view.height / cell) };
  const radius = pixels / cell;
  const weightsAt = weigher(source, view, light, blur);
  const { grid, least, most } = gather(view, light, weightsAt, size, source.sensor ? 1 : CLIPPED_GAIN);

  // A mask's edge is a little uncertain, so no light is taken from right beside it.
  const margin = Math.max(1, Math.round(0.003 * long / cell));
  const sureness = extremes(least, margin, -1).map((weight) => weight * weight);
  const nearby = extremes(most, 2 * margin, 1);
  // What a model has found is cut out, and has one depth. Other shapes may ask for less blur in places.
  if (blur.layers.every(isContentShape)) nearby.forEach((weight, at) => nearby[at] = Math.ceil(weight));
  const blurred = discSums(grid, sureness, nearby.map((weight) => weight * radius));
  fillGaps(blurred, 1e-3);
  nearby.forEach((weight, at) => blurred.sums[4 * at + 3] = weight);
  mixIn(view, light, weightsAt, blurred, radius);
}
