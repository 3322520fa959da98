// Reads a decoded image into planes of linear light: turned upright, corrected, straightened and cropped.
import { clamp } from "../../image/clamp.ts";
import type { TransferCurve } from "../../image/color_spaces.ts";
import { combineOrientations, type Point, type Size, uprightSteps } from "../../image/orientation.ts";
import { type DecodedImage, type Samples, samplesOf } from "../../image/raster.ts";
import type { Strip } from "../../image/strips.ts";
import { copyIn, kernels, scratch, scratchLike, upload } from "../../kernels/kernels.ts";
import { type Layout, locate } from "../layout.ts";
import { throughLens } from "../lens_warp.ts";
import { lightAt } from "./source_light.ts";
import { addressOf, type Planes } from "./row.ts";

/** The size of the pieces that are warped at once, so that their source stays in the processor's cache. */
const TILE = { width: 256, height: 64 };
/** The warp is exact at the corners of cells of this side, as `warpTile` expects. */
const CELL = 16;

/** A source seen upright: pixel (x, y) starts at `origin + x * right + y * down`. */
export interface Upright {
  samples: Samples;
  width: number;
  height: number;
  origin: number;
  right: number;
  down: number;
}

type Area = Size & { left: number; top: number };

export function upright(source: DecodedImage, layout: Layout): Upright {
  const { width, height } = layout.sourceSize;
  const { origin, right, down } = uprightSteps(source, combineOrientations(source.orientation, layout.orientation));
  return { samples: samplesOf(source), width, height, origin: 3 * origin, right: 3 * right, down: 3 * down };
}

const curvesOf = ({ encoding: { curves } }: DecodedImage): TransferCurve[] =>
  [0, 1, 2].map((c) => curves[c] ?? curves[0]);

/** For each channel, a function that turns a run of stored values into linear light. */
function linearizers(source: DecodedImage): ((address: number, count: number) => void)[] {
  const top = 2 ** source.bits - 1, steps = source.bits === 16 ? 4369 : 255;
  const tables = new Map<TransferCurve, number>();
  return curvesOf(source).map((curve) => {
    const [power, scale, shift, , toe, offset] = "parameters" in curve ? curve.parameters : [];
    if (power === 2 && !shift && !toe) {
      return (address, count) => kernels.mapBySquare(address, count, scale / top, offset);
    }
    if (!tables.has(curve)) tables.set(curve, upload(lightAt(curve, steps + 2, 1 / steps)));
    const table = tables.get(curve)!;
    return (address, count) => kernels.mapByTable(address, count, table, steps / top, steps);
  });
}

/** Copies an area of the upright source to the kernels. Returns its first pixel's address, and the steps in bytes. */
function copyArea(source: DecodedImage, view: Upright, area: Area): { origin: number; right: number; down: number } {
  const size = source.bits / 8, pixel = 3 * size, line = source.width * pixel;
  const near = (view.origin + area.left * view.right + area.top * view.down) * size;
  const far = near + ((area.width - 1) * view.right + (area.height - 1) * view.down) * size;
  const [nearRow, farRow] = [near, far].map((at) => Math.floor(at / line));
  const firstRow = Math.min(nearRow, farRow), rows = Math.abs(farRow - nearRow) + 1;
  const left = Math.min(near % line, far % line), length = Math.abs(far % line - near % line) + pixel;
  const start = firstRow * line + left;
  // Rows keep their alignment, for a quick copy.
  const stride = length === line ? line : length + (line - length) % 8;
  let copy: Uint8Array;
  if (stride === line) copy = copyIn("area", new Uint8Array(source.buffer, start, (rows - 1) * line + length));
  else {
    copy = scratchLike("area", { byteOffset: start, byteLength: rows * stride });
    for (let y = 0; y < rows; y++) copy.set(new Uint8Array(source.buffer, start + y * line, length), y * stride);
  }
  const inCopy = (step: number): number => Math.abs(step * size) === line ? Math.sign(step) * stride : step * size;
  const origin = copy.byteOffset + (nearRow - firstRow) * stride + near % line - left;
  return { origin, right: inCopy(view.right), down: inCopy(view.down) };
}

