// The ways of storing a raw's pixels that LibRaw opens, and then fails on or scrambles.
import { attempt } from "../attempt.ts";
import { type Bytes, latin } from "../header/bytes.ts";
import type { RawDirectories } from "../header/container.ts";
import { tagNumbers, type TiffDirectory } from "../header/tiff_directory.ts";

const [COMPRESSION, STRIP_OFFSETS, SAMPLE_FORMAT] = [259, 273, 339];
const [BACKWARD_VERSION, MOSAIC_LAYOUT, SUB_TILE_SIZE] = [50707, 50711, 50974];
export const [DNG_VERSION, ROW_INTERLEAVE, COLUMN_INTERLEAVE] = [50706, 50975, 52547];
const FLOATING_POINT = 3;
export const JPEG_XL = 52546;
/** Lightroom's HDR merges use Deflate. */
const DNG_COMPRESSIONS = new Map([[8, "Deflate"], [9, "GoPro's VC-5"]]);
const NEWEST_DNG = [1, 7, 1, 0];
/** Layout 1 is a grid, and LibRaw reports 2 as diagonal. */
const FIRST_STAGGERED_LAYOUT = 3;
const NIKON_COMPRESSED = 34713;
/** Nikon's High Efficiency has the same code as its other compressions, and starts with this after six bytes. */
const HIGH_EFFICIENCY_MARK = "CONTACT_INTOPIX";

/** What cannot be read in a DNG, as a clause such as "it is compressed with Deflate". */
export function unreadDngStorage({ main, picture }: RawDirectories): string | undefined {
  const needed = neededVersion(main);
  if (versionNumber(needed) > versionNumber(NEWEST_DNG)) return `it needs version ${needed.join(".")} of DNG`;
  const exceedsOne = (tag: number): boolean => tagNumbers(picture, tag).some((value) => value > 1);
  if (tagNumbers(picture, MOSAIC_LAYOUT)[0] >= FIRST_STAGGERED_LAYOUT) return "its sensor's pixels are staggered";
  if (exceedsOne(SUB_TILE_SIZE)) return "its pixels are stored in sub-tiles";
  const [compression] = tagNumbers(picture, COMPRESSION);
  if (compression === JPEG_XL) {
    const isFloatingPoint = tagNumbers(picture, SAMPLE_FORMAT)[0] === FLOATING_POINT;
    return isFloatingPoint ? "it is compressed with floating-point JPEG XL" : undefined;
  }
  if (DNG_COMPRESSIONS.has(compression)) return `it is compressed with ${DNG_COMPRESSIONS.get(compression)}`;
  if ([ROW_INTERLEAVE, COLUMN_INTERLEAVE].some(exceedsOne)) return "its pixels are interleaved without JPEG XL";
}

/** The oldest version of DNG that a reader must know. */
function neededVersion(main: TiffDirectory): number[] {
  const [major, minor] = tagNumbers(main, DNG_VERSION);
  return main.has(BACKWARD_VERSION) ? tagNumbers(main, BACKWARD_VERSION).slice(0, 4) : [major, minor, 0, 0];
}

const versionNumber = (parts: number[]): number => parts.reduce((sum, part) => 256 * sum + part, 0);

/** What cannot be read in a camera maker's own raw, as a clause like those of `unreadDngStorage`. */
export function unreadMakerStorage(source: Bytes, picture: TiffDirectory): string | undefined {
  if (tagNumbers(picture, COMPRESSION)[0] !== NIKON_COMPRESSED) return undefined;
  const [start] = tagNumbers(picture, STRIP_OFFSETS);
  const mark = attempt(() => latin(source.at(start + 6, HIGH_EFFICIENCY_MARK.length)));
  return mark === HIGH_EFFICIENCY_MARK ? "it is compressed with Nikon's High Efficiency" : undefined;
}
