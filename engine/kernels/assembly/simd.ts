// Arithmetic on four floats at a time. AssemblyScript has no operators for vectors.

/** The bytes in a float, and in a vector. */
export const FLOAT = 4;
export const VECTOR = 16;

export function read(at: usize): v128 {
  return v128.load(at);
}

export function write(at: usize, value: v128): void {
  v128.store(at, value);
}

/** One number in every lane. */
export function all(value: f32): v128 {
  return f32x4.splat(value);
}

/** The float at an index of a list, in every lane. */
export function item(list: usize, index: i32): v128 {
  return v128.load32_splat(list + index * FLOAT);
}

export function plus(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function minus(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function times(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function over(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

export function scaled(a: v128, factor: f32): v128 {
  return times(a, all(factor));
}

export function squared(a: v128): v128 {
  return times(a, a);
}

/** `a + b * c`, in one step where the processor has one. */
export function plusTimes(a: v128, b: v128, c: v128): v128 {
  return f32x4.relaxed_madd(b, c, a);
}

export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

export function most(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

/** The value, or 0 where it is negative or no number. */
export function positive(a: v128): v128 {
  return most(all(0), a);
}

/** The value held between 0 and `top`. */
export function upTo(a: v128, top: v128): v128 {
  return least(top, positive(a));
}

export function root(a: v128): v128 {
  return f32x4.sqrt(positive(a));
}

export function distance(a: v128, b: v128): v128 {
  return f32x4.abs(minus(a, b));
}

/** From `a` at share 0 to `b` at share 1. */
export function mix(a: v128, b: v128, share: v128): v128 {
  return plusTimes(a, minus(b, a), share);
}

/** `yes` in the lanes where a comparison held, and `no` in the others. */
export function choose(held: v128, yes: v128, no: v128): v128 {
  return i32x4.relaxed_laneselect(yes, no, held);
}

export function weighted(r: v128, g: v128, b: v128, red: v128, green: v128, blue: v128): v128 {
  return plusTimes(plusTimes(times(r, red), g, green), b, blue);
}

/** Rounds to integers from 0 to 2^22. Adding 2^23 leaves them in the low bits, which is quicker than converting. */
export function integers(a: v128): v128 {
  return i32x4.sub(plus(a, all(8388608)), all(8388608));
}

/** The even lanes of two vectors. */
export function evens(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 2, 4, 6);
}

export function odds(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 1, 3, 5, 7);
}

/** The first two lanes of two vectors, in turn. */
export function firstPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

export function lastPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/** The first two lanes of `a`, and then those of `b`. */
export function firstHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 1, 4, 5);
}

export function lastHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 3, 6, 7);
}

/** Each lane's entry of a table, mixed with the next entry by `share`. `index` holds integers. */
export function between(table: usize, index: v128, share: v128): v128 {
  const offsets = i32x4.shl(index, 2);
  let first = v128.load64_zero(table + i32x4.extract_lane(offsets, 0));
  first = v128.load64_lane(table + i32x4.extract_lane(offsets, 1), first, 1);
  let second = v128.load64_zero(table + i32x4.extract_lane(offsets, 2));
  second = v128.load64_lane(table + i32x4.extract_lane(offsets, 3), second, 1);
  return mix(evens(first, second), odds(first, second), share);
}

/** A table's value at a fractional place, which is held between 0 and `last`. It reads one entry past `last`. */
export function lookUp(table: usize, place: v128, last: v128): v128 {
  const inside = upTo(place, last);
  const below = i32x4.relaxed_trunc_f32x4_s(inside);
  return between(table, below, minus(inside, f32x4.convert_i32x4_s(below)));
}
