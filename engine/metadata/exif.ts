import { type Exif, tagNumbers, tagText, type TiffDirectory } from "../image/header/tiff_directory.ts";
import type { Position } from "./description.ts";

const ASCII = 2;
/** Drones fill Windows' tags with their firmware's versions and modes. */
const DRONE_MAKES = /^(DJI|Hasselblad|Autel)/i;

/** Some programs put the tags of the EXIF directory into the main one, and TIFF/EP does so by design. */
const holding = ({ main, photo }: Exif, tag: number): TiffDirectory => photo.has(tag) ? photo : main;

export const exifText = (exif: Exif, tag: number): string | undefined => tagText(holding(exif, tag), tag);
export const exifNumbers = (exif: Exif, tag: number): number[] => numbersOf(holding(exif, tag), tag);

/** Some phones write numbers as text. */
function numbersOf(tags: TiffDirectory, tag: number): number[] {
  if (tags.get(tag)?.type !== ASCII) return tagNumbers(tags, tag);
  return tagText(tags, tag)?.split(/[,\s]+/).map(parseRational) ?? [];
}

/** `28/10` or `2.8`; NaN for anything else. */
export function parseRational(text: string): number {
  const [numerator, denominator = "1"] = text.split("/");
  return numerator.trim() ? Number(numerator) / Number(denominator) : NaN;
}

/** A time, its fraction of a second and its offset from UTC, which are three tags, as one text. */
export function exifTime(exif: Exif, ...tags: [time: number, fraction: number, offset: number]): string | undefined {
  const [time, fraction = "", offset = ""] = tags.map((tag) => exifText(exif, tag));
  if (!time || !/\d:\d\d:\d\d$/.test(time)) return time;
  return time + (/^\d+$/.test(fraction) ? `.${fraction}` : "") + offset;
}

/** One of the tags that Windows Explorer writes, in UTF-16. */
export function windowsText(exif: Exif, tag: number): string | undefined {
  const bytes = exif.main.get(tag)?.bytes();
  if (!bytes || DRONE_MAKES.test(tagText(exif.main, 0x10f) ?? "")) return undefined;
  return new TextDecoder("utf-16le").decode(bytes).split("\0")[0].replace(/\r\n?/g, "\n").trim() || undefined;
}

export function exifPosition({ gps }: Exif): Position {
  const [latitude, longitude] = [1, 3].map((sideTag) => {
    const [degrees, minutes, seconds] = numbersOf(gps, sideTag + 1);
    const sign = degrees < 0 || /^[SW]/i.test(tagText(gps, sideTag) ?? "") ? -1 : 1;
    const [whole, parts] = [Math.abs(degrees), Math.abs(minutes || 0) / 60 + Math.abs(seconds || 0) / 3600];
    return Number((sign * (whole + parts)).toFixed(7));
  });
  return { latitude, longitude };
}
