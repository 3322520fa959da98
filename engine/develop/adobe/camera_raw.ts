// Reads the develop settings in an XMP packet: Camera Raw's `crs:` values, and our own beside them.
import { combineOrientations } from "../../image/orientation.ts";
import type { XmpPacket } from "../../metadata/xmp/packet.ts";
import { controlNamed } from "../controls.ts";
import type { Mask } from "../masks.ts";
import { parseSettings } from "../parse_settings.ts";
import type { Look } from "../setting_values.ts";
import { applyPatch, defaultsOf, isOwnKey, type Settings, type SettingsPatch, userOrientation } from "../settings.ts";
import { isBakedIn, type XmpOrigin } from "./baked_in.ts";
import { type AdobeReading, fromAdobe, type OrientedPhoto, turned } from "./convert.ts";
import { LOCAL_KEYS, type LocalEdit, reconcile } from "./local/sidecar_edits.ts";
import { DEFAULT_LOOK, withFlatCurves, withLook } from "./look.ts";

export type XmpPhoto = OrientedPhoto & { raw: boolean };

/** Our own rendering version. */
const FIRST_WITH_LENS_CORRECTION = 3;

export const listIn = (settings: SettingsPatch, key: string): LocalEdit[] => (settings[key] ?? []) as LocalEdit[];
export const sameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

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

export function readPending(packet: XmpPacket, photo: XmpPhoto, origin: XmpOrigin, orientation: number): AdobeReading {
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
    isOwnKey(key) || sameJson(own.written[key], patch[key] ?? null)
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

/** Adobe's values as settings. An untouched raw has Lightroom's default look and its fringe removal off, which is no edit. */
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

/** What `lighthand:Settings` holds, and for each key what we wrote for it in Adobe's form. */
export function ownSettings(
  packet: XmpPacket,
): { patch: SettingsPatch; written: SettingsPatch; unsupported: string[] } {
  try {
    const patch = parseSettings(packet.text("lighthand:Settings") ?? {});
    const nothing = Object.fromEntries(Object.keys(patch).map((key) => [key, null]));
    return { patch, written: { ...nothing, ...JSON.parse(packet.text("lighthand:Rounded") ?? "{}") }, unsupported: [] };
  } catch {
    return { patch: {}, written: {}, unsupported: ["lighthand:Settings"] };
  }
}

/** The flip and the turns that take the photo to the orientation that a sidecar gives. */
export function orientationSettings(packet: XmpPacket, photo: XmpPhoto): Settings {
  return turnsTo(photo, Number(packet.text("tiff:Orientation")));
}

/** The flip and the turns that take the photo to an EXIF orientation. */
export function turnsTo(photo: XmpPhoto, wanted: number): Settings {
  const choices = [false, true].flatMap((mirrored) => [0, 90, 180, 270].map((rotation) => ({ mirrored, rotation })));
  const found = choices.find((choice) => combineOrientations(photo.orientation, userOrientation(choice)) === wanted);
  return applyPatch({}, found ?? {});
}
