// From a sensor's values to 16-bit camera RGB. All of it works on square roots of light, above a pedestal.
//
// `levels` is a list of floats: for the mosaic's even and then its odd rows, a vector of black levels and a vector of
// scales (16 floats); the pedestal; the factor to 16 bits; and the root of the level at which each colour saturates.
import { storeFour } from "./pixels.ts";
import { all, choose, distance, evens, FLOAT, integers, item, least, minus, mix, most, odds } from "./simd.ts";
import { over, plus, plusTimes, positive, read, root, scaled, squared, times, upTo, VECTOR, write } from "./simd.ts";

/** The pixels around a tile that demosaicing reads. */
const PAD = 12;
const PEDESTAL = 16, TO_STORED = 17, LIMITS = 18;

/** How little a channel is trusted, from 0 until it is near its limit to 1 there. */
function doubt(value: v128, limit: v128): v128 {
  return upTo(scaled(minus(over(value, limit), all(0.938)), 1 / 0.052), all(1));
}

/** A channel that may be saturated is at least the mean of the other two. */
function rebuilt(own: v128, sum: v128, doubted: v128): v128 {
  return plusTimes(own, doubted, positive(minus(scaled(minus(sum, own), 0.5), own)));
}

/** Stores four pixels, rebuilding blown highlights. With two channels saturated the colour is unknown, and fades to white. */
function storeRecovered(out: usize, r: v128, g: v128, b: v128, levels: usize): void {
  const limitR = item(levels, LIMITS), limitG = item(levels, LIMITS + 1), limitB = item(levels, LIMITS + 2);
  const room = least(
    least(minus(scaled(limitR, 0.938), r), minus(scaled(limitG, 0.938), g)),
    minus(scaled(limitB, 0.938), b),
  );
  if (i32x4.bitmask(room)) {
    const doubtR = doubt(r, limitR), doubtG = doubt(g, limitG), doubtB = doubt(b, limitB), sum = plus(plus(r, g), b);
    const secondDoubt = most(least(doubtR, doubtG), least(most(doubtR, doubtG), doubtB));
    r = rebuilt(r, sum, doubtR);
    g = rebuilt(g, sum, doubtG);
    b = rebuilt(b, sum, doubtB);
    const white = most(most(r, g), b);
    r = mix(r, white, secondDoubt);
    g = mix(g, white, secondDoubt);
    b = mix(b, white, secondDoubt);
  }
  const factor = item(levels, TO_STORED);
  storeFour(
    out,
    16,
    integers(times(positive(r), factor)),
    integers(times(positive(g), factor)),
    integers(times(positive(b), factor)),
  );
}

function balanced(values: usize, row: i32, levels: usize): v128 {
  const own = levels + (row & 1) * 2 * VECTOR;
  return times(minus(f32x4.convert_i32x4_s(v128.load16x4_u(values)), read(own)), read(own + VECTOR));
}

/** Which lanes of a row are green. */
function greenLanes(row: i32, firstIsGreen: i32): v128 {
  return (row & 1) == firstIsGreen ? i32x4(0, -1, 0, -1) : i32x4(-1, 0, -1, 0);
}

/** Hamilton and Adams's estimate along one axis: the colour that a pixel lacks, less the one that it has. */
function lacking(at: usize, step: i32): v128 {
  const near = plus(read(at - step), read(at + step)), far = plus(read(at - 2 * step), read(at + 2 * step));
  return minus(scaled(minus(near, read(at)), 0.5), scaled(far, 0.25));
}

/** How much the colour difference changes along one axis, over three lines side by side. */
function change(at: usize, along: i32, aside: i32): v128 {
  const own = distance(read(at - along), read(at + along));
  const before = distance(read(at - aside - along), read(at - aside + along));
  return plus(plus(own, before), distance(read(at + aside - along), read(at + aside + along)));
}

/** A direction's weight: the smoother the five pixels around `at` are along it, the larger. */
function weightAt(at: usize, step: i32): v128 {
  const outer = plus(read(at - 2 * step), read(at + 2 * step));
  const sum = plus(plus(read(at), outer), plus(read(at - step), read(at + step)));
  return over(all(1), plus(squared(sum), all(1e-8)));
}

/** The mean colour difference from a pixel on in one direction, less the pixel's own share. */
function ahead(at: usize, step: i32): v128 {
  return plus(scaled(read(at + step), 0.36), scaled(read(at + 2 * step), 0.16));
}

function corners(at: usize, across: i32, down: i32): v128 {
  return plus(
    plus(read(at - down - across), read(at - down + across)),
    plus(read(at + down - across), read(at + down + across)),
  );
}

