import { Buffer } from "node:buffer";
import { turnOrientation } from "../orientation.ts";
import { type Box, boxBody, boxReader, readBoxes } from "./boxes.ts";
import { type Bytes, damaged, latin, truncated, uint } from "./bytes.ts";
import { type Container, stateColor } from "./container.ts";
import { readExifBlock } from "./tiff_directory.ts";

/** The EXIF orientation after a further left-right flip. */
const FLIPPED = [0, 2, 1, 4, 3, 6, 5, 8, 7];

/** Each item's `[offset, length]` extents. */
function readLocations(source: Bytes, iloc: Box, idat: Box | undefined): Map<number, number[][]> {
  const next = boxReader(source, iloc);
  const version = next(4) >>> 24;
  const sizes = next(2);
  const wide = version < 2 ? 2 : 4;
  const locations = new Map<number, number[][]>();
  for (let count = next(wide); count > 0; count--) {
    const id = next(wide);
    const inline = version > 0 && (next(2) & 15) === 1;
    next(2);
    const base = next(sizes >> 4 & 15) + (inline ? idat?.start ?? 0 : 0);
    const extents = Array.from({ length: Math.min(next(2), 1024) }, () => {
      if (version > 0) next(sizes & 15);
      return [base + next(sizes >> 12), next(sizes >> 8 & 15)];
    });
    if (extents.some(([offset, length]) => offset + length > source.size)) throw truncated();
    if (extents.reduce((sum, [, length]) => sum + length, 0) > source.size) throw damaged("an item overlaps itself");
    locations.set(id, extents);
  }
  return locations;
}

function propertiesOf(source: Bytes, ipma: Box, properties: Box[], item: number): Box[] {
  const next = boxReader(source, ipma);
  const head = next(4);
  for (let count = next(4); count > 0; count--) {
    const id = next(head >>> 24 ? 4 : 2);
    const indexes = Array.from({ length: next(1) }, () => head & 1 ? next(2) & 0x7fff : next(1) & 0x7f);
    if (id === item) return indexes.flatMap((index) => properties[index - 1] ?? []);
  }
  return [];
}

/** The items that describe only other pictures, such as an iPhone's gain map and depth map. */
function aboutOthers(source: Bytes, iref: Box | undefined, primary: number): Set<number> {
  if (!iref) return new Set();
  const wide = source.at(iref.start, 1)[0] ? 4 : 2;
  const descriptions = readBoxes(source, iref.start + 4, iref.end).filter(({ type }) => type === "cdsc");
  return new Set(descriptions.flatMap((box) => {
    const next = boxReader(source, box);
    const item = next(wide);
    return Array.from({ length: next(2) }, () => next(wide)).includes(primary) ? [] : item;
  }));
}

function readColor(found: Container, body: Uint8Array): void {
  if (latin(body.subarray(0, 4)) !== "nclx") found.icc ??= body.subarray(4);
  else stateColor(found, uint(body.subarray(4, 6)), uint(body.subarray(6, 8)));
}

/** The item starts with the offset of its TIFF structure. */
const readExifItem = (item: Uint8Array): Container["exif"] =>
  readExifBlock(item.subarray(4 + uint(item.subarray(0, 4))));

/** Reads a HEIC or an AVIF. */
export function readHeif(source: Bytes, fileType: "heic" | "avif"): Container {
  const need = (boxes: Box[], type: string): Box => {
    const box = boxes.find((box) => box.type === type);
    if (!box) throw new Error("it holds no still picture");
    return box;
  };
  const inside = ({ start, end }: Box, skip = 0): Box[] => readBoxes(source, start + skip, end);
  const meta = inside(need(readBoxes(source, 0, source.size), "meta"), 4);
  const locations = readLocations(source, need(meta, "iloc"), meta.find(({ type }) => type === "idat"));
  const iprp = inside(need(meta, "iprp"));
  const all = inside(need(iprp, "ipco"));
  const primary = uint(boxBody(source, need(meta, "pitm")).subarray(4));
  const own = propertiesOf(source, need(iprp, "ipma"), all, primary);

  const found: Container = { fileType, width: 0, height: 0 };
  let orientation = 1;
  for (const box of own) {
    const body = boxBody(source, box);
    const word = (index: number): number => uint(body.subarray(4 * index, 4 * index + 4));
    if (box.type === "ispe") [found.width, found.height] = [word(1), word(2)];
    else if (box.type === "clap") [found.width, found.height] = [0, 2].map((i) => Math.round(word(i) / word(i + 1)));
    else if (box.type === "pixi") found.bits = body[5];
    else if (box.type === "irot") orientation = turnOrientation(orientation, -90 * (body[0] & 3));
    else if (box.type === "imir") orientation = turnOrientation(FLIPPED[orientation], body[0] & 1 ? 0 : 180);
    else if (box.type === "colr") readColor(found, body);
  }
  // A tiled picture may state its colour on the tiles only.
  const shared = all.find(({ type }) => type === "colr");
  if (shared && !found.icc && !found.primaries) readColor(found, boxBody(source, shared));
  found.alpha = all.some((box) => box.type === "auxC" && /alpha|auxid:1/.test(latin(boxBody(source, box))));

  const foreign = aboutOthers(source, meta.find(({ type }) => type === "iref"), primary);
  const iinf = need(meta, "iinf");
  for (const infe of inside(iinf, source.at(iinf.start, 1)[0] ? 8 : 6)) {
    const body = boxBody(source, infe);
    const idEnd = body[0] > 2 ? 8 : 6;
    const id = uint(body.subarray(4, idEnd));
    const kind = latin(body.subarray(idEnd + 2));
    const [[start, length] = []] = locations.get(id) ?? [];
    if (kind.startsWith("Exif") && length > 4) {
      (found.exifRanges ??= []).push([start + 4 + uint(source.at(start, 4)), start + length]);
    }
    if (foreign.has(id)) continue;
    const content = (): Uint8Array =>
      Buffer.concat((locations.get(id) ?? []).map(([at, length]) => source.at(at, length)));
    if (kind.startsWith("Exif")) found.exif ??= readExifItem(content());
    else if (kind.includes("application/rdf+xml")) found.xmp ??= content();
  }
  return { ...found, orientation };
}
