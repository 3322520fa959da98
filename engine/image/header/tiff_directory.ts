import { attempt } from "../attempt.ts";
import { blockBytes, type Bytes, latin, legacyText, uint } from "./bytes.ts";

/** One tag of a TIFF directory. Its value is read when it is asked for. */
export interface TiffEntry {
  type: number;
  littleEndian: boolean;
  /** Where the value lies in the TIFF that it was read from. */
  offset?: number;
  /** Its size there, in bytes. */
  length?: number;
  /** For writing: the value is left at `offset`. */
  staysInPlace?: boolean;
  bytes(limit?: number): Uint8Array;
}

export type TiffDirectory = Map<number, TiffEntry>;

/** The directories that describe a photo. */
export interface Exif {
  main: TiffDirectory;
  photo: TiffDirectory;
  gps: TiffDirectory;
  interop: TiffDirectory;
  makerNotes?: MakerNotes;
}

/** The start of the camera maker's own block. Many makers count their offsets from the TIFF's start, as EXIF does. */
export interface MakerNotes {
  bytes: Uint8Array;
  /** Where the block lies in the TIFF. */
  offset: number;
  littleEndian: boolean;
}

export const EXIF_POINTER = 0x8769;
export const GPS_POINTER = 0x8825;
export const INTEROP_POINTER = 0xa005;
const MAKER_NOTES = 0x927c;
/** A maker's block may go on with a preview of megabytes. Its directories come before that. */
const MAX_MAKER_NOTE_BYTES = 64 << 10;

/** Bytes per value, by TIFF type. */
export const TYPE_SIZES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const [FLOAT, DOUBLE] = [11, 12];
export const isRational = (type: number): boolean => type === 5 || type === 10;

/** Limits far above any real file's, so that a damaged count costs little: bytes in a directory, numbers in a tag. */
const [MAX_DIRECTORY_BYTES, MAX_NUMBERS] = [64 << 20, 1 << 18];
/** Maker notes, Photoshop's layers and Adobe's private blocks are large, and of no use away from their file. */
const isPrivate = (tag: number): boolean => tag === MAKER_NOTES || tag === 0x935c || tag >= 0xc000;

/** A TIFF or BigTIFF structure. */
export interface Tiff {
  firstOffset: number;
  directory(offset: number): { tags: TiffDirectory; next: number };
}

export function openTiff(source: Bytes): Tiff {
  const littleEndian = latin(source.at(0, 2)) === "II";
  const word = uint(source.at(2, 2), littleEndian) === 43 ? 8 : 4;
  return {
    firstOffset: uint(source.at(word, word), littleEndian),
    directory: directoryReader(source, littleEndian, word),
  };
}

/** Reads directories whose counts and offsets have `word` bytes: 4, or 8 in a BigTIFF. */
export function directoryReader(source: Bytes, littleEndian: boolean, word = 4): Tiff["directory"] {
  const number = (offset: number, length: number): number => uint(source.at(offset, length), littleEndian);
  const countSize = word === 8 ? 8 : 2;
  return (offset) => {
    const tags: TiffDirectory = new Map();
    const end = offset + countSize + Math.min(number(offset, countSize), 4096) * (4 + 2 * word);
    let room = MAX_DIRECTORY_BYTES;
    for (let at = offset + countSize; at < end; at += 4 + 2 * word) {
      const tag = number(at, 2);
      const type = number(at + 2, 2);
      const length = number(at + 4, word) * (TYPE_SIZES[type] ?? 0);
      const start = length > word ? number(at + 4 + word, word) : at + 4 + word;
      if (length === 0 || (length > room && !isPrivate(tag))) continue;
      if (!isPrivate(tag) && start + length <= source.size) room -= length;
      const bytes = (limit = length): Uint8Array => source.at(start, Math.min(length, limit));
      tags.set(tag, { type, littleEndian, offset: start, length, bytes });
    }
    return { tags, next: end + word <= source.size ? number(end, word) : 0 };
  };
}

/** The values of a numeric tag; none if it is missing. */
export function tagNumbers(tags: TiffDirectory, tag: number): number[] {
  const entry = tags.get(tag);
  if (!entry) return [];
  const bytes = entry.bytes();
  const { type, littleEndian } = entry;
  const size = isRational(type) ? 4 : TYPE_SIZES[type];
  const values: number[] = [];
  if (type === FLOAT || type === DOUBLE) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const length = Math.min(bytes.length / size, MAX_NUMBERS);
    return Array.from({ length }, (_, i) => view[type === FLOAT ? "getFloat32" : "getFloat64"](i * size, littleEndian));
  }
  for (let at = 0; at < bytes.length && values.length < MAX_NUMBERS; at += size) {
    const value = uint(bytes.subarray(at, at + size), littleEndian);
    values.push(type === 9 || type === 10 ? value | 0 : type === 8 ? value << 16 >> 16 : value);
  }
  return isRational(type) ? values.flatMap((value, i) => i % 2 ? [] : [value / values[i + 1]]) : values;
}

/** The text of a tag, unless it is missing or blank. */
export function tagText(tags: TiffDirectory, tag: number): string | undefined {
  const bytes = tags.get(tag)?.bytes();
  return bytes && legacyText(bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes).trim() || undefined;
}

/** Reads a directory's descriptive tags into memory. Damaged metadata never makes a whole picture unreadable. */
export function loadDirectory(tiff: Tiff, offset: number | undefined): TiffDirectory {
  const loaded: TiffDirectory = new Map();
  for (const [tag, entry] of attempt(() => offset ? tiff.directory(offset).tags : undefined) ?? []) {
    const bytes = isPrivate(tag) ? undefined : attempt(entry.bytes);
    if (bytes) loaded.set(tag, { ...entry, bytes: () => bytes });
  }
  return loaded;
}

export function readExif(tiff: Tiff): Exif {
  const main = loadDirectory(tiff, tiff.firstOffset);
  const [photo, gps] = [EXIF_POINTER, GPS_POINTER].map((tag) => loadDirectory(tiff, tagNumbers(main, tag)[0]));
  const interop = loadDirectory(tiff, tagNumbers(photo, INTEROP_POINTER)[0]);
  return { main, photo, gps, interop, makerNotes: attempt(() => loadMakerNotes(tiff, main)) };
}

function loadMakerNotes(tiff: Tiff, main: TiffDirectory): MakerNotes | undefined {
  const [photo] = tagNumbers(main, EXIF_POINTER);
  const entry = photo ? tiff.directory(photo).tags.get(MAKER_NOTES) : undefined;
  return entry && { bytes: entry.bytes(MAX_MAKER_NOTE_BYTES), offset: entry.offset!, littleEndian: entry.littleEndian };
}

/** Reads an EXIF block, with or without the `Exif` marker that JPEG puts before it. */
export function readExifBlock(block: Uint8Array): Exif | undefined {
  const start = latin(block.subarray(0, 4)) === "Exif" ? 6 : 0;
  return attempt(() => readExif(openTiff(blockBytes(block.subarray(start)))));
}