/**
 * Demosaics one tile by Pekkucuksen and Altunbasak's gradient-based threshold-free method (GBTF). `mosaic` is the tile's
 * first pixel, at an even row and column, with `PAD` pixels around it. `work` is seven planes of the padded tile's size,
 * whose width is rounded up to whole vectors. `redRow` is 0 if even rows have red, and 1 if odd rows have.
 */
export function demosaicTile(
  mosaic: usize,
  mosaicStride: i32,
  width: i32,
  height: i32,
  firstIsGreen: i32,
  redRow: i32,
  levels: usize,
  work: usize,
  out: usize,
  outStride: i32,
): void {
  const line = ((width + 3 & ~3) + 2 * PAD) * FLOAT, rows = height + 2 * PAD, size = line * rows;
  const values = work, acrossDifference = work + size, downDifference = work + 2 * size;
  const acrossChange = work + 3 * size, downChange = work + 4 * size;
  const acrossWeight = work + 5 * size, downWeight = work + 6 * size;

  for (let y = 0; y < rows; y++) {
    const from = mosaic + (y - PAD) * mosaicStride - 2 * PAD;
    for (let i = 0; i < line; i += VECTOR) {
      write(values + y * line + i, root(plus(balanced(from + (i >> 1), y, levels), item(levels, PEDESTAL))));
    }
  }
  // Green minus the other colour, at every pixel, by each axis alone.
  for (let y = 2; y < rows - 2; y++) {
    const sign = v128.and(greenLanes(y, firstIsGreen), all(-0.0));
    for (let i = y * line, end = i + line; i < end; i += VECTOR) {
      write(acrossDifference + i, v128.xor(lacking(values + i, FLOAT), sign));
      write(downDifference + i, v128.xor(lacking(values + i, line), sign));
    }
  }
  for (let i = 3 * line, end = size - i; i < end; i += VECTOR) {
    write(acrossChange + i, change(acrossDifference + i, FLOAT, line));
    write(downChange + i, change(downDifference + i, line, FLOAT));
  }
  for (let i = 5 * line, end = size - i; i < end; i += VECTOR) {
    write(acrossWeight + i, weightAt(acrossChange + i, FLOAT));
    write(downWeight + i, weightAt(downChange + i, line));
  }
  // At red and blue pixels: green minus the pixel's own colour, and then green minus the opposite colour.
  const own = acrossChange, opposite = downChange;
  for (let i = 8 * line, end = size - i; i < end; i += VECTOR) {
    const west = read(acrossWeight + i - 2 * FLOAT), east = read(acrossWeight + i + 2 * FLOAT);
    const north = read(downWeight + i - 2 * line), south = read(downWeight + i + 2 * line);
    const across = acrossDifference + i, down = downDifference + i;
    let sum = scaled(plusTimes(times(plus(west, east), read(across)), plus(north, south), read(down)), 0.48);
    sum = plusTimes(plusTimes(sum, west, ahead(across, -FLOAT)), east, ahead(across, FLOAT));
    sum = plusTimes(plusTimes(sum, north, ahead(down, -line)), south, ahead(down, line));
    write(own + i, over(sum, plus(plus(west, east), plus(north, south))));
  }
  for (let i = 11 * line, end = size - i; i < end; i += VECTOR) {
    const far = plus(corners(own + i, 3 * FLOAT, line), corners(own + i, FLOAT, 3 * line));
    write(opposite + i, minus(scaled(corners(own + i, FLOAT, line), 10.0 / 32), scaled(far, 1.0 / 32)));
  }
  for (let y = 0; y < height; y++) {
    const isGreen = greenLanes(y, firstIsGreen);
    for (let x = 0, i = (y + PAD) * line + PAD * FLOAT; x < width; x += 4, i += VECTOR) {
      const west = read(acrossWeight + i - FLOAT), east = read(acrossWeight + i + FLOAT);
      const north = read(downWeight + i - line), south = read(downWeight + i + line);
      const share = over(all(1), plus(plus(west, east), plus(north, south)));
      // A green pixel has this row's colour at its sides, and the other colour above and below.
      const rowSides = plusTimes(times(west, read(own + i - FLOAT)), east, read(own + i + FLOAT));
      const rowSum = plusTimes(plusTimes(rowSides, north, read(opposite + i - line)), south, read(opposite + i + line));
      const otherSides = plusTimes(times(west, read(opposite + i - FLOAT)), east, read(opposite + i + FLOAT));
      const otherSum = plusTimes(plusTimes(otherSides, north, read(own + i - line)), south, read(own + i + line));
      const green = plus(read(values + i), v128.andnot(read(own + i), isGreen));
      const rowColor = minus(green, choose(isGreen, times(rowSum, share), read(own + i)));
      const otherColor = minus(green, choose(isGreen, times(otherSum, share), read(opposite + i)));
      const hasRed = (y & 1) == redRow;
      storeRecovered(
        out + y * outStride + 6 * x,
        hasRed ? rowColor : otherColor,
        green,
        hasRed ? otherColor : rowColor,
        levels,
      );
    }
  }
}

