// Colour in linear ProPhoto. Hues run from 0 to 6, as in HSV.
import {
  all,
  choose,
  distance,
  firstHalves,
  firstPairs,
  FLOAT,
  integers,
  item,
  lastHalves,
  lastPairs,
  least,
  lookUp,
} from "./simd.ts";
import { minus, mix, most, over, plus, plusTimes, positive, read, scaled, squared, times, upTo } from "./simd.ts";
import { VECTOR, weighted, write } from "./simd.ts";
import { curved } from "./tone.ts";

/** Multiplies each pixel of one set of planes by a matrix, into another or the same. */
export function mixChannels(
  r: usize,
  g: usize,
  b: usize,
  count: i32,
  matrix: usize,
  fromR: usize,
  fromG: usize,
  fromB: usize,
): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const red = read(fromR + i), green = read(fromG + i), blue = read(fromB + i);
    write(r + i, matrixRow(matrix, 0, red, green, blue));
    write(g + i, matrixRow(matrix, 1, red, green, blue));
    write(b + i, matrixRow(matrix, 2, red, green, blue));
  }
}

export function matrixRow(matrix: usize, row: i32, r: v128, g: v128, b: v128): v128 {
  return weighted(r, g, b, item(matrix, 3 * row), item(matrix, 3 * row + 1), item(matrix, 3 * row + 2));
}

function wrapHue(hue: v128): v128 {
  return minus(hue, scaled(f32x4.floor(scaled(hue, 1.0 / 6)), 6));
}

function hueOf(r: v128, g: v128, b: v128, high: v128, chroma: v128): v128 {
  const isRed = f32x4.eq(r, high), isGreen = f32x4.eq(g, high);
  const start = choose(isRed, all(0), choose(isGreen, all(2), all(4)));
  const lean = choose(isRed, minus(g, b), choose(isGreen, minus(b, r), minus(r, g)));
  return wrapHue(plus(start, over(lean, plus(chroma, all(1e-12)))));
}

/** How far a hue is from the arc in which a channel is the largest, from 0 to 1. `middle` is that arc's middle. */
function lack(hue: v128, middle: f32): v128 {
  const away = distance(hue, all(middle));
  return upTo(minus(least(away, minus(all(6), away)), all(1)), all(1));
}

function writeHue(r: usize, g: usize, b: usize, hue: v128, high: v128, chroma: v128): void {
  write(r, minus(high, times(chroma, lack(hue, 0))));
  write(g, minus(high, times(chroma, lack(hue, 2))));
  write(b, minus(high, times(chroma, lack(hue, 4))));
}

/** A table's value for each hue. It has one entry for each degree, and for 360 and 361. */
function byHue(table: usize, hue: v128): v128 {
  return lookUp(table, scaled(hue, 60), all(360));
}

/** Close to 2 to the power of `stops`, from -4 to 4. */
function gainOf(stops: v128): v128 {
  const half = scaled(stops, 0.0866434);
  return squared(squared(over(plus(all(1), half), minus(all(1), half))));
}

/** Luminance, but never nothing: ProPhoto's blue has none, and a blue lamp is still bright. */
export function brightness(r: v128, g: v128, b: v128): v128 {
  return most(plusTimes(scaled(r, 0.288), g, all(0.712)), scaled(b, 0.04));
}

/** Scales each colour's distance from the grey of its luminance. */
export function saturate(r: usize, g: usize, b: usize, count: i32, factor: f32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const grey = brightness(read(r + i), read(g + i), read(b + i));
    write(r + i, mix(grey, read(r + i), all(factor)));
    write(g + i, mix(grey, read(g + i), all(factor)));
    write(b + i, mix(grey, read(b + i), all(factor)));
  }
}

/** How like skin a colour is, from 0 to 1: its largest channel is red, and its hue is near 20 degrees. */
function skinLikeness(r: v128, g: v128, b: v128, chroma: v128): v128 {
  const hue = over(minus(g, b), plus(chroma, all(1e-12)));
  const near = upTo(scaled(minus(all(0.683), distance(hue, all(0.333))), 2.4), all(1));
  return v128.and(times(squared(near), plusTimes(all(3), near, all(-2))), f32x4.ge(r, most(g, b)));
}

