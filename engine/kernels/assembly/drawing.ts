// Reads a mask's drawing, whose weights are integers of 8 or 16 bits, along one row of the picture.
import { fillPlane, RUN } from "./masks.ts";
import { all, FLOAT, item, minus, mix, plusTimes, read, scaled, upTo, VECTOR, write } from "./simd.ts";

/** For each lane, the 4 bytes that start at its address. */
function gather(addresses: v128): v128 {
  let words = v128.load32_zero(i32x4.extract_lane(addresses, 0));
  words = v128.load32_lane(i32x4.extract_lane(addresses, 1), words, 1);
  words = v128.load32_lane(i32x4.extract_lane(addresses, 2), words, 2);
  return v128.load32_lane(i32x4.extract_lane(addresses, 3), words, 3);
}

/** Mixes the first two integers in each lane. */
function mixPairs(words: v128, bits: i32, share: v128): v128 {
  const low = i32x4.splat((1 << bits) - 1);
  const first = v128.and(words, low), second = v128.and(i32x4.shr_u(words, bits), low);
  return mix(f32x4.convert_i32x4_s(first), f32x4.convert_i32x4_s(second), share);
}

/** Whether all bytes of a box, and up to 15 more in each row, are the same as its first. */
function isSolid(corner: usize, bytes: i32, rows: i32, line: i32): bool {
  const first = v128.load8_splat(corner);
  let differences = i32x4.splat(0);
  for (let row = 0; row < rows; row++, corner += line) {
    for (let i = 0; i < bytes; i += VECTOR) differences = v128.or(differences, v128.xor(read(corner + i), first));
  }
  return !v128.any_true(differences);
}

/**
 * Bilinear interpolation at the positions `u` and `v`. The drawing's rows from `top` to before `bottom` are at `band`.
 * `toPixels` has a scale and an offset for `u`, and then for `v`.
 */
export function coverDrawing(
  u: usize,
  v: usize,
  count: i32,
  toPixels: usize,
  band: usize,
  width: i32,
  top: i32,
  bottom: i32,
  bits: i32,
  out: usize,
): void {
  const size = bits >> 3, line = width * size, unit = f32(1) / f32((1 << bits) - 1);
  const scaleX = item(toPixels, 0), offsetX = item(toPixels, 1), lastX = all(f32(width - 1));
  const scaleY = item(toPixels, 2),
    offsetY = minus(item(toPixels, 3), all(f32(top))),
    lastY = all(f32(bottom - top - 1));
  for (let start = 0; start < count * FLOAT; start += RUN * FLOAT) {
    // Most of a drawing is empty or full, and a run that lies in such a part needs no interpolation.
    const last = start + (RUN - 1) * FLOAT;
    const endsU = v128.load32_lane(u + last, v128.load32_zero(u + start), 1);
    const endsV = v128.load32_lane(v + last, v128.load32_zero(v + start), 1);
    const columns = i32x4.relaxed_trunc_f32x4_s(upTo(plusTimes(offsetX, endsU, scaleX), lastX));
    const rows = i32x4.relaxed_trunc_f32x4_s(upTo(plusTimes(offsetY, endsV, scaleY), lastY));
    const x0 = i32x4.extract_lane(columns, 0), x1 = i32x4.extract_lane(columns, 1);
    const y0 = i32x4.extract_lane(rows, 0), y1 = i32x4.extract_lane(rows, 1);
    const corner = band + min(y0, y1) * line + min(x0, x1) * size;
    if (isSolid(corner, (abs(x1 - x0) + 2) * size, min(abs(y1 - y0) + 2, bottom - top - min(y0, y1)), line)) {
      fillPlane(out + start, min(RUN, count - start / FLOAT), f32(load<u8>(corner)) / 255);
      continue;
    }
    for (let i = start; i < min(count * FLOAT, last); i += VECTOR) {
      const x = upTo(plusTimes(offsetX, read(u + i), scaleX), lastX), column = i32x4.relaxed_trunc_f32x4_s(x);
      const y = upTo(plusTimes(offsetY, read(v + i), scaleY), lastY), row = i32x4.relaxed_trunc_f32x4_s(y);
      const right = minus(x, f32x4.convert_i32x4_s(column)), down = minus(y, f32x4.convert_i32x4_s(row));
      const inBand = i32x4.add(i32x4.mul(row, i32x4.splat(line)), i32x4.shl(column, size - 1));
      const above = i32x4.add(i32x4.splat(i32(band)), inBand);
      const below = i32x4.add(above, v128.and(i32x4.splat(line), f32x4.lt(y, lastY)));
      const weight = mix(mixPairs(gather(above), bits, right), mixPairs(gather(below), bits, right), down);
      write(out + i, scaled(weight, unit));
    }
  }
}
