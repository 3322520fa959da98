/**
 * Puts part of a picture out of focus. As in a lens, each point's light is spread evenly over a disc, so highlights become
 * bright circles. Only light from inside the mask is gathered (normalised convolution), so a subject leaves no glow.
 */
import { SRGB_TO_WORKING } from "../../image/color_spaces.ts";
import { multiply } from "../../image/matrix.ts";
import { bilinearTaps } from "../../image/plane.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { claimStrips } from "../../image/strips.ts";
import { allocate, copyIn, kernels, upload } from "../../kernels/kernels.ts";
import type { Layout } from "../layout.ts";
import { isContentShape } from "../masks.ts";
import { lightingOf } from "../stages/lighting.ts";
import { hash, newRow } from "../stages/row.ts";
import { upright } from "../stages/sampling.ts";
import { lightTables, storedTable, storedValue } from "../stages/source_light.ts";
import { type BlurGrid, cellsOf, fillBlurGrid, type MaskedPicture } from "./blur_grid.ts";
import type { Layer } from "./layers.ts";
import { rowPositions } from "./positions.ts";
import { maskWeights } from "./weights.ts";

/** A finished picture has clipped its highlights, which were at least this much brighter. */
const CLIPPED_GAIN = 3;
/** The rows that a thread mixes at once. */
const STRIP_ROWS = 64;

/** Where a blur acts, and the grid that it is worked out on. */
interface Blur {
  grid: BlurGrid;
  layers: Layer[];
  invert: boolean;
}

function maskedPicture(source: DecodedImage, layout: Layout, { layers, invert }: Blur): MaskedPicture {
  const view = upright(source, layout);
  const light = lightTables(source);
  const { width, height, samples } = view;
  // A lens's distortion is small beside a gradient or a stroke, so those are placed as if there were none.
  const positions = rowPositions(width, (x, y) => [(x + 0.5) / width, (y + 0.5) / height]);
  const weightsOf = maskWeights(layers, invert, { width, photo: view, locate: positions, shown: (it) => it });
  const readsColor = layers.some(({ kind }) => kind === "luminance" || kind === "color");
  const m = multiply(SRGB_TO_WORKING, source.encoding.toSrgb).map((term) => term / lightingOf(source).clip);
  const row = newRow(width);
  const weightsAt = (y: number): Float32Array => {
    for (let x = 0, at = view.origin + y * view.down; readsColor && x < width; x++, at += view.right) {
      const r = light[0][samples[at]], g = light[1][samples[at + 1]], b = light[2][samples[at + 2]];
      row.r[x] = m[0] * r + m[1] * g + m[2] * b;
      row.g[x] = m[3] * r + m[4] * g + m[5] * b;
      row.b[x] = m[6] * r + m[7] * g + m[8] * b;
    }
    return weightsOf({ ...row, y });
  };
  return { view, light, weightsAt };
}

/**
 * Returns a function that gives a row of the grid at the picture's width. Each pixel has its three stored values, as
 * integers, and then the greatest weight nearby, as a float.
 */
function gridReader({ view, light }: MaskedPicture, grid: BlurGrid): (y: number) => ArrayBufferView {
  const { width, height } = grid, cells = cellsOf(grid);
  const columns = bilinearTaps(width, view.width), rows = bilinearTaps(height, view.height);
  const [starts, shares] = [copyIn("starts", columns.before).byteOffset, upload(columns.share)];
  const dither = upload(Array.from({ length: 2 * view.width }, (_, x) => 0.5 + hash(x, 0)));
  const line = 4 * width, top = light[0].length - 1;
  const [mixed, out] = [allocate(line + 4).fill(0), allocate(4 * view.width)];
  const rowAt = (name: string, row: number): number =>
    copyIn(name, cells.subarray(row * line, (row + 1) * line)).byteOffset;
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

/** Mixes a row of the grid into one of the picture. A pixel with less weight than those nearby is on a sharp thing's edge. */
function mixRow(
  picture: MaskedPicture,
  stored: Float32Array[],
  y: number,
  soft: ArrayBufferView,
  radius: number,
): void {
  const { view, light } = picture, { samples, width, right } = view;
  const weights = picture.weightsAt(y), top = light[0].length - 1;
  const colors = new Int32Array(soft.buffer, soft.byteOffset, 4 * width);
  const floats = new Float32Array(soft.buffer, soft.byteOffset, 4 * width);
  for (let x = 0, at = view.origin + y * view.down; x < width; x++, at += right) {
    const weight = weights[x], nearby = floats[4 * x + 3];
    if (weight < 0.004) continue;
    if (weight >= 0.999 * nearby && nearby * radius >= 2) {
      samples[at] = colors[4 * x];
      samples[at + 1] = colors[4 * x + 1];
      samples[at + 2] = colors[4 * x + 2];
      continue;
    }
    // Squared, so that a hair which fills half its pixel is not thinned further. Discs under two cells fade in.
    const mix = Math.min(1, weight / (nearby + 1e-6)) ** 2 * Math.min(1, nearby * radius / 2);
    for (let channel = 0; channel < 3; channel++) {
      const sharp = light[channel][samples[at + channel]], blurred = light[channel][colors[4 * x + channel]];
      samples[at + channel] = Math.min(top, storedValue(stored[channel], sharp + mix * (blurred - sharp)) + 0.5);
    }
  }
}

/** The first step: fills the grid. The disc's radius follows the mask's weight, so a gradient gives a growing blur. */
export function spreadLight(source: DecodedImage, layout: Layout, blur: Blur): void {
  // What a model has found is cut out. Other shapes may ask for less blur in places.
  const hasOneDepth = blur.layers.every(isContentShape);
  fillBlurGrid(maskedPicture(source, layout, blur), blur.grid, source.sensor ? 1 : CLIPPED_GAIN, hasOneDepth);
}

/** The second step: blurs this thread's share of the source, in place. */
export function mixInBlur(counter: Int32Array, source: DecodedImage, layout: Layout, blur: Blur): void {
  const picture = maskedPicture(source, layout, blur);
  const stored = picture.light.map(storedTable);
  const softRow = gridReader(picture, blur.grid);
  for (const { top, bottom } of claimStrips(counter, picture.view.height, STRIP_ROWS)) {
    for (let y = top; y < bottom; y++) mixRow(picture, stored, y, softRow(y), blur.grid.radius);
  }
}
