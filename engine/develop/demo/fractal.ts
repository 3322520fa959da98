import { hash } from "../stages/row.ts";

const SIDE = 512;
const WRAP = SIDE - 1;

/** Smooth noise that repeats every `period` units. */
function tiledNoise(x: number, y: number, period: number, seed: number): number {
  const column = x | 0, line = y | 0, u = x - column, v = y - line, wrap = period - 1;
  const across = u * u * (3 - 2 * u), down = v * v * (3 - 2 * v);
  const left = (column & wrap) + seed, right = (column + 1 & wrap) + seed;
  const top = hash(left, line & wrap) * (1 - across) + hash(right, line & wrap) * across;
  const bottom = hash(left, line + 1 & wrap) * (1 - across) + hash(right, line + 1 & wrap) * across;
  return top + down * (bottom - top);
}

/** A repeating map with detail at every size, from about 0 to 1: sharp crests for `ridged`, otherwise billows. */
export function fractalMap(ridged: boolean): Float32Array {
  const map = new Float32Array(SIDE * SIDE);
  for (let i = 0; i < map.length; i++) {
    const x = i % SIDE / SIDE, y = (i / SIDE | 0) / SIDE;
    let weight = 0.5, crest = 1;
    for (let period = 4; period < SIDE; period *= 2, weight *= ridged ? 0.5 : 0.56) {
      // Shearing each octave hides the lattice.
      const noise = tiledNoise(
        (x + (period & 40 ? y : 0)) * period + 0.37 * period,
        y * period + 0.71 * period,
        period,
        period * (ridged ? 9 : 5),
      );
      const value = ridged ? (1 - Math.abs(2 * noise)) ** 2 * crest : noise + 0.45;
      crest = Math.min(1, 0.3 + 1.3 * value);
      map[i] += weight * value;
    }
  }
  return map;
}

/** Reads a map, which repeats every unit. */
export function readMap(map: Float32Array, x: number, y: number): number {
  const u = (x + 1024) * SIDE, v = (y + 1024) * SIDE, column = u | 0, line = v | 0, across = u - column;
  const left = column & WRAP, right = column + 1 & WRAP, top = (line & WRAP) * SIDE, bottom = (line + 1 & WRAP) * SIDE;
  const upper = map[top + left] + across * (map[top + right] - map[top + left]);
  return upper + (v - line) * (map[bottom + left] + across * (map[bottom + right] - map[bottom + left]) - upper);
}
