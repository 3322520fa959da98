/** What a file holds, going by its content. Every raw that is not a DNG is `raw`. */
export type FileType = "jpeg" | "png" | "tiff" | "webp" | "avif" | "heic" | "dng" | "raw" | "video";

/** What a photo's header says about its picture. `readPhotoInfo` adds its capture time and other metadata. */
export interface FileInfo {
  /** Upright, after the orientation is applied. */
  width: number;
  height: number;
  /** EXIF orientation, 1 to 8. */
  orientation: number;
  fileType: FileType;
  raw: boolean;
  /** Bits per sample. */
  bits?: number;
  /** Whether the file has an alpha channel. */
  alpha?: boolean;
  /** A raw's as-shot white balance, in Kelvin and Adobe's tint. */
  asShot?: { temp: number; tint: number };
  /** Why a raw cannot be developed, if its header shows that. */
  cannotDevelop?: string;
  /** For a raw whose sensor is not a Bayer mosaic of square pixels. */
  demosaicedByLibRaw?: boolean;
  /** The model, such as `Canon EOS 450D`. */
  camera?: string;
  make?: string;
  /** The name of the embedded ICC profile. */
  profile?: string;
}

/** What LibRaw finds out about a shot. It knows raws that have no EXIF, and more of the makers' notes than we do. */
export interface LibRawMetadata {
  /** `YYYY-MM-DDTHH:MM:SS` */
  captured?: string;
  lens?: string;
  focalRange?: number[];
  iso?: number;
  aperture?: number;
  shutterSpeed?: number;
  focalLength?: number;
}
