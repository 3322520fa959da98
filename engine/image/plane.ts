import { clamp } from "./clamp.ts";
import { orientSize, type Size, uprightSteps } from "./orientation.ts";

/** One number for each pixel, in rows from the top. */
export interface Plane<Values extends Float32Array | Uint8Array = Float32Array> extends Size {
  values: Values;
}

export function newPlane({ width, height }: Size): Plane {
  return { width, height, values: new Float32Array(width * height) };
}

/** A new plane of the same size, with each value passed through `change`. */
export function mapPlane(
  plane: Plane<Float32Array | Uint8Array>,
  change: (value: number, at: number) => number,
): Plane {
  const result = newPlane(plane);
  for (let at = 0; at < result.values.length; at++) result.values[at] = change(plane.values[at], at);
  return result;
}

/** 0 up to `low`, 1 from `high` on, and `between` for the rest. It is several times quicker than `mapPlane`. */
export function thresholded({ width, height, values }: Plane, low: number, high = low, between = 0.5): Plane {
  const result = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) if (values[at] > low) result[at] = values[at] < high ? between : 1;
  return { width, height, values: result };
}

export function meanOf({ values }: Plane<Float32Array | Uint8Array>): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at];
  return sum / values.length;
}

/** For each place along one axis of the result: the source pixel before it, and how far it is towards the next. */
export function bilinearTaps(from: number, to: number): { before: Int32Array; after: Int32Array; share: Float32Array } {
  const taps = { before: new Int32Array(to), after: new Int32Array(to), share: new Float32Array(to) };
  for (let at = 0; at < to; at++) {
    const position = clamp((at + 0.5) * from / to - 0.5, 0, from - 1);
    taps.before[at] = position;
    taps.after[at] = Math.min(from - 1, taps.before[at] + 1);
    taps.share[at] = position - taps.before[at];
  }
  return taps;
}

/** Bilinear interpolation, so shrinking by more than half skips pixels. */
export function resizePlane({ width, height, values }: Plane<Float32Array | Uint8Array>, size: Size): Plane {
  const result = newPlane(size);
  const { before, after, share } = bilinearTaps(width, size.width);
  const rows = bilinearTaps(height, size.height);
  const line = new Float32Array(width);
  for (let y = 0, at = 0; y < size.height; y++) {
    const above = rows.before[y] * width, below = rows.after[y] * width, down = rows.share[y];
    for (let x = 0; x < width; x++) line[x] = values[above + x] + down * (values[below + x] - values[above + x]);
    for (let x = 0; x < size.width; x++) {
      result.values[at++] = line[before[x]] + share[x] * (line[after[x]] - line[before[x]]);
    }
  }
  return result;
}

/** The mean of the square around each pixel, by running sums. Beyond its border the plane repeats its edge. */
export function boxMean({ width, height, values }: Plane, radius: number): Plane {
  const means = new Float32Array(width * height);
  const columns = new Float64Array(width);
  const rowStart = (y: number): number => clamp(y, 0, height - 1) * width;
  const scale = 1 / (2 * radius + 1) ** 2;
  for (let y = -radius - 1; y < radius; y++) {
    for (let x = 0, start = rowStart(y); x < width; x++) columns[x] += values[start + x];
  }
  for (let y = 0; y < height; y++) {
    const entering = rowStart(y + radius), leaving = rowStart(y - radius - 1);
    for (let x = 0; x < width; x++) columns[x] += values[entering + x] - values[leaving + x];
    let sum = 0;
    for (let x = -radius - 1; x < radius; x++) sum += columns[clamp(x, 0, width - 1)];
    for (let x = 0, at = y * width; x < width; x++, at++) {
      sum += columns[x + radius < width ? x + radius : width - 1] - columns[x > radius ? x - radius - 1 : 0];
      means[at] = sum * scale;
    }
  }
  return { width, height, values: means };
}

/** The plane after an EXIF orientation is applied. */
export function orientPlane(plane: Plane<Uint8Array>, orientation: number): Plane<Uint8Array> {
  if (orientation === 1) return plane;
  const { width, height } = orientSize(plane, orientation);
  const { origin, right, down } = uprightSteps(plane, orientation);
  const values = new Uint8Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0, from = origin + y * down; x < width; x++, from += right) {
      values[at++] = plane.values[from];
    }
  }
  return { width, height, values };
}
