import { combineOrientations } from "../../image/orientation.ts";
import type { XmpPacket } from "../../metadata/xmp/packet.ts";
import { type AdobeReading, type AdobeValues, fromAdobe, type OrientedPhoto, toAdobe, turned } from "./convert.ts";
import { LOCAL_KEYS, type LocalEdit, reconcile, unsharedEdits, writeAdobeLists } from "./local/sidecar_edits.ts";
import { hasOldProcess, needsProcess2012, oldToneInEffect } from "./process.ts";
import { switchingOn } from "./switches.ts";
import { controlNamed } from "../controls.ts";
import type { Mask } from "../masks.ts";
import { parseSettings } from "../parse_settings.ts";
import {
  applyPatch,
  defaultsOf,
  defaultValue,
  isOrientationKey,
  isOwnKey,
  RENDERING_VERSION,
  type Settings,
  type SettingsPatch,
  userOrientation,
} from "../settings.ts";
import { isBakedIn, type XmpOrigin } from "./baked_in.ts";
import { DEFAULT_LOOK, withFlatCurves, withLook } from "./look.ts";
import type { Look } from "../setting_values.ts";

export type XmpPhoto = OrientedPhoto & { raw: boolean };
export type { XmpOrigin };

/** The process version that we give a packet that has none. */
const PROCESS_WRITTEN = "11.0";
/** Our own rendering version. */
const FIRST_WITH_LENS_CORRECTION = 3;

/** Adobe reads a slider as a whole number, unless it moves in smaller steps. */
const isFractional = (name: string): boolean => name.startsWith("Crop") || (controlNamed(name)?.step ?? 1) < 1;
const listIn = (settings: SettingsPatch, key: string): LocalEdit[] => (settings[key] ?? []) as LocalEdit[];
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** A packet's `crs:` values in the form that `fromAdobe` takes. */
export function adobeValues(packet: XmpPacket): Record<string, unknown> {
  const entries = Object.entries(packet.all("crs"));
  return withFlatCurves(
    Object.fromEntries(entries.map(([name, value]) => [name, typeof value === "string" ? value.trim() : value])),
  );
}

/** The `crs:` values that are still to be applied to the photo. */
function pendingValues(packet: XmpPacket, photo: XmpPhoto, origin: XmpOrigin): Record<string, unknown> {
  const values = adobeValues(packet);
  return isBakedIn(values, photo.raw, origin) ? {} : values;
}

function readPending(packet: XmpPacket, photo: XmpPhoto, origin: XmpOrigin, orientation: number): AdobeReading {
  const values = pendingValues(packet, photo, origin);
  return withLook(fromAdobe(values, photo, orientation), values);
}

/**
 * The develop settings that a packet asks for; none if it is silent, or if they are in the pixels already. `patch`
 * also has the defaults that it spells out.
 */
export function readSettings(
  packet: XmpPacket,
  photo: XmpPhoto,
  origin: XmpOrigin,
): { settings?: Settings; patch?: SettingsPatch; unsupported: string[] } {
  const own = ownSettings(packet);
  // Inside a file, `tiff:Orientation` is often stale.
  const oriented = origin === "sidecar" ? orientationSettings(packet, photo) : {};
  const { patch, unsupported } = readPending(packet, photo, origin, userOrientation(oriented));
  if (!photo.raw && patch["wb.temp"] !== undefined) {
    unsupported.push("Temperature");
    for (const key of ["wb.temp", "wb.tint", "wb.mode"]) delete patch[key];
  }
  // Adobe works out the numbers for a named light or for Auto. Without them, the photo is rendered as shot.
  const isUnmeasured = ![undefined, "asShot", "custom"].includes(patch["wb.mode"] as string) &&
    !Object.keys(patch).some((key) => /^wb\.(?!mode)/.test(key));
  if (isUnmeasured && origin !== "borrowed") unsupported.push("WhiteBalance");
  unsupported.push(...own.unsupported);
  if (Object.keys({ ...patch, ...own.patch, ...oriented }).length === 0) return { unsupported };
  // Where Adobe's form had to round a value and still holds what we wrote, our exact one stands.
  const exact = Object.entries(own.patch).filter(([key]) =>
    isOwnKey(key) || same(own.written[key], patch[key] ?? null)
  );
  const ours: SettingsPatch = { ...Object.fromEntries(exact), ...oriented };
  const shown = turned(photo, userOrientation(oriented));
  for (const key of LOCAL_KEYS.filter((key) => own.patch[key])) {
    ours[key] = reconcile(packet, key, listIn(own.patch, key), listIn(patch, key), shown) as Mask[];
  }
  const settings = applyPatch(editsIn(patch, photo), ours, defaultsOf(photo));
  if (predatesLensCorrection(packet, photo) && Object.keys(settings).length > 0) settings["optics.lensProfile"] ??= 0;
  return { settings, patch: { ...patch, ...ours }, unsupported };
}

