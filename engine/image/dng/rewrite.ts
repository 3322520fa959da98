import { Buffer } from "node:buffer";
import { blockBytes } from "../header/bytes.ts";
import { openTiff } from "../header/tiff_directory.ts";

const [ORIENTATION, XMP] = [274, 700];
const [BYTE, TEXT, SHORT] = [1, 2, 3];
const ENTRY = 12;

/** New values for a DNG's first directory. */
export interface DngChanges {
  xmp: string;
  orientation: number;
  /** Texts by their tag. An empty one takes the tag away, whatever it held. */
  texts: Map<number, string>;
}

/** A DNG whose first directory is written anew at the end, so that everything else keeps its offset. */
export function rewriteDng(dng: Uint8Array, { xmp, orientation, texts }: DngChanges): Uint8Array {
  const view = new DataView(dng.buffer, dng.byteOffset, dng.byteLength);
  const little = dng[0] === 0x49;
  if (view.getUint16(2, little) !== 42) throw new Error("it is a BigTIFF DNG, which can only be exported as original");
  const start = view.getUint32(4, little) + 2;
  const end = start + view.getUint16(start - 2, little) * ENTRY;
  const entries = new Map<number, Uint8Array>();
  for (let at = start; at < end; at += ENTRY) entries.set(view.getUint16(at, little), dng.subarray(at, at + ENTRY));
  for (const [tag, { offset, length }] of openTiff(blockBytes(dng)).directory(start - 2).tags) {
    // Some programs find XMP by scanning the file, and no old value may be left for them.
    if (tag === XMP || texts.has(tag)) dng.fill(0x20, offset, offset! + length!);
  }

  const number = (size: 2 | 4, value: number): Uint8Array => {
    const bytes = Buffer.alloc(size);
    bytes[little ? "writeUIntLE" : "writeUIntBE"](value, 0, size);
    return bytes;
  };
  const body = [dng, new Uint8Array(dng.length % 2)];
  const size = (): number => body.reduce((sum, { length }) => sum + length, 0);
  const set = (tag: number, type: number, count: number, value: Uint8Array): void => {
    const field = value.length > 4 ? number(4, size()) : Buffer.concat([value], 4);
    entries.set(tag, Buffer.concat([number(2, tag), number(2, type), number(4, count), field]));
    if (value.length > 4) body.push(value, new Uint8Array(value.length % 2));
  };
  set(XMP, BYTE, Buffer.byteLength(xmp), Buffer.from(xmp));
  set(ORIENTATION, SHORT, 1, number(2, orientation));
  for (const [tag, text] of texts) {
    if (text) set(tag, TEXT, Buffer.byteLength(text) + 1, Buffer.from(`${text}\0`));
    else entries.delete(tag);
  }
  const directory = [...entries].sort(([a], [b]) => a - b).map(([, entry]) => entry);
  const whole = Buffer.concat([...body, number(2, entries.size), ...directory, dng.subarray(end, end + 4)]);
  whole.set(number(4, size()), 4);
  return whole;
}
