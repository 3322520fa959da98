import type { FileType } from "../file_info.ts";
import type { Exif, TiffDirectory } from "./tiff_directory.ts";

export interface RawDirectories {
  main: TiffDirectory;
  /** The directory of the sensor's values. It may be the main one. */
  picture: TiffDirectory;
}

/** What a file's structure holds beside its pixels. */
export interface Container {
  fileType: FileType;
  /** As stored. Zero for a raw, whose size only LibRaw knows. */
  width: number;
  height: number;
  bits?: number;
  alpha?: boolean;
  /** Set where the container's own orientation overrules EXIF's. */
  orientation?: number;
  /** The colour primaries by their ITU-T H.273 code, where there is no profile. */
  primaries?: number;
  /** For an HDR picture, its transfer curve. */
  hdr?: "pq" | "hlg";
  /** `[start, end]` of the strips and tiles, which a raw's header can be read without. */
  pixelRanges?: number[][];
  /** A JPEG or PNG without its end marker. Only decoding can tell whether it is whole. */
  lacksEnd?: boolean;
  /** A raw whose last tenth is zeros, as a failed copy leaves it. It decodes without complaint. */
  endsInZeros?: boolean;
  progressive?: boolean;
  /** For a raw: a clause that names what cannot be read in the way that its pixels are stored. */
  unreadStorage?: string;
  /** For a raw that is built on TIFF. Values are read when asked for, so the file must still be open then. */
  directories?: RawDirectories;
  exif?: Exif;
  /** For HEIC, AVIF and WebP: `[start, end]` of each EXIF block. */
  exifRanges?: number[][];
  xmp?: Uint8Array;
  icc?: Uint8Array;
  iptc?: Uint8Array;
  /** The MD5 that `iptc` had when a program last made it agree with the XMP. */
  iptcDigest?: Uint8Array;
  video?: VideoNotes;
}

/** What a video says about its recording. Times are text, as it has them. */
export interface VideoNotes {
  /** By the camera's own clock. */
  taken?: string;
  /** When the recording was made, in a zone that it may not name. */
  created?: string;
  /** The date of the file itself, on this computer's clock. */
  fileDate?: string;
  position?: { latitude: number; longitude: number };
  camera?: string;
  /** Why it may not play. */
  fault?: string;
}

/** The HDR transfer curves, by their H.273 codes. */
const HDR_TRANSFERS: Record<number, Container["hdr"]> = { 16: "pq", 18: "hlg" };

/** Notes a colour space that a file gives by its H.273 codes. */
export function stateColor(found: Container, primaries: number, transfer: number): void {
  if (transfer in HDR_TRANSFERS) found.hdr ??= HDR_TRANSFERS[transfer];
  found.primaries ??= primaries;
}
