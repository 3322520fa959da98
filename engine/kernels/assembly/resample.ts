import {
  all,
  firstHalves,
  firstPairs,
  FLOAT,
  integers,
  item,
  lastHalves,
  lastPairs,
  minus,
  mix,
  plus,
  plusTimes,
} from "./simd.ts";
import { read, scaled, times, upTo, VECTOR, write } from "./simd.ts";

/** The side, in output pixels, of the cells whose corners have exact positions. Between them, positions are linear. */
const CELL = 16;

/** Where the source runs alongside the output to within this many pixels a pixel, `gentleBicubic` is near enough. */
const GENTLE: f32 = 0.09;

/** Catmull-Rom's cubic through four even samples, at `t` between the middle two. */
function cubic(a: v128, b: v128, c: v128, d: v128, t: v128): v128 {
  const rest = minus(all(1), t), dip = scaled(times(t, rest), -0.5);
  const first = times(dip, rest), last = times(dip, t);
  const second = plusTimes(plus(rest, last), first, all(-2)), third = plusTimes(plus(t, first), last, all(-2));
  return plus(plusTimes(times(a, first), b, second), plusTimes(times(c, third), d, last));
}

function cubicDown(at: usize, stride: i32, t: v128): v128 {
  return cubic(read(at), read(at + stride), read(at + 2 * stride), read(at + 3 * stride), t);
}

/**
 * Bicubic interpolation at four places that are nearly side by side, so that whole vectors can be read. All four take
 * their pixels from where the middle of them lies, and a lane's cubic may be followed a little past its span.
 */
function gentleBicubic(source: usize, stride: i32, column: i32, row: i32, u: v128, v: v128): v128 {
  const at = source + row * stride + column * FLOAT;
  const across = minus(u, plus(f32x4.convert_i32x4_s(i32x4.splat(column)), f32x4(0, 1, 2, 3)));
  const down = minus(v, f32x4.convert_i32x4_s(i32x4.splat(row)));
  const first = cubicDown(at, stride, down), second = cubicDown(at + FLOAT, stride, down);
  return cubic(first, second, cubicDown(at + 2 * FLOAT, stride, down), cubicDown(at + 3 * FLOAT, stride, down), across);
}

/** Bicubic interpolation at any four places. */
function bicubic(source: usize, stride: i32, u: v128, v: v128): v128 {
  const column = i32x4.relaxed_trunc_f32x4_s(u), row = i32x4.relaxed_trunc_f32x4_s(v);
  const corner = i32x4.add(i32x4.mul(row, i32x4.splat(stride)), i32x4.shl(column, 2));
  const down = minus(v, f32x4.convert_i32x4_s(row));
  const a = cubicDown(source + i32x4.extract_lane(corner, 0), stride, v128.shuffle<f32>(down, down, 0, 0, 0, 0));
  const b = cubicDown(source + i32x4.extract_lane(corner, 1), stride, v128.shuffle<f32>(down, down, 1, 1, 1, 1));
  const c = cubicDown(source + i32x4.extract_lane(corner, 2), stride, v128.shuffle<f32>(down, down, 2, 2, 2, 2));
  const d = cubicDown(source + i32x4.extract_lane(corner, 3), stride, v128.shuffle<f32>(down, down, 3, 3, 3, 3));
  const leftAB = firstPairs(a, b), leftCD = firstPairs(c, d);
  const rightAB = lastPairs(a, b), rightCD = lastPairs(c, d);
  return cubic(
    firstHalves(leftAB, leftCD),
    lastHalves(leftAB, leftCD),
    firstHalves(rightAB, rightCD),
    lastHalves(rightAB, rightCD),
    minus(u, f32x4.convert_i32x4_s(column)),
  );
}

/**
 * Warps a plane into a tile of another. `corners` has x and y in `source` for each corner of the tile's cells, row by
 * row, less one for the cubic's first tap. The tile's width is rounded up to whole vectors.
 */
