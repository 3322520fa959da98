import { toLinear } from "../../image/color_spaces.ts";
import { combineOrientations, toStored } from "../../image/orientation.ts";
import { type DecodedImage, type Samples, samplesOf } from "../../image/raster.ts";
import type { Strip } from "../../image/strips.ts";
import { type Layout, locateRow } from "../layout.ts";
import type { RowStage } from "./row.ts";

/** A source seen upright: pixel (x, y) starts at `origin + x * right + y * down`. */
export interface Upright {
  samples: Samples;
  width: number;
  height: number;
  origin: number;
  right: number;
  down: number;
}

/** An upright source, with a table from stored value to linear light for each channel. */
export interface Sampler extends Upright {
  tables: Float32Array[];
}

export function upright(source: DecodedImage, layout: Layout): Upright {
  const { width, height } = layout.sourceSize;
  const orientation = combineOrientations(source.orientation, layout.orientation);
  const [origin, right, below] = [[0, 0], [1, 0], [0, 1]].map(([x, y]) => {
    const [u, v] = toStored([(x + 0.5) / width, (y + 0.5) / height], orientation);
    return 3 * (Math.floor(v * source.height) * source.width + Math.floor(u * source.width)) | 0;
  });
  return { samples: samplesOf(source), width, height, origin, right: right - origin, down: below - origin };
}

export function sampler(source: DecodedImage, layout: Layout): Sampler {
  const top = 2 ** source.bits - 1;
  const tables = source.encoding.curves.map((curve) => {
    const table = new Float32Array(top + 1);
    for (let i = 0; i <= top; i++) table[i] = toLinear(curve, i / top) || 0;
    return table;
  });
  return { ...upright(source, layout), tables: [0, 1, 2].map((c) => tables[c] ?? tables[0]) };
}

function copyRow({ samples, right, tables }: Sampler, from: number, out: Float32Array, at: number, end: number): void {
  const red = tables[0], green = tables[1], blue = tables[2];
  for (; at < end; at += 3, from += right) {
    out[at] = red[samples[from]];
    out[at + 1] = green[samples[from + 1]];
    out[at + 2] = blue[samples[from + 2]];
  }
}

const [weights, offsets] = [new Float64Array(8), new Int32Array(8)];

/** Catmull-Rom weights, and the offsets of their pixels, along one axis. */
function taps(position: number, length: number, step: number, at: number): void {
  const before = (position + 2 | 0) - 2, t = position - before, last = length - 1;
  weights[at] = t * (t * (1 - 0.5 * t) - 0.5);
  weights[at + 1] = 1 + t * t * (1.5 * t - 2.5);
  weights[at + 2] = t * (0.5 + t * (2 - 1.5 * t));
  weights[at + 3] = t * t * (0.5 * t - 0.5);
  for (let i = 0; i < 4; i++) offsets[at + i] = Math.max(0, Math.min(last, before - 1 + i)) * step;
}

function interpolateRow(source: Sampler, positions: Float64Array, out: Float32Array, at: number): void {
  const { samples, width, height, origin, right, down, tables } = source;
  const red = tables[0], green = tables[1], blue = tables[2], top = red.length - 1;
  for (let p = 0; p < positions.length; p += 2, at += 3) {
    const x = positions[p] * width - 0.5, y = positions[p + 1] * height - 0.5;
    taps(x, width, right, 0);
    taps(y, height, down, 4);
    const w0 = weights[0], w1 = weights[1], w2 = weights[2], w3 = weights[3];
    let r = 0.5, g = 0.5, b = 0.5;
    for (let line = 4; line < 8; line++) {
      const start = origin + offsets[line], weight = weights[line];
      const i0 = start + offsets[0], i1 = start + offsets[1], i2 = start + offsets[2], i3 = start + offsets[3];
      r += weight * (w0 * samples[i0] + w1 * samples[i1] + w2 * samples[i2] + w3 * samples[i3]);
      g += weight * (w0 * samples[i0 + 1] + w1 * samples[i1 + 1] + w2 * samples[i2 + 1] + w3 * samples[i3 + 1]);
      b += weight * (w0 * samples[i0 + 2] + w1 * samples[i1 + 2] + w2 * samples[i2 + 2] + w3 * samples[i3 + 2]);
    }
    // Interpolating stored values rather than linear light keeps dark rings away from bright edges.
    out[at] = red[Math.max(0, Math.min(top, r | 0))];
    out[at + 1] = green[Math.max(0, Math.min(top, g | 0))];
    out[at + 2] = blue[Math.max(0, Math.min(top, b | 0))];
  }
}

/** Fills `out` with a strip of the window, turned, corrected and cropped, in linear light and the source's primaries. */
export function sampleStrip(source: Sampler, layout: Layout, { top, bottom }: Strip, out: Float32Array): void {
  const { window, crop } = layout;
  const length = window.width * 3;
  if (layout.aligned) {
    const left = Math.round(crop[0] * source.width) + window.left;
    const above = Math.round(crop[1] * source.height) + window.top;
    for (let y = top, at = 0; y < bottom; y++, at += length) {
      copyRow(source, source.origin + left * source.right + (above + y) * source.down | 0, out, at, at + length);
    }
    return;
  }
  const positions = new Float64Array(window.width * 2);
  for (let y = top; y < bottom; y++) {
    interpolateRow(
      source,
      locateRow(layout, window.left + 0.5, window.top + y + 0.5, 1, positions),
      out,
      (y - top) * length,
    );
  }
}

/** Paints what lies outside the photo white. It comes last, so that no control tints it. */
export function marginStage(layout: Layout): RowStage | undefined {
  const { warp, window } = layout;
  if (!warp?.leavesMargin) return undefined;
  const positions = new Float64Array(2 * window.width);
  return ({ rgb, y }) => {
    locateRow(layout, window.left + 0.5, window.top + y + 0.5, 1, positions);
    for (let p = 0, i = 0; p < positions.length; p += 2, i += 3) {
      const inside = Math.abs(positions[p] - 0.5) < 0.5 && Math.abs(positions[p + 1] - 0.5) < 0.5;
      if (!inside) rgb[i] = rgb[i + 1] = rgb[i + 2] = 1;
    }
  };
}
