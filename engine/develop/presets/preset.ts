import { isDeepStrictEqual } from "node:util";
import { clamp } from "../../image/clamp.ts";
import { withMore } from "../adobe/local/sidecar_edits.ts";
import { inWords } from "../adobe/unrendered.ts";
import { controlNamed, onSlider } from "../controls.ts";
import { spline } from "../curves.ts";
import { type Mask, masksOf, MAX_MASKS } from "../masks.ts";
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

/** A preset's masks join the photo's own, as in Lightroom. One with the same shapes is replaced, so applying twice adds nothing. */
function withPresetMasks({ settings }: Preset, amount: number, own: Mask[]): { masks: Mask[] } | undefined {
  const masks = masksOf(settings);
  if (masks.length === 0) return undefined;
  const scaled = masks.map((mask) => {
    const values = Object.entries(mask.adjust).map(([name, value]) => {
      const limit = name === "exposure" ? 4 : 100;
      return [name, clamp(value * amount / 100, -limit, limit)];
    });
    return { ...mask, adjust: Object.fromEntries(values) };
  });
  const isTwin = (a: Mask, b: Mask): boolean => a.name === b.name && isDeepStrictEqual(a.shapes, b.shapes);
  const kept = own.map((mask) => ({ ...scaled.find((it) => isTwin(it, mask)) ?? mask, id: mask.id }));
  const added = scaled.filter((mask) => !own.some((it) => isTwin(it, mask)));
  if (kept.length + added.length > MAX_MASKS) {
    throw new Error(`A photo can have ${MAX_MASKS} masks. Remove some first.`);
  }
  return { masks: withMore("masks", kept, added) };
}

const LENS_PROFILE = "optics.lensProfile";

/** The patch that takes a photo `amount` percent of the way to a preset, as far as each slider goes. */
export function presetPatch(
  preset: Preset,
  amount: number,
  photo: { settings: Settings; asShot?: Light; defaults?: PhotoDefaults },
): SettingsPatch {
  if (amount === 0) return {};
  const masks = withPresetMasks(preset, amount, masksOf(photo.settings));
  const settings = { ...preset.settings };
  // Adobe's "off" is read as following the camera, which must not switch on a correction that the photo has off.
  if (settings[LENS_PROFILE] === null && photo.settings[LENS_PROFILE] === 0) delete settings[LENS_PROFILE];
  if (amount === 100) return { ...settings, ...masks };
  const share = amount / 100;
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => {
      if (key === "masks" && masks) return [key, masks.masks];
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
