import { clamp } from "../image/clamp.ts";
import type { Light } from "../image/light.ts";
import { defaultValue, type PhotoDefaults, type Settings, type SettingsPatch, type SettingValue } from "./settings.ts";

export type { Light };

export const NAMED_LIGHTS: Readonly<Record<string, Light>> = {
  daylight: { temp: 5500, tint: 10 },
  cloudy: { temp: 6500, tint: 10 },
  shade: { temp: 7500, tint: 10 },
  tungsten: { temp: 2850, tint: 0 },
  fluorescent: { temp: 3800, tint: 21 },
  flash: { temp: 5500, tint: 0 },
};

/** Warmth moves in mireds, so that a step looks the same under any light. */
const MIREDS_PER_WARMTH = 1.2;
const VALUE_KEYS = ["wb.temp", "wb.tint", "wb.warmth", "wb.tintShift"];

/** The light that a warmth and tint shift lead to, kept on the Kelvin scale. */
export function shiftLight({ temp, tint }: Light, warmth: number, tintShift: number): Light {
  const mireds = clamp(1e6 / temp - warmth * MIREDS_PER_WARMTH, 1e6 / 50_000, 1e6 / 2000);
  return { temp: 1e6 / mireds, tint: clamp(tint + tintShift, -150, 150) };
}

/** The warmth and tint shift that lead from one light to another. */
export function shiftBetween(from: Light, to: Light): [warmth: number, tintShift: number] {
  return [(1e6 / from.temp - 1e6 / to.temp) / MIREDS_PER_WARMTH, to.tint - from.tint];
}

/** The photo, as far as white balance cares. */
interface BalancedPhoto {
  raw: boolean;
  asShot?: Light;
}

/** A photo with its edits. */
export interface EditedPhoto extends BalancedPhoto {
  settings: Settings;
  defaults?: PhotoDefaults;
}

/** The value of a key on a photo. Kelvin and tint are as shot until they are set; `null` if it has none. */
export function presentValue(
  { settings, asShot, defaults }: Omit<EditedPhoto, "raw">,
  key: string,
): SettingValue | null {
  const shot = { "wb.temp": asShot?.temp, "wb.tint": asShot?.tint }[key];
  return settings[key] ?? defaultValue(key, defaults) ?? shot ?? null;
}

/** How far a photo's white balance is from as shot, whichever terms it is kept in. */
export function shiftFromAsShot(photo: EditedPhoto): [warmth: number, tintShift: number] {
  const [temp, tint, warmth, tintShift] = VALUE_KEYS.map((key) => Number(presentValue(photo, key)));
  return photo.asShot ? shiftBetween(photo.asShot, { temp, tint }) : [warmth, tintShift];
}

/** On a raw, turns a patch's warmth and tint shift into Kelvin and tint, counting from the present white balance. */
export function shiftFromPresent(patch: SettingsPatch, photo: EditedPhoto): SettingsPatch {
  const { "wb.warmth": warmth, "wb.tintShift": tintShift, ...others } = patch;
  const [temp, tint] = ["wb.temp", "wb.tint"].map((key) => patch[key] ?? presentValue(photo, key));
  if (!photo.raw || (warmth ?? tintShift) === undefined || temp === null) return patch;
  const light = shiftLight({ temp: Number(temp), tint: Number(tint) }, Number(warmth ?? 0), Number(tintShift ?? 0));
  return { ...others, "wb.temp": Math.round(light.temp), "wb.tint": Math.round(light.tint) };
}

/** A patch that suits one photo, and the reason if part of it had to be left out. */
interface FittedPatch {
  patch: SettingsPatch;
  skipped?: string;
}

function expandMode(patch: SettingsPatch, raw: boolean): void {
  const light = NAMED_LIGHTS[patch["wb.mode"] as string];
  for (const key of VALUE_KEYS) patch[key] = null;
  if (!light) return;
  if (raw) Object.assign(patch, { "wb.temp": light.temp, "wb.tint": light.tint });
  else {
    // A finished picture does not say what it was balanced for; daylight is the likeliest.
    const [warmth, tintShift] = shiftBetween(NAMED_LIGHTS.daylight, light);
    Object.assign(patch, { "wb.warmth": clamp(Math.round(warmth), -100, 100), "wb.tintShift": tintShift });
  }
}

/** Puts a patch's white balance in the photo's own terms: Kelvin for a raw, a shift for anything else. */
export function fitToPhoto(wanted: SettingsPatch, { raw, asShot }: BalancedPhoto): FittedPatch {
  const patch = { ...wanted };
  const reasons: string[] = [];
  const isSet = (key: string): boolean => typeof patch[key] === "number";
  const [own, foreign] = raw
    ? [VALUE_KEYS.slice(0, 2), VALUE_KEYS.slice(2)]
    : [VALUE_KEYS.slice(2), VALUE_KEYS.slice(0, 2)];

  if ("wb.mode" in patch && patch["wb.mode"] !== "custom" && !VALUE_KEYS.some(isSet)) {
    if (patch["wb.mode"] !== "auto") expandMode(patch, raw);
    else {
      delete patch["wb.mode"];
      reasons.push("Automatic white balance has to be measured for each photo: use develop.wb.");
    }
  }
  if (foreign.some(isSet) && raw && asShot) {
    const base = { temp: Number(patch["wb.temp"] ?? asShot.temp), tint: Number(patch["wb.tint"] ?? asShot.tint) };
    const light = shiftLight(base, Number(patch["wb.warmth"] ?? 0), Number(patch["wb.tintShift"] ?? 0));
    if (isSet("wb.warmth")) patch["wb.temp"] = Math.round(light.temp);
    if (isSet("wb.tintShift")) patch["wb.tint"] = Math.round(light.tint);
  } else if (foreign.some(isSet) && !own.some(isSet)) {
    delete patch["wb.mode"];
    own.forEach((key) => delete patch[key]);
    reasons.push(
      raw
        ? "This raw's as-shot white balance is not known, so it cannot be shifted: use wb.temp and wb.tint."
        : "wb.temp and wb.tint are for raws, and this photo is not one: use wb.warmth and wb.tintShift.",
    );
  } else if (foreign.some(isSet)) reasons.push(`${foreign.join(" and ")} were left out; ${own.join(" and ")} apply.`);
  foreign.forEach((key, i) => {
    if (raw && patch[key] === null && !(own[i] in patch)) patch[own[i]] = null;
    delete patch[key];
  });
  if (own.some(isSet) && (patch["wb.mode"] ?? "asShot") === "asShot") patch["wb.mode"] = "custom";
  if (!raw && patch.profile && patch.profile !== "standard") {
    delete patch.profile;
    reasons.push("profile is for raws, and this photo is not one.");
  }
  return reasons.length > 0 ? { patch, skipped: reasons.join(" ") } : { patch };
}
