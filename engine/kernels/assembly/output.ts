import { matrixRow } from "./color.ts";
import { storeFour } from "./pixels.ts";
import { all, FLOAT, integers, least, lookUp, minus, mix, most, over, plus, plusTimes, positive } from "./simd.ts";
import { read, root, scaled, squared, times, upTo, VECTOR, write } from "./simd.ts";

/** Nearly nothing for a small `excess`, and nearly all of a large one. */
function easeIn(excess: v128, knee: f32): v128 {
  return over(squared(excess), plus(excess, all(knee)));
}

/**
 * Converts a row by a matrix, and brings colours that are then too bright for the gamut back in. Clipping alone would
 * flatten their shading, so the further out they are, the nearer to white they come. With `keepsHue` the middle channel
 * falls with the largest. Without it, a bright orange turns yellow, as it does in Adobe's rendering of a raw.
 */
export function toOutputGamut(r: usize, g: usize, b: usize, count: i32, matrix: usize, keepsHue: bool): void {
  const one = all(1);
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    let red = matrixRow(matrix, 0, read(r + i), read(g + i), read(b + i));
    let green = matrixRow(matrix, 1, read(r + i), read(g + i), read(b + i));
    let blue = matrixRow(matrix, 2, read(r + i), read(g + i), read(b + i));
    const high = most(most(red, green), blue);
    if (v128.any_true(f32x4.gt(high, one))) {
      const low = upTo(least(least(red, green), blue), one);
      const stretch = keepsHue ? over(minus(least(high, one), low), plus(minus(high, low), all(1e-9))) : one;
      const white = least(one, scaled(easeIn(positive(minus(high, one)), 0.3), keepsHue ? 0.45 : 0.25));
      red = mix(plusTimes(low, minus(positive(red), low), stretch), one, white);
      green = mix(plusTimes(low, minus(positive(green), low), stretch), one, white);
      blue = mix(plusTimes(low, minus(positive(blue), low), stretch), one, white);
    }
    write(r + i, red);
    write(g + i, green);
    write(b + i, blue);
  }
}

function encoded(light: v128, table: usize, last: v128, dither: v128): v128 {
  return integers(positive(plus(lookUp(table, times(root(light), last), last), dither)));
}

/** Stores a row as integers, through a table of stored values by the square root of light. `dither` has 4096 floats. */
export function storeRow(
  r: usize,
  g: usize,
  b: usize,
  count: i32,
  table: usize,
  last: f32,
  dither: usize,
  phase: i32,
  out: usize,
  bits: i32,
): void {
  for (let x = 0, i = 0; x < count; x += 4, i += VECTOR, out += 12 * (bits >> 3)) {
    const noise = read(dither + (x + phase & 4092) * FLOAT);
    const red = encoded(read(r + i), table, all(last), noise);
    const green = encoded(read(g + i), table, all(last), noise);
    storeFour(out, bits, red, green, encoded(read(b + i), table, all(last), noise));
  }
}