/** Adobe's values as settings. An untouched raw has Lightroom's default look and its lens corrections off, which is no edit. */
export function editsIn(patch: SettingsPatch, photo: XmpPhoto): Settings {
  const settings = applyPatch({}, patch, defaultsOf(photo));
  const untouched = Object.entries(settings).every(([key, value]) =>
    key === "look" ? (value as Look).name === DEFAULT_LOOK : controlNamed(key)?.isSwitch && value === 0
  );
  return untouched ? {} : settings;
}

/** Whether we saved this raw's edits before we corrected lenses. Its crop, masks and spots suit the uncorrected picture. */
function predatesLensCorrection(packet: XmpPacket, photo: XmpPhoto): boolean {
  return photo.raw && Number(packet.text("lighthand:ProcessVersion")) < FIRST_WITH_LENS_CORRECTION;
}

/** Changes only the values that differ, so Lightroom keeps its own defaults and whatever we cannot render. */
export function writeSettings(packet: XmpPacket, settings: Settings, photo: XmpPhoto, inherited: Settings = {}): void {
  const older = predatesLensCorrection(packet, photo) && readSettings(packet, photo, "sidecar").settings;
  if (older && older["optics.lensProfile"] === 0) packet.set("crs:LensProfileEnable", "0");
  if (!(Number(packet.text("lighthand:ProcessVersion")) >= RENDERING_VERSION)) {
    packet.set("lighthand:ProcessVersion", `${RENDERING_VERSION}`);
  }
  const stated = readSettings(packet, photo, "sidecar").settings;
  const keys = Object.keys({ ...(stated ?? inherited), ...settings })
    .filter((key) => !same(stated?.[key], settings[key]) || !stated);
  if (keys.length === 0) return;
  // Settings that are in the pixels already are the record of how the picture was made, and stay as they are.
  if (!isBakedIn(adobeValues(packet), photo.raw, "sidecar")) writeAdobeSettings(packet, keys, settings, photo);
  if (keys.some(isOrientationKey)) {
    packet.set("tiff:Orientation", `${combineOrientations(photo.orientation, userOrientation(settings))}`);
  }
  writeOwnSettings(packet, settings, photo);
  if (Object.keys(inherited).length > 0 && !readSettings(packet, photo, "sidecar").settings) {
    // Silence would let the settings inside the file show through.
    packet.set("lighthand:Settings", JSON.stringify({ "light.exposure": null }));
  }
}

/** What in a packet of ours Lightroom will not show, and why, as a sentence. */
export function hiddenFromLightroom(packet: XmpPacket, photo: XmpPhoto): string | undefined {
  const [values, { patch }] = [adobeValues(packet), ownSettings(packet)];
  const keys = Object.keys(patch).filter((key) => patch[key] !== null);
  const shown = turned(photo, userOrientation(orientationSettings(packet, photo)));
  const own = keys.filter((key) => isOwnKey(key)).flatMap((key) =>
    key === "masks" || key === "spots" ? unsharedEdits(packet, key, listIn(patch, key), shown) : key
  );
  const modern = keys.filter((key) => Object.keys(toAdobe({ [key]: patch[key] }, photo)).some(needsProcess2012));
  const [hidden, reason] = isBakedIn(values, photo.raw, "sidecar")
    ? [keys, " Adobe's settings there are in the pixels already, and were left as they are."]
    : hasOldProcess(values) && modern.length > 0
    ? [[...modern, ...own], " Adobe's settings there are in a process from before 2012, which was kept."]
    : [own, ""];
  if (hidden.length === 0) return undefined;
  return `Lightroom cannot read ${hidden.join(", ")} in the form that was saved; only Lighthand can.${reason}`;
}

/** Adobe's white balance and crop are each several values that only make sense together. */
function withCompanions(keys: string[], settings: Settings): SettingsPatch {
  const balance = Object.keys(settings).filter((key) => key.startsWith("wb."));
  const all = [...keys];
  if (keys.some((key) => key.startsWith("wb."))) all.push("wb.mode", ...balance);
  if (keys.some((key) => key.startsWith("crop.") || isOrientationKey(key))) all.push("crop.rect");
  const patch: SettingsPatch = Object.fromEntries(all.map((key) => [key, settings[key] ?? null]));
  if ("wb.mode" in patch && balance.length > 0) patch["wb.mode"] ??= "custom";
  return patch;
}

