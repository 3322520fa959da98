import { attempt } from "../attempt.ts";
import { DNG_VERSION, unreadDngStorage, unreadMakerStorage } from "../raw/storage.ts";
import { type Bytes, latin, truncated } from "./bytes.ts";
import type { Container } from "./container.ts";
import { IPTC_TAGS, iptcAmong } from "./iptc.ts";
import { openTiff, readExif, tagNumbers, type Tiff, type TiffDirectory } from "./tiff_directory.ts";

const [PHOTOMETRIC_INTERPRETATION, MOSAIC] = [262, 32803];
const SUB_DIRECTORIES = 330;
const EXTRA_SAMPLES = 338;
const XMP = 700;
const ICC_PROFILE = 34675;
/** Panasonic's own tag for where its pixels start. They run to the end. */
const RW2_OFFSET = 280;
/** The tags for offsets and lengths, of strips and of tiles. */
const PIXEL_TAGS = [[273, 279], [324, 325]];

function allDirectories(tiff: Tiff, size: number): TiffDirectory[] {
  const found: TiffDirectory[] = [];
  const offsets = new Set([tiff.firstOffset]);
  for (const offset of offsets) {
    if (offset >= size) throw truncated();
    const directory = offsets.size <= 64 && attempt(() => tiff.directory(offset));
    if (!directory) continue;
    found.push(directory.tags);
    for (const next of [directory.next, ...tagNumbers(directory.tags, SUB_DIRECTORIES)]) if (next) offsets.add(next);
  }
  return found;
}

function pixelsOf(tags: TiffDirectory): number[][] {
  return PIXEL_TAGS.flatMap((pair) => {
    const [starts, lengths] = pair.map((tag) => tagNumbers(tags, tag));
    return starts.flatMap((start, i) => lengths[i] ? [[start, start + lengths[i]]] : []);
  });
}

/** Reads a TIFF, or one of the many raws built on it. Some of those differ from a TIFF by their extension alone. */
export function readTiff(source: Bytes, namedRaw: boolean): Container {
  const tiff = openTiff(source);
  const { tags } = tiff.directory(tiff.firstOffset);
  const directories = allDirectories(tiff, source.size);
  const pixelRanges = latin(source.at(0, 3)) === "IIU"
    ? tagNumbers(tags, RW2_OFFSET).map((start) => [start, Math.max(start, source.size)])
    : directories.flatMap(pixelsOf);
  const exif = readExif(tiff);
  const bytesOf = (tag: number): Uint8Array | undefined => exif.main.get(tag)?.bytes();
  const { iptc, iptcDigest } = iptcAmong(bytesOf(IPTC_TAGS.resources) ?? new Uint8Array());
  const metadata = { exif, xmp: bytesOf(XMP), iptc: bytesOf(IPTC_TAGS.alone) ?? iptc, iptcDigest };
  const hasMosaic = directories.some((it) => attempt(() => tagNumbers(it, PHOTOMETRIC_INTERPRETATION)[0]) === MOSAIC);
  if (namedRaw || hasMosaic || tags.has(DNG_VERSION) || latin(source.at(8, 2)) === "CR") {
    const picture = directories.find((directory) => !tagNumbers(directory, 254)[0]);
    const raw = { main: tags, picture: picture ?? tags };
    const fileType = tags.has(DNG_VERSION) ? "dng" : "raw";
    const unreadStorage = fileType === "dng" ? unreadDngStorage(raw) : unreadMakerStorage(source, raw.picture);
    return { fileType, width: 0, height: 0, pixelRanges, directories: raw, unreadStorage, ...metadata };
  }
  const [width = 0, height = 0, bits = 1] = [256, 257, 258].map((tag): number | undefined => tagNumbers(tags, tag)[0]);
  const alpha = tagNumbers(tags, EXTRA_SAMPLES)[0] > 0;
  return { fileType: "tiff", width, height, bits, alpha, pixelRanges, icc: bytesOf(ICC_PROFILE), ...metadata };
}
