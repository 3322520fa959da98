import { GRID_SIDE, HASH_BYTES, type Measures } from "./measures.ts";

/** How far the camera may have moved between two frames, in cells of the grid: an eighth of the picture. */
const MAX_SHIFT = 4;
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const BITS = new Uint8Array(256).map((_, byte) => byte.toString(2).replaceAll("0", "").length);

/** The Hamming distance between two perceptual hashes of 64 bits. Unrelated pictures differ in about 32. */
export function hashDistance(a: Uint8Array, b: Uint8Array): number {
  let distance = 0;
  for (let at = 0; at < HASH_BYTES; at++) distance += BITS[a[at] ^ b[at]];
  return distance;
}

/** From 0, for the same colours in the same places, to about 1. Exposure counts for little. */
export function colourDistance(a: Measures, b: Measures): number {
  const [gainA, gainB] = [1 / (255 * a.brightness + 8), 1 / (255 * b.brightness + 8)];
  let sum = 0;
  for (let at = 0; at < a.colours.length; at++) sum += Math.abs(a.colours[at] * gainA - b.colours[at] * gainB);
  return Math.min(1, sum / a.colours.length);
}

/** The share of the picture that has not changed, apart from its exposure. */
export function stillShare(a: Measures, b: Measures): number {
  const gain = (a.brightness + 0.03) / (b.brightness + 0.03);
  let still = 0;
  for (let cell = 0; cell < a.grid.length; cell++) still += Number(Math.abs(a.grid[cell] - gain * b.grid[cell]) <= 10);
  return still / a.grid.length;
}

const between = new Float32Array(GRID_SIDE ** 2);

function smoothAlong(from: Float32Array, to: Float32Array, step: number, lineStep: number): void {
  for (let start = 0; start < GRID_SIDE * lineStep; start += lineStep) {
    const last = start + (GRID_SIDE - 1) * step;
    for (let at = start; at <= last; at += step) {
      to[at] = (from[at > start ? at - step : at] + from[at] + from[at < last ? at + step : at]) / 3;
    }
  }
}

function smoothed(cells: Float32Array): Float32Array {
  const result = new Float32Array(cells.length);
  smoothAlong(cells, between, 1, GRID_SIDE);
  smoothAlong(between, result, GRID_SIDE, 1);
  return result;
}

/** A band-pass filter: a picture's shapes, without the broad fall of light that any two landscapes share. */
export function shapesOf({ grid }: Measures): Float32Array {
  const shapes = smoothed(new Float32Array(grid));
  const light = smoothed(smoothed(shapes));
  for (let cell = 0; cell < shapes.length; cell++) {
    // The root keeps one strong edge, such as a horizon, from outvoting all the rest.
    const contrast = shapes[cell] - light[cell];
    shapes[cell] = contrast / Math.sqrt(Math.abs(contrast) + 0.5);
  }
  return shapes;
}

function correlation(a: Float32Array, b: Float32Array, dx: number, dy: number): number {
  let both = 0, first = 0, second = 0;
  const offset = dy * GRID_SIDE + dx;
  for (let y = Math.max(0, -dy); y < Math.min(GRID_SIDE, GRID_SIDE - dy); y++) {
    const end = y * GRID_SIDE + Math.min(GRID_SIDE, GRID_SIDE - dx);
    for (let at = y * GRID_SIDE + Math.max(0, -dx); at < end; at++) {
      const p = a[at], q = b[at + offset];
      both += p * q;
      first += p * p;
      second += q * q;
    }
  }
  // The 1 makes blank pictures like nothing.
  return both / (Math.sqrt(first * second) + 1);
}

/**
 * Normalised cross-correlation at the best shift, which is found by hill climbing: 1 for the same picture, under 0.5 for
 * other scenes.
 */
export function likeness(a: Float32Array, b: Float32Array): number {
  let best = correlation(a, b, 0, 0);
  for (let x = 0, y = 0, moved = true; moved;) {
    const [fromX, fromY] = [x, y];
    moved = false;
    for (const [dx, dy] of STEPS) {
      if (Math.max(Math.abs(fromX + dx), Math.abs(fromY + dy)) > MAX_SHIFT) continue;
      const value = correlation(a, b, fromX + dx, fromY + dy);
      if (value > best) [best, x, y, moved] = [value, fromX + dx, fromY + dy, true];
    }
  }
  return best;
}
