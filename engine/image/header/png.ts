import { Buffer } from "node:buffer";
import { crc32, inflateSync } from "node:zlib";
import { attempt } from "../attempt.ts";
import { type Bytes, damaged, isFourCharacterCode, latin, uint } from "./bytes.ts";
import { type Container, stateColor } from "./container.ts";
import { iptcAmong } from "./iptc.ts";
import { readExifBlock } from "./tiff_directory.ts";

/** The second form is how ImageMagick, GIMP, darktable and digiKam store metadata. */
const METADATA_KEYWORD = /^(?:XML:com\.adobe\.xmp|Raw profile type (exif|APP1|iptc|8bim|xmp))\0/;

const inflate = (bytes: Uint8Array): Uint8Array | undefined =>
  attempt(() => inflateSync(bytes, { maxOutputLength: 32 << 20 }));

/** The text in a text chunk, after its keyword. Nothing, if it does not inflate. */
export function textOfChunk(type: string, chunk: Uint8Array): Uint8Array | undefined {
  const afterKeyword = chunk.indexOf(0) + 1;
  const international = type === "iTXt";
  const start = international
    ? chunk.indexOf(0, chunk.indexOf(0, afterKeyword + 2) + 1) + 1
    : afterKeyword + Number(type === "zTXt");
  const deflated = international ? chunk[afterKeyword] : type === "zTXt";
  return deflated ? inflate(chunk.subarray(start)) : chunk.subarray(start);
}

/** A raw profile's text is a name, a length, and lines of hexadecimal digits. */
export const rawProfileBytes = (text: Uint8Array): Uint8Array =>
  Buffer.from(latin(text).replace(/^\n.*\n *\d+|\s+/g, ""), "hex");

function readText(found: Container, type: string, chunk: Uint8Array): void {
  const [keyword, kind] = METADATA_KEYWORD.exec(latin(chunk.subarray(0, 32))) ?? [];
  if (!keyword) return;
  const text = textOfChunk(type, chunk);
  const bytes = text && kind ? rawProfileBytes(text) : text;
  if (!bytes) return;
  if (!kind || kind === "xmp") found.xmp ??= bytes;
  else if (kind === "exif" || kind === "APP1") found.exif ??= readExifBlock(bytes);
  else found.iptc ??= bytes[0] === 0x1c ? bytes : iptcAmong(bytes).iptc;
}

export function readPng(source: Bytes): Container {
  const head = source.at(16, 10);
  const [width, height] = [uint(head.subarray(0, 4)), uint(head.subarray(4, 8))];
  const found: Container = { fileType: "png", width, height, bits: head[8], alpha: (head[9] & 4) > 0 };
  // The decoder does not check this, and would set memory aside for a wrong size.
  if (crc32(source.at(12, 17)) !== uint(source.at(29, 4))) throw damaged("its header fails its checksum");
  for (let at = 8;;) {
    if (at <= source.size && at + 8 > source.size) return { ...found, lacksEnd: true };
    const length = uint(source.at(at, 4));
    const type = latin(source.at(at + 4, 4));
    if (!isFourCharacterCode(type)) throw damaged("a chunk has no name");
    const body = (): Uint8Array => source.at(at + 8, length);
    if (type === "IEND") return found;
    if (type === "tRNS") found.alpha = true;
    else if (type === "cICP") stateColor(found, body()[0], body()[1]);
    else if (type === "eXIf") found.exif = readExifBlock(body());
    else if (/^[itz].Xt$/.test(type)) readText(found, type, body());
    else if (type === "iCCP") found.icc ??= inflate(body().subarray(body().indexOf(0) + 2));
    at += 12 + length;
  }
}
