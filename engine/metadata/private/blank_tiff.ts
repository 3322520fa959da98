import { attempt } from "../../image/attempt.ts";
import { blockBytes, latin, uint } from "../../image/header/bytes.ts";
import { IPTC_TAGS } from "../../image/header/iptc.ts";
import {
  EXIF_POINTER,
  GPS_POINTER,
  INTEROP_POINTER,
  openTiff,
  tagNumbers,
  tagText,
  type TiffDirectory,
} from "../../image/header/tiff_directory.ts";
import { Directories } from "./blank_directory.ts";
import { blankIptc, blankResources } from "./blank_iptc.ts";
import { blankAppleNotes, blankRawNotes } from "./blank_maker_notes.ts";
import { PRIVATE_TAGS, type Removal } from "./private_data.ts";

const [MAKE, SUB_DIRECTORIES, MAKER_NOTES] = [271, 330, 0x927c];
const POINTERS = [SUB_DIRECTORIES, EXIF_POINTER, INTEROP_POINTER];
/** Offsets and lengths: of a thumbnail, and of strips. */
const PICTURE_TAGS = [[513, 514], [273, 279]];
/** A DNG's copy of the maker notes, its copy of the whole raw that it was made from, and that one's digest. */
const DNG_COPIES = [0xc634, 0xc68c, 0xc71d];
/** GeoTIFF's tie points and transformation, and Content Credentials, which repeat the EXIF. */
const OTHER_PLACES = [33922, 34264, 0xcd41];
const MAX_DIRECTORIES = 1000;

/** The EXIF of another kind of file, a whole TIFF or DNG, or a camera's own raw. */
type TiffKind = "block" | "file" | "raw";

/** Blanks every directory of a TIFF structure in place, and returns the `[start, end]` of what it blanked. */
export function blankTiff(tiff: Uint8Array, kind: TiffKind, removal: Removal): number[][] {
  const littleEndian = latin(tiff.subarray(0, 2)) === "II";
  const file = new Directories(tiff, littleEndian, uint(tiff.subarray(2, 4), littleEndian) === 43 ? 8 : 4);
  const offsets = new Set([openTiff(blockBytes(tiff)).firstOffset]);
  const used = [[0, 8]];
  let [make, isDamaged] = ["", false];
  for (const offset of offsets) {
    if (offset === 0) continue;
    const directory = offset >= 8 && offsets.size < MAX_DIRECTORIES && attempt(() => file.read(offset));
    isDamaged ||= !directory;
    if (!directory) continue;
    const { tags, next } = directory;
    const numbers = (tag: number): number[] => attempt(() => tagNumbers(tags, tag)) ?? [];
    make ||= attempt(() => tagText(tags, MAKE)) ?? "";
    for (const child of [...POINTERS.flatMap(numbers), next]) offsets.add(child);
    for (const gps of numbers(GPS_POINTER)) if (gps >= 8) attempt(() => file.remove(gps, () => true));
    const unwanted = [GPS_POINTER, ...removal === "private" ? blankValues(file, tags, kind, make) : []];
    file.remove(offset, (tag) => unwanted.includes(tag));
    used.push(file.tableRange(offset), ...valueRanges(file.read(offset).tags));
  }
  if (kind === "block" && removal === "private" && (isDamaged || file.blanked.length > 0)) blankUnused(tiff, used);
  return file.blanked;
}

/** Blanks an EXIF block, with or without the marker that JPEG puts before it. */
export function blankExifBlock(block: Uint8Array, removal: Removal): void {
  blankTiff(block.subarray(latin(block.subarray(0, 4)) === "Exif" ? 6 : 0), "block", removal);
}

/** Blanks inside the values that stay, and returns the tags that have to go whole. */
function blankValues(file: Directories, tags: TiffDirectory, kind: TiffKind, make: string): number[] {
  const bytesOf = (tag: number): Uint8Array | undefined => attempt(() => tags.get(tag)?.bytes());
  const [iptc, resources, notes] = [IPTC_TAGS.alone, IPTC_TAGS.resources, MAKER_NOTES].map(bytesOf);
  if (iptc) blankIptc(iptc);
  if (resources) blankResources(resources, (exif) => blankExifBlock(exif, "private"));
  if (kind === "raw") {
    if (tags.has(MAKER_NOTES)) blankRawNotes(file, tags.get(MAKER_NOTES)!, make);
    return PRIVATE_TAGS;
  }
  // Nothing needs these files' maker notes to show them.
  return [...PRIVATE_TAGS, ...DNG_COPIES, ...OTHER_PLACES, ...notes && blankAppleNotes(notes) ? [] : [MAKER_NOTES]];
}

function valueRanges(tags: TiffDirectory): number[][] {
  const pictures = PICTURE_TAGS.flatMap((pair) => {
    const [starts, lengths] = pair.map((tag) => attempt(() => tagNumbers(tags, tag)) ?? []);
    return starts.map((start, i) => [start, start + (lengths[i] ?? 0)]);
  });
  return [...[...tags.values()].map(({ offset, length }) => [offset!, offset! + length!]), ...pictures];
}

/** Some makers' notes keep values outside their own block, and editors leave old values behind. */
function blankUnused(block: Uint8Array, used: number[][]): void {
  let from = 0;
  for (const [start, end] of used.toSorted((a, b) => a[0] - b[0])) {
    if (start >= block.length) break;
    block.fill(0, from, start);
    from = Math.max(from, end);
  }
  block.fill(0, from);
}
