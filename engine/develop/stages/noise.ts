import { blur, blurReach } from "../../image/blur.ts";
import { scratch } from "../../image/strips.ts";
import { smoothstep } from "../curves.ts";
import type { Layout } from "../layout.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { larger } from "./row.ts";

/** Works on whole strips of linear pixels, and spoils `margin` rows at each end. */
export interface StripFilter {
  margin: number;
  apply(rgb: Float32Array): void;
}

/** Brightness and two colour differences, from square roots, in which photon noise is the same at every level. */
function split(rgb: Float32Array, luma: Float32Array, red: Float32Array, blue: Float32Array): void {
  for (let p = 0, i = 0; p < luma.length; p++, i += 3) {
    const r = Math.sqrt(Math.abs(rgb[i])), g = Math.sqrt(Math.abs(rgb[i + 1])), b = Math.sqrt(Math.abs(rgb[i + 2]));
    luma[p] = 0.25 * r + 0.65 * g + 0.1 * b;
    red[p] = r - g;
    blue[p] = b - g;
  }
}

function join(rgb: Float32Array, luma: Float32Array, red: Float32Array, blue: Float32Array): void {
  for (let p = 0, i = 0; p < luma.length; p++, i += 3) {
    const g = luma[p] - 0.25 * red[p] - 0.1 * blue[p], r = g + red[p], b = g + blue[p];
    rgb[i] = r * larger(r, 0);
    rgb[i + 1] = g * larger(g, 0);
    rgb[i + 2] = b * larger(b, 0);
  }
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

/** Lee's filter on both colour differences at once: each moves to its local mean unless colour varies more than `noise`. */
function smoothColor(red: Float32Array, blue: Float32Array, width: number, sigma: number, noise: number): void {
  const [meanRed, meanBlue, power] = ["mean", "variance", "power"].map((name) => scratch(name, red.length));
  for (let i = 0; i < red.length; i++) power[i] = red[i] * red[i] + blue[i] * blue[i];
  for (const [from, to] of [[red, meanRed], [blue, meanBlue], [power, power]]) blur(from, to, width, sigma);
  for (let i = 0; i < red.length; i++) {
    const spread = (power[i] - meanRed[i] * meanRed[i] - meanBlue[i] * meanBlue[i]) / (noise * noise);
    const kept = spread * spread / (spread * spread + 1);
    red[i] = meanRed[i] + kept * (red[i] - meanRed[i]);
    blue[i] = meanBlue[i] + kept * (blue[i] - meanBlue[i]);
  }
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

/** Noise reduction and defringing. `white` is the source's value for a diffuse white. */
export function noiseFilter(
  settings: Settings,
  { scale, window: { width } }: Layout,
  white: number,
): StripFilter | undefined {
  const luminance = sliderValue(settings, "detail.nrLuminance") / 100;
  const detail = sliderValue(settings, "detail.nrDetail") / 100;
  const color = sliderValue(settings, "detail.nrColor") / 100;
  const purple = sliderValue(settings, "optics.defringePurple") / 20;
  const green = sliderValue(settings, "optics.defringeGreen") / 20;
  if (!luminance && !color && !purple && !green) return undefined;
  // Scaling down has already averaged part of the noise away.
  const unit = Math.sqrt(white), left = Math.min(1, scale) ** 0.7;
  const lumaSigma = Math.max(0.6, (1.3 + 1.2 * luminance) * scale);
  const colorSigma = Math.max(0.6, (2 + 6 * color) * scale);
  const fringeWidth = (2 + 3 * Math.max(purple, green)) * scale, edgeSigma = Math.max(0.7, fringeWidth);
  // Where a fringe is narrower than a pixel, the wider look round finds more contrast than the export will.
  const edgeUnit = unit * (edgeSigma / fringeWidth) ** 0.5;
  return {
    margin: Math.max(luminance && 2 * blurReach(lumaSigma), color && blurReach(colorSigma)) +
      (purple || green ? blurReach(edgeSigma) : 0),
    apply(rgb): void {
      const [luma, red, blue] = ["luma", "red", "blue"].map((name) => scratch(name, rgb.length / 3));
      split(rgb, luma, red, blue);
      if (luminance) {
        smooth(luma, width, lumaSigma, 0.044 * luminance * (1.4 - 0.8 * detail) * left * unit, 0.15 * detail);
      }
      if (color) smoothColor(red, blue, width, colorSigma, (0.012 + 0.045 * color) * left * unit);
      if (purple || green) defringe(moments(luma, width, edgeSigma)[1], red, blue, purple, green, edgeUnit);
      join(rgb, luma, red, blue);
    },
  };
}
