// Noise is judged on square roots of light, in which photon noise is the same at every level. `pedestal` is added
// first, so that noise below black keeps its sign.
import { all, FLOAT, minus, over, plus, positive, read, root, scaled, squared, times, VECTOR } from "./simd.ts";
import { write } from "./simd.ts";

const RED_SHARE: f32 = 0.25;
const BLUE_SHARE: f32 = 0.1;

/** In place: red becomes red minus green, green becomes brightness, and blue becomes blue minus green. */
export function splitColors(r: usize, g: usize, b: usize, count: i32, pedestal: f32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const green = root(plus(read(g + i), all(pedestal)));
    const red = minus(root(plus(read(r + i), all(pedestal))), green);
    const blue = minus(root(plus(read(b + i), all(pedestal))), green);
    write(r + i, red);
    write(g + i, plus(green, plus(scaled(red, RED_SHARE), scaled(blue, BLUE_SHARE))));
    write(b + i, blue);
  }
}

/** Undoes `splitColors`. */
export function joinColors(r: usize, g: usize, b: usize, count: i32, pedestal: f32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const red = read(r + i), blue = read(b + i);
    const green = minus(read(g + i), plus(scaled(red, RED_SHARE), scaled(blue, BLUE_SHARE)));
    write(r + i, minus(squared(positive(plus(green, red))), all(pedestal)));
    write(g + i, minus(squared(positive(green)), all(pedestal)));
    write(b + i, minus(squared(positive(plus(green, blue))), all(pedestal)));
  }
}

/** Moves a row of colour differences to their smooth versions, except where they stand out by more than `noise`. */
export function shrinkColors(
  red: usize,
  blue: usize,
  smoothRed: usize,
  smoothBlue: usize,
  count: i32,
  noise: f32,
): void {
  const limit = all(noise * noise * noise * noise + 1e-30);
  for (let x = 0, i = 0; x < count; x += 4, i += VECTOR) {
    const ownRed = read(red + i), ownBlue = read(blue + i);
    const redDetail = minus(ownRed, read(smoothRed + i)), blueDetail = minus(ownBlue, read(smoothBlue + i));
    const power = squared(plus(squared(redDetail), squared(blueDetail)));
    const removed = over(limit, plus(power, limit));
    // The lanes past the row's end are the next row's first pixels, which must stay as they are.
    const inRow = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - x));
    write(red + i, minus(ownRed, v128.and(times(redDetail, removed), inRow)));
    write(blue + i, minus(ownBlue, v128.and(times(blueDetail, removed), inRow)));
  }
}
