import { CREDIT_TAGS } from "../../image/header/iptc.ts";
import { type Exif, INTEROP_POINTER, type TiffDirectory, type TiffEntry } from "../../image/header/tiff_directory.ts";
import { type ExifToWrite, opaqueEntry, shortEntry, textEntry } from "../../image/tiff_writer.ts";
import { byteEntry, rationalEntry } from "../../image/tiff_writer.ts";
import { type CaptureTime, hasTimeOfDay } from "../capture_time.ts";
import type { Position } from "../description.ts";
import { PRIVATE_TAGS, type Removal } from "../private/private_data.ts";

const RIGHTS_TAGS = [CREDIT_TAGS.creator, CREDIT_TAGS.copyright];
/** With the make, model and date. The rest of a main directory describes the old file's pixels. */
const MAIN_TAGS = [...Object.values(CREDIT_TAGS), 0x10f, 0x110, 0x132];
/** Tags that describe the old file's pixels: compression, size, subject position, sensor pattern and gamma. */
const STALE_TAGS = [INTEROP_POINTER, 0x9101, 0x9102, 0xa002, 0xa003, 0x9214, 0xa214, 0xa302, 0xa500];
/** When the photo was taken, with its zone and its fraction of a second. */
const [TAKEN, TAKEN_ZONE, TAKEN_FRACTION] = [0x9003, 0x9011, 0x9291];
/** Keeps the block well inside a JPEG segment. */
const MAX_VALUE_BYTES = 4096;

/** What of a photo's EXIF may leave with an export. */
export interface ExifPolicy {
  metadata: "all" | "copyright" | "none";
  removal?: Removal;
  colorSpace: string;
  /** The photo's texts as they are now. They replace the original's, which most readers would prefer to the XMP. */
  credits?: Partial<Record<keyof typeof CREDIT_TAGS, string>>;
  /** The capture time and the position, where they are not the ones in the EXIF. */
  time?: CaptureTime;
  position?: Position;
}

function pick(tags: TiffDirectory | undefined, wanted: (tag: number) => boolean): TiffDirectory {
  const fits = ({ type, bytes }: TiffEntry): boolean => type <= 12 && bytes().length <= MAX_VALUE_BYTES;
  return new Map([...tags ?? []].filter(([tag, entry]) => wanted(tag) && fits(entry)));
}

/** The EXIF for an export: upright, and without a thumbnail or maker notes (which can hide a location). */
export function exportExif(source: Exif | undefined, policy: ExifPolicy): ExifToWrite | undefined {
  if (policy.metadata === "none") return undefined;
  const all = policy.metadata === "all";
  const stated = new Map(source?.main);
  for (const [name, tag] of policy.credits ? Object.entries(CREDIT_TAGS) : []) {
    const text = policy.credits![name as keyof typeof CREDIT_TAGS];
    if (text) stated.set(tag, textEntry(text));
    else stated.delete(tag);
  }
  const main = pick(stated, (tag) => (all ? MAIN_TAGS : RIGHTS_TAGS).includes(tag));
  const dropped = [...STALE_TAGS, ...(policy.removal === "private" ? PRIVATE_TAGS : [])];
  const photo = pick(source?.photo, (tag) => all && tag >= 0x8000 && tag < 0xa500 && !dropped.includes(tag));
  main.set(0x112, shortEntry(1)).set(0x131, textEntry("Lighthand"));
  // The versions of EXIF and of Flashpix, which every block must state.
  photo.set(0x9000, opaqueEntry("0232")).set(0xa000, opaqueEntry("0100"));
  photo.set(0xa001, shortEntry(policy.colorSpace === "srgb" ? 1 : 0xffff));
  if (all && policy.time) restateTime(photo, policy.time);
  const gps = all && policy.position ? positionTags(policy.position) : pick(source?.gps, () => all && !policy.removal);
  return { main, photo, gps };
}

/** EXIF cannot hold a date without a time, so such a one is left to the XMP. */
function restateTime(photo: TiffDirectory, { captured, subSecond, utcOffset }: CaptureTime): void {
  for (const tag of [TAKEN, TAKEN_ZONE, TAKEN_FRACTION]) photo.delete(tag);
  if (!hasTimeOfDay(captured)) return;
  photo.set(TAKEN, textEntry(captured.replaceAll("-", ":").replace("T", " ")));
  if (utcOffset) photo.set(TAKEN_ZONE, textEntry(utcOffset));
  if (subSecond) photo.set(TAKEN_FRACTION, textEntry(subSecond.toFixed(3).slice(2)));
}

function positionTags({ latitude, longitude }: Position): TiffDirectory {
  const degrees = (value: number): TiffEntry => {
    const [whole, minutes] = [Math.trunc(Math.abs(value)), Math.abs(value) % 1 * 60];
    return rationalEntry(whole, 1, Math.trunc(minutes), 1, Math.round(minutes % 1 * 60e6), 1e6);
  };
  const [north, east] = [textEntry(latitude < 0 ? "S" : "N"), textEntry(longitude < 0 ? "W" : "E")];
  return new Map([byteEntry(2, 3, 0, 0), north, degrees(latitude), east, degrees(longitude)].entries());
}
