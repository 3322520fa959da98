import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import { latin } from "../../image/header/bytes.ts";
import { rawProfileBytes, textOfChunk } from "../../image/header/png.ts";
import { blankIptc, blankResources } from "./blank_iptc.ts";
import { blankExifBlock } from "./blank_tiff.ts";
import { blankPackets } from "./blank_xmp.ts";
import { isPrivateProperty, type Removal } from "./private_data.ts";

/** The chunks of the standard, and Apple's index of the pixels. Others are programs' own, and may hold anything. */
const KEPT =
  /^(IHDR|PLTE|IDAT|IEND|tRNS|cHRM|gAMA|iCCP|sBIT|sRGB|cICP|mDC.|cLL.|bKGD|hIST|pHYs|sPLT|tIME|[af]cTL|fdAT|iDOT)$/;

/** A PNG without its private data. Its chunks have checksums and may be compressed, so it is put together anew. */
export function blankedPng(file: Buffer, removal: Removal): Buffer {
  const parts = [file.subarray(0, 8)];
  for (let at = 8, type = ""; at + 12 <= file.length && type !== "IEND";) {
    const whole = file.subarray(at, at += 12 + file.readUInt32BE(at));
    const body = whole.subarray(8, -4);
    type = latin(whole.subarray(4, 8));
    if (type === "eXIf") {
      blankExifBlock(body, removal);
      parts.push(chunk(type, body));
    } else if (/^[itz].Xt$/.test(type)) parts.push(...blankedText(whole, type, removal));
    else if (KEPT.test(type) || removal === "position") parts.push(whole);
  }
  return Buffer.concat(parts);
}

function chunk(type: string, body: Uint8Array): Buffer {
  const whole = Buffer.concat([Buffer.from(`\0\0\0\0${type}`), body], body.length + 12);
  whole.writeUInt32BE(body.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

function blankedText(whole: Buffer, type: string, removal: Removal): Buffer[] {
  const body = whole.subarray(8, -4);
  const keyword = latin(body.subarray(0, body.indexOf(0)));
  // ImageMagick repeats each EXIF tag as a text of its own, such as "exif:GPSLatitude".
  const name = keyword.split(/[:.]/).at(-1)!;
  if (isPrivateProperty(removal, name) || (removal === "private" && name === "MakerNote")) return [];
  const profile = /^Raw profile type (\w+)/.exec(keyword)?.[1];
  if (!profile && keyword !== "XML:com.adobe.xmp") return [whole];

  const text = textOfChunk(type, body);
  if (!text) return [];
  const before = profile ? rawProfileBytes(text) : text;
  const bytes = Buffer.from(before);
  if (!profile || profile === "xmp") blankPackets(bytes, removal);
  else if (profile === "exif" || profile === "APP1") blankExifBlock(bytes, removal);
  else if (removal === "private" && profile === "iptc" && bytes[0] === 0x1c) blankIptc(bytes);
  else if (removal === "private") blankResources(bytes, (exif) => blankExifBlock(exif, removal));
  if (bytes.equals(before)) return [whole];
  if (!profile) return [chunk("iTXt", Buffer.concat([Buffer.from(`${keyword}\0\0\0\0\0`), bytes]))];
  const lines = bytes.toString("hex").replace(/.{1,72}/g, "$&\n");
  return [chunk("tEXt", Buffer.from(`${keyword}\0\n${profile}\n${`${bytes.length}`.padStart(8)}\n${lines}`))];
}
