import type { DevelopState } from "../engine/catalog/photo.ts";
import { CROP_EDGES, fromAdobe, isRendered, type OrientedPhoto, toAdobe } from "../engine/develop/adobe/convert.ts";
import { KEPT } from "../engine/develop/adobe/kept.ts";
import { hasOldProcess } from "../engine/develop/adobe/process.ts";
import { dormantIn, neutralValue } from "../engine/develop/adobe/switches.ts";
import { controlNamed, CONTROLS } from "../engine/develop/controls.ts";
import { definitionOf } from "../engine/develop/setting_table.ts";
import { applyPatch, type Settings, type SettingsPatch, type SettingValue } from "../engine/develop/settings.ts";
import type { LightroomRecords } from "./records.ts";
import type { Key, Row } from "./rows.ts";

/** What `developState` needs of a photo. */
export const DEVELOP_KEYS: Key[] = ["develop", "dimensions", "fileFormat"];

/** The plug-in leaves out sliders at these values. White balance is always sent: its keys tell whether it is a raw. */
export const ASSUMED: Record<string, unknown> = Object.fromEntries(
  CONTROLS.filter(({ section }) => section !== "wb").map((control) => [control.adobe, control.default]),
);

/** Lightroom's names for EXIF orientations 1 to 8. */
const ORIENTATIONS = ["AB", "BA", "CD", "DC", "CB", "BC", "AD", "DA"];
const RAW_BASELINE: Settings = { "detail.sharpenAmount": 40, "detail.nrColor": 25 };
const CROP = [...CROP_EDGES, "CropAngle"];
/** What a slider reads from when Auto is applied until Lightroom has worked it out. */
const AUTO_PENDING = -999999;

export function awaitsAuto({ develop = {} }: Row): boolean {
  return Object.values(develop).includes(AUTO_PENDING);
}

/** All that an agent learns of masks and spots. */
function localEdits(values: Record<string, unknown>): Settings {
  const items = (pattern: RegExp): { CorrectionName?: string }[] =>
    Object.entries(values).flatMap(([name, value]) => pattern.test(name) && Array.isArray(value) ? value : []);
  const masks = items(/Corrections$/);
  const names = masks.flatMap((mask) => mask.CorrectionName ?? []);
  // RetouchInfo repeats RetouchAreas in an older form.
  const spots = (items(/^RetouchAreas$/).length || items(/^RetouchInfo$/).length) + items(/^RemoveAreas$/).length;
  return {
    ...masks.length > 0 && { masks: { count: masks.length, ...names.length > 0 && { names }, readOnly: true } },
    ...spots > 0 && { spots: { count: spots, readOnly: true } },
  } as unknown as Settings;
}

function whyLocked(row: Row): string | undefined {
  if (row.fileFormat === "VIDEO") return "It is a video, which Lightroom's SDK cannot develop.";
  if (awaitsAuto(row)) return "Lightroom has yet to work out its Auto settings. Call view_photo, then ask again.";
  if (hasOldProcess(row.develop ?? {})) {
    return "It has Lightroom's process version 1 or 2, where these sliders do nothing. The user can update it " +
      "under Settings > Process in Develop.";
  }
}

function orientedPhoto({ dimensions, develop }: Row): OrientedPhoto {
  const orientation = Math.max(0, ORIENTATIONS.indexOf(develop?.orientation as string)) + 1;
  return { width: dimensions?.width ?? 0, height: dimensions?.height ?? 0, orientation };
}

function cropOf(values: Record<string, unknown>): string[] {
  return CROP.map((name) => Number(values[name] ?? 0).toFixed(4));
}

export function developState(records: LightroomRecords, id: number, row: Row): DevelopState {
  const values = Object.fromEntries(Object.entries(row.develop ?? {}).filter(([, value]) => value !== AUTO_PENDING));
  const photo = orientedPhoto(row);
  const reading = fromAdobe(values, photo);
  let { settings, asShot } = reading;
  const dormant = dormantIn(values);
  for (const [name, value] of Object.entries(values)) {
    const control = controlNamed(name);
    // Lightroom stores a value that is out of range as it was given.
    if (control && reading.unsupported.includes(name)) settings[control.id] = value as number;
    const shown = name === "orientation" || (isRendered(name) && !dormant(name));
    if (shown || (Array.isArray(value) && value.length === 0)) continue;
    settings[KEPT + name] = value as SettingValue;
  }
  Object.assign(settings, localEdits(values));
  const meant = settings["crop.angle"] ? records.recall<SettingsPatch>("crop", id, cropOf(values)) : undefined;
  if (meant) settings = applyPatch(settings, meant);

  // A DNG can be either.
  const raw = ["RAW", "DNG"].includes(row.fileFormat!) && !("IncrementalTemperature" in values);
  // Lightroom tells the as-shot numbers only while they are in use.
  if (raw && asShot) records.note(asShot, "asShot", id);
  else if (raw) asShot = records.recall("asShot", id);
  return {
    id,
    settings,
    baseline: raw ? RAW_BASELINE : undefined,
    raw,
    asShot,
    width: photo.width,
    height: photo.height,
    locked: whyLocked(row),
  };
}

