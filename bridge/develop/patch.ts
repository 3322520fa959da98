// A change to one photo's develop settings, as the calls that Lightroom needs for it.
import type { Value } from "../../engine/catalog/cell.ts";
import { nearlyEqual } from "../../engine/catalog/editor.ts";
import type { DevelopState } from "../../engine/catalog/photo.ts";
import { isRendered, lacksAdobeForm, toAdobe, turned } from "../../engine/develop/adobe/convert.ts";
import { isLocalEdit, KEPT } from "../../engine/develop/adobe/kept.ts";
import { NoEquivalent } from "../../engine/develop/adobe/local/table.ts";
import { neutralValue } from "../../engine/develop/adobe/switches.ts";
import { planRotation } from "../../engine/develop/reframing.ts";
import { definitionOf } from "../../engine/develop/setting_table.ts";
import {
  applyPatch,
  groupOf,
  type Settings,
  type SettingsPatch,
  userOrientation,
} from "../../engine/develop/settings.ts";
import type { MaskList, Step } from "../link/protocol.ts";
import type { LightroomRecords } from "../records.ts";
import type { Row } from "../reading/rows.ts";
import { lightroomVersion, type Session } from "../session.ts";
import { whyNoDenoise } from "./denoise.ts";
import { type Frame, frameOf, noteFirstOrientation, shownPhoto } from "./frame.ts";
import { areOnlyTurned, type LightroomMask, MASK_LIST, PhotoMasks, whyMasksUnwritable } from "./masks.ts";
import { profileValues } from "./profile.ts";
import { CROP_VALUES, developState, noteMeantCrop } from "./state.ts";

interface PhotoPatch {
  /** For `applyDevelopSettings`, in a write gate. */
  values: Record<string, unknown>;
  masks?: MaskList;
  /** What Lightroom does only to the selected photo, by the key that asks for it. */
  steps: Map<string, Step>;
  /** The keys that this photo cannot take, and why. */
  refused: Map<string, string>;
}

/** Whether `planPatch` needs the photo's present state for this key. */
export function dependsOnPhoto(key: string): boolean {
  const { needsPhoto, savedAs, lightroomOnly } = definitionOf(key) ?? {};
  return key.startsWith(KEPT) || Boolean(needsPhoto || savedAs || lightroomOnly);
}

/** Why no photo could take this change in this version of Lightroom. */
export function whyKeyUnwritable(key: string, before: Value, after: Value, version: string): string | undefined {
  if (key === "masks") return areOnlyTurned(before, after) ? undefined : whyMasksUnwritable(before, after, version);
  if (key === "rotation" || key === "denoise") return undefined;
  if (key === "upright" && [before, after].includes("guided")) {
    return "Guided Upright needs guides that only the user can draw, so it is left as it is.";
  }
  if (isLocalEdit(key)) {
    return "Lighthand does not write spots, red-eye fixes or filters in Lightroom. The snapshot saved before each " +
      "change has them as they were.";
  }
  const isKeptWord = key.startsWith(KEPT) && ["number", "string"].includes(typeof before);
  if (after === null && isKeptWord && !isRendered(key.slice(KEPT.length))) {
    return "Lightroom's SDK cannot take away a setting that a photo has gained, such as a lens profile's name.";
  }
  return lacksAdobeForm(key) ? `Lighthand cannot set ${key} in Lightroom.` : undefined;
}

