// Turns a sensor's values into a 16-bit raster of camera RGB, at full size or smaller.
import { allocate, copyIn, kernels, scratchLike, upload } from "../../kernels/kernels.ts";
import type { Raster } from "../raster.ts";
import { claimStrips, type Strip } from "../strips.ts";
import { PEDESTAL, type SensorValues } from "./sensor_values.ts";

/** As in the kernel. */
const PAD = 12;
/** Small enough that a tile's seven planes stay in the processor's cache. */
const TILE = { width: 176, height: 128 };
/** The bytes between rows in the kernels' memory, for padding and for what the kernels write past a row's end. */
const GAP = 64;

/** Fills a strip of the target. `out` is its first row's address, and `stride` the bytes from one row to the next. */
type StripMaker = (strip: Strip, out: number, stride: number) => void;

const mirror = (i: number, length: number): number => i < 0 ? -i : i >= length ? 2 * length - 2 - i : i;

/** The list that the kernels call `levels`. */
function uploadLevels({ pattern = [1, 1, 1, 1], blacks, scales, limits }: SensorValues): number {
  const rows = [[0, 1, 0, 1], [2, 3, 2, 3]].flatMap((places) => [
    ...places.map((place) => blacks[place]),
    ...places.map((place) => scales[pattern[place]]),
  ]);
  return upload([
    ...rows,
    PEDESTAL,
    65535 / Math.sqrt(1 + PEDESTAL),
    ...limits.map((limit) => Math.sqrt(limit + PEDESTAL)),
  ]);
}

/** The pattern as the kernels take it. */
function phaseOf({ pattern }: SensorValues): [firstIsGreen: number, redRow: number] {
  return [Number(pattern![0] === 1), pattern!.indexOf(0) >> 1];
}

/** Copies a strip of a mosaic with `PAD` mirrored pixels around it. Returns the address of its first pixel. */
function copyPadded({ buffer, width, height }: SensorValues, { top, bottom }: Strip): number {
  const stride = width + GAP / 2, rows = bottom - top + 2 * PAD;
  const bytes = scratchLike("mosaic", { byteOffset: 2 * top * width, byteLength: 2 * stride * rows + GAP });
  const copy = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  for (let y = 0; y < rows; y++) {
    const first = y * stride + PAD, last = first + width - 1;
    copy.set(new Uint16Array(buffer, 2 * mirror(top - PAD + y, height) * width, width), first);
    for (let x = 1; x <= PAD; x++) {
      copy[first - x] = copy[first + x];
      copy[last + x] = copy[last - x];
    }
  }
  return copy.byteOffset + 2 * (PAD * stride + PAD);
}

function interpolating(values: SensorValues): StripMaker {
  const levels = uploadLevels(values);
  const work = allocate(7 * (TILE.width + 2 * PAD) * (TILE.height + 2 * PAD)).byteOffset;
  return (strip, out, stride) => {
    const mosaic = copyPadded(values, strip);
    const [mosaicStride, rows] = [2 * values.width + GAP, strip.bottom - strip.top];
    for (let x = 0; x < values.width; x += TILE.width) {
      const width = Math.min(TILE.width, values.width - x);
      kernels.demosaicTile(
        mosaic + 2 * x,
        mosaicStride,
        width,
        rows,
        ...phaseOf(values),
        levels,
        work,
        out + 6 * x,
        stride,
      );
    }
  };
}

function binning(values: SensorValues, shrink: number, { width, height }: Raster): StripMaker {
  const levels = uploadLevels(values);
  const work = allocate(2 * values.width + 32).byteOffset;
  const line = 2 * values.width;
  const planes = [0, 1, 2].map(() => [0, 1, 2].map(() => allocate(width + 8).byteOffset + 4));
  const red = values.pattern!.indexOf(0);
  const [across, down] = [red & 1, red >> 1].map((place) => (place - 0.5) / shrink);
  const bin = (y: number): void => {
    const [r, g, b] = planes[y % 3];
    const rows = copyIn("mosaic", new Uint8Array(values.buffer, y * shrink * line, shrink * line));
    kernels.binRow(rows.byteOffset, line, shrink, ...phaseOf(values), levels, work, r, g, b, width);
    kernels.padRow(g, width, 1);
  };
  return ({ top, bottom }, out, stride) => {
    if (top > 0) bin(top - 1);
    bin(top);
    for (let y = top; y < bottom; y++) {
      const [above, below] = [Math.max(0, y - 1), Math.min(height - 1, y + 1)];
      if (below > y) bin(below);
      const [r, g, b] = planes[y % 3];
      kernels.storeBinned(
        r,
        g,
        b,
        width,
        planes[above % 3][1],
        planes[below % 3][1],
        across,
        down,
        levels,
        out + (y - top) * stride,
      );
    }
  };
}

function copying(values: SensorValues): StripMaker {
  const { width, buffer } = values;
  const [levels, scales] = [uploadLevels(values), upload(values.scales)];
  const [r, g, b] = [0, 1, 2].map(() => allocate(width).byteOffset);
  return ({ top, bottom }, out, stride) => {
    for (let y = top; y < bottom; y++) {
      const row = copyIn("camera row", new Uint16Array(buffer, 6 * y * width, 3 * width));
      kernels.unpackPixels(row.byteOffset, 6, 16, r, g, b, width);
      kernels.storeFullColor(r, g, b, width, scales, levels, out + (y - top) * stride);
    }
  };
}

/**
 * Fills this thread's share of `target`, which is the size of `values` divided by `shrink`. That is 1, or for a mosaic
 * an even number.
 */
export function demosaic(counter: Int32Array, values: SensorValues, shrink: number, target: Raster): void {
  const make = !values.pattern ? copying(values) : shrink > 1 ? binning(values, shrink, target) : interpolating(values);
  const line = 6 * target.width, stride = line + GAP;
  for (const strip of claimStrips(counter, target.height, shrink > 1 ? 32 : TILE.height)) {
    const rows = strip.bottom - strip.top;
    const out = scratchLike("demosaiced", { byteOffset: strip.top * line, byteLength: rows * stride });
    make(strip, out.byteOffset, stride);
    for (let y = 0; y < rows; y++) {
      new Uint8Array(target.buffer, (strip.top + y) * line, line).set(out.subarray(y * stride, y * stride + line));
    }
  }
}