/** Whether undo would have to take away a number or a name of Adobe's, which no value does. */
export function isUnclearable(key: string, value: unknown): boolean {
  return key.startsWith(KEPT) && !isRendered(key.slice(KEPT.length)) && ["number", "string"].includes(typeof value);
}

export function isEdited({ settings, baseline = {} }: DevelopState): boolean {
  // Lightroom switches lens corrections on by itself for many cameras.
  const isEdit = (key: string): boolean => !key.startsWith(KEPT) && !controlNamed(key)?.isSwitch;
  return Object.keys({ ...baseline, ...settings }).some((key) => isEdit(key) && settings[key] !== baseline[key]);
}

/** Whether `adobeValues` needs the photo's present state for this key. */
export function dependsOnPhoto(key: string): boolean {
  return key.startsWith(KEPT) || definitionOf(key)?.needsPhoto === true;
}

/** Lightroom may keep its old numbers when the mode changes, so a change to white balance gives both. */
function whiteBalance({ raw, asShot }: DevelopState, after: Settings): Record<string, unknown> {
  const mode = after["wb.mode"];
  if (raw) return { Temperature: after["wb.temp"] ?? asShot?.temp, Tint: after["wb.tint"] ?? asShot?.tint };
  return {
    IncrementalTemperature: after["wb.warmth"] ?? 0,
    IncrementalTint: after["wb.tintShift"] ?? 0,
    // Only a raw has named lights.
    ...mode && mode !== "auto" && { WhiteBalance: "Custom" },
  };
}

/** Our crop and Adobe's do not convert without loss, so each one that is replaced or given is remembered. */
function exactCrop(
  records: LightroomRecords,
  row: Row,
  state: DevelopState,
  after: Settings,
  converted: object,
): object {
  const subject = (
    crop: Settings,
  ): unknown[] => ["adobeCrop", state.id, row.develop?.orientation, crop["crop.rect"], crop["crop.angle"]];
  if (state.settings["crop.rect"]) {
    records.note(Object.fromEntries(CROP.map((name) => [name, row.develop![name] ?? 0])), ...subject(state.settings));
  }
  const crop: Record<string, unknown> = { ...converted, ...records.recall<object>(...subject(after)) };
  // Straightening shrinks Adobe's crop to fit. Ours stays as given, so that taking the angle back brings it all back.
  if (crop.CropAngle) records.note({ "crop.rect": after["crop.rect"] ?? null }, "crop", state.id, cropOf(crop));
  return crop;
}

/** A patch as Lightroom takes it. */
export function adobeValues(
  records: LightroomRecords,
  id: number,
  patch: SettingsPatch,
  row?: Row,
): Record<string, unknown> {
  const state = row && developState(records, id, row);
  const values: Record<string, unknown> = toAdobe(patch, orientedPhoto(row ?? { uuid: "" }), state?.settings);
  if (!state) return values;

  const after = applyPatch(state.settings, patch);
  const touches = (group: string): boolean => Object.keys(patch).some((key) => key.startsWith(group));
  if (touches("wb.")) Object.assign(values, whiteBalance(state, after));
  if (touches("crop.")) Object.assign(values, exactCrop(records, row, state, after, values));
  for (const [key, value] of Object.entries(patch)) {
    if (!key.startsWith(KEPT)) continue;
    const name = key.slice(KEPT.length);
    if (value !== null) values[name] = value;
    // A dormant slider that the patch does not set goes to its default.
    else if (isRendered(name)) values[name] ??= neutralValue(name, state.settings[key]);
    // An empty table clears one such as Look.
    else values[name] = typeof state.settings[key] === "boolean" ? false : [];
  }
  return values;
}