export function warpTile(
  source: usize,
  sourceWidth: i32,
  sourceHeight: i32,
  corners: usize,
  out: usize,
  outWidth: i32,
  width: i32,
  height: i32,
): void {
  const cornerRow = ((width + CELL - 1) / CELL + 1) * 2 * FLOAT;
  const stride = sourceWidth * FLOAT, lastX = f32(sourceWidth - 4), lastY = f32(sourceHeight - 4);
  for (let y = 0; y < height; y++) {
    const above = corners + (y / CELL) * cornerRow;
    const depth = all(f32(y % CELL) / f32(CELL));
    for (let left = 0; left < width; left += CELL) {
      const cell = above + (left / CELL) * 2 * FLOAT;
      const ends = mix(read(cell), read(cell + cornerRow), depth);
      const startX = f32x4.extract_lane(ends, 0), startY = f32x4.extract_lane(ends, 1);
      const endX = f32x4.extract_lane(ends, 2), endY = f32x4.extract_lane(ends, 3);
      const stepX = (endX - startX) / f32(CELL), stepY = (endY - startY) / f32(CELL);
      let u = plusTimes(all(startX), all(stepX), f32x4(0, 1, 2, 3)),
        v = plusTimes(all(startY), all(stepY), f32x4(0, 1, 2, 3));
      let to = out + (y * outWidth + left) * FLOAT;
      const end = to + min(width - left, CELL) * FLOAT;
      const isInside = startX > 0.5 && endX < lastX && startY > 0 && endY > 0 && startY < lastY && endY < lastY;
      if (isInside && abs(stepX - 1) < GENTLE && abs(stepY) < GENTLE) {
        // In 16 bits of fraction. The first lane's place is counted back from the middle of the four.
        let column = i32((startX + 1.5 * (stepX - 1)) * 65536), row = i32((startY + 1.5 * stepY) * 65536);
        const columnStep = i32(stepX * 4 * 65536), rowStep = i32(stepY * 4 * 65536);
        for (; to < end; to += VECTOR, column += columnStep, row += rowStep) {
          write(to, gentleBicubic(source, stride, column >> 16, row >> 16, u, v));
          u = plus(u, all(4 * stepX));
          v = plus(v, all(4 * stepY));
        }
      }
      for (; to < end; to += VECTOR) {
        write(to, bicubic(source, stride, upTo(u, all(lastX)), upTo(v, all(lastY))));
        u = plus(u, all(4 * stepX));
        v = plus(v, all(4 * stepY));
      }
    }
  }
}

/** Sums `taps` rows of integer samples, `stride` bytes apart and each with its weight, into one row of floats. */
export function weighRows(
  from: usize,
  stride: i32,
  bits: i32,
  weights: usize,
  taps: i32,
  out: usize,
  count: i32,
): void {
  for (let i = 0; i < count; i += 8) {
    let low = all(0), high = all(0);
    for (let tap = 0, at = from + i * (bits >> 3); tap < taps; tap++, at += stride) {
      const samples = bits == 16 ? read(at) : v128.load8x8_u(at);
      const weight = item(weights, tap);
      low = plusTimes(low, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(samples)), weight);
      high = plusTimes(high, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(samples)), weight);
    }
    write(out + i * FLOAT, low);
    write(out + i * FLOAT + VECTOR, high);
  }
}

/** Makes each output pixel of a row from `taps` interleaved float pixels, the first of which `starts` names. */
export function weighColumns(
  row: usize,
  starts: usize,
  weights: usize,
  taps: i32,
  out: usize,
  bits: i32,
  count: i32,
): void {
  const top = all(f32((1 << bits) - 1));
  for (let x = 0; x < count; x++, weights += taps * FLOAT) {
    let sum = all(0);
    let at = row + i32(load<f32>(starts + x * FLOAT)) * 3 * FLOAT;
    for (let tap = 0; tap < taps; tap++, at += 3 * FLOAT) sum = plusTimes(sum, read(at), item(weights, tap));
    const whole = integers(upTo(sum, top));
    const words = i16x8.narrow_i32x4_u(whole, whole);
    if (bits == 16) v128.store64_lane(out + x * 6, words, 0);
    else v128.store32_lane(out + x * 3, i8x16.narrow_i16x8_u(words, words), 0);
  }
}
