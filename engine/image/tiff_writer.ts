import { Buffer } from "node:buffer";
import { blockBytes, latin } from "./header/bytes.ts";
import { type Exif, EXIF_POINTER, GPS_POINTER, isRational, openTiff } from "./header/tiff_directory.ts";
import { type TiffDirectory, type TiffEntry, TYPE_SIZES } from "./header/tiff_directory.ts";

export type ExifToWrite = Omit<Exif, "interop">;

const entry = (type: number, bytes: ArrayBufferView): TiffEntry => (
  { type, littleEndian: true, bytes: () => new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength) }
);

export const textEntry = (text: string): TiffEntry => entry(2, new TextEncoder().encode(`${text}\0`));
export const bytesEntry = (bytes: Uint8Array): TiffEntry => entry(1, bytes);
export const byteEntry = (...values: number[]): TiffEntry => entry(1, Uint8Array.from(values));
/** Bytes of the type "undefined", one for each character. */
export const opaqueEntry = (bytes: string): TiffEntry => entry(7, Buffer.from(bytes, "latin1"));
export const shortEntry = (...values: number[]): TiffEntry => entry(3, Uint16Array.from(values));
export const longEntry = (...values: number[]): TiffEntry => entry(4, Uint32Array.from(values));
/** Bytes counted as words and padded to a whole one, as TIFF wants IPTC. For little-endian files only. */
export const wordsEntry = (bytes: Uint8Array): TiffEntry => entry(4, Buffer.concat([bytes], bytes.length + 3 & ~3));
/** From numerators and denominators in turn. */
export const rationalEntry = (...parts: number[]): TiffEntry => entry(5, Uint32Array.from(parts));
/** Rationals, to six decimals. */
export const decimalEntry = (values: readonly number[], { signed = true } = {}): TiffEntry =>
  entry(signed ? 10 : 5, Int32Array.from(values.flatMap((value) => [Math.round(value * 1e6), 1e6])));

function valueBytes({ type, littleEndian, bytes }: TiffEntry, wantLittle: boolean): Uint8Array {
  const copy = Uint8Array.from(bytes());
  // A comment in UTF-16 is in the file's byte order, after the eight bytes that name its encoding.
  const wideText = type === 7 && latin(copy.subarray(0, 8)) === "UNICODE\0";
  const size = wideText ? 2 : isRational(type) ? 4 : TYPE_SIZES[type];
  if (littleEndian !== wantLittle) {
    for (let at = wideText ? 8 : 0; at < copy.length; at += size) copy.subarray(at, at + size).reverse();
  }
  return copy;
}

/** A tag whose value stays where it is in the file. Other values are written after their directory. */
export const keptInPlace = (entry: TiffEntry): TiffEntry => ({ ...entry, staysInPlace: true });

const ENTRY_BYTES = 12;
const isLittleEndian = (tiff: Uint8Array): boolean => latin(tiff.subarray(0, 2)) === "II";

/** A directory and its values, as they must be when they start at `offset`. `next` is the following directory's. */
function directoryBytes(tags: TiffDirectory, offset: number, little: boolean, next = 0): Uint8Array {
  const table = new Uint8Array(2 + ENTRY_BYTES * tags.size + 4);
  const view = new DataView(table.buffer);
  const parts: Uint8Array[] = [table];
  let end = offset + table.length;
  view.setUint16(0, tags.size, little);
  view.setUint32(table.length - 4, next, little);
  [...tags].sort(([a], [b]) => a - b).forEach(([tag, entry], index) => {
    const at = 2 + ENTRY_BYTES * index;
    const bytes = entry.staysInPlace && entry.length! > 4 ? undefined : valueBytes(entry, little);
    view.setUint16(at, tag, little);
    view.setUint16(at + 2, entry.type, little);
    view.setUint32(at + 4, (bytes?.length ?? entry.length!) / TYPE_SIZES[entry.type], little);
    if (!bytes) return view.setUint32(at + 8, entry.offset!, little);
    if (bytes.length <= 4) return table.set(bytes, at + 8);
    view.setUint32(at + 8, end, little);
    parts.push(bytes, new Uint8Array(bytes.length % 2));
    end += bytes.length + bytes.length % 2;
  });
  return Buffer.concat(parts);
}

/** Appends directories to a TIFF structure and makes `main` its first, followed by the one at `next`. */
export function appendDirectories(
  tiff: Uint8Array,
  exif: Pick<ExifToWrite, "main"> & Partial<ExifToWrite>,
  next = 0,
): Uint8Array {
  const little = isLittleEndian(tiff);
  const main = new Map(exif.main);
  const parts = [tiff, new Uint8Array(tiff.length % 2)];
  const end = (): number => parts.reduce((sum, { length }) => sum + length, 0);
  for (const [pointer, tags] of [[EXIF_POINTER, exif.photo], [GPS_POINTER, exif.gps]] as const) {
    if (!tags?.size) continue;
    main.set(pointer, longEntry(end()));
    parts.push(directoryBytes(tags, end(), little));
  }
  const first = end();
  const whole = Buffer.concat([...parts, directoryBytes(main, first, little, next)]);
  new DataView(whole.buffer, whole.byteOffset).setUint32(4, first, little);
  return whole;
}

/** A JPEG with an EXIF segment put first. */
export function jpegWithExif(jpeg: Uint8Array, exif: ExifToWrite): Uint8Array {
  // A JPEG's EXIF must say that its components are Y, Cb and Cr, and centred.
  const main = new Map(exif.main).set(0x213, shortEntry(1));
  const photo = new Map(exif.photo).set(0x9101, opaqueEntry("\x01\x02\x03\0"));
  const block = appendDirectories(Buffer.from("II*\0\0\0\0\0"), { ...exif, main, photo });
  const head = Buffer.from("\xff\xe1\0\0Exif\0\0", "latin1");
  head.writeUInt16BE(block.length + 8, 2);
  return Buffer.concat([jpeg.subarray(0, 2), head, block, jpeg.subarray(2)]);
}

/** A TIFF with EXIF added, which libvips cannot write. The file's own tags win. */
export function tiffWithExif(file: Uint8Array, exif: ExifToWrite): Uint8Array {
  const tiff = openTiff(blockBytes(file));
  return appendDirectories(file, { ...exif, main: new Map([...exif.main, ...tiff.directory(tiff.firstOffset).tags]) });
}
