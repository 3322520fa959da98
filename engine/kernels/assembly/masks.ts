// Mask weights along one row. `u` and `v` are each pixel's position in the photo.
import { all, choose, FLOAT, item, least, lookUp, minus, mix, most, over, plus, plusTimes } from "./simd.ts";
import { read, root, scaled, squared, times, upTo, VECTOR, weighted, write } from "./simd.ts";

/** Pixels from one knot to the next. */
export const RUN = 16;

/** From 0 at 0 to 1 at 1, with level ends. */
function smoothstep(x: v128): v128 {
  const t = upTo(x, all(1));
  return times(squared(t), minus(all(3), plus(t, t)));
}

/** Linear interpolation between knots. It writes whole runs. */
export function fillFromKnots(knots: usize, count: i32, out: usize): void {
  for (let knot = 0; knot * RUN < count; knot++) {
    const from = item(knots, knot), to = item(knots, knot + 1);
    let share = scaled(f32x4(0, 1, 2, 3), 1.0 / f32(RUN));
    for (let i = 0; i < RUN * FLOAT; i += VECTOR, share = plus(share, all(4.0 / f32(RUN)))) {
      write(out + knot * RUN * FLOAT + i, mix(from, to, share));
    }
  }
}

/** Full where `a * u + b * v + c` is 1 or more, and nothing where it is 0 or less. */
export function coverLinear(u: usize, v: usize, count: i32, a: f32, b: f32, c: f32, out: usize): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    write(out + i, smoothstep(plusTimes(plusTimes(all(c), read(u + i), all(a)), read(v + i), all(b))));
  }
}

/** `toCircle` is two rows of three numbers that take the ellipse to the unit circle. The edge is `softness` wide. */
export function coverRadial(u: usize, v: usize, count: i32, toCircle: usize, softness: f32, out: usize): void {
  const a = item(toCircle, 0), b = item(toCircle, 1), c = item(toCircle, 2);
  const d = item(toCircle, 3), e = item(toCircle, 4), f = item(toCircle, 5);
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const x = plusTimes(plusTimes(c, read(u + i), a), read(v + i), b);
    const y = plusTimes(plusTimes(f, read(u + i), d), read(v + i), e);
    write(out + i, smoothstep(scaled(minus(all(1), root(plusTimes(squared(x), y, y))), 1 / softness)));
  }
}

/** `table` has `steps + 2` weights, by the square root of luminance. */
export function coverLuminance(r: usize, g: usize, count: i32, table: usize, steps: f32, out: usize): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const luminance = plusTimes(scaled(read(r + i), 0.288), read(g + i), all(0.712));
    write(out + i, lookUp(table, scaled(root(luminance), steps), all(steps)));
  }
}

/** `table` has 362 weights, by the hue in degrees that the colour has in sRGB. Greys have no weight. */
export function coverHue(r: usize, g: usize, b: usize, count: i32, toSrgb: usize, table: usize, out: usize): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const x = read(r + i), y = read(g + i), z = read(b + i);
    const red = root(weighted(x, y, z, item(toSrgb, 0), item(toSrgb, 1), item(toSrgb, 2)));
    const green = root(weighted(x, y, z, item(toSrgb, 3), item(toSrgb, 4), item(toSrgb, 5)));
    const blue = root(weighted(x, y, z, item(toSrgb, 6), item(toSrgb, 7), item(toSrgb, 8)));
    const high = most(most(red, green), blue), spread = minus(high, least(least(red, green), blue));
    const isRed = f32x4.eq(high, red), isGreen = f32x4.eq(high, green);
    const lean = choose(isRed, minus(green, blue), choose(isGreen, minus(blue, red), minus(red, green)));
    const primary = choose(isRed, choose(f32x4.lt(green, blue), all(360), all(0)), choose(isGreen, all(120), all(240)));
    const hue = plusTimes(primary, over(lean, plus(spread, all(1e-9))), all(60));
    const chroma = over(spread, plus(high, all(0.08)));
    write(out + i, times(lookUp(table, hue, all(360)), smoothstep(scaled(minus(chroma, all(0.02)), 1 / 0.14))));
  }
}

/** Gives each weight `w` the value `a + b * w + (c + d * w) * cover`, which can add, subtract, intersect or invert. */
export function joinCover(weights: usize, cover: usize, count: i32, a: f32, b: f32, c: f32, d: f32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const weight = read(weights + i);
    write(
      weights + i,
      plusTimes(plusTimes(all(a), weight, all(b)), plusTimes(all(c), weight, all(d)), read(cover + i)),
    );
  }
}

export function fillPlane(plane: usize, count: i32, value: f32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) write(plane + i, all(value));
}

function isWeighted(weights: usize, x: i32): bool {
  return v128.any_true(f32x4.gt(read(weights + x * FLOAT), all(1e-6)));
}

/** The first of the next four pixels from `x` on that have a weight; `count` or more if none has. */
export function spanStart(weights: usize, x: i32, count: i32): i32 {
  while (x < count && !isWeighted(weights, x)) x += 4;
  return x;
}

/** The end of the weights that start at `x`: the first place after which `gap` pixels have none. */
export function spanEnd(weights: usize, x: i32, count: i32, gap: i32): i32 {
  let end = x;
  for (; x < count && x < end + gap; x += 4) if (isWeighted(weights, x)) end = x + 4;
  return min(end, count);
}

/** Moves each value of a plane towards that of `adjusted`, as far as its weight says. */
export function blendPlane(plane: usize, adjusted: usize, weights: usize, count: i32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    write(plane + i, mix(read(plane + i), read(adjusted + i), read(weights + i)));
  }
}