function writeAdobeSettings(packet: XmpPacket, keys: string[], settings: Settings, photo: XmpPhoto): void {
  const before = adobeValues(packet);
  const patch = withCompanions(keys, settings);
  const wantsNewProcess = "masks" in settings || Object.keys(toAdobe(settings, photo)).some(needsProcess2012);
  // A newer process would void the old tone settings, so it is taken only when it is needed and there are none.
  const keepsOldProcess = hasOldProcess(before) && (!wantsNewProcess || oldToneInEffect(before, photo.raw).length > 0);
  if (hasOldProcess(before) && !keepsOldProcess) {
    for (const name of Object.keys(before).filter(needsProcess2012)) packet.remove(`crs:${name}`);
    packet.remove("crs:ProcessVersion");
    Object.assign(patch, withCompanions(Object.keys(settings), settings));
  }
  if (!keepsOldProcess && !packet.get("crs:ProcessVersion")) {
    packet.set("crs:ProcessVersion", PROCESS_WRITTEN);
    packet.set("crs:Version", PROCESS_WRITTEN);
  }
  if (!packet.get("crs:Exposure2012")) patch["light.exposure"] = settings["light.exposure"] ?? null;

  const asShot = Object.keys(patch).filter((key) => (patch[key] ?? defaultValue(key, defaultsOf(photo))) === null);
  for (const key of asShot) packet.remove(`crs:${controlNamed(key)!.adobe}`);
  const written = Object.entries(toAdobe(patch, photo, settings)).filter(([name]) =>
    !(keepsOldProcess && needsProcess2012(name))
  );
  const values: AdobeValues = Object.fromEntries(written);
  for (const [name, value] of Object.entries({ ...switchingOn(before, values), ...values })) {
    writeValue(packet, name, value);
  }
  if ("crop.rect" in patch) writeValue(packet, "HasCrop", "crop.rect" in settings || "crop.angle" in settings);
  const isAffected = (key: string): boolean => keys.includes(key) || (key in settings && keys.some(isOrientationKey));
  for (const key of keepsOldProcess ? [] : LOCAL_KEYS.filter(isAffected)) {
    writeAdobeLists(packet, key, listIn(settings, key), turned(photo, userOrientation(settings)));
  }
  writeValue(packet, "HasSettings", true);
  writeValue(packet, "AlreadyApplied", false);
}

function writeValue(packet: XmpPacket, name: string, value: number | boolean | string | number[]): void {
  if (Array.isArray(value) && value.length === 0) packet.remove(`crs:${name}`);
  else if (Array.isArray(value)) {
    const points = value.flatMap((x, i) => i % 2 ? [] : `${Math.round(x)}, ${Math.round(value[i + 1])}`);
    packet.setList(`crs:${name}`, "Seq", points);
  } else if (typeof value === "number") {
    packet.set(`crs:${name}`, `${Number(value.toFixed(isFractional(name) ? 6 : 0))}`);
  } else packet.set(`crs:${name}`, typeof value === "string" ? value : value ? "True" : "False");
}

/** Keeps what `crs:` cannot: keys that Adobe lacks, and the exact form of each value that it rounded. */
function writeOwnSettings(packet: XmpPacket, settings: Settings, photo: XmpPhoto): void {
  const { patch } = readPending(packet, photo, "sidecar", userOrientation(settings));
  const read = { ...editsIn(patch, photo), ...orientationSettings(packet, photo) };
  const keys = Object.keys({ ...read, ...settings })
    .filter((key) =>
      !same(read[key], settings[key]) && (photo.raw || key in settings || !/^wb\.(temp|tint)$/.test(key))
    );
  const written = keys.filter((key) => key in patch && !isOwnKey(key)).map((key) => [key, patch[key]]);
  writeJson(packet, "lighthand:Settings", keys.map((key) => [key, settings[key] ?? null]));
  writeJson(packet, "lighthand:Rounded", written);
}

function writeJson(packet: XmpPacket, name: `lighthand:${string}`, entries: unknown[][]): void {
  if (entries.length === 0) packet.remove(name);
  else packet.set(name, JSON.stringify(Object.fromEntries(entries)));
}

function ownSettings(packet: XmpPacket): { patch: SettingsPatch; written: SettingsPatch; unsupported: string[] } {
  try {
    const patch = parseSettings(packet.text("lighthand:Settings") ?? {});
    const nothing = Object.fromEntries(Object.keys(patch).map((key) => [key, null]));
    return { patch, written: { ...nothing, ...JSON.parse(packet.text("lighthand:Rounded") ?? "{}") }, unsupported: [] };
  } catch {
    return { patch: {}, written: {}, unsupported: ["lighthand:Settings"] };
  }
}

/** The flip and the turns that take the photo to the orientation that a sidecar gives. */
function orientationSettings(packet: XmpPacket, photo: XmpPhoto): Settings {
  return turnsTo(photo, Number(packet.text("tiff:Orientation")));
}

/** The flip and the turns that take the photo to an EXIF orientation. */
export function turnsTo(photo: XmpPhoto, wanted: number): Settings {
  const choices = [false, true].flatMap((mirrored) => [0, 90, 180, 270].map((rotation) => ({ mirrored, rotation })));
  const found = choices.find((choice) => combineOrientations(photo.orientation, userOrientation(choice)) === wanted);
  return applyPatch({}, found ?? {});
}
