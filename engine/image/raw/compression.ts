import { type Bytes, latin } from "../header/bytes.ts";
import { tagNumbers, type TiffDirectory } from "../header/tiff_directory.ts";
import { attempt } from "../attempt.ts";

const [COMPRESSION, STRIP_OFFSETS, SAMPLE_FORMAT] = [259, 273, 339];
const FLOATING_POINT = 3;
export const JPEG_XL = 52546;
/** What our build of LibRaw opens in a DNG but has no decoder for. Lightroom's HDR merges use Deflate. */
const DNG_COMPRESSIONS = new Map([[8, "Deflate"], [9, "GoPro's VC-5"]]);
const NIKON_COMPRESSED = 34713;
/** Nikon's High Efficiency has the same code as its other compressions, and starts with this after six bytes. */
const HIGH_EFFICIENCY_MARK = "CONTACT_INTOPIX";

/** The name of a raw picture's compression, if it is one that LibRaw cannot unpack. */
export function unreadCompressionOf(source: Bytes, picture: TiffDirectory, fileType: string): string | undefined {
  const [compression] = tagNumbers(picture, COMPRESSION);
  if (compression === JPEG_XL && tagNumbers(picture, SAMPLE_FORMAT)[0] === FLOATING_POINT) {
    return "floating-point JPEG XL";
  }
  if (fileType === "dng") return DNG_COMPRESSIONS.get(compression);
  if (compression !== NIKON_COMPRESSED) return undefined;
  const [start] = tagNumbers(picture, STRIP_OFFSETS);
  const mark = attempt(() => latin(source.at(start + 6, HIGH_EFFICIENCY_MARK.length)));
  return mark === HIGH_EFFICIENCY_MARK ? "Nikon's High Efficiency" : undefined;
}
