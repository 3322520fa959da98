// What a photo is of and how it was lit, from its unedited picture, for finding the photos that are most like it.
import { chromaOf } from "../develop/cast.ts";
import type { Sample } from "../develop/darkroom.ts";
import type { Rect } from "../develop/setting_values.ts";
import { estimateLight } from "./light_color.ts";
import { colorIn, luminancesOf, mean, peaksOf, quantilesOf, ramp, tonesOf } from "./samples.ts";
import { skinColor } from "./skin.ts";
import { structureOf } from "./structure.ts";

export interface Scene {
  /** Vectors, of which each tells scenes apart in one way. Distances are about 1 between unlike scenes. */
  traits: Record<string, ArrayLike<number>>;
  /** Ways to say how bright it is, in stops. */
  levels: { middle: number; brightest: number };
  /** The light's colour, on `chromaOf`'s scale. */
  cast: number[];
}

const HUES = 8;

/** The square root of the share of each hue, and of grey, so that small patches of colour count too. */
function huesOf({ pixels }: Sample, cast: number[]): number[] {
  const shares = new Array(HUES + 1).fill(0);
  for (let at = 0; at < pixels.length; at += 3) {
    const [amber, magenta] = chromaOf([pixels[at], pixels[at + 1], pixels[at + 2]]).map((it, axis) => it - cast[axis]);
    const vividness = ramp(Math.hypot(amber, 2 * magenta), 0.15, 0.6);
    const hue = (Math.atan2(2 * magenta, amber) / Math.PI / 2 + 1) * HUES;
    shares[Math.floor(hue) % HUES] += vividness * (1 - hue % 1);
    shares[Math.ceil(hue) % HUES] += vividness * (hue % 1);
    shares[HUES] += 1 - vividness;
  }
  return shares.map((share) => Math.sqrt(share / (pixels.length / 3)));
}

/** How much brighter and bluer the top is than the bottom, as it is outdoors. */
function skyOf(sample: Sample): number[] {
  const [top, bottom] = [[0, 0, 1, 0.3], [0, 0.6, 1, 1]].map((rect) => colorIn(sample, rect));
  const stops = Math.log2((mean(top) + 0.01) / (mean(bottom) + 0.01));
  return [stops / 2.5, (chromaOf(bottom)[0] - chromaOf(top)[0]) / 2].map(Math.tanh);
}

/** `large` is the same picture, about 450 px long. `embedding` is the search model's vector, if that model is at hand. */
export function sceneOf(sample: Sample, large: Sample, skin: Rect[], iso?: number, embedding?: Float32Array): Scene {
  const tone = tonesOf(sample);
  const { cast, doubt } = estimateLight(sample, skin.length > 0 ? skinColor(sample, skin) : undefined);
  const likelyCast = cast.map((it) => it * (1 - ramp(doubt, 0.25, 0.6)));
  const stops = (values: Float32Array, share: number): number => Math.log2(quantilesOf(values)(share) + 0.004);
  return {
    traits: {
      ...(embedding && { content: embedding }),
      people: [Number(skin.length > 0), 0.3 * Number(skin.length > 2)],
      colors: huesOf(sample, likelyCast),
      tones: [0.1, 0.5, 0.9].map((share) => 2 * tone(share)),
      sky: skyOf(sample),
      ...structureOf(large),
      iso: [Math.log2(iso || 200) / 4],
    },
    levels: { middle: stops(luminancesOf(sample), 0.5), brightest: stops(peaksOf(sample), 0.995) },
    cast: likelyCast,
  };
}