/** `row` may be left out if no key `dependsOnPhoto`. */
export function planPatch(session: Session, id: number, wanted: SettingsPatch, row?: Row): PhotoPatch {
  const { records } = session;
  const plan: PhotoPatch = { values: {}, steps: new Map(), refused: new Map() };
  if (!row) return { ...plan, values: toAdobe(wanted, shownPhoto({ uuid: "" })) };
  const state = developState(records, id, row);
  const frame = frameOf(records, id, row);
  const after = applyPatch(state.settings, wanted, {});
  const patch = { ...wanted };
  const { values, steps, refused } = plan;

  if ("rotation" in patch) {
    const degrees = (Number(patch.rotation ?? 0) - frame.rotation + 360) % 360;
    noteFirstOrientation(records, id, frame);
    steps.set("rotation", { op: "rotate", uuid: row.uuid, quarterTurns: degrees === 270 ? -1 : degrees / 90 });
    // Lightroom stores the crop and masks as the file lies, so they turn with the photo and need no writing.
    const turned = planRotation(state.settings, degrees);
    for (const key of ["crop.rect", "masks"]) {
      if (key in turned && nearlyEqual(turned[key], patch[key])) delete patch[key];
    }
    noteMeantCrop(records, id, after, row.develop!);
  }
  Object.assign(values, toAdobe(patch, frame.unturned, state.settings));
  const touches = (group: string): boolean => Object.keys(patch).some((key) => groupOf(key) === group);
  if (touches("wb")) Object.assign(values, whiteBalance(state, after));
  if (touches("crop")) Object.assign(values, exactCrop(records, row, state, after, values));

  // Without this, Upright leaves white corners.
  if (patch.upright) values.CropConstrainToWarp = 1;
  if (touches("cameraProfile")) {
    const profile = profileValues(records, state, patch.cameraProfile as string | null);
    if (typeof profile === "string") refused.set("cameraProfile", profile);
    else Object.assign(values, profile);
  }
  if (touches("denoise")) {
    const refusal = whyNoDenoise(state, row);
    if (refusal) refused.set("denoise", refusal);
    else steps.set("denoise", { op: "denoise", uuid: row.uuid, amount: Number(patch.denoise ?? 0) });
  }
  if (touches("masks")) {
    const refusal = whyMasksUnwritable(state.settings.masks, after.masks, lightroomVersion(session));
    const masks = refusal ?? maskListFor(records, state, row, frame, after);
    if (typeof masks === "string") refused.set("masks", masks);
    else plan.masks = masks;
  }
  Object.assign(values, keptValues(patch, state, values));
  return plan;
}

function maskListFor(
  records: LightroomRecords,
  { id }: DevelopState,
  { develop = {} }: Row,
  frame: Frame,
  after: Settings,
): MaskList | string {
  if (develop[`Enable${MASK_LIST}`] === false) return "The user has switched this photo's masks off in Lightroom.";
  const masks = new PhotoMasks(records, id, develop[MASK_LIST], turned(frame.unturned, userOrientation(after)));
  try {
    return masks.editFor((after.masks ?? []) as LightroomMask[]);
  } catch (error) {
    if (!(error instanceof NoEquivalent)) throw error;
    return `A mask with ${error.message} cannot be given to this photo.`;
  }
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
  { develop = {} }: Row,
  { id, settings }: DevelopState,
  after: Settings,
  converted: object,
): object {
  const subject = (crop: Settings): unknown[] => {
    return ["adobeCrop", id, develop.orientation, crop["crop.rect"], crop["crop.angle"]];
  };
  if (settings["crop.rect"]) {
    records.note(Object.fromEntries(CROP_VALUES.map((name) => [name, develop[name] ?? 0])), ...subject(settings));
  }
  const crop = { ...converted, ...records.recall<object>(...subject(after)) };
  noteMeantCrop(records, id, after, crop);
  return crop;
}

/** The values under Adobe's own names, which only undo and redo ask for. */
function keptValues(
  patch: SettingsPatch,
  { settings }: DevelopState,
  converted: Record<string, unknown>,
): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(patch)) {
    if (!key.startsWith(KEPT)) continue;
    const name = key.slice(KEPT.length);
    if (value !== null) values[name] = value;
    // A dormant slider that the patch does not set goes to its default.
    else if (isRendered(name)) values[name] = converted[name] ?? neutralValue(name, settings[key]);
    // An empty table clears one such as Look.
    else values[name] = typeof settings[key] === "boolean" ? false : [];
  }
  return values;
}
