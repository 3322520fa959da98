// In each of these, the pixels beyond a plane's edge repeat the edge. `to` must not be `from`.
import { all, evens, firstPairs, FLOAT, item, lastPairs, minus, mix, odds, plus, plusTimes, read } from "./simd.ts";
import { scaled, times, VECTOR, write } from "./simd.ts";

function rowAt(plane: usize, y: i32, width: i32, height: i32): usize {
  return plane + max(0, min(height - 1, y)) * width * FLOAT;
}

/** Repeats the ends of a row `reach` times on each side. */
export function padRow(row: usize, width: i32, reach: i32): void {
  for (let i = 1; i <= reach; i++) {
    store<f32>(row - i * FLOAT, load<f32>(row));
    store<f32>(row + (width - 1 + i) * FLOAT, load<f32>(row + (width - 1) * FLOAT));
  }
}

/** Convolves both ways with a symmetric kernel, whose `weights` run from its centre. `work` is a row and two reaches. */
export function convolve(
  from: usize,
  to: usize,
  width: i32,
  height: i32,
  weights: usize,
  reach: i32,
  work: usize,
): void {
  const row = work + reach * FLOAT, length = width * FLOAT;
  for (let y = 0; y < height; y++) {
    const centre = from + y * length;
    for (let i = 0; i < length; i += VECTOR) write(row + i, times(read(centre + i), item(weights, 0)));
    for (let tap = 1; tap <= reach; tap++) {
      const above = rowAt(from, y - tap, width, height), below = rowAt(from, y + tap, width, height);
      const weight = item(weights, tap);
      for (let i = 0; i < length; i += VECTOR) {
        write(row + i, plusTimes(read(row + i), plus(read(above + i), read(below + i)), weight));
      }
    }
    padRow(row, width, reach);
    for (let i = 0; i < length; i += VECTOR) {
      let sum = times(read(row + i), item(weights, 0));
      for (let tap = 1; tap <= reach; tap++) {
        sum = plusTimes(sum, plus(read(row + i - tap * FLOAT), read(row + i + tap * FLOAT)), item(weights, tap));
      }
      write(to + y * length + i, sum);
    }
  }
}

/**
 * A box blur both ways, by running sums: `2 * radius + 1` whole pixels, and `fraction` of the next on each side. `work`
 * is two rows, a vector and two radii and a pixel.
 */
export function boxBlur(
  from: usize,
  to: usize,
  width: i32,
  height: i32,
  radius: i32,
  fraction: f32,
  work: usize,
): void {
  const length = width * FLOAT, sums = work, row = work + length + VECTOR + (radius + 1) * FLOAT;
  const scale: f32 = 1 / (2 * (f32(radius) + fraction) + 1);
  memory.fill(sums, 0, length + VECTOR);
  for (let y = -radius; y <= radius; y++) {
    const line = rowAt(from, y, width, height);
    for (let i = 0; i < length; i += VECTOR) write(sums + i, plus(read(sums + i), read(line + i)));
  }
  for (let y = 0; y < height; y++) {
    const behind = rowAt(from, y - radius - 1, width, height), ahead = rowAt(from, y + radius + 1, width, height);
    const leaving = rowAt(from, y - radius, width, height);
    for (let i = 0; i < length; i += VECTOR) {
      const sum = read(sums + i), next = read(ahead + i);
      write(row + i, scaled(plusTimes(sum, plus(read(behind + i), next), all(fraction)), scale));
      write(sums + i, plus(sum, minus(next, read(leaving + i))));
    }
    padRow(row, width, radius + 1);
    boxAcross(row, to + y * length, length, radius * FLOAT, fraction, scale);
  }
}

function boxAcross(row: usize, to: usize, length: i32, radius: i32, fraction: f32, scale: f32): void {
  let sum: f64 = 0;
  for (let i = -radius; i <= radius; i += FLOAT) sum += load<f32>(row + i);
  for (let i = 0; i < length; i += FLOAT) {
    const ahead = load<f32>(row + i + radius + FLOAT);
    store<f32>(to + i, (f32(sum) + fraction * (load<f32>(row + i - radius - FLOAT) + ahead)) * scale);
    sum += ahead - load<f32>(row + i - radius);
  }
}

/** The next level of a pyramid: half the size, rounded up, through the filter 1 3 3 1. `work` is a row and 16 floats. */
export function halve(from: usize, to: usize, width: i32, height: i32, work: usize): void {
  const row = work + 2 * FLOAT, halfLength = (width + 1 >> 1) * FLOAT;
  for (let y = 0; y < height; y += 2, to += halfLength) {
    const a = rowAt(from, y - 1, width, height), b = rowAt(from, y, width, height);
    const c = rowAt(from, y + 1, width, height), d = rowAt(from, y + 2, width, height);
    for (let i = 0; i < width * FLOAT; i += VECTOR) {
      write(row + i, plusTimes(plus(read(a + i), read(d + i)), plus(read(b + i), read(c + i)), all(3)));
    }
    padRow(row, width, 2);
    for (let i = 0; i < halfLength; i += VECTOR) {
      const before = row + 2 * i - FLOAT, after = row + 2 * i + FLOAT;
      const outer = plus(evens(read(before), read(before + VECTOR)), odds(read(after), read(after + VECTOR)));
      const inner = plus(odds(read(before), read(before + VECTOR)), evens(read(after), read(after + VECTOR)));
      write(to + i, scaled(plusTimes(outer, inner, all(3)), 1.0 / 64));
    }
  }
}

/** Row `y` of a pyramid level at twice its size, bilinearly. `work` is one of its rows and 8 floats. */
export function doubleRow(from: usize, width: i32, height: i32, y: i32, to: usize, work: usize): void {
  const near = rowAt(from, y >> 1, width, height), far = rowAt(from, (y >> 1) + (y & 1 ? 1 : -1), width, height);
  const row = work + FLOAT, quarter = all(0.25);
  for (let i = 0; i < width * FLOAT; i += VECTOR) write(row + i, mix(read(near + i), read(far + i), quarter));
  padRow(row, width, 1);
  for (let i = 0; i < width * FLOAT; i += VECTOR) {
    const left = mix(read(row + i), read(row + i - FLOAT), quarter);
    const right = mix(read(row + i), read(row + i + FLOAT), quarter);
    write(to + 2 * i, firstPairs(left, right));
    write(to + 2 * i + VECTOR, lastPairs(left, right));
  }
}
