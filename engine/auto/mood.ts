import type { Sample } from "../develop/darkroom.ts";
import type { Rect } from "../develop/setting_values.ts";
import { chromaAt, luminancesOf, quantilesOf, tonesOf } from "./samples.ts";

/**
 * Dusk, fog and storms have too little detail to hold anything that should be white. They are dim and blue nearly all
 * over, or shade from blue to pink.
 */
export function isMoody(sample: Sample, skin: Rect[]): boolean {
  if (skin.length > 0) return false;
  const lights = luminancesOf(sample);
  const ambers = lights.map((_, p) => chromaAt(sample, p)[0]);
  const steps = lights.map((light, p) => Math.abs(Math.log((light + 0.004) / ((lights[p + 1] ?? light) + 0.004))));
  const amber = quantilesOf(ambers);
  const isDimBlue = amber(0.8) < -0.35 && tonesOf(sample)(0.5) < 0.5;
  const isTwilight = amber(0.1) < -0.9 && amber(0.95) - amber(0.1) > 1;
  return quantilesOf(steps)(0.8) < 0.05 && (isDimBlue || isTwilight);
}

/** Whether the camera was set for less light than a lit room has: an exposure value under 4.5 at ISO 100. */
export function isNight(
  { iso, aperture, shutterSpeed }: { iso?: number; aperture?: number; shutterSpeed?: number },
): boolean {
  return Math.log2(aperture! ** 2 / shutterSpeed! * 100 / iso!) < 4.5;
}
