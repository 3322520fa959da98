// One photo of a catalog, in the library's terms.
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { LRUCache } from "lru-cache";
import { fold } from "../../catalog/tree_path.ts";
import { LIGHTROOM_ORIENTATIONS, readCatalogSettings } from "../../develop/adobe/catalog_settings.ts";
import { readLuaTable } from "../../develop/adobe/lrtemplate.ts";
import type { Settings } from "../../develop/settings.ts";
import { attempt } from "../../image/attempt.ts";
import { defined } from "../../image/defined.ts";
import type { FileType } from "../../image/file_info.ts";
import { readContainer } from "../../image/header/read_container.ts";
import { tagNumbers } from "../../image/header/tiff_directory.ts";
import { orientSize } from "../../image/orientation.ts";
import { type CaptureTime, hasTimeOfDay, parseCaptureTime } from "../../metadata/capture_time.ts";
import { checkCaption, checkPosition, checkRating } from "../../metadata/checks.ts";
import type { StatedFields } from "../../metadata/description.ts";
import type { PhotoInfo } from "../../metadata/photo_info.ts";
import { cameraTime, describe } from "../../metadata/precedence.ts";
import { colourNamed } from "../../metadata/xmp/marks.ts";
import { XmpPacket } from "../../metadata/xmp/packet.ts";
import { FolderNames } from "../folder_names.ts";
import type { Metadata } from "../photo_xmp.ts";
import type { ImageRow } from "./photo_rows.ts";
import { storedText } from "./stored_text.ts";

const FILE_TYPES: Record<string, string> = { JPG: "jpeg", PSB: "psd" };
/** The parts of a catalog's packet that we take from its tables instead. They are most of the time that parsing takes. */
const UNUSED_ATTRIBUTES = /\n +(?:crs|xmpMM|stEvt|stRef):\w+="[^"<]*"/g;
const PLACES = ["location", "city", "state", "country"] as const;
/** Lightroom 5 sharpened raws by 25, which is no edit. */
const START_SETTINGS = /^(detail|optics)\./;

interface CatalogFile {
  path: string;
  bytes: number;
  missing: boolean;
  info: PhotoInfo;
}

/** What the catalog says about a photo. `notBrought` names each of its values that cannot come. */
export interface PhotoReading extends CatalogFile {
  metadata: Metadata & { settings: Settings };
  notBrought: string[];
}

/** Most photos have the same table as many others. */
const tables = new LRUCache<string, Record<string, unknown>>({
  maxSize: 1 << 20,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: (text) => text.trim() ? readLuaTable(text) : {},
});

export function readPhoto(row: ImageRow, folder: string, names: FolderNames): PhotoReading {
  const notBrought: string[] = [];
  const packet = attempt(() => packetOf(row));
  if (!packet) notBrought.push("metadata that cannot be read");
  const sidecars = packet ? [packet] : [];
  const described = describe({ sidecars });
  const time = captureTimeOf(row, described.time);
  const file = readFile(row, folder, names, Number(packet?.text("tiff:Orientation")));
  const info = defined({ ...file.info, ...described.cameraData, ...time });

  const developed = settingsOf(row, row.develop, info);
  const isUntouched = row.settingsID === "default" &&
    Object.keys(developed.settings).every((key) => START_SETTINGS.test(key));
  const label = row.colorLabels ? colourNamed(fold(row.colorLabels.trim())) : "none";
  if (!label) notBrought.push(`the label "${row.colorLabels!.slice(0, 40)}"`);
  const fields = { ...described.fields, ...ownFields(row, described.fields), label: label ?? "none" };
  const metadata = { ...described, fields, time, settings: isUntouched ? {} : developed.settings, unsupported: [] };
  return { ...file, info, metadata, notBrought: [...notBrought, ...developed.notBrought] };
}