/** Unpacks an area into planes from index `start` on. Where it overhangs the source, the edge is repeated. */
function unpackArea(source: DecodedImage, view: Upright, area: Area, { r, g, b }: Planes, start = 0): void {
  const [left, top] = [Math.max(0, area.left), Math.max(0, area.top)];
  const width = Math.min(view.width, area.left + area.width) - left;
  const height = Math.min(view.height, area.top + area.height) - top;
  const { origin, right, down } = copyArea(source, view, { left, top, width, height });
  for (let y = 0; y < area.height; y++) {
    const row = start + y * area.width, at = row + left - area.left;
    const from = origin + clamp(area.top + y - top, 0, height - 1) * down;
    kernels.unpackPixels(from, right, source.bits, addressOf(r, at), addressOf(g, at), addressOf(b, at), width);
    if (width === area.width) continue;
    for (const plane of [r, g, b]) {
      plane.fill(plane[at], row, at).fill(plane[at + width - 1], at + width, row + area.width);
    }
  }
}

/** For each channel, x and y in the source's pixels at the corners of a tile's cells. */
function cellCorners(layout: Layout, view: Size, tile: Area): Float32Array[] {
  const [columns, rows] = [tile.width, tile.height].map((side) => Math.ceil(side / CELL) + 1);
  const lenses = layout.lens
    ? [0, 1, 2].map((channel) => throughLens(layout.lens!, channel))
    : [(point: Point) => point];
  const corners = lenses.map((_, channel) => scratch(`corners ${channel}`, 2 * columns * rows));
  for (let i = 0; i < columns * rows; i++) {
    const point = locate(layout, tile.left + i % columns * CELL + 0.5, tile.top + Math.floor(i / columns) * CELL + 0.5);
    for (let channel = 0; channel < lenses.length; channel++) {
      const found = lenses[channel](point);
      corners[channel][2 * i] = found[0] * view.width - 0.5;
      corners[channel][2 * i + 1] = found[1] * view.height - 0.5;
    }
  }
  return corners;
}

/** The area that bicubic interpolation reads for these places. It overhangs the source by a few pixels at most. */
function areaAround(corners: Float32Array[], { width, height }: Size): Area {
  const [[left, right], [top, bottom]] = [width, height].map((side, axis) => {
    let least = Infinity, most = -Infinity;
    for (const places of corners) {
      for (let i = axis; i < places.length; i += 2) {
        if (places[i] < least) least = places[i];
        if (places[i] > most) most = places[i];
      }
    }
    return [Math.floor(clamp(least, -1, side - 1)) - 2, Math.ceil(clamp(most, 0, side)) + 4];
  });
  return { left, top, width: right - left, height: bottom - top };
}

/** Warps one tile of the frame into `out`, from index `start` on. */
function warpTile(source: DecodedImage, view: Upright, layout: Layout, tile: Area, out: Planes, start: number): void {
  const corners = cellCorners(layout, view, tile);
  const area = areaAround(corners, view);
  for (const places of corners) {
    for (let i = 0; i < places.length; i++) places[i] -= (i % 2 ? area.top : area.left) + 1;
  }
  const [r, g, b] = ["r", "g", "b"].map((name) => scratch(`tile ${name}`, area.width * area.height));
  unpackArea(source, view, area, { r, g, b });
  [[r, out.r], [g, out.g], [b, out.b]].forEach(([from, to], channel) => {
    const places = (corners[channel] ?? corners[0]).byteOffset;
    const target = addressOf(to, start);
    kernels.warpTile(
      from.byteOffset,
      area.width,
      area.height,
      places,
      target,
      layout.window.width,
      tile.width,
      tile.height,
    );
  });
}

/** Returns a function that fills planes with a strip of the window, in linear light and the source's primaries. */
export function stripSampler(source: DecodedImage, layout: Layout): (strip: Strip, out: Planes) => void {
  const { window, crop } = layout;
  const view = upright(source, layout);
  const linearize = linearizers(source);
  return (strip, out) => {
    for (let y = strip.top; y < strip.bottom; y += TILE.height) {
      const band = { ...window, top: window.top + y, height: Math.min(TILE.height, strip.bottom - y) };
      const start = (y - strip.top) * window.width;
      if (layout.aligned) {
        const [left, top] = [Math.round(crop[0] * view.width), Math.round(crop[1] * view.height)];
        unpackArea(source, view, { ...band, left: band.left + left, top: band.top + top }, out, start);
      } else {
        // From right to left, because the last tile of a row spills into the start of the next row.
        for (let x = Math.floor((window.width - 1) / TILE.width) * TILE.width; x >= 0; x -= TILE.width) {
          const tile = { ...band, left: window.left + x, width: Math.min(TILE.width, window.width - x) };
          warpTile(source, view, layout, tile, out, start + x);
        }
      }
      // Interpolating stored values rather than linear light keeps dark rings away from bright edges.
      [out.r, out.g, out.b].forEach((plane, c) => linearize[c](addressOf(plane, start), band.height * window.width));
    }
  };
}
