import type { DevelopState } from "../../engine/catalog/photo.ts";
import { UPRIGHT_MODES } from "../../engine/develop/setting_table.ts";
import { CROP_EDGES, fromAdobe, isRendered } from "../../engine/develop/adobe/convert.ts";
import { KEPT } from "../../engine/develop/adobe/kept.ts";
import { hasOldProcess } from "../../engine/develop/adobe/process.ts";
import { dormantIn } from "../../engine/develop/adobe/switches.ts";
import { controlNamed, CONTROLS } from "../../engine/develop/controls.ts";
import { applyPatch, type Settings, type SettingsPatch, type SettingValue } from "../../engine/develop/settings.ts";
import type { LightroomRecords } from "../records.ts";
import type { Key, Row } from "../reading/rows.ts";
import { readDenoise } from "./denoise.ts";
import { frameOf } from "./frame.ts";
import { MASK_LIST, PhotoMasks } from "./masks.ts";
import { readProfile } from "./profile.ts";

/** What `developState` needs of a photo. */
export const DEVELOP_KEYS: Key[] = ["develop", "dimensions", "fileFormat"];

/** The plug-in leaves out sliders at these values. White balance is always sent: its keys tell whether it is a raw. */
export const ASSUMED: Record<string, unknown> = Object.fromEntries(
  CONTROLS.filter(({ section }) => section !== "wb").map((control) => [control.adobe, control.default]),
);

export const CROP_VALUES = [...CROP_EDGES, "CropAngle"];
/** What Lightroom works out from other settings, and works out again by itself. */
const COMPUTED = /MapInfo$|^AILook$|^Upright(Transform|Version|Center|Focal|Preview|DependentDigest)/;
/** What a slider reads from when Auto is applied until Lightroom has worked it out. */
const AUTO_PENDING = -999999;

export function awaitsAuto({ develop = {} }: Row): boolean {
  return Object.values(develop).includes(AUTO_PENDING);
}

/** Spots are not written in Lightroom, so an agent learns only how many there are. */
function spotCount(values: Record<string, unknown>): SettingValue | undefined {
  const count = (name: string): number => Array.isArray(values[name]) ? values[name].length : 0;
  // RetouchInfo repeats RetouchAreas in an older form.
  const spots = (count("RetouchAreas") || count("RetouchInfo")) + count("RemoveAreas");
  return spots > 0 ? { count: spots, readOnly: true } as unknown as SettingValue : undefined;
}

function whyLocked(row: Row): string | undefined {
  if (row.fileFormat === "VIDEO") return "It is a video, which Lightroom's SDK cannot develop.";
  if (awaitsAuto(row)) return "Lightroom has yet to work out its Auto settings. Call view_photo, then ask again.";
  if (hasOldProcess(row.develop ?? {})) {
    return "It has Lightroom's process version 1 or 2, where these sliders do nothing. The user can update it " +
      "under Settings > Process in Develop.";
  }
}

function meantCropSubject(id: number, values: Record<string, unknown>, rotation: unknown): unknown[] {
  const crop = CROP_VALUES.map((name) => Number(values[name] ?? 0).toFixed(4));
  return ["crop", id, crop, ...rotation ? [rotation] : []];
}

/** Straightening shrinks Adobe's crop to fit. Ours stays as given, so that taking the angle back brings it all back. */
export function noteMeantCrop(
  records: LightroomRecords,
  id: number,
  settings: Settings,
  values: Record<string, unknown>,
): void {
  if (!values.CropAngle) return;
  records.note({ "crop.rect": settings["crop.rect"] ?? null }, ...meantCropSubject(id, values, settings.rotation));
}

/** Adobe's values that no setting of ours shows. They are kept so that undo can bring them back. */
function keptSettings(values: Record<string, unknown>): Settings {
  const isDormant = dormantIn(values);
  const isShown = (name: string): boolean =>
    ["orientation", "PerspectiveUpright", MASK_LIST].includes(name) || (isRendered(name) && !isDormant(name));
  const kept = Object.entries(values)
    .filter(([name, value]) => !isShown(name) && !COMPUTED.test(name) && !(Array.isArray(value) && value.length === 0));
  return Object.fromEntries(kept.map(([name, value]) => [KEPT + name, value as SettingValue]));
}

export function developState(records: LightroomRecords, id: number, row: Row): DevelopState {
  const values = Object.fromEntries(Object.entries(row.develop ?? {}).filter(([, value]) => value !== AUTO_PENDING));
  const { unturned, shown, rotation } = frameOf(records, id, row);
  // A DNG can be either.
  const raw = ["RAW", "DNG"].includes(row.fileFormat!) && !("IncrementalTemperature" in values);
  const reading = fromAdobe({ ...values, [MASK_LIST]: [] }, shown);
  // Lightroom stores a value that is out of range as it was given.
  const outOfRange = reading.unsupported.filter(controlNamed).map((name) => [controlNamed(name)!.id, values[name]]);
  const settings = applyPatch({ ...reading.settings, ...keptSettings(values) }, {
    ...Object.fromEntries(outOfRange),
    ...(values.CropAngle ? records.recall<SettingsPatch>(...meantCropSubject(id, values, rotation)) : {}),
    rotation,
    masks: new PhotoMasks(records, id, values[MASK_LIST], shown).masks,
    spots: spotCount(values) ?? null,
    upright: UPRIGHT_MODES[Number(values.PerspectiveUpright)] ?? null,
    cameraProfile: readProfile(records, id, values, raw) ?? null,
    denoise: readDenoise(records, id, row) ?? null,
  }, {});

  // Lightroom tells the as-shot numbers only while they are in use.
  if (raw && reading.asShot) records.note(reading.asShot, "asShot", id);
  return {
    id,
    settings,
    baseline: raw ? records.recall<Settings | false>("defaults", id) || "unknown" : undefined,
    raw,
    asShot: reading.asShot ?? (raw ? records.recall("asShot", id) : undefined),
    width: unturned.width,
    height: unturned.height,
    locked: whyLocked(row),
  };
}
