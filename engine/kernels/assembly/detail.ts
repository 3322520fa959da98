import { all, FLOAT, item, minus, most, over, plus, plusTimes, read, root, scaled, squared } from "./simd.ts";
import { times, VECTOR, weighted, write } from "./simd.ts";
import { amplifyFour } from "./tone.ts";

/** The square root of luminance, given the weight of each channel in it. */
export function rootLuminance(r: usize, g: usize, b: usize, count: i32, weights: usize, out: usize): void {
  const red = item(weights, 0), green = item(weights, 1), blue = item(weights, 2);
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    write(out + i, root(weighted(read(r + i), read(g + i), read(b + i), red, green, blue)));
  }
}

/**
 * An unsharp mask's detail: turns `blurred` into what `sharp` has above it, as a share of each pixel's own brightness.
 * Differences far above `limit` level off, and those below `noise` fade out.
 */
export function isolateDetail(sharp: usize, blurred: usize, count: i32, limit: f32, noise: f32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const own = read(sharp + i);
    const difference = minus(own, read(blurred + i)), power = squared(difference);
    const detail = times(difference, over(power, plus(power, all(noise * noise + 1e-20))));
    const divisor = times(plus(all(limit), f32x4.abs(detail)), plus(own, all(0.04)));
    write(blurred + i, over(scaled(detail, limit), divisor));
  }
}

/** Adds `amount` of such detail to a row. */
export function addDetail(r: usize, g: usize, b: usize, count: i32, detail: usize, amount: f32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const gain = squared(most(all(0.3), plusTimes(all(1), read(detail + i), all(amount))));
    amplifyFour(r + i, g + i, b + i, gain);
  }
}
