import { all, between, FLOAT, integers, item, least, lookUp, minus, mix, most, over, plus } from "./simd.ts";
import { plusTimes, positive, read, root, scaled, times, upTo, VECTOR, weighted, write } from "./simd.ts";

export function amplifyFour(r: usize, g: usize, b: usize, gain: v128): void {
  write(r, times(read(r), gain));
  write(g, times(read(g), gain));
  write(b, times(read(b), gain));
}

/** Multiplies each pixel by its gain. */
export function amplify(r: usize, g: usize, b: usize, count: i32, gains: usize): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) amplifyFour(r + i, g + i, b + i, read(gains + i));
}

/** A `LightTable`'s curve. Its first four floats are its range, scale, last step and end slope. */
export function curved(table: usize, light: v128): v128 {
  const inside = lookUp(table + VECTOR, times(root(light), item(table, 1)), item(table, 2));
  const beyond = times(positive(minus(light, item(table, 0))), item(table, 3));
  return plus(plus(inside, beyond), least(light, all(0)));
}

export function curveChannel(plane: usize, count: i32, table: usize): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) write(plane + i, curved(table, read(plane + i)));
}

/**
 * The DNG specification's RGB tone: the curve moves the largest and the smallest channel, and the third keeps its place
 * between them, which keeps the hue.
 */
export function curveTone(r: usize, g: usize, b: usize, count: i32, table: usize): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const red = positive(read(r + i)), green = positive(read(g + i)), blue = positive(read(b + i));
    const high = most(most(red, green), blue), low = least(least(red, green), blue);
    const newLow = curved(table, low);
    const stretch = over(minus(curved(table, high), newLow), plus(minus(high, low), all(1e-9)));
    write(r + i, plusTimes(newLow, minus(red, low), stretch));
    write(g + i, plusTimes(newLow, minus(green, low), stretch));
    write(b + i, plusTimes(newLow, minus(blue, low), stretch));
  }
}

/** Each pixel's place on the guide's brightness axis, which is the fourth root of luminance, from 0 to `last`. */
export function guideLevels(r: usize, g: usize, b: usize, count: i32, weights: usize, last: f32, out: usize): void {
  const red = item(weights, 0), green = item(weights, 1), blue = item(weights, 2);
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const light = weighted(read(r + i), read(g + i), read(b + i), red, green, blue);
    write(out + i, scaled(least(all(0.9999), f32x4.sqrt(root(light))), last));
  }
}

/** Mixes two lists of floats. */
export function mixLists(first: usize, second: usize, count: i32, share: f32, out: usize): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) write(out + i, mix(read(first + i), read(second + i), all(share)));
}

/** Slices one row of a bilateral grid, which has `depth` levels in each column. Pixel x is at column `first + x * step`. */
export function sliceGrid(grid: usize, depth: i32, levels: usize, count: i32, first: f32, step: f32, out: usize): void {
  let x = f32x4(0, 1, 2, 3);
  const lastX = all(f32(count - 1)), lastLevel = all(f32(depth) - 1.001);
  for (let i = 0; i < count * FLOAT; i += VECTOR, x = plus(x, all(4))) {
    const place = plusTimes(all(first), least(lastX, x), all(step)), column = f32x4.floor(place);
    const level = upTo(read(levels + i), lastLevel), below = f32x4.floor(level);
    const index = integers(plusTimes(below, column, all(f32(depth)))), up = minus(level, below);
    write(out + i, mix(between(grid, index, up), between(grid + depth * FLOAT, index, up), minus(place, column)));
  }
}

/** Sums `count` planes of `length` floats that lie one after another, each with its weight. */
export function weighPlanes(planes: usize, length: i32, weights: usize, count: i32, out: usize): void {
  for (let i = 0; i < length * FLOAT; i += VECTOR) {
    let sum = all(0);
    for (let plane = 0; plane < count; plane++) {
      sum = plusTimes(sum, read(planes + plane * length * FLOAT + i), item(weights, plane));
    }
    write(out + i, sum);
  }
}
