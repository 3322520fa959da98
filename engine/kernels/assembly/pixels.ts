// Between interleaved integers, as rasters have them, and planes of floats, as the other kernels want them.
import {
  all,
  firstHalves,
  firstPairs,
  FLOAT,
  lastHalves,
  lastPairs,
  lookUp,
  plus,
  positive,
  read,
  scaled,
  squared,
} from "./simd.ts";
import { VECTOR, write } from "./simd.ts";

function readPixel(at: usize, bits: i32): v128 {
  return bits == 16 ? v128.load16x4_u(at) : i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
}

/** Reads `count` pixels that lie `step` bytes apart, which turns or mirrors them if the step is not one pixel. */
export function unpackPixels(from: usize, step: i32, bits: i32, r: usize, g: usize, b: usize, count: i32): void {
  const last = from + (count - 1) * step;
  for (let x = 0; x < count; x += 4, from += 4 * step) {
    const first = readPixel(from, bits);
    const second = readPixel(x + 1 < count ? from + step : last, bits);
    const third = readPixel(x + 2 < count ? from + 2 * step : last, bits);
    const fourth = readPixel(x + 3 < count ? from + 3 * step : last, bits);
    const redGreenA = firstPairs(first, second);
    const redGreenB = firstPairs(third, fourth);
    const blue = firstHalves(lastPairs(first, second), lastPairs(third, fourth));
    write(r + x * FLOAT, f32x4.convert_i32x4_s(firstHalves(redGreenA, redGreenB)));
    write(g + x * FLOAT, f32x4.convert_i32x4_s(lastHalves(redGreenA, redGreenB)));
    write(b + x * FLOAT, f32x4.convert_i32x4_s(blue));
  }
}

/** Writes four pixels from integers. It may write up to 8 bytes past them. */
export function storeFour(to: usize, bits: i32, r: v128, g: v128, b: v128): void {
  const redGreen = i16x8.narrow_i32x4_u(r, g);
  const blue = i16x8.narrow_i32x4_u(b, b);
  if (bits == 16) {
    write(to, v128.shuffle<u16>(redGreen, blue, 0, 4, 8, 1, 5, 9, 2, 6));
    write(to + VECTOR, v128.shuffle<u16>(redGreen, blue, 10, 3, 7, 11, 0, 0, 0, 0));
  } else {
    const bytes = i8x16.narrow_i16x8_u(redGreen, blue);
    write(to, i8x16.shuffle(bytes, bytes, 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, 0, 0, 0, 0));
  }
}

/** Replaces each value by a table's, at `scale` entries per unit. */
export function mapByTable(plane: usize, count: i32, table: usize, scale: f32, last: f32): void {
  for (let at = plane, end = plane + count * FLOAT; at < end; at += VECTOR) {
    write(at, lookUp(table, scaled(read(at), scale), all(last)));
  }
}

/** Replaces each value by `(value * scale)^2 + offset`, which is how a decoded raw becomes linear. */
export function mapBySquare(plane: usize, count: i32, scale: f32, offset: f32): void {
  for (let at = plane, end = plane + count * FLOAT; at < end; at += VECTOR) {
    write(at, plus(squared(scaled(positive(read(at)), scale)), all(offset)));
  }
}
