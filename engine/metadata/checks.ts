// Each check gives a value in our form, or nothing if it makes no sense. The next source then has its turn.
import type { CopyrightStatus, Position } from "./description.ts";
import { exifText } from "./exif.ts";
import type { Sources } from "./sources.ts";

/** What cameras and programs write as the description of every picture, and others then copy to the title. */
const STOCK_TEXTS = [
  /^[A-Z\d -]*DIGITAL (STILL )?CAMERA$/,
  /^(SONY DSC|SAMSUNG( CSC| CAMERA PICTURES)?|DCF 1\.0|Exif[ _]JPEG\w*|LEAD Technologies Inc\. V[\d.]+)$/,
  /^(default|dav|cof|sdr|mde|ptr|rhdr|oznor\w*)$/,
  /^<(KENOX|Digimax|Samsung|VLUU)\b[^<>]*>$/i,
  /^DCIM[\\/]/,
  /^(File written by Adobe Photoshop\W+[\d.]+|Created with (The )?GIMP)$/,
];
/** What stands in for a name that the camera did not know: "----", "Unknown (65535)", "0.0 mm f/0.0". */
const NO_NAME = /^(unknown\b.*|n\/a|none|no[ -]?lens|(E )?0+(\.0+)?(-0+(\.0+)?)? ?mm\b.*)$/i;
const UNREADABLE = /[\p{Cc}\ufffd]/u;

const within = (value: number, low: number, high: number): boolean => value >= low && value <= high;

export function checkTitle(text: string, { exif }: Sources): string | undefined {
  const bare = text.trim();
  const camera = exif ? [0x10f, 0x110].map((tag) => exifText(exif, tag)) : [];
  return STOCK_TEXTS.some((stock) => stock.test(bare)) || camera.includes(bare) ? undefined : text;
}

/** Many cameras reserve room for a description with spaces. */
export function checkCaption(text: string, sources: Sources): string | undefined {
  return /^ +$/.test(text) ? undefined : checkTitle(text, sources);
}

/** `xmpRights:Marked` is True for a photo in copyright, and False for one in the public domain. */
export function checkCopyrightStatus(marked: string): CopyrightStatus | undefined {
  return ({ true: "copyrighted", false: "publicDomain", "": "" } as const)[marked.trim().toLowerCase()];
}

/** -1 is how Bridge and darktable mark a reject. */
export function checkRating(stars: number): number | undefined {
  return within(Math.round(stars), -1, 5) ? Math.max(0, Math.round(stars)) : undefined;
}

/** `null` says that there is none. Cameras without a fix write zeros. */
export function checkPosition(position: Position | null): Position | null | undefined {
  if (!position) return null;
  const { latitude, longitude } = position;
  const onEarth = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  return onEarth && (latitude !== 0 || longitude !== 0) ? position : undefined;
}

export function checkPeople(names: string[]): string[] {
  const tidy = names.map((name) => name.normalize("NFC").replace(/[\s\p{Cc}]+/gu, " ").trim());
  // Windows calls a face that the user has dismissed "ffffffffffffffff".
  const real = tidy.filter((name) => !/^(\d*|f{16}|unknown|ignored)$/i.test(name));
  return [...Map.groupBy(real, (name) => name.toLowerCase()).values()].map(([first]) => first);
}

export function checkCamera(text: string): string | undefined {
  return UNREADABLE.test(text.trim()) ? undefined : text.trim() || undefined;
}

/** Takes a name, or the focal lengths and apertures to make one of: `18-70mm f/3.5-4.5`. */
export function checkLens(lens: string | number[]): string | undefined {
  if (typeof lens === "string") {
    const name = lens.trim();
    return /^\P{L}*$/u.test(name) || NO_NAME.test(name) || UNREADABLE.test(name) ? undefined : name;
  }
  const span = (values: number[]): string => [...new Set(values.map((value) => Number(value.toFixed(1))))].join("-");
  const lengths = lens.slice(0, 2).filter((length) => within(length, 1, 5000));
  const apertures = lens.slice(2, 4).filter((aperture) => within(aperture, 0.5, 64));
  if (lengths.length === 0 || lengths[0] !== lens[0] || lengths[0] > lengths[1]) return undefined;
  return `${span(lengths)}mm${apertures.length > 0 ? ` f/${span(apertures)}` : ""}`;
}

/** EXIF's usual tag ends at 65535, which means "this or more". */
export function checkIso(speed: number): number | undefined {
  return within(speed, 1, 10_000_000) && speed !== 65535 ? Math.round(speed) : undefined;
}

/** A check that takes numbers in this range, to six figures. */
export function between(low: number, high: number): (value: number) => number | undefined {
  return (value) => within(value, low, high) ? Number(value.toPrecision(6)) : undefined;
}