/**
 * One row of a mosaic at `1 / shrink` of its size, as three planes of roots. Each pixel is the mean of whole patterns.
 * `work` is two of the mosaic's rows and 16 floats.
 */
export function binRow(
  mosaic: usize,
  stride: i32,
  shrink: i32,
  firstIsGreen: i32,
  redRow: i32,
  levels: usize,
  work: usize,
  r: usize,
  g: usize,
  b: usize,
  count: i32,
): void {
  const length = (count * shrink + 7 & ~7) * FLOAT, half = shrink >> 1;
  for (let parity = 0; parity < 2; parity++) {
    const sums = work + parity * length;
    for (let i = 0; i < length; i += VECTOR) {
      let sum = all(0);
      for (let y = parity; y < shrink; y += 2) sum = plus(sum, balanced(mosaic + y * stride + (i >> 1), y, levels));
      write(sums + i, sum);
    }
    // Gathers each output pixel's patterns into one pair, in place.
    for (let x = 0; half > 1 && x < count; x++) {
      let pair = all(0);
      for (let i = 0; i < half; i++) pair = plus(pair, v128.load64_zero(sums + (x * half + i) * 2 * FLOAT));
      v128.store64_lane(sums + x * 2 * FLOAT, pair, 0);
    }
  }
  const share = all(1 / f32(half * half)), pedestal = item(levels, PEDESTAL);
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const upperA = read(work + 2 * i), upperB = read(work + 2 * i + VECTOR);
    const lowerA = read(work + length + 2 * i), lowerB = read(work + length + 2 * i + VECTOR);
    const upper = firstIsGreen ? odds(upperA, upperB) : evens(upperA, upperB);
    const lower = firstIsGreen ? evens(lowerA, lowerB) : odds(lowerA, lowerB);
    const greens = firstIsGreen
      ? plus(evens(upperA, upperB), odds(lowerA, lowerB))
      : plus(odds(upperA, upperB), evens(lowerA, lowerB));
    write(r + i, root(plusTimes(pedestal, redRow ? lower : upper, share)));
    write(g + i, root(plusTimes(pedestal, scaled(greens, 0.5), share)));
    write(b + i, root(plusTimes(pedestal, redRow ? upper : lower, share)));
  }
}

/**
 * Stores a binned row. Its red lies `across` and `down` of a pixel from the centre, and its blue opposite, so both are
 * moved there along the slope of green, which has a pixel of padding on each side.
 */
export function storeBinned(
  r: usize,
  g: usize,
  b: usize,
  count: i32,
  greenAbove: usize,
  greenBelow: usize,
  across: f32,
  down: f32,
  levels: usize,
  out: usize,
): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR, out += 24) {
    const sideways = scaled(minus(read(g + i + FLOAT), read(g + i - FLOAT)), across / 2);
    const offset = plus(sideways, scaled(minus(read(greenBelow + i), read(greenAbove + i)), down / 2));
    storeRecovered(out, minus(read(r + i), offset), read(g + i), plus(read(b + i), offset), levels);
  }
}

/** Stores a row that has all three colours already, each with its factor in `scales`. */
export function storeFullColor(
  r: usize,
  g: usize,
  b: usize,
  count: i32,
  scales: usize,
  levels: usize,
  out: usize,
): void {
  const pedestal = item(levels, PEDESTAL);
  for (let i = 0; i < count * FLOAT; i += VECTOR, out += 24) {
    const red = root(plusTimes(pedestal, read(r + i), item(scales, 0)));
    const green = root(plusTimes(pedestal, read(g + i), item(scales, 1)));
    storeRecovered(out, red, green, root(plusTimes(pedestal, read(b + i), item(scales, 2))), levels);
  }
}

/**
 * Multiplies a row of 16-bit values above their black by gains that are `share` of the way between two rows of gains,
 * and clips them at their white.
 */
export function amplifyValues(
  values: usize,
  count: i32,
  above: usize,
  below: usize,
  share: f32,
  blacks: usize,
  whites: usize,
): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR, values += 8) {
    const light = minus(f32x4.convert_i32x4_s(v128.load16x4_u(values)), read(blacks + i));
    const value = plusTimes(read(blacks + i), light, mix(read(above + i), read(below + i), all(share)));
    const whole = integers(upTo(value, read(whites + i)));
    v128.store64_lane(values, i16x8.narrow_i32x4_u(whole, whole), 0);
  }
}
