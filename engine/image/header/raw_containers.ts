import { Buffer } from "node:buffer";
import { attempt } from "../attempt.ts";
import { type Box, boxBody, boxReader, readBoxes } from "./boxes.ts";
import { blockBytes, type Bytes, latin, uint } from "./bytes.ts";
import type { Container } from "./container.ts";
import { readJpeg } from "./jpeg.ts";
import { loadDirectory, openTiff, readExifBlock, type TiffDirectory } from "./tiff_directory.ts";

const RAW = { fileType: "raw", width: 0, height: 0 } as const;
const XMP_UUID = "be7acfcb97a942e89c71999491e3afac";

/** Canon's CR3 keeps each EXIF directory as a TIFF of its own, in a box inside `moov`, and each picture as a track. */
export function readCr3(source: Bytes): Container {
  const named = (boxes: Box[], name: string): Box[] => boxes.filter(({ type }) => type === name);
  const inside = (boxes: Box[], name: string, skip = 0): Box[] =>
    named(boxes, name).flatMap(({ start, end }) => attempt(() => readBoxes(source, start + skip, end)) ?? []);
  const top = readBoxes(source, 0, source.size);
  const movie = inside(top, "moov");
  const [main, photo, gps] = ["CMT1", "CMT2", "CMT4"].map((name): TiffDirectory => {
    const [box] = named(inside(movie, "uuid", 16), name);
    const tiff = box && attempt(() => openTiff(blockBytes(boxBody(source, box))));
    return tiff ? loadDirectory(tiff, tiff.firstOffset) : new Map();
  });
  const pixelRanges = named(movie, "trak").flatMap((track) => {
    const tables = ["trak", "mdia", "minf", "stbl"].reduce((boxes, name) => inside(boxes, name), [track]);
    const [[format], [sizes], [offsets]] = ["stsd", "stsz", "co64"].map((name) => named(tables, name));
    // The track that is not a picture holds the white balance.
    if (!format || !sizes || !offsets || latin(source.at(format.start + 12, 4)) !== "CRAW") return [];
    const [size, offset] = [boxReader(source, sizes), boxReader(source, offsets)];
    const [, shared] = [size(4), size(4), size(4)];
    const [, start] = [offset(8), offset(8)];
    return [[start, start + (shared || size(4))]];
  }).filter(([, end]) => end <= source.size);
  const packet = named(top, "uuid").find(({ start }) => Buffer.from(source.at(start, 16)).toString("hex") === XMP_UUID);
  const xmp = packet && boxBody(source, packet).subarray(16);
  return { ...RAW, exif: { main, photo, gps, interop: new Map() }, xmp, pixelRanges };
}

/** Fujifilm's RAF keeps its EXIF in its preview. */
export function readRaf(source: Bytes): Container {
  const word = (offset: number): number => uint(source.at(offset, 4));
  const [preview, sensor] = [84, 100].map((at) => [word(at), word(at) + word(at + 4)]);
  const jpeg = attempt(() =>
    readJpeg({ size: Math.min(preview[1], source.size) - preview[0], at: (at, n) => source.at(preview[0] + at, n) })
  );
  return { ...RAW, exif: jpeg?.exif, xmp: jpeg?.xmp, iptc: jpeg?.iptc, pixelRanges: [sensor] };
}

/** Minolta's MRW is a list of blocks, one of them a TIFF, and then the pixels. */
export function readMrw(source: Bytes): Container {
  const end = 8 + uint(source.at(4, 4));
  for (let at = 8, length; at < end && (length = uint(source.at(at + 4, 4))); at += 8 + length) {
    if (latin(source.at(at, 4)) !== "\0TTW") continue;
    return { ...RAW, exif: readExifBlock(source.at(at + 8, length)), pixelRanges: [[end, Math.max(end, source.size)]] };
  }
  return RAW;
}
