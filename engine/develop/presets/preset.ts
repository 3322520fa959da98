import { inWords } from "../adobe/unrendered.ts";
import { controlNamed, onSlider } from "../controls.ts";
import { clamp, spline } from "../curves.ts";
import { type CurvePoints, defaultValue, type PhotoDefaults, type Settings, type SettingsPatch } from "../settings.ts";
import { type Light, presentValue } from "../white_balance.ts";

/** A named set of values. What it does not mention stays as the photo has it. */
export interface Preset {
  id: string;
  name: string;
  group: string;
  description?: string;
  settings: SettingsPatch;
  /** Adobe's names for what it set in Lightroom and does not set here. */
  unsupported?: string[];
}

/** A warning, if the preset lacks some of what it had in Lightroom. */
export function presetWarnings({ name, unsupported = [] }: Pick<Preset, "name" | "unsupported">): string[] {
  if (unsupported.length === 0) return [];
  return [`The preset "${name}" has settings that Lighthand does not apply: ${inWords(unsupported)}.`];
}

/** An id from a name: lower case, with hyphens. */
export function presetId(name: string): string {
  return name.normalize().toLowerCase().replace(/[^\p{L}\p{N}+]+/gu, "-").replace(/^-|-$/g, "").slice(0, 60);
}

function blendCurves(from: CurvePoints, to: CurvePoints, share: number): CurvePoints {
  const [start, end] = [spline(from), spline(to)];
  const inputs = [...new Set([...from, ...to].map(([x]) => x))].sort((a, b) => a - b);
  return inputs.map((x) => [x, clamp(Math.round(start(x) + share * (end(x) - start(x))), 0, 255)]);
}

/** The patch that takes a photo `amount` percent of the way to a preset, as far as each slider goes. */
export function presetPatch(
  preset: Preset,
  amount: number,
  photo: { settings: Settings; asShot?: Light; defaults?: PhotoDefaults },
): SettingsPatch {
  if (amount === 100) return preset.settings;
  if (amount === 0) return {};
  const share = amount / 100;
  return Object.fromEntries(
    Object.entries(preset.settings).map(([key, value]) => {
      const from = presentValue(photo, key);
      const to = value ?? defaultValue(key, photo.defaults);
      const control = controlNamed(key);
      if (key.startsWith("curve.") && !control) {
        return [key, blendCurves(from as CurvePoints, to as CurvePoints, share)];
      }
      // Half of a hue is another colour, not less of it.
      if (!control || typeof from !== "number" || typeof to !== "number" || control.max === 360) return [key, value];
      return [key, onSlider(control, from + share * (to - from))];
    }),
  );
}
