// Puts develop settings into an XMP packet: under Adobe's names as far as they go, and the rest under ours.
import { combineOrientations } from "../../image/orientation.ts";
import type { XmpPacket } from "../../metadata/xmp/packet.ts";
import { controlNamed } from "../controls.ts";
import {
  defaultsOf,
  defaultValue,
  isOrientationKey,
  isOwnKey,
  RENDERING_VERSION,
  type Settings,
  type SettingsPatch,
  userOrientation,
} from "../settings.ts";
import { isBakedIn } from "./baked_in.ts";
import {
  adobeValues,
  editsIn,
  listIn,
  orientationSettings,
  ownSettings,
  readPending,
  readSettings,
  sameJson,
  type XmpPhoto,
} from "./camera_raw.ts";
import { type AdobeValues, toAdobe, turned } from "./convert.ts";
import { LOCAL_KEYS, unsharedEdits, writeAdobeLists } from "./local/sidecar_edits.ts";
import { hasOldProcess, needsProcess2012, oldToneInEffect } from "./process.ts";
import { switchingOn } from "./switches.ts";

/** The process version that we give a packet that has none. */
const PROCESS_WRITTEN = "11.0";
/** Adobe reads a slider as a whole number, unless it moves in smaller steps. */
const isFractional = (name: string): boolean => name.startsWith("Crop") || (controlNamed(name)?.step ?? 1) < 1;

/** Changes only the values that differ, so Lightroom keeps its own defaults and whatever we cannot render. */
export function writeSettings(packet: XmpPacket, settings: Settings, photo: XmpPhoto, inherited: Settings = {}): void {
  if (!(Number(packet.text("lighthand:ProcessVersion")) >= RENDERING_VERSION)) {
    packet.set("lighthand:ProcessVersion", `${RENDERING_VERSION}`);
  }
  const stated = readSettings(packet, photo, "sidecar").settings;
  const keys = Object.keys({ ...(stated ?? inherited), ...settings })
    .filter((key) => !sameJson(stated?.[key], settings[key]) || !stated);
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
      !sameJson(read[key], settings[key]) && (photo.raw || key in settings || !/^wb\.(temp|tint)$/.test(key))
    );
  const written = keys.filter((key) => key in patch && !isOwnKey(key)).map((key) => [key, patch[key]]);
  writeJson(packet, "lighthand:Settings", keys.map((key) => [key, settings[key] ?? null]));
  writeJson(packet, "lighthand:Rounded", written);
}

function writeJson(packet: XmpPacket, name: `lighthand:${string}`, entries: unknown[][]): void {
  if (entries.length === 0) packet.remove(name);
  else packet.set(name, JSON.stringify(Object.fromEntries(entries)));
}
