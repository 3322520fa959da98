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
import { read, scaled, upTo, VECTOR, write } from "./simd.ts";

/** The side, in output pixels, of the cells whose corners have exact positions. Between them, positions are linear. */
const CELL = 16;

/** Catmull-Rom's cubic through four even samples, at `t` between the middle two. */
function cubic(a: v128, b: v128, c: v128, d: v128, t: v128): v128 {
  const slope = minus(c, a);
  const third = plus(minus(d, a), scaled(minus(b, c), 3));
  const second = minus(minus(plus(a, c), plus(b, b)), third);
  return plusTimes(b, scaled(t, 0.5), plusTimes(slope, t, plusTimes(second, t, third)));
}

function cubicDown(at: usize, stride: i32, t: v128): v128 {
  return cubic(read(at), read(at + stride), read(at + 2 * stride), read(at + 3 * stride), t);
}

/** Bicubic interpolation at four places. `corner` is the byte offset of the top left of each place's 4 x 4 pixels. */
function bicubic(source: usize, stride: i32, corner: v128, across: v128, down: v128): v128 {
  const first = i32x4.extract_lane(corner, 0);
  // Most warps are gentle, so that four neighbours come from four neighbours, and whole vectors can be read.
  if (i32x4.all_true(i32x4.eq(corner, i32x4.add(i32x4.splat(first), i32x4(0, 4, 8, 12))))) {
    const at = source + first;
    const left = cubicDown(at, stride, down);
    const right = cubicDown(at + 3 * FLOAT, stride, down);
    return cubic(left, cubicDown(at + FLOAT, stride, down), cubicDown(at + 2 * FLOAT, stride, down), right, across);
  }
  const a = cubicDown(source + first, stride, v128.shuffle<f32>(down, down, 0, 0, 0, 0));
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
    across,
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
  const lastX = all(f32(sourceWidth - 4)), lastY = all(f32(sourceHeight - 4));
  for (let y = 0; y < height; y++) {
    const above = corners + (y / CELL) * cornerRow;
    const depth = all(f32(y % CELL) / f32(CELL));
    for (let left = 0; left < width; left += CELL) {
      const cell = above + (left / CELL) * 2 * FLOAT;
      const ends = mix(read(cell), read(cell + cornerRow), depth);
      const startX = v128.shuffle<f32>(ends, ends, 0, 0, 0, 0), startY = v128.shuffle<f32>(ends, ends, 1, 1, 1, 1);
      const spanX = minus(v128.shuffle<f32>(ends, ends, 2, 2, 2, 2), startX);
      const spanY = minus(v128.shuffle<f32>(ends, ends, 3, 3, 3, 3), startY);
      let share = scaled(f32x4(0, 1, 2, 3), 1 / f32(CELL));
      for (let x = left, end = min(width, left + CELL); x < end; x += 4) {
        const u = upTo(plusTimes(startX, spanX, share), lastX), v = upTo(plusTimes(startY, spanY, share), lastY);
        const column = f32x4.floor(u), row = f32x4.floor(v);
        const index = i32x4.add(i32x4.mul(integers(row), i32x4.splat(sourceWidth)), integers(column));
        const value = bicubic(source, sourceWidth * FLOAT, i32x4.shl(index, 2), minus(u, column), minus(v, row));
        write(out + (y * outWidth + x) * FLOAT, value);
        share = plus(share, all(4 / f32(CELL)));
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
