import { blur, blurReach } from "../../image/blur.ts";
import { clamp } from "../../image/clamp.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { kernels, scratch } from "../../kernels/kernels.ts";
import { smoothstep } from "../curves.ts";
import type { Layout } from "../layout.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { lightingOf } from "./lighting.ts";
import { addressOf, type Planes, wholeOf } from "./row.ts";

/** The noise that a finished picture is taken to have, in square roots of light. A raw's is measured. */
const ASSUMED_NOISE = 0.004;
/** See `splitColors`. */
const PEDESTAL = 0.002;

/** Works on whole strips of linear pixels, and spoils `margin` rows at each end. */
interface StripFilter {
  margin: number;
  /** A strip must start at a multiple of this, or the filter would leave seams. */
  alignment: number;
  apply(planes: Planes): void;
}

/** The local mean and variance of a plane. */
function moments(plane: Float32Array, width: number, sigma: number): Float32Array[] {
  const mean = blur(plane, scratch("mean", plane.length), width, sigma), variance = scratch("variance", plane.length);
  for (let i = 0; i < plane.length; i++) variance[i] = plane[i] * plane[i];
  blur(variance, variance, width, sigma);
  for (let i = 0; i < plane.length; i++) variance[i] = Math.abs(variance[i] - mean[i] * mean[i]);
  return [mean, variance];
}

/** He's guided filter: flattens what varies less than `noise`, and leaves edges. `keep` of the original stays. */
function smooth(plane: Float32Array, width: number, sigma: number, noise: number, keep: number): void {
  const [offset, slope] = moments(plane, width, sigma);
  for (let i = 0; i < plane.length; i++) {
    slope[i] /= slope[i] + noise * noise;
    offset[i] *= 1 - slope[i];
  }
  blur(slope, slope, width, sigma);
  blur(offset, offset, width, sigma);
  for (let i = 0; i < plane.length; i++) plane[i] += (1 - keep) * (slope[i] * plane[i] + offset[i] - plane[i]);
}

/**
 * Wavelet shrinkage of both colour differences at once, on a pyramid: each level loses the detail that is no larger than
 * its noise. `noises` has one figure for each level, from the finest.
 */
function smoothColors(red: Float32Array, blue: Float32Array, width: number, noises: number[]): void {
  if (noises.length === 0) return;
  const height = red.length / width;
  const [halfWidth, halfHeight] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const [smallRed, smallBlue] = ["red", "blue"].map((name) =>
    scratch(`${name} ${noises.length}`, halfWidth * halfHeight)
  );
  const [work, smoothRed, smoothBlue] = ["work", "red", "blue"].map((name) =>
    scratch(`${name} row`, width + 16).byteOffset
  );
  kernels.halve(red.byteOffset, smallRed.byteOffset, width, height, work);
  kernels.halve(blue.byteOffset, smallBlue.byteOffset, width, height, work);
  smoothColors(smallRed, smallBlue, halfWidth, noises.slice(1));
  for (let y = 0; y < height; y++) {
    kernels.doubleRow(smallRed.byteOffset, halfWidth, halfHeight, y, smoothRed, work);
    kernels.doubleRow(smallBlue.byteOffset, halfWidth, halfHeight, y, smoothBlue, work);
    kernels.shrinkColors(
      addressOf(red, y * width),
      addressOf(blue, y * width),
      smoothRed,
      smoothBlue,
      width,
      noises[0],
    );
  }
}

/** The colour detail that counts as noise at each level of the output's pyramid. */
function colorNoises(amount: number, noise: number, scale: number): number[] {
  if (!amount) return [];
  // Scaling down has already averaged the finest levels away, and each further level halves the noise.
  const skipped = Math.max(0, -Math.log2(scale));
  const levels = clamp(Math.round((amount > 0.5 ? 4 : 3) - skipped), 1, 4);
  const finest = 16 * Math.sqrt(amount) * noise;
  return Array.from({ length: levels }, (_, level) => finest * 0.62 ** (level + skipped));
}

/** Takes purple or green out of the pixels beside a hard edge. */
function defringe(
  variance: Float32Array,
  red: Float32Array,
  blue: Float32Array,
  purple: number,
  green: number,
  unit: number,
): void {
  for (let i = 0; i < red.length; i++) {
    const strength = red[i] > 0 && blue[i] > 0 ? purple : red[i] < 0 && blue[i] < 0 ? green : 0;
    if (strength === 0) continue;
    const purity = smoothstep(0.05, 0.35, Math.min(red[i] / blue[i], blue[i] / red[i]));
    const kept = 1 -
      purity * smoothstep(0.2, 1, Math.sqrt(variance[i]) / unit * (6 + 24 * strength)) * Math.min(1, 4 * strength);
    red[i] *= kept;
    blue[i] *= kept;
  }
}

/** Noise reduction and defringing. */
export function noiseFilter(settings: Settings, layout: Layout, source: DecodedImage): StripFilter | undefined {
  const { scale, window: { width } } = layout;
  const luminance = sliderValue(settings, "detail.nrLuminance") / 100;
  const detail = sliderValue(settings, "detail.nrDetail") / 100;
  const color = sliderValue(settings, "detail.nrColor") / 100;
  const purple = sliderValue(settings, "optics.defringePurple") / 20;
  const green = sliderValue(settings, "optics.defringeGreen") / 20;
  if (!luminance && !color && !purple && !green) return undefined;
  const unit = Math.sqrt(lightingOf(source).clip);
  const colorLevels = colorNoises(color, source.sensor?.noise ?? ASSUMED_NOISE * (1 + 2 * color), scale);
  // Scaling down has already averaged part of the noise away.
  const lumaNoise = 0.044 * luminance * (1.4 - 0.8 * detail) * Math.min(1, scale) ** 0.7 * unit;
  const lumaSigma = Math.max(0.6, (1.3 + 1.2 * luminance) * scale);
  const fringeWidth = (2 + 3 * Math.max(purple, green)) * scale;
  const edgeSigma = Math.max(0.7, fringeWidth);
  // Where a fringe is narrower than a pixel, the wider look round finds more contrast than the export will.
  const edgeUnit = unit * (edgeSigma / fringeWidth) ** 0.5;
  const alignment = 2 ** colorLevels.length;
  const smoothingReach = Math.max(luminance && 2 * blurReach(lumaSigma), color && 2 * alignment);
  return {
    margin: smoothingReach + (purple || green ? blurReach(edgeSigma) : 0),
    alignment,
    apply(planes): void {
      const { r: red, g: luma, b: blue } = planes;
      kernels.splitColors(...wholeOf(planes), PEDESTAL * unit * unit);
      if (luminance) smooth(luma, width, lumaSigma, lumaNoise, 0.15 * detail);
      smoothColors(red, blue, width, colorLevels);
      if (purple || green) defringe(moments(luma, width, edgeSigma)[1], red, blue, purple, green, edgeUnit);
      kernels.joinColors(...wholeOf(planes), PEDESTAL * unit * unit);
    },
  };
}
