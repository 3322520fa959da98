import { linearToSrgb, luminance, srgbToLinear } from "../image/color_spaces.ts";
import { clamp } from "../develop/curves.ts";
import type { Sample } from "../develop/darkroom.ts";
import { chromaOf, findCast, meanColor } from "../develop/cast.ts";
import { type Correction, type SliderMoves, solve, type Trial } from "./solver.ts";

/** On `chromaOf`'s scale. */
const VISIBLE_CAST = 0.08;

/** Each pixel's brightest channel. */
export const peaksOf = ({ pixels }: Sample): Float32Array =>
  new Float32Array(pixels.length / 3).map((_, p) => Math.max(pixels[3 * p], pixels[3 * p + 1], pixels[3 * p + 2]));

/** Gives luminance, on sRGB's scale from 0 to 1, below which a share of the picture lies. */
function tonesOf({ pixels }: Sample): (share: number) => number {
  const lights = new Float32Array(pixels.length / 3)
    .map((_, p) => luminance(pixels[3 * p], pixels[3 * p + 1], pixels[3 * p + 2])).sort();
  return (share) => linearToSrgb(lights[Math.floor(share * lights.length)]);
}

/** Makes a picture's mean colour neutral. */
async function balance(trial: Trial, weights?: Float32Array): Promise<Correction> {
  const castOf = ({ pixels }: Sample): number[] => chromaOf(meanColor(pixels, weights));
  const change = await solve(trial, trial.balanceReaches, castOf);
  if (Math.hypot(...castOf(await trial(change))) < VISIBLE_CAST) return { change };
  return {
    change,
    warning: "white balance could not make it neutral: the colour is too strong, or comes from an edit.",
  };
}

/** Makes what seems grey in the picture neutral. */
export async function autoWhiteBalance(trial: Trial): Promise<Correction> {
  const { weights } = findCast((await trial({})).pixels);
  return balance(trial, weights);
}

/** Makes the whole of a small patch neutral. */
export async function neutralize(patch: Trial): Promise<Correction> {
  const peak = Math.max(...meanColor((await patch({})).pixels));
  if (peak > 0.97 || peak < 0.004) {
    throw new Error(`That point is ${peak > 0.5 ? "blown out" : "black"}, so it has no colour to go by. Pick a grey.`);
  }
  return balance(patch);
}

/** The brightest channel of nearly the brightest pixel. Luminance would take a vivid red for a dark tone. */
function peakOf(sample: Sample): number {
  const peaks = peaksOf(sample).sort();
  return linearToSrgb(peaks[Math.floor(0.995 * peaks.length)]);
}

/** How far a rendering is from the exposure that a picture asks for; nothing if it asks for no change. */
function exposureError(start: Sample): ((sample: Sample) => number[]) | undefined {
  const tone = tonesOf(start);
  const median = tone(0.5);
  const peak = peakOf(start);
  const shifted = (value: number, stops: number): number => linearToSrgb(srgbToLinear(value) * 2 ** stops);
  // Unused highlights are the surest sign of underexposure. Unlike the mean, they do not mistake snow for grey.
  if (peak < 0.9) return (sample) => [peakOf(sample) - Math.min(0.94, shifted(peak, 2))];
  if (median < 0.23) return (sample) => [tonesOf(sample)(0.5) - Math.min(0.27, shifted(median, 0.8))];
  // A picture that is nearly all bright is meant to be.
  if (median < 0.6 || median > 0.8 || tone(0.9) < 0.93) return undefined;
  return (sample) => [tonesOf(sample)(0.5) - Math.max(0.56, shifted(median, -0.5))];
}

/** Corrects exposure, tonal range and a plain colour cast. A well-exposed picture gets little or nothing. */
export async function autoTone(trial: Trial): Promise<Correction> {
  const { weights, coverage, warmth, tint } = findCast((await trial({})).pixels);
  let change: SliderMoves = {};
  // Warm light is usually what the photographer came for, and a strong colour over everything is the subject.
  if (coverage > 0.5 && warmth > -65 && warmth < 8 && Math.hypot(warmth, tint) > 6) {
    ({ change } = await balance(trial, weights));
  }

  const error = exposureError(await trial(change));
  if (error) change = await solve(trial, { "light.exposure": 5 }, error, change);
  const tone = tonesOf(await trial(change));
  const beyond = (excess: number, perUnit: number, most: number): number => clamp(excess * perUnit, 0, most);
  const flat = tone(0.5) < 0.72;
  const tonalRange = {
    "light.highlights": -beyond(tone(0.95) - 0.92, 500, 40),
    "light.shadows": tone(0.5) < 0.6 ? beyond(0.16 - tone(0.25), 350, 35) : 0,
    "light.blacks": flat ? -beyond(tone(0.005) - 0.15, 250, 50) : 0,
    "light.contrast": flat ? beyond(0.45 - (tone(0.95) - tone(0.05)), 120, 25) : 0,
  };
  return { change: { ...change, ...tonalRange } };
}
