import { combineOrientations, orientSize } from "../../image/orientation.ts";
import { fromAdobeCrop, type OrientedPhoto, toAdobeCrop } from "./crop.ts";
import { LOCAL_EDIT_LISTS, readLocalEdits } from "./local/local_edits.ts";
import { oldToneInEffect } from "./process.ts";
import { isOn, valuesInEffect } from "./switches.ts";
import { unrenderedSettings } from "./unrendered.ts";
import { CONTROLS } from "../controls.ts";
import { definitionOf, SETTINGS, UPRIGHT_MODES } from "../setting_table.ts";
import { defaultsOf, isOrientationKey, isOwnKey } from "../settings.ts";
import { parseSettings } from "../parse_settings.ts";
import { applyPatch, type CurvePoints, defaultValue, type Rect, WB_MODES } from "../settings.ts";
import { type Settings, type SettingsPatch, settingValue, sliderValue, userOrientation } from "../settings.ts";
import type { Light } from "../white_balance.ts";

export type { OrientedPhoto };

/** Develop settings under Adobe's names, typed as Lightroom's SDK has them. */
export type AdobeValues = Record<string, number | boolean | string | number[]>;

const CURVES = SETTINGS.filter((definition) => "isPointCurve" in definition);
export const CROP_EDGES = ["CropLeft", "CropTop", "CropRight", "CropBottom"];

const adobeMode = (mode: string): string => mode === "asShot" ? "As Shot" : mode[0].toUpperCase() + mode.slice(1);

const RENDERED = new Set([...SETTINGS.flatMap(({ adobe }) => adobe ?? []), ...CROP_EDGES]);

/** Whether `toAdobe` has no way to express a key. */
export const lacksAdobeForm = (key: string): boolean => isOwnKey(key) || isOrientationKey(key);

/** Whether one of our settings stands for this one of Adobe's. */
export const isRendered = (name: string): boolean => RENDERED.has(name);

/** The photo after the user's own flip and turns. */
export function turned(photo: OrientedPhoto, orientation: number): OrientedPhoto {
  return { ...orientSize(photo, orientation), orientation: combineOrientations(photo.orientation, orientation) };
}

/**
 * A patch under Adobe's names; `null` becomes the default. Adobe's crop mixes rect and angle, so pass the photo's
 * `current` settings with a patch that may hold only one of them.
 */
export function toAdobe(
  patch: SettingsPatch,
  photo: OrientedPhoto & { raw?: boolean },
  current: Settings = {},
): AdobeValues {
  const values: AdobeValues = {};
  const after = applyPatch(current, patch);
  for (const key of Object.keys(patch)) {
    const value = patch[key] ?? defaultValue(key, defaultsOf(photo));
    const name = definitionOf(key)?.adobe;
    if (name === undefined || value === null) continue;
    if (key === "wb.mode") values[name] = adobeMode(value as string);
    else if (key === "upright") values[name] = UPRIGHT_MODES.indexOf(value as string);
    else if (Array.isArray(value)) {
      values[name] = (value as CurvePoints).flat();
      values.ToneCurveName2012 = CURVES.some(({ id }) => id in after) ? "Custom" : "Linear";
    } else values[name] = value as number | boolean | string;
  }
  // Lightroom ignores white balance values while the mode is "As Shot".
  if (Object.keys(patch).some((key) => key.startsWith("wb.") && patch[key] !== null)) values.WhiteBalance ??= "Custom";
  if ("crop.rect" in patch || "crop.angle" in patch) {
    const crop = { rect: settingValue(after, "crop.rect") as Rect, angle: sliderValue(after, "crop.angle") };
    const { rect, angle } = toAdobeCrop(crop, turned(photo, userOrientation(after)));
    CROP_EDGES.forEach((name, i) => values[name] = rect[i]);
    values.CropAngle = angle;
  }
  return values;
}

/** What `fromAdobe` found. */
export interface AdobeReading {
  /** Sparse, as a photo stores them. */
  settings: Settings;
  /** Every value that was present, defaults too, as a preset needs them. */
  patch: SettingsPatch;
  /** Adobe's names for what is in effect there and is not in `settings`, out-of-range values included. */
  unsupported: string[];
  /** A raw's white balance, when the mode is "As Shot" and the numbers are given. */
  asShot?: Light;
}

/**
 * Reads those of Adobe's values that are in effect; numbers and booleans may be text. `orientation` is the user's, on
 * top of the photo's.
 */
export function fromAdobe(
  stated: Record<string, unknown>,
  photo: OrientedPhoto & { raw?: boolean },
  orientation = 1,
): AdobeReading {
  const values = valuesInEffect(stated);
  const patch: SettingsPatch = {};
  const { masks, spots, unsupported: unreadEdits } = readLocalEdits(values, turned(photo, orientation));
  if (masks.length > 0) patch.masks = masks;
  if (spots.length > 0) patch.spots = spots;
  const isRead = (name: string): boolean => isRendered(name) || LOCAL_EDIT_LISTS.includes(name);
  const unsupported = [...unrenderedSettings(values, isRead), ...unreadEdits, ...oldToneInEffect(stated, photo.raw)];
  const take = (name: string, key: string, value: unknown): void => {
    if (values[name] === undefined || values[name] === null) return;
    try {
      Object.assign(patch, parseSettings({ [key]: value }));
    } catch {
      unsupported.push(name);
    }
  };
  for (const { id, adobe } of CONTROLS) take(adobe, id, values[adobe]);
  // Adobe's switch is for its own lens profiles. The correction that a raw brings with it applies even when that is off.
  if (patch["optics.lensProfile"] === 0) patch["optics.lensProfile"] = null;
  take("ConvertToGrayscale", "bw.enabled", isOn(values.ConvertToGrayscale));
  take("PerspectiveUpright", "upright", values.PerspectiveUpright);
  take("WhiteBalance", "wb.mode", WB_MODES.find((mode) => adobeMode(mode) === values.WhiteBalance) ?? "custom");
  for (const { id, adobe } of CURVES) {
    const flat = values[adobe!];
    if (!Array.isArray(flat) || flat.length === 0) continue;
    const points = flat.flatMap((x, i) => i % 2 ? [] : [[x, flat[i + 1]]]);
    take(adobe!, id, points);
  }

  if (values.HasCrop !== undefined && !isOn(values.HasCrop)) delete patch["crop.angle"];
  else if (CROP_EDGES.some((name) => name in values)) {
    const rect = CROP_EDGES.map((name, i) => Number(values[name] ?? (i < 2 ? 0 : 1))) as Rect;
    const crop = fromAdobeCrop({ rect, angle: Number(patch["crop.angle"] ?? 0) }, turned(photo, orientation));
    take(CROP_EDGES.find((name) => name in values)!, "crop", crop);
  }

  let asShot: Light | undefined;
  if (patch["wb.mode"] === "asShot") {
    if (patch["wb.temp"]) asShot = { temp: patch["wb.temp"] as number, tint: Number(patch["wb.tint"] ?? 0) };
    for (const key of ["wb.temp", "wb.tint", "wb.warmth", "wb.tintShift"]) delete patch[key];
  }
  return { settings: applyPatch({}, patch, defaultsOf(photo)), patch, unsupported, ...(asShot && { asShot }) };
}