/** Vibrance, from -1 to 1. It acts most on dull colours, and changes their value a little. A rise spares skin. */
export function vibrate(r: usize, g: usize, b: usize, count: i32, vibrance: f32): void {
  const one = all(1), raises = vibrance > 0;
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const red = positive(read(r + i)), green = positive(read(g + i)), blue = positive(read(b + i));
    const high = most(most(red, green), blue), chroma = minus(high, least(least(red, green), blue));
    const saturation = over(chroma, plus(high, all(1e-12))), room = minus(one, saturation);
    const amount = raises
      ? scaled(plusTimes(one, skinLikeness(red, green, blue, chroma), all(-0.6)), vibrance)
      : all(vibrance);
    const reach = raises ? room : minus(all(0.913), scaled(times(saturation, squared(saturation)), 0.771));
    const lift = raises ? all(0.55) : over(all(1.9), plusTimes(one, high, all(1.47)));
    const gain = plusTimes(one, times(amount, lift), times(saturation, room));
    const stretch = plusTimes(one, amount, reach);
    write(r + i, times(mix(high, red, stretch), gain));
    write(g + i, times(mix(high, green, stretch), gain));
    write(b + i, times(mix(high, blue, stretch), gain));
  }
}

/** A band's brightness acts less on a faint colour, whose hue is mostly noise. */
function bandGain(stops: v128, chroma: v128): v128 {
  return gainOf(times(stops, least(all(0.36), over(chroma, plus(chroma, all(0.368))))));
}

/** The colour mixer, with three tables by hue: a shift of hue, a change of saturation from -1 to 1, and stops. */
export function mixBands(
  r: usize,
  g: usize,
  b: usize,
  count: i32,
  shifts: usize,
  saturations: usize,
  stops: usize,
): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const red = positive(read(r + i)), green = positive(read(g + i)), blue = positive(read(b + i));
    const high = most(most(red, green), blue), low = least(least(red, green), blue), chroma = minus(high, low);
    const hue = hueOf(red, green, blue, high, chroma), change = byHue(saturations, hue);
    // Less saturation closes in on the middle of the largest and smallest channel. More keeps the largest.
    const lost = times(chroma, least(change, all(0)));
    const gained = times(times(chroma, positive(change)), over(low, plus(high, all(1e-12))));
    const gain = bandGain(byHue(stops, hue), chroma);
    const newHigh = times(plus(high, scaled(lost, 0.5)), gain),
      newChroma = times(plus(chroma, plus(lost, gained)), gain);
    writeHue(r + i, g + i, b + i, wrapHue(plus(hue, byHue(shifts, hue))), newHigh, newChroma);
  }
}

/** Black and white, with a table of stops by hue. */
export function mixGrey(r: usize, g: usize, b: usize, count: i32, stops: usize): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const red = positive(read(r + i)), green = positive(read(g + i)), blue = positive(read(b + i));
    const high = most(most(red, green), blue), chroma = minus(high, least(least(red, green), blue));
    const grey = weighted(red, green, blue, all(0.285), all(0.658), all(0.057));
    const mixed = times(grey, bandGain(byHue(stops, hueOf(red, green, blue, high, chroma)), chroma));
    write(r + i, mixed);
    write(g + i, mixed);
    write(b + i, mixed);
  }
}

/** One entry of a hue table, between its neighbours in saturation and hue. */
function entryInLayer(at: usize, hueStep: i32, alongHue: v128, alongSaturation: v128): v128 {
  const first = mix(read(at), read(at + VECTOR), alongSaturation);
  return mix(first, mix(read(at + hueStep), read(at + hueStep + VECTOR), alongSaturation), alongHue);
}

