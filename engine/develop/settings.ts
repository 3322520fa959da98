import { turnOrientation } from "../image/orientation.ts";
import { definitionOf, isControl, type PipelineStage, type SettingDefinition, SETTINGS } from "./setting_table.ts";
import type { SettingValue } from "./setting_values.ts";

export { type CurvePoints, MIN_CROP_SHARE, type Rect, type SettingValue, WB_MODES } from "./setting_values.ts";

/**
 * Rises whenever the reference pictures in the tests are renewed, so that cached previews are made again. There is one
 * rendering: no photo keeps an older one.
 */
export const RENDERING_VERSION = 4;

/** Flat and sparse, keyed by dotted id: a missing key has its default. */
export type Settings = Record<string, SettingValue>;
/** A change to settings; `null` puts a key back to its default. */
export type SettingsPatch = Record<string, SettingValue | null>;

export const KEYS: readonly string[] = SETTINGS.map(({ id }) => id);

/** The group of a key, for copying and presets: the first part of its id. */
export function groupOf(key: string): string {
  return key.split(".")[0];
}

function groupsWhere(test: (definition: SettingDefinition) => boolean): readonly string[] {
  return [...new Set(SETTINGS.filter(test).map(({ section }) => section))];
}

export const GROUPS = groupsWhere(() => true);

/** Groups that decide which part of the photo is shown, and which way up. */
export const FRAMING_GROUPS = groupsWhere(({ id, perPhoto }) => perPhoto === "framing" || id === "upright");

/** Groups that suit one photo only, which a copy or a preset leaves out unless asked. */
export const PER_PHOTO_GROUPS = groupsWhere(({ perPhoto }) => perPhoto !== undefined);

/** Whether Adobe has no form for a key, so that only Lighthand reads it from a sidecar. */
export const isOwnKey = (key: string): boolean => definitionOf(key)?.savedAs === "own";

/** Whether a key is part of the photo's orientation in Adobe's programs, rather than of its develop settings. */
export const isOrientationKey = (key: string): boolean => definitionOf(key)?.savedAs === "orientation";

/** Why our own engine cannot develop with these keys; undefined if it can. */
export function whyOnlyInLightroom(keys: string[]): string | undefined {
  const key = keys.find((key) => definitionOf(key)?.lightroomOnly);
  return key && `${key} is Adobe's own, and works only on a photo in Lightroom.`;
}

/** The settings that one stage of the pipeline reads, in the table's order. */
export function settingsOfStage(settings: Settings, wanted: PipelineStage): Settings {
  const present = SETTINGS.filter(({ id, stage }) => stage === wanted && id in settings);
  return Object.fromEntries(present.map(({ id }) => [id, settings[id]]));
}

/** Where a photo's defaults are not the table's. `null` leaves the value to the file. */
export type PhotoDefaults = Readonly<Record<string, SettingValue | null>>;

/** What a missing key means for a raw that we render: it starts sharpened and denoised, as in Adobe's programs. */
export const RAW_DEFAULTS: PhotoDefaults = Object.fromEntries(
  SETTINGS.filter(isControl).flatMap(({ id, rawDefault }) => rawDefault === undefined ? [] : [[id, rawDefault]]),
);

export const defaultsOf = ({ raw }: { raw?: boolean }): PhotoDefaults => raw ? RAW_DEFAULTS : {};

/** The default of a key; `null` for one that is as shot, or is not ours. */
export function defaultValue(key: string, defaults: PhotoDefaults = {}): SettingValue | null {
  return Object.hasOwn(defaults, key) ? defaults[key] : definitionOf(key)?.default ?? null;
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

/**
 * New settings with the patch applied and every default left out. Without the photo's `defaults`, a key whose default
 * depends on the photo is kept at any value.
 */
export function applyPatch(settings: Settings, patch: SettingsPatch, defaults?: PhotoDefaults): Settings {
  const isDefault = (key: string, value: SettingValue): boolean =>
    (defaults !== undefined || !Object.hasOwn(RAW_DEFAULTS, key)) &&
    JSON.stringify(value) === JSON.stringify(defaultValue(key, defaults));
  const kept = Object.entries({ ...settings, ...patch }).filter(([key, value]) =>
    value !== null && !isDefault(key, value)
  );
  return Object.fromEntries(kept) as Settings;
}

/** The settings that a file is rendered with: its own defaults are spelled out. */
export function withFileDefaults(settings: Settings, file: { raw: boolean }): Settings {
  const stated = Object.entries(defaultsOf(file)).filter(([, value]) => value !== null);
  return { ...Object.fromEntries(stated) as Settings, ...settings };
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
