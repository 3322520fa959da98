// Movies with the boxes that cameras and phones write, and no real frames.
import { Buffer } from "node:buffer";

const words = (...numbers: number[]) => Buffer.from(Uint32Array.from(numbers).buffer).swap32();
const latin = (text: string) => Buffer.from(text, "latin1");

export function box(type: string | Buffer, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => typeof part === "string" ? latin(part) : part));
  return Buffer.concat([words(8 + body.length), typeof type === "string" ? latin(type) : type, body]);
}

function track(kind: string, size: number[], sideways: boolean, ...tables: Buffer[]) {
  const matrix = sideways ? [0, 0x10000, 0, 0xffff0000, 0, 0] : [0x10000, 0, 0, 0, 0x10000, 0];
  const header = box("tkhd", Buffer.alloc(40), words(...matrix, 0, 0, 0x40000000, ...size.map((side) => side << 16)));
  const handler = box("hdlr", words(0, 0), kind, Buffer.alloc(13));
  return box("trak", header, box("mdia", handler, box("minf", box("stbl", ...tables))));
}

function appleItems(items: Record<string, string>) {
  const keys = Object.keys(items).map((key) => box("mdta", `com.apple.quicktime.${key}`));
  const values = Object.values(items).map((text, index) => box(words(index + 1), box("data", words(1, 0), text)));
  const handler = box("hdlr", words(0, 0), "mdta", Buffer.alloc(13));
  return box("meta", handler, box("keys", words(0, keys.length), ...keys), box("ilst", ...values));
}

/** `created` goes in the movie's header. `gpsLog` is the content of a data track, as action cameras record one. */
export function movieBytes({ created = "", sideways = false, apple = undefined, userData = [], gpsLog = "" } = {}) {
  const start = box("ftyp", "qt  ", words(0), "qt  ");
  const frames = box("mdat", gpsLog, `frames ${crypto.randomUUID()}`);
  const seconds = created ? Date.parse(`${created}Z`) / 1000 + 2_082_844_800 : 0;
  const log = [
    box("stsc", words(0, 1, 1, 1, 1)),
    box("stsz", words(0, 0, 1, gpsLog.length)),
    box("stco", words(0, 1, start.length + 8)),
  ];
  return Buffer.concat([
    start,
    frames,
    box(
      "moov",
      box("mvhd", words(0, seconds, seconds, 600, 600), Buffer.alloc(80)),
      track("vide", [1920, 1080], sideways),
      ...gpsLog ? [track("meta", [0, 0], false, ...log)] : [],
      ...apple ? [appleItems(apple)] : [],
      ...userData.length > 0 ? [box("udta", ...userData)] : [],
    ),
  ]);
}
