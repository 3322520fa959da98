import type { Raster } from "./raster.ts";
import type { Mosaic } from "./raw_decode.ts";
import { storeRecovered } from "./raw_highlights.ts";
import { scratch } from "../kernels/kernels.ts";
import { claimStrips, type Strip } from "./strips.ts";

/** Mirrored pixels around a strip. It is even, so that the colour pattern is unchanged. */
const PAD = 4;

const mirror = (i: number, length: number): number => i < 0 ? -i : i >= length ? 2 * length - 2 - i : i;

function loadRow(mosaic: Mosaic, values: Uint16Array, y: number, plane: Float32Array, at: number): void {
  const { width, blacks, scales } = mosaic;
  for (let parity = 0; parity < 2; parity++) {
    const black = blacks[(y & 1) * 2 + parity], scale = scales[(y & 1) * 2 + parity];
    for (let x = parity, from = y * width; x < width; x += 2) plane[at + x] = (values[from + x] - black) * scale;
  }
  for (let x = 1; x <= PAD; x++) {
    plane[at - x] = plane[at + x];
    plane[at + width - 1 + x] = plane[at + width - 1 - x];
  }
}

/** Colour minus green at every other pixel of a row: Hamilton and Adams's two estimates, weighted by smoothness. */
function differenceRow(plane: Float32Array, differences: Float32Array, from: number, to: number, stride: number): void {
  for (let i = from; i < to; i += 2) {
    const centre = plane[i],
      west = plane[i - 1],
      east = plane[i + 1],
      north = plane[i - stride],
      south = plane[i + stride];
    const bendH = 2 * centre - plane[i - 2] - plane[i + 2];
    const bendV = 2 * centre - plane[i - 2 * stride] - plane[i + 2 * stride];
    const nw = plane[i - stride - 1],
      ne = plane[i - stride + 1],
      sw = plane[i + stride - 1],
      se = plane[i + stride + 1];
    let roughH = Math.abs(west - east) + Math.abs(bendH) + 0.5 * (Math.abs(nw - ne) + Math.abs(sw - se)) + 1e-5;
    let roughV = Math.abs(north - south) + Math.abs(bendV) + 0.5 * (Math.abs(nw - sw) + Math.abs(ne - se)) + 1e-5;
    roughH *= roughH;
    roughV *= roughV;
    const greenH = 0.5 * (west + east) + 0.25 * bendH, greenV = 0.5 * (north + south) + 0.25 * bendV;
    differences[i] = centre - (greenH * roughV + greenV * roughH) / (roughH + roughV);
  }
}

/** One row in full colour. `own` is the colour that this row has beside green, first at column `first`. */
function colorRow(
  plane: Float32Array,
  differences: Float32Array,
  at: number,
  stride: number,
  first: number,
  own: number,
  row: Float32Array,
): void {
  const other = 2 - own, width = stride - 2 * PAD;
  for (let x = first; x < width; x += 2) {
    const i = at + x, green = plane[i] - differences[i];
    const above = differences[i - stride - 1] + differences[i - stride + 1];
    row[3 * x + own] = plane[i];
    row[3 * x + 1] = green;
    row[3 * x + other] = green + 0.25 * (above + differences[i + stride - 1] + differences[i + stride + 1]);
  }
  for (let x = 1 - first; x < width; x += 2) {
    const i = at + x, green = plane[i];
    row[3 * x + own] = green + 0.5 * (differences[i - 1] + differences[i + 1]);
    row[3 * x + 1] = green;
    row[3 * x + other] = green + 0.5 * (differences[i - stride] + differences[i + stride]);
  }
}

function interpolateStrip(mosaic: Mosaic, { top, bottom }: Strip, out: Uint16Array): void {
  const { width, height, colors } = mosaic;
  const values = new Uint16Array(mosaic.buffer);
  const stride = width + 2 * PAD;
  const [plane, differences] = ["mosaic", "differences"].map((name) =>
    scratch(name, stride * (bottom - top + 2 * PAD))
  );
  const row = scratch("camera row", width * 3);
  const start = (y: number): number => (y - top + PAD) * stride + PAD;
  const firstColored = (y: number): number => colors[(y & 1) * 2] === 1 ? 1 : 0;
  for (let y = top - 3; y < bottom + 3; y++) loadRow(mosaic, values, mirror(y, height), plane, start(y));
  for (let y = top - 1; y <= bottom; y++) {
    differenceRow(plane, differences, start(y) - firstColored(y), start(y) + width + 1, stride);
  }
  for (let y = top; y < bottom; y++) {
    colorRow(plane, differences, start(y), stride, firstColored(y), colors[(y & 1) * 2 + firstColored(y)], row);
    storeRecovered(row, mosaic.limits, out, y * row.length);
  }
}

/** One row at `1 / shrink` of the size: each pixel is the mean of whole patterns, so nothing is interpolated. */
function binRow(mosaic: Mosaic, values: Uint16Array, shrink: number, y: number, row: Float32Array): void {
  row.fill(0);
  for (let sensorY = y * shrink; sensorY < (y + 1) * shrink; sensorY++) {
    for (let offset = 0; offset < shrink; offset++) {
      const place = (sensorY & 1) * 2 + (offset & 1), color = mosaic.colors[place], black = mosaic.blacks[place];
      const scale = mosaic.scales[place] * (color === 1 ? 2 : 4) / (shrink * shrink);
      for (let i = color, from = sensorY * mosaic.width + offset; i < row.length; i += 3, from += shrink) {
        row[i] += (values[from] - black) * scale;
      }
    }
  }
}

/** Fills this thread's share of `target`, which is the mosaic's size divided by `shrink` (1 or an even number). */
export function demosaic(counter: Int32Array, mosaic: Mosaic, shrink: number, target: Raster): void {
  const [values, out] = [new Uint16Array(mosaic.buffer), new Uint16Array(target.buffer)];
  for (const strip of claimStrips(counter, target.height, 48)) {
    if (shrink === 1) {
      interpolateStrip(mosaic, strip, out);
      continue;
    }
    const row = scratch("camera row", target.width * 3);
    for (let y = strip.top; y < strip.bottom; y++) {
      binRow(mosaic, values, shrink, y, row);
      storeRecovered(row, mosaic.limits, out, y * row.length);
    }
  }
}
