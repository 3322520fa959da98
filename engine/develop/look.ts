// A look is what Lightroom calls a creative profile, such as Adobe Color: hidden settings under the user's own.
import { clamp } from "../image/clamp.ts";
import { controlNamed } from "./controls.ts";
import { type Curve, naturalSpline } from "./curves.ts";
import type { CurvePoints, Look } from "./setting_values.ts";
import { type Settings, sliderValue } from "./settings.ts";

/** The settings with the sliders of their look added to the user's. Its point curves are read by `pointCurvesOf`. */
export function withLookSliders(settings: Settings): Settings {
  const { amount = 100, settings: hidden = {} } = (settings.look ?? {}) as Partial<Look>;
  const added = Object.entries(hidden).flatMap(([id, value]) => {
    const control = controlNamed(id);
    if (!control || control.stage !== "rows" || control.default === null || typeof value !== "number") return [];
    // A hue is a place on a wheel, not an amount.
    const sum = control.max === 360
      ? Number(settings[id] ?? value)
      : sliderValue(settings, id) + amount / 100 * (value - control.default);
    return [[id, clamp(sum, control.min, control.max)]];
  });
  return { ...settings, ...Object.fromEntries(added) };
}

/** A point curve on sRGB's scale from 0 to 1, at a share of its strength. None, if there are no points. */
export function pointCurves(points: CurvePoints | undefined, share = 1): Curve[] {
  if (!points) return [];
  const curve = naturalSpline(points.map(([x, y]) => [x / 255, y / 255]));
  return [(level) => level + share * (curve(level) - level)];
}

/** The look's point curve with this key, and then the user's. */
export function pointCurvesOf(settings: Settings, key: string): Curve[] {
  const { amount = 100, settings: hidden = {} } = (settings.look ?? {}) as Partial<Look>;
  const under = Array.isArray(hidden[key]) ? hidden[key] : undefined;
  return [...pointCurves(under, amount / 100), ...pointCurves(settings[key] as CurvePoints | undefined)];
}