/** The settings in one of the photo's Lua tables, which is parsed and never run. */
export function settingsOf(
  row: ImageRow,
  table: unknown,
  info: PhotoInfo,
): { settings: Settings; notBrought: string[] } {
  if (info.fileType === "video") return { settings: {}, notBrought: [] };
  const values = attempt(() => tables.memo(storedText(table)));
  const { settings, unsupported } = readCatalogSettings(values ?? {}, info, shownOrientation(row));
  return {
    settings,
    notBrought: values ? unsupported.map((name) => `the setting ${name}`) : ["settings that cannot be read"],
  };
}

function shownOrientation({ orientation }: ImageRow): number {
  return LIGHTROOM_ORIENTATIONS.indexOf(orientation!) + 1 || 1;
}

function packetOf({ xmp }: ImageRow): XmpPacket {
  const text = storedText(xmp).replace(UNUSED_ATTRIBUTES, "");
  return text.trim() ? XmpPacket.parse(text) : XmpPacket.empty();
}

/** The column has the user's corrections, and only the packet has the zone. */
function captureTimeOf({ captureTime }: ImageRow, inPacket?: CaptureTime): CaptureTime | undefined {
  const time = parseCaptureTime(captureTime ?? "");
  if (!time) return inPacket;
  const utcOffset = time.utcOffset ?? (hasTimeOfDay(time.captured) ? inPacket?.utcOffset : undefined);
  return defined({ captured: time.captured, subSecond: time.subSecond, utcOffset });
}

/** The fields that have a column. A place that is only there is one that Lightroom looked up from the position. */
function ownFields(row: ImageRow, inPacket: StatedFields): StatedFields {
  const position = row.hasGPS
    ? checkPosition({ latitude: row.gpsLatitude ?? NaN, longitude: row.gpsLongitude ?? NaN })
    : null;
  const places = PLACES.map((name) => [name, inPacket[name] || (row[name] ?? "")]);
  return {
    ...Object.fromEntries(places),
    rating: checkRating(row.rating ?? 0) ?? 0,
    flag: !row.pick ? "none" : row.pick > 0 ? "pick" : "reject",
    caption: checkCaption(row.caption ?? "", {}) ?? "",
    copyright: row.copyright ?? "",
    altText: row.altTextAccessibility ?? inPacket.altText ?? "",
    extendedDescription: row.extDescrAccessibility ?? inPacket.extendedDescription ?? "",
    gps: position ?? null,
  };
}

/**
 * The photo's file, from the catalog but for its own orientation: the catalog has only the sum of that and the user's
 * turns. For a file that is offline it is taken from the packet, or else there is taken to be no turn.
 */
function readFile(row: ImageRow, folder: string, names: FolderNames, packetOrientation: number): CatalogFile {
  const stated = join(folder, basename(row.fileName));
  const sizeOf = (path: string): number | undefined => attempt(() => statSync(path, { throwIfNoEntry: false })?.size);
  // Another computer's disk may have spelt the name in another case or Unicode form.
  const path = sizeOf(stated) === undefined ? names.find(stated) ?? stated : stated;
  const bytes = sizeOf(path);
  const container = bytes === undefined ? undefined : attempt(() => readContainer(path));
  const inFile = container && (container.orientation ?? tagNumbers(container.exif?.main ?? new Map(), 0x112)[0] ?? 1);
  const orientation = [inFile, packetOrientation].find((it) => it! >= 1 && it! <= 8) ?? shownOrientation(row);
  const fileType = (FILE_TYPES[row.fileFormat] ?? row.fileFormat.toLowerCase()) as FileType;
  const size = { width: Math.round(row.fileWidth ?? 0) || 1, height: Math.round(row.fileHeight ?? 0) || 1 };
  const shown = parseCaptureTime(row.originalCaptureTime ?? "")?.captured;
  const info = {
    ...orientSize(size, orientation),
    orientation,
    fileType,
    raw: fileType === "raw" || fileType === "dng",
    cameraTime: (container && cameraTime({ exif: container.exif })) ?? shown,
  };
  return { path, bytes: bytes ?? (Number(row.importHash?.split(":").at(-1)) || 0), missing: bytes === undefined, info };
}
