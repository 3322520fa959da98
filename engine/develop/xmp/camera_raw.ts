import { turnOrientation } from "../../image/orientation.ts";
import { fromAdobe, type OrientedPhoto, toAdobe } from "../adobe.ts";
import { controlNamed } from "../controls.ts";
import { parseSettings } from "../parse_settings.ts";
import { applyPatch, type Settings, type SettingsPatch, sliderValue } from "../settings.ts";
import type { XmpPacket } from "../../metadata/xmp/packet.ts";

export type XmpPhoto = OrientedPhoto & { raw: boolean };
/** Only a sidecar's `tiff:Orientation` is the user's; inside a file it is often stale. */
export type XmpOrigin = "sidecar" | "embedded";

/** Settings without an Adobe name, which travel as JSON in `lighthand:Settings`. */
export const OWN_KEYS = ["profile", "masks", "spots"];
/** The first process version with the sliders that we write, and the one that we give a packet that has none. */
const PROCESS_2012 = 6.7;
const PROCESS_WRITTEN = "11.0";
/** Adobe reads a slider as a whole number, except for these. */
const FRACTIONAL = /^(Exposure2012|SharpenRadius|Crop|Perspective(Rotate|X|Y))/;

const isTrue = (text: string | undefined): boolean => text?.trim().toLowerCase() === "true";
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** A packet's `crs:` values in the form that `fromAdobe` takes. */
export function adobeValues(packet: XmpPacket): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(packet.all("crs")).map(([name, value]) => {
      if (typeof value === "string") return [name, value.trim()];
      const isCurve = name.startsWith("ToneCurve") && Array.isArray(value);
      return [
        name,
        isCurve ? value.flatMap((point) => typeof point === "string" ? point.split(",").map(Number) : NaN) : value,
      ];
    }),
  );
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
  const values = isTrue(packet.text("crs:AlreadyApplied")) ? {} : adobeValues(packet);
  const own = ownSettings(packet);
  const rotation = origin === "sidecar" ? turnOf(packet, photo) : 0;
  const { patch, unsupported } = fromAdobe(values, photo, rotation);
  if (!photo.raw && patch["wb.temp"] !== undefined) {
    unsupported.push("Temperature");
    for (const key of ["wb.temp", "wb.tint", "wb.mode"]) delete patch[key];
  }
  unsupported.push(...own.unsupported);
  if (Object.keys({ ...patch, ...own.patch }).length === 0 && rotation === 0) return { unsupported };
  // Where Adobe's form had to round a value and still holds what we wrote, our exact one stands.
  const exact = Object.entries(own.patch).filter(([key]) =>
    OWN_KEYS.includes(key) || same(own.written[key], patch[key] ?? null)
  );
  const stated = { ...patch, ...Object.fromEntries(exact), ...(rotation !== 0 && { rotation }) };
  return { settings: applyPatch({}, stated), patch: stated, unsupported };
}

/** Changes only the values that differ, so Lightroom keeps its own defaults and whatever we cannot render. */
export function writeSettings(packet: XmpPacket, settings: Settings, photo: XmpPhoto, inherited: Settings = {}): void {
  const stated = readSettings(packet, photo, "sidecar").settings;
  const keys = Object.keys({ ...(stated ?? inherited), ...settings })
    .filter((key) => !same(stated?.[key], settings[key]) || !stated);
  if (keys.length === 0) return;
  if (isTrue(packet.text("crs:AlreadyApplied"))) {
    for (const name of Object.keys(packet.all("crs"))) packet.remove(`crs:${name}`);
  }
  // Adobe's white balance and crop are each several values that only make sense together.
  if (keys.some((key) => key.startsWith("wb."))) {
    keys.push(
      "wb.mode",
      ...Object.keys(settings).filter((key) => key.startsWith("wb.")),
    );
  }
  if (keys.some((key) => /^(crop\.|rotation)/.test(key))) keys.push("crop.rect");
  const patch: SettingsPatch = Object.fromEntries(keys.map((key) => [key, settings[key] ?? null]));
  if (!packet.get("crs:Exposure2012")) patch["light.exposure"] = settings["light.exposure"] ?? null;
  const balanced = Object.keys(settings).some((key) => key.startsWith("wb."));
  if ("wb.mode" in patch && balanced) patch["wb.mode"] ??= "custom";

  for (const key of ["wb.temp", "wb.tint"]) if (patch[key] === null) packet.remove(`crs:${controlNamed(key)!.adobe}`);
  for (const [name, value] of Object.entries(toAdobe(patch, photo, settings))) writeValue(packet, name, value);
  if ("crop.rect" in patch) writeValue(packet, "HasCrop", "crop.rect" in settings || "crop.angle" in settings);
  if (!(Number(packet.text("crs:ProcessVersion")) >= PROCESS_2012)) {
    packet.set("crs:ProcessVersion", PROCESS_WRITTEN);
    packet.set("crs:Version", PROCESS_WRITTEN);
  }
  writeValue(packet, "HasSettings", true);
  writeValue(packet, "AlreadyApplied", false);
  const rotation = sliderValue(settings, "rotation");
  if ("rotation" in patch) packet.set("tiff:Orientation", `${turnOrientation(photo.orientation, rotation)}`);
  writeOwnSettings(packet, settings, photo);
}

function writeValue(packet: XmpPacket, name: string, value: number | boolean | string | number[]): void {
  if (Array.isArray(value)) {
    const points = value.flatMap((x, i) => i % 2 ? [] : `${Math.round(x)}, ${Math.round(value[i + 1])}`);
    packet.setList(`crs:${name}`, "Seq", points);
  } else if (typeof value === "number") {
    packet.set(`crs:${name}`, `${Number(value.toFixed(FRACTIONAL.test(name) ? 6 : 0))}`);
  } else packet.set(`crs:${name}`, typeof value === "string" ? value : value ? "True" : "False");
}

/** Keeps what `crs:` cannot: keys that Adobe lacks, and the exact form of each value that it rounded. */
function writeOwnSettings(packet: XmpPacket, settings: Settings, photo: XmpPhoto): void {
  const { patch } = fromAdobe(adobeValues(packet), photo, sliderValue(settings, "rotation"));
  const read = applyPatch({}, { ...patch, rotation: settings.rotation ?? null });
  const keys = Object.keys({ ...read, ...settings })
    .filter((key) =>
      !same(read[key], settings[key]) && (photo.raw || key in settings || !/^wb\.(temp|tint)$/.test(key))
    );
  const written = keys.filter((key) => key in patch).map((key) => [key, patch[key]]);
  for (
    const [name, entries] of Object.entries({
      Settings: keys.map((key) => [key, settings[key] ?? null]),
      Rounded: written,
    })
  ) {
    if (entries.length === 0) packet.remove(`lighthand:${name}`);
    else packet.set(`lighthand:${name}`, JSON.stringify(Object.fromEntries(entries)));
  }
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

function turnOf(packet: XmpPacket, photo: XmpPhoto): number {
  const wanted = Number(packet.text("tiff:Orientation"));
  return [0, 90, 180, 270].find((degrees) => turnOrientation(photo.orientation, degrees) === wanted) ?? 0;
}
