import { turnOrientation } from "../image/orientation.ts";
import { controlNamed, CONTROLS } from "./controls.ts";
import type { Mask, Spot } from "./masks.ts";

/** Rises when the same settings would render differently. */
export const PROCESS_VERSION = 2;

/** `[x0, y0, x1, y1]`, from 0 to 1. */
export type Rect = [number, number, number, number];
/** `[input, output]` pairs, from 0 to 255. */
export type CurvePoints = number[][];
export type SettingValue = number | boolean | string | number[] | CurvePoints | Mask[] | Spot[];

/** Flat and sparse, keyed by dotted id: a missing key has its default. */
export type Settings = Record<string, SettingValue>;
/** A change to settings; `null` puts a key back to its default. */
export type SettingsPatch = Record<string, SettingValue | null>;

export const WB_MODES = [
  "asShot",
  "custom",
  "auto",
  "daylight",
  "cloudy",
  "shade",
  "tungsten",
  "fluorescent",
  "flash",
] as const;

/** How a raw is first rendered: as calibrated for its camera if it has been, never calibrated, or with no curve. */
export const PROFILES = ["standard", "generic", "linear"] as const;

/** The narrowest crop, as a share of the photo's side. */
export const MIN_CROP_SHARE = 0.01;

const STRAIGHT: CurvePoints = [[0, 0], [255, 255]];

/** The keys that are not sliders, with their defaults. */
export const OTHER_DEFAULTS = {
  "crop.rect": [0, 0, 1, 1],
  "rotation": 0,
  "mirrored": false,
  "wb.mode": "asShot",
  "bw.enabled": false,
  "curve.master": STRAIGHT,
  "curve.red": STRAIGHT,
  "curve.green": STRAIGHT,
  "curve.blue": STRAIGHT,
  "profile": "standard",
  "masks": [],
  "spots": [],
} satisfies Settings;

const otherDefaults = new Map<string, SettingValue>(Object.entries(OTHER_DEFAULTS));

export const KEYS: readonly string[] = [...CONTROLS.map(({ id }) => id), ...otherDefaults.keys()];

/** The group of a key, for copying and presets: the first part of its id. */
export function groupOf(key: string): string {
  return key.split(".")[0];
}

export const GROUPS: readonly string[] = [...new Set(KEYS.map(groupOf))];

/** Groups that decide which part of the photo is shown, and which way up. */
export const FRAMING_GROUPS: readonly string[] = ["crop", "geometry", "rotation", "mirrored"];

/** Groups that suit one photo only, which a copy or a preset leaves out unless asked. */
export const PER_PHOTO_GROUPS: readonly string[] = [...FRAMING_GROUPS, "masks", "spots"];

/** The default of a key; `null` for one that is as shot, or is not ours. */
export function defaultValue(key: string): SettingValue | null {
  return controlNamed(key)?.default ?? otherDefaults.get(key) ?? null;
}

/** The value of a key, or its default. */
export function settingValue(settings: Settings, key: string): SettingValue | null {
  return settings[key] ?? defaultValue(key);
}

/** The value of a slider, or its default; 0 for one that is as shot. */
export function sliderValue(settings: Settings, id: string): number {
  return (settingValue(settings, id) ?? 0) as number;
}

/** The user's flip from left to right and then their quarter turns, as an EXIF orientation. */
export function userOrientation(settings: Settings): number {
  return turnOrientation(settings.mirrored ? 2 : 1, sliderValue(settings, "rotation"));
}

/** New settings with the patch applied and every default left out. */
export function applyPatch(settings: Settings, patch: SettingsPatch): Settings {
  const kept = Object.entries({ ...settings, ...patch })
    .filter(([key, value]) => value !== null && JSON.stringify(value) !== JSON.stringify(defaultValue(key)));
  return Object.fromEntries(kept) as Settings;
}

/** The public form: the same values, nested by their dots. */
export function nestSettings(settings: Settings | SettingsPatch): Record<string, unknown> {
  const nested: Record<string, unknown> = {};
  for (const key of KEYS.filter((known) => known in settings)) {
    const path = key.split(".");
    const name = path.pop()!;
    path.reduce((parent, part) => (parent[part] ??= {}) as Record<string, unknown>, nested)[name] = settings[key];
  }
  return nested;
}
