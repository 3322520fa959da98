import { chromaOf } from "../develop/cast.ts";
import type { Sample } from "../develop/darkroom.ts";
import type { Rect } from "../develop/setting_values.ts";
import { luminancesOf, quantilesOf, tonesOf } from "./samples.ts";

/** Dusk, fog and storms: dim, blue nearly all over, and with too little detail to hold anything that should be white. */
export function isMoody(sample: Sample, skin: Rect[]): boolean {
  if (skin.length > 0) return false;
  const lights = luminancesOf(sample);
  const ambers = lights.map((_, p) => chromaOf([...sample.pixels.subarray(3 * p, 3 * p + 3)])[0]);
  const steps = lights.map((light, p) => Math.abs(Math.log((light + 0.004) / ((lights[p + 1] ?? light) + 0.004))));
  const isBlue = quantilesOf(ambers)(0.8) < -0.35;
  return isBlue && quantilesOf(steps)(0.8) < 0.05 && tonesOf(sample)(0.5) < 0.5;
}
