import { clamp } from "../../image/clamp.ts";
import { linearToSrgb, srgbToLinear } from "../../image/color_spaces.ts";
import { kernels, upload } from "../../kernels/kernels.ts";
import { chain, type Curve } from "../curves.ts";
import { pointCurvesOf } from "../look.ts";
import type { Settings } from "../settings.ts";
import { addressOf, pixelsOf, type RowStage } from "./row.ts";

const STEPS = 1024;

/** Bends the range up to `white` into the range up to `ceiling`, leaving all below the knee alone. */
export function shoulder(white: number, ceiling: number, lowestKnee = 0.55): Curve | undefined {
  if (white <= ceiling * 1.0001) return undefined;
  const knee = ceiling * Math.max(lowestKnee, 1 - 1.5 * (white / ceiling - 1));
  const room = ceiling - knee, bend = 1 - room / (white - knee);
  return (light) => light <= knee ? light : knee + (light - knee) / (1 + bend * (light - knee) / room);
}

/**
 * A finished picture's brightest tones were squeezed under its camera's shoulder. Darkening it by `stops` lets them
 * out again, so its `white` falls a third as far as the rest and a blown sky does not turn grey.
 */
export function unfoldShoulder(white: number, stops: number): Curve | undefined {
  if (stops >= 0 || white >= 1) return undefined;
  const knee = 0.55 * white, rise = Math.min(1, white * 2 ** (-0.65 * stops)) - white;
  return (light) => light + rise * clamp((light - knee) / (white - knee), 0, 1) ** 2;
}

/** Chains curves on sRGB's scale into one on linear light. Light above white keeps its distance from white. */
export function onLinearLight(curves: Curve[]): Curve | undefined {
  if (curves.length === 0) return undefined;
  return (light) => {
    const shaped = curves.reduce((p, curve) => clamp(curve(p), 0, 1), linearToSrgb(Math.min(1, light)));
    return srgbToLinear(shaped) + Math.max(0, light - 1);
  };
}

/**
 * A curve on linear light for the kernels, by its address. It is sampled more finely in the shadows, and is straight
 * beyond `range`.
 */
export function lightTable(range: number, curve: Curve): number {
  const values = Array.from({ length: STEPS + 2 }, (_, i) => curve((i / STEPS) ** 2 * range));
  const endSlope = (curve(range * 1.01) - values[STEPS]) / (range * 0.01);
  return upload([range, STEPS / Math.sqrt(range), STEPS, endSlope, ...values]);
}

/** Applies curves on linear light in turn, through one table that reaches up to `white`. Hues stay as they are. */
export function toneStage(white: number, curves: (Curve | undefined)[]): RowStage | undefined {
  if (curves.every((curve) => curve === undefined)) return undefined;
  const table = lightTable(Math.max(1, white), chain(...curves));
  return (row) => kernels.curveTone(...pixelsOf(row), table);
}

/** The red, green and blue point curves. */
export function channelCurveStages(settings: Settings): RowStage[] {
  return ([["red", "r"], ["green", "g"], ["blue", "b"]] as const).flatMap(([name, plane]): RowStage[] => {
    const curve = onLinearLight(pointCurvesOf(settings, `curve.${name}`));
    if (!curve) return [];
    const table = lightTable(1, curve);
    return [(row) => kernels.curveChannel(addressOf(row[plane], row.from), row.to - row.from, table)];
  });
}
