import type { FileInfo } from "../file_info.ts";
import { type Exif, tagNumbers, tagText, type TiffDirectory } from "./tiff_directory.ts";

/** The same record without its undefined fields. */
export function defined<T extends object>(record: T): T {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)) as T;
}

function captureTime(text: string | undefined): string | undefined {
  const local = text?.match(/^(\d{4})\D(\d\d)\D(\d\d)\D(\d\d:\d\d:\d\d)/)?.slice(1);
  const iso = local && `${local.slice(0, 3).join("-")}T${local[3]}`;
  return iso && new Date(`${iso}Z`).toJSON()?.startsWith(iso) ? iso : undefined;
}

function position(gps: TiffDirectory): FileInfo["gps"] {
  const [latitude, longitude] = [1, 3].map((tag) => {
    const [degrees, minutes, seconds] = tagNumbers(gps, tag + 1);
    const sign = /[SW]/.test(tagText(gps, tag) ?? "") ? -1 : 1;
    return Number((sign * (degrees + (minutes || 0) / 60 + (seconds || 0) / 3600)).toFixed(7));
  });
  // Cameras without a fix write zeros.
  if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) || (latitude === 0 && longitude === 0)) {
    return undefined;
  }
  const altitude = tagNumbers(gps, 6)[0] * (tagNumbers(gps, 5)[0] === 1 ? -1 : 1);
  return { latitude, longitude, ...(Number.isFinite(altitude) && { altitude }) };
}

/** What EXIF says about the camera and the shot. */
export function exifFields({ main, photo, gps }: Exif): Partial<FileInfo> {
  const number = (tag: number): number | undefined => {
    const [value] = tagNumbers(photo.has(tag) ? photo : main, tag);
    return Number.isFinite(value) ? Number(value.toPrecision(6)) : undefined;
  };
  // Some cameras give the aperture and the time only in stops.
  const fromStops = (tag: number, base: number): number | undefined =>
    Math.abs(number(tag) ?? NaN) < 32 ? Number((base ** number(tag)!).toPrecision(2)) : undefined;
  const orientation = tagNumbers(main, 0x112)[0];
  return defined({
    orientation: orientation >= 1 && orientation <= 8 ? orientation : undefined,
    captured: captureTime(tagText(photo, 0x9003) ?? tagText(main, 0x9003)) ?? captureTime(tagText(photo, 0x9004)),
    utcOffset: tagText(photo, 0x9011)?.match(/^[+-]\d\d:\d\d$/)?.[0],
    make: tagText(main, 0x10f),
    camera: tagText(main, 0x110),
    lens: tagText(photo, 0xa434),
    // The usual tag ends at 65535.
    iso: (number(0x8827) !== 65535 && number(0x8827)) || number(0x8832) || number(0x8833) || undefined,
    aperture: number(0x829d) || (number(0x9202) ? fromStops(0x9202, Math.SQRT2) : undefined),
    shutterSpeed: number(0x829a) || (number(0x9201) ? fromStops(0x9201, 0.5) : undefined),
    focalLength: number(0x920a) || undefined,
    exposureBias: number(0x9204),
    gps: position(gps),
  });
}