/** `shares` holds the four lanes' shares along hue, then along saturation, then along value, and then their offsets. */
function entryOf(table: usize, hueStep: i32, valueStep: i32, shares: usize, lane: i32): v128 {
  const at = table + load<i32>(shares + (12 + lane) * FLOAT);
  const alongHue = item(shares, lane), alongSaturation = item(shares, 4 + lane);
  const entry = entryInLayer(at, hueStep, alongHue, alongSaturation);
  if (valueStep == 0) return entry;
  return mix(entry, entryInLayer(at + valueStep, hueStep, alongHue, alongSaturation), item(shares, 8 + lane));
}

/**
 * A DNG profile's hue, saturation and value table. Each entry is a vector of hue shift and two factors, and the first hue
 * is repeated at the end. `valueAxis` is a `LightTable` from value to its place. `work` is four vectors.
 */
export function mapHues(
  r: usize,
  g: usize,
  b: usize,
  count: i32,
  table: usize,
  hues: i32,
  saturations: i32,
  values: i32,
  valueAxis: usize,
  work: usize,
): void {
  const hueStep = saturations * VECTOR, valueStep = values > 1 ? (hues + 1) * hueStep : 0;
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const red = positive(read(r + i)), green = positive(read(g + i)), blue = positive(read(b + i));
    const high = most(most(red, green), blue), chroma = minus(high, least(least(red, green), blue));
    const hue = hueOf(red, green, blue, high, chroma), saturation = over(chroma, plus(high, all(1e-12)));
    const h = upTo(scaled(hue, f32(hues) / 6), all(f32(hues) - 0.001));
    const s = upTo(scaled(saturation, f32(saturations - 1)), all(f32(saturations) - 1.001));
    const v = values > 1 ? upTo(curved(valueAxis, high), all(f32(values) - 1.001)) : all(0);
    const wholeH = f32x4.floor(h), wholeS = f32x4.floor(s), wholeV = f32x4.floor(v);
    const index = plusTimes(wholeS, plusTimes(wholeH, wholeV, all(f32(hues + 1))), all(f32(saturations)));
    write(work, minus(h, wholeH));
    write(work + VECTOR, minus(s, wholeS));
    write(work + 2 * VECTOR, minus(v, wholeV));
    write(work + 3 * VECTOR, i32x4.shl(integers(index), 4));
    const first = entryOf(table, hueStep, valueStep, work, 0), second = entryOf(table, hueStep, valueStep, work, 1);
    const third = entryOf(table, hueStep, valueStep, work, 2), fourth = entryOf(table, hueStep, valueStep, work, 3);
    const leftA = firstPairs(first, second), leftB = firstPairs(third, fourth);
    const newHigh = times(high, firstHalves(lastPairs(first, second), lastPairs(third, fourth)));
    const newSaturation = least(all(1), times(saturation, lastHalves(leftA, leftB)));
    writeHue(
      r + i,
      g + i,
      b + i,
      wrapHue(plus(hue, firstHalves(leftA, leftB))),
      newHigh,
      times(newHigh, newSaturation),
    );
  }
}

/**
 * A camera's matrix takes blue lamps for a blue that is purer than a screen's and has next to no luminance, so its
 * shading would be lost. As cameras do in their JPEGs, this adds yellow to such a blue until it is inside sRGB.
 */
export function liftDeepBlues(r: usize, g: usize, b: usize, count: i32): void {
  for (let i = 0; i < count * FLOAT; i += VECTOR) {
    const red = read(r + i), green = read(g + i), blue = read(b + i);
    // The sums are sRGB's red and green, taken from a share of blue.
    const missingRed = positive(weighted(red, green, blue, all(-2.034), all(0.728), all(0.307 + 0.11)));
    const missingGreen = weighted(red, green, blue, all(0.229), all(-1.232), all(0.09));
    // Turquoise lacks red too and magenta lacks green, and both are left alone.
    const other = over(most(green, scaled(red, 0.6)), plus(all(1e-9), positive(blue)));
    const blueness = upTo(minus(all(2), scaled(other, 4)), all(1));
    write(r + i, plusTimes(red, times(blueness, missingRed), all(0.7)));
    write(g + i, plusTimes(green, blueness, most(scaled(missingRed, 0.58), missingGreen)));
  }
}
