// Plain statistics of a small rendering.
import { chromaOf } from "../develop/cast.ts";
import { tabulate } from "../develop/curves.ts";
import type { Sample } from "../develop/darkroom.ts";
import { clamp } from "../image/clamp.ts";
import { linearToSrgb, luminance } from "../image/color_spaces.ts";
import type { Pixels } from "../vision/preview.ts";

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / Math.max(1, values.length);
}

/** Each pixel's brightest channel. */
export function peaksOf({ pixels }: Sample): Float32Array {
  return new Float32Array(pixels.length / 3).map((_, p) =>
    Math.max(pixels[3 * p], pixels[3 * p + 1], pixels[3 * p + 2])
  );
}

/** Each pixel's darkest channel. */
export function floorsOf({ pixels }: Sample): Float32Array {
  return new Float32Array(pixels.length / 3).map((_, p) =>
    Math.min(pixels[3 * p], pixels[3 * p + 1], pixels[3 * p + 2])
  );
}

/** A pixel's colour: how amber, and how magenta. */
export function chromaAt({ pixels }: Sample, p: number): number[] {
  return chromaOf([pixels[3 * p], pixels[3 * p + 1], pixels[3 * p + 2]]);
}

/**
 * The share of the picture that is pale, yet not nearly white, and clipped in some channel. This is the mark of overexposure: a sound
 * photo may have a white sky or a vivid flower, but seldom a cyan sky or yellow skin.
 */
export function washedOutShare(sample: Sample): number {
  const floors = floorsOf(sample);
  return mean(peaksOf(sample).map((peak, p) => peak > 0.98 && floors[p] < 0.75 ? ramp(floors[p], 0.12, 0.3) : 0));
}

export function luminancesOf({ pixels }: Sample): Float32Array {
  return new Float32Array(pixels.length / 3).map((_, p) =>
    luminance(pixels[3 * p], pixels[3 * p + 1], pixels[3 * p + 2])
  );
}

/** Gives the value below which a share of these lie. */
export function quantilesOf(values: Float32Array): (share: number) => number {
  const sorted = values.toSorted();
  return (share) => sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
}

/** Gives the luminance, on sRGB's scale from 0 to 1, below which a share of the picture lies. */
export function tonesOf(sample: Sample): (share: number) => number {
  const quantile = quantilesOf(luminancesOf(sample));
  return (share) => linearToSrgb(quantile(share));
}

/** The mean colour inside a rect. */
export function colorIn({ pixels, width, height }: Sample, [x0, y0, x1, y1]: readonly number[]): number[] {
  const span = (from: number, to: number, size: number): number[] => {
    const first = clamp(Math.round(from * size), 0, size - 1);
    return [first, clamp(Math.round(to * size), first + 1, size)];
  };
  const [[left, right], [top, bottom]] = [span(x0, x1, width), span(y0, y1, height)];
  const sums = [0, 0, 0];
  for (let y = top; y < bottom; y++) {
    for (let at = 3 * (y * width + left); at < 3 * (y * width + right); at++) sums[at % 3] += pixels[at];
  }
  return sums.map((sum) => sum / ((right - left) * (bottom - top)));
}

/** The picture as models take it. A dark one is brightened, so that what they find does not depend on the exposure. */
export function forModels(sample: Sample): Pixels {
  const gain = clamp(0.9 / quantilesOf(peaksOf(sample))(0.99), 1, 8);
  const levels = tabulate(4095, (light) => 255 * linearToSrgb(light) + 0.5);
  const rgb = new Uint8Array(sample.pixels.length);
  for (let i = 0; i < rgb.length; i++) rgb[i] = levels[Math.min(1, gain * sample.pixels[i]) * 4095 | 0];
  return { rgb, width: sample.width, height: sample.height };
}

/** 0 up to `from`, 1 from `to` on, and straight in between. */
export function ramp(value: number, from: number, to: number): number {
  return clamp((value - from) / (to - from), 0, 1);
}
