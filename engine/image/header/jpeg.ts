import { Buffer } from "node:buffer";
import { type Bytes, damaged, latin, uint } from "./bytes.ts";
import type { Container } from "./container.ts";
import { iptcAmong } from "./iptc.ts";
import { readExifBlock } from "./tiff_directory.ts";

const XMP_MARKER = "http://ns.adobe.com/xap/1.0/\0";
const EXTENSION_MARKER = "http://ns.adobe.com/xmp/extension/\0";
const PHOTOSHOP_MARKER = "Photoshop 3.0\0";
const RDF_END = "</rdf:RDF>";
const SEARCH_BYTES = 64 << 10;
/** Some programs leave a few bytes between segments. */
const MAX_STRAY_BYTES = 1 << 20;
const PROGRESSIVE_FRAME = 0xc2;
const isFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

/** XMP over 64 KB goes on in a second packet, cut into pieces that each start with its digest, length and offset. */
function joinXmp(xmp: Uint8Array, pieces: Uint8Array[]): Uint8Array {
  const main = Buffer.from(xmp);
  const digest = /HasExtendedXMP\W+(\w{32})/.exec(latin(main))?.[1];
  const offsetOf = (piece: Uint8Array): number => uint(piece.subarray(36, 40));
  const own = pieces.filter((piece) => latin(piece.subarray(0, 32)) === digest);
  const more = Buffer.concat(own.sort((a, b) => offsetOf(a) - offsetOf(b)).map((piece) => piece.subarray(40)));
  const start = more.indexOf("<rdf:Description");
  const end = more.lastIndexOf(RDF_END);
  const at = main.lastIndexOf(RDF_END);
  if (Math.min(start, end, at) < 0 || more.length !== uint(own[0].subarray(32, 36))) return xmp;
  return Buffer.concat([main.subarray(0, at), more.subarray(start, end), main.subarray(at)]);
}

/** Phones append videos and notes, so the end marker need not be last; it never occurs inside the coded data. */
function hasEnd(source: Bytes, from: number): boolean {
  for (let end = source.size; end > from + 1; end -= SEARCH_BYTES - 1) {
    const part = source.at(Math.max(from, end - SEARCH_BYTES), Math.min(SEARCH_BYTES, end - from));
    for (let at = part.length - 1; at > 0; at--) if (part[at] === 0xd9 && part[at - 1] === 0xff) return true;
  }
  return false;
}

export function readJpeg(source: Bytes): Container {
  const found: Container = { fileType: "jpeg", width: 0, height: 0 };
  const [profileParts, xmpPieces, resources]: Uint8Array[][] = [[], [], []];
  let [at, stray] = [2, 0];
  while (true) {
    const [lead, marker] = source.at(at, 2);
    if (lead !== 0xff || marker === 0xff || marker === 0) {
      if (++stray > MAX_STRAY_BYTES) throw damaged("its header leads to no picture");
      at++;
      continue;
    }
    if (marker === 0xda) break;
    const body = source.at(at + 4, Math.max(0, uint(source.at(at + 2, 2)) - 2));
    const name = latin(body.subarray(0, EXTENSION_MARKER.length));
    if (marker === PROGRESSIVE_FRAME) found.progressive = true;
    if (isFrame(marker)) {
      Object.assign(found, { bits: body[0], height: uint(body.subarray(1, 3)), width: uint(body.subarray(3, 5)) });
    } else if (marker === 0xe1 && name.startsWith("Exif\0")) found.exif ??= readExifBlock(body);
    else if (marker === 0xe1 && name.startsWith(XMP_MARKER)) found.xmp ??= body.subarray(XMP_MARKER.length);
    else if (marker === 0xe1 && name === EXTENSION_MARKER) xmpPieces.push(body.subarray(name.length));
    else if (marker === 0xe2 && name.startsWith("ICC_PROFILE\0")) profileParts[body[12]] = body.subarray(14);
    else if (marker === 0xed && name.startsWith(PHOTOSHOP_MARKER)) {
      resources.push(body.subarray(PHOTOSHOP_MARKER.length));
    }
    at += 4 + body.length;
  }
  if (!hasEnd(source, at)) found.lacksEnd = true;
  if (profileParts.length > 0) found.icc = Buffer.concat(profileParts.flat());
  if (resources.length > 0) Object.assign(found, iptcAmong(Buffer.concat(resources)));
  if (found.xmp && xmpPieces.length > 0) found.xmp = joinXmp(found.xmp, xmpPieces);
  return found;
}
