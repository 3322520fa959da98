// The lens blur's grid. Each cell is one vector: red, green, blue and a weight.
import { all, firstHalves, FLOAT, item, lastHalves, least, mix, most, over, plus, read, squared } from "./simd.ts";
import { times, VECTOR, write } from "./simd.ts";

/** The bytes in a cell of running sums, which are four doubles. */
const SUMS = 32;
/** The rows of running sums that are kept, which is more than the largest disc has. */
const KEPT_ROWS = 32;

function sumsOfRow(running: usize, y: i32, width: i32): usize {
  return running + (y & (KEPT_ROWS - 1)) * (width + 1) * SUMS;
}

/** Keeps the running sums along row `y`, after one empty cell. Each cell's mean counts by the square of its `sureness`. */
export function sumRow(cells: usize, sureness: usize, y: i32, width: i32, running: usize): void {
  let redGreen = f64x2.splat(0), blueWeight = f64x2.splat(0);
  for (let x = 0, to = sumsOfRow(running, y, width); x <= width; x++, to += SUMS) {
    write(to, redGreen);
    write(to + VECTOR, blueWeight);
    const count = most(all(1), item(cells, 4 * x + 3));
    const cell = times(read(cells + x * VECTOR), over(squared(item(sureness, x)), count));
    redGreen = f64x2.add(redGreen, f64x2.promote_low_f32x4(cell));
    blueWeight = f64x2.add(blueWeight, f64x2.promote_low_f32x4(lastHalves(cell, cell)));
  }
}

/** Sums a disc around each cell of row `y`, of `radius` times the cell's size. `work` has an integer for each kept row. */
export function sumDiscs(
  running: usize,
  y: i32,
  width: i32,
  height: i32,
  sizes: usize,
  radius: f32,
  work: usize,
  out: usize,
): void {
  let known: f32 = -1;
  for (let x = 0; x < width; x++) {
    const own = radius * load<f32>(sizes + x * FLOAT), reach = i32(own);
    // The half width of each of the disc's rows.
    for (let v = -reach; own != known && v <= reach; v++) {
      store<i32>(work + (v + reach) * FLOAT, i32(sqrt(own * own - f32(v * v))));
    }
    known = own;
    let redGreen = f64x2.splat(0), blueWeight = f64x2.splat(0);
    for (let v = max(0, y - reach), last = own > 0 ? min(height - 1, y + reach) : -1; v <= last; v++) {
      const half = load<i32>(work + (v - y + reach) * FLOAT), row = sumsOfRow(running, v, width);
      const from = row + max(0, x - half) * SUMS, to = row + min(width, x + half + 1) * SUMS;
      redGreen = f64x2.add(redGreen, f64x2.sub(read(to), read(from)));
      blueWeight = f64x2.add(blueWeight, f64x2.sub(read(to + VECTOR), read(from + VECTOR)));
    }
    write(out + x * VECTOR, firstHalves(f32x4.demote_f64x2_zero(redGreen), f32x4.demote_f64x2_zero(blueWeight)));
  }
}

/**
 * Interpolates a row of cells: each pixel lies its share of the way from the cell that `starts` names to the next. Colours
 * get their pixel's `dither`, which keeps smooth gradients from showing steps, and become integers up to `top`. The
 * weight stays a float.
 */
export function stretchCells(
  cells: usize,
  starts: usize,
  shares: usize,
  dither: usize,
  count: i32,
  top: f32,
  out: usize,
): void {
  const tops = all(top);
  for (let x = 0; x < count; x++) {
    const before = cells + load<i32>(starts + x * FLOAT) * VECTOR;
    const cell = mix(read(before), read(before + VECTOR), item(shares, x));
    const color = i32x4.relaxed_trunc_f32x4_s(least(plus(cell, item(dither, x)), tops));
    write(out + x * VECTOR, v128.shuffle<f32>(color, cell, 0, 1, 2, 7));
  }
}
