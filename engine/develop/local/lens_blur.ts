/**
 * Puts part of a picture out of focus. As in a lens, each point's light is spread evenly over a disc, so highlights become
 * bright circles. Only light from inside the mask is gathered (normalised convolution), so a subject leaves no glow.
 */
import { SRGB_TO_WORKING } from "../../image/color_spaces.ts";
import { multiply } from "../../image/matrix.ts";
import { bilinearTaps } from "../../image/plane.ts";
import type { WeightedGrid } from "../../image/push_pull.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { allocate, copyIn, kernels, upload } from "../../kernels/kernels.ts";
import type { Layout } from "../layout.ts";
import { isContentShape } from "../masks.ts";
import { lightingOf } from "../stages/lighting.ts";
import { hash, newRow } from "../stages/row.ts";
import { type Upright, upright } from "../stages/sampling.ts";
import { blurGrid, type MaskedPicture } from "./blur_grid.ts";
import type { Layer } from "./layers.ts";
import { rowPositions } from "./positions.ts";
import { lightTables, storedTable, storedValue } from "./source_light.ts";
import { maskWeights } from "./weights.ts";

/** The disc's radius at a blur of 100, as a share of the long edge. */
const MAX_RADIUS = 0.03;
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

/**
 * Returns a function that gives a row of the grid at the picture's width. Each pixel has its three stored values, as
 * integers, and then the greatest weight nearby, as a float.
 */
function gridReader(
  { view, light }: MaskedPicture,
  stored: Float32Array[],
  { width, height, sums }: WeightedGrid,
  nearby: Float32Array,
): (y: number) => ArrayBufferView {
  for (let cell = 0; cell < nearby.length; cell++) {
    for (let channel = 0; channel < 3; channel++) {
      sums[4 * cell + channel] = storedValue(stored[channel], sums[4 * cell + channel]);
    }
    sums[4 * cell + 3] = nearby[cell];
  }
  const columns = bilinearTaps(width, view.width), rows = bilinearTaps(height, view.height);
  const [starts, shares] = [copyIn("starts", columns.before).byteOffset, upload(columns.share)];
  const dither = upload(Array.from({ length: 2 * view.width }, (_, x) => 0.5 + hash(x, 0)));
  const line = 4 * width, top = light[0].length - 1;
  const [mixed, out] = [allocate(line + 4).fill(0), allocate(4 * view.width)];
  const rowAt = (name: string, row: number): number =>
    copyIn(name, sums.subarray(row * line, (row + 1) * line)).byteOffset;
  return (y) => {
    kernels.mixLists(
      rowAt("above", rows.before[y]),
      rowAt("below", rows.after[y]),
      line,
      rows.share[y],
      mixed.byteOffset,
    );
    const phase = 4 * Math.floor((0.5 + hash(0, y)) * view.width);
    kernels.stretchCells(mixed.byteOffset, starts, shares, dither + phase, view.width, top, out.byteOffset);
    return out;
  };
}

/** Mixes the grid into the picture. A pixel whose weight is lower than those nearby lies on the edge of something sharp. */
function mixIn(picture: MaskedPicture, { blurred, nearby, radius }: ReturnType<typeof blurGrid>): void {
  const { view, light, weightsAt } = picture;
  const { samples, width, right } = view;
  const stored = light.map(storedTable), top = light[0].length - 1;
  const softRow = gridReader(picture, stored, blurred, nearby);
  for (let y = 0; y < view.height; y++) {
    const weights = weightsAt(y), { buffer, byteOffset } = softRow(y);
    const colors = new Int32Array(buffer, byteOffset, 4 * width),
      floats = new Float32Array(buffer, byteOffset, 4 * width);
    for (let x = 0, at = view.origin + y * view.down; x < width; x++, at += right) {
      const weight = weights[x], around = floats[4 * x + 3];
      if (weight < 0.004) continue;
      if (weight >= 0.999 * around && around * radius >= 2) {
        samples[at] = colors[4 * x];
        samples[at + 1] = colors[4 * x + 1];
        samples[at + 2] = colors[4 * x + 2];
        continue;
      }
      // Squared, so that a hair which fills half its pixel is not thinned further. Discs under two cells fade in.
      const mix = Math.min(1, weight / (around + 1e-6)) ** 2 * Math.min(1, around * radius / 2);
      for (let channel = 0; channel < 3; channel++) {
        const sharp = light[channel][samples[at + channel]], soft = light[channel][colors[4 * x + channel]];
        samples[at + channel] = Math.min(top, storedValue(stored[channel], sharp + mix * (soft - sharp)) + 0.5);
      }
    }
  }
}

/** Blurs the source in place. The disc's radius follows the mask's weight, so a gradient gives a growing blur. */
export function applyBlur(source: DecodedImage, layout: Layout, blur: Blur): void {
  const view = upright(source, layout);
  const light = lightTables(source);
  const picture = { view, light, weightsAt: weigher(source, view, light, blur) };
  const grid = blurGrid(picture, {
    pixels: blur.amount / 100 * MAX_RADIUS * Math.max(view.width, view.height),
    boost: source.sensor ? 1 : CLIPPED_GAIN,
    // What a model has found is cut out. Other shapes may ask for less blur in places.
    hasOneDepth: blur.layers.every(isContentShape),
  });
  mixIn(picture, grid);
}
