import { clamp } from "../image/clamp.ts";
import { linearToSrgb, luminance, srgbToLinear } from "../image/color_spaces.ts";
import { type Raster, samplesOf } from "../image/raster.ts";
import { tabulate } from "./curves.ts";
import { type Cast, findCast } from "./cast.ts";

/** What is counted in an 8-bit sRGB picture. */
export interface Measures {
  /** 256 shares each, of luminance, red, green and blue. */
  histograms: number[][];
  /** The shares of pixels with a channel at white, and with all channels at black. */
  clipped: { highlights: number; shadows: number };
  /** The mean of (largest - smallest) / largest over the pixels, 0 to 1. */
  saturation: number;
  /** How steep the steepest edges are, against the contrast around them: near 0 when blurred, towards 1 when crisp. */
  sharpness: number;
  cast: Pick<Cast, "warmth" | "tint">;
}

const LINEAR = tabulate(255, srgbToLinear);
const STORED = Uint8Array.from(tabulate(4095, (root) => Math.round(255 * linearToSrgb(root * root))));

/** The value below which `share` of a histogram lies, interpolated inside its bin. */
export function percentile(histogram: readonly number[], share: number): number {
  let below = 0;
  for (let bin = 0; bin < histogram.length; bin++) {
    if (histogram[bin] > 0 && below + histogram[bin] >= share) {
      return clamp(bin - 0.5 + (share - below) / histogram[bin], 0, histogram.length - 1);
    }
    below += histogram[bin];
  }
  return histogram.findLastIndex(Boolean);
}

/** Compares the change over one pixel with that over five, in the sharpest tenth of the picture's tiles. */
function sharpnessOf(grey: Uint8Array, width: number, height: number): number {
  const tiles: number[] = [];
  for (let top = 2; top + 35 <= height; top += 32) {
    for (let left = 2; left + 35 <= width; left += 32) {
      let nearH = 0, farH = 0, nearV = 0, farV = 0;
      for (let y = top; y < top + 32; y++) {
        for (let i = y * width + left, end = i + 32; i < end; i++) {
          nearH += (grey[i + 1] - grey[i]) ** 2, farH += (grey[i + 3] - grey[i - 2]) ** 2;
          nearV += (grey[i + width] - grey[i]) ** 2, farV += (grey[i + 3 * width] - grey[i - 2 * width]) ** 2;
        }
      }
      // Flat tiles hold only noise. Shake blurs one direction, so the worse one counts.
      if (Math.min(farH, farV) > 1024 * 30) tiles.push(Math.sqrt(Math.min(nearH / farH, nearV / farV)));
    }
  }
  const ratio = tiles.sort((a, b) => a - b)[Math.floor(0.9 * tiles.length)] ?? 0;
  return clamp((ratio - 0.2) / 0.6, 0, 1);
}

export function measure(raster: Raster): Measures {
  const samples = samplesOf(raster);
  const count = raster.width * raster.height;
  const [grey, counts] = [new Uint8Array(count), new Uint32Array(1024)];
  let highlights = 0, shadows = 0, saturation = 0;
  for (let p = 0, i = 0; p < count; p++, i += 3) {
    const r = samples[i], g = samples[i + 1], b = samples[i + 2], high = Math.max(r, g, b);
    grey[p] = STORED[Math.sqrt(luminance(LINEAR[r], LINEAR[g], LINEAR[b])) * 4095 + 0.5 | 0];
    counts[grey[p]]++, counts[256 + r]++, counts[512 + g]++, counts[768 + b]++;
    if (high >= 254) highlights++;
    if (high <= 2) shadows++;
    saturation += (high - Math.min(r, g, b)) / Math.max(high, 16);
  }
  // An odd stride, so that the few pixels that the cast needs do not line up in columns.
  const stride = count >> 14 | 1;
  const few = Float32Array.from(
    { length: 3 * Math.floor(count / stride) },
    (_, i) => LINEAR[samples[(i - i % 3) * stride + i % 3]],
  );
  const { warmth, tint } = findCast(few);
  return {
    cast: { warmth, tint },
    histograms: [0, 256, 512, 768].map((start) => Array.from(counts.subarray(start, start + 256), (n) => n / count)),
    clipped: { highlights: highlights / count, shadows: shadows / count },
    saturation: saturation / count,
    sharpness: sharpnessOf(grey, raster.width, raster.height),
  };
}

/** A small raster's pixels as linear light, in memory of their own. */
export function samplePixels(raster: Raster): Float32Array {
  const samples = samplesOf(raster);
  return new Float32Array(samples.length).map((_, i) => LINEAR[samples[i]]);
}
