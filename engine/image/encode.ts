import { Buffer } from "node:buffer";
import { COLOR_SPACES, type ColorSpaceName } from "./color_spaces.ts";
import { IPTC_TAGS } from "./header/iptc.ts";
import { writeProfile } from "./icc.ts";
import { blankRaster, type Raster, samplesOf } from "./raster.ts";
import { type ExifToWrite, jpegWithExif, tiffWithExif, wordsEntry } from "./tiff_writer.ts";
import { type Libvips, toVips, type VipsImage, withVips } from "./vips.ts";
import { collectFile, imageOf, isLarge, type StripStream } from "./vips_streams.ts";

type ImageFormat = "jpeg" | "png" | "tiff" | "webp" | "avif";

/** How to write a file. Without a colour space it has no profile and no metadata, as suits a preview. */
export interface FileRecipe {
  format: ImageFormat;
  quality: number;
  /** The quality is lowered until the file fits. */
  limitBytes?: number;
  colorSpace?: ColorSpaceName;
  ppi?: number;
  exif?: ExifToWrite;
  xmp?: string;
  /** An IPTC-IIM block. Only JPEG and TIFF have a place for it. */
  iptc?: Uint8Array;
  /** Opacity, as a grey raster of the same size. */
  alpha?: Raster;
}

/** What one JPEG segment holds, less XMP's marker. */
const MAX_JPEG_XMP = 65502;

/** No larger AVIF fits in the encoder's memory. */
const MAX_AVIF_PIXELS = 50e6;
const AVIF_TOO_LARGE = "An AVIF can have at most 34 megapixels or so, 26 from quality 90, and 18 with alpha. " +
  "Ask for a smaller size or another format.";

/** libvips's flags. The binding wraps them in objects that cannot be combined. */
const KEEP = { exif: 1, xmp: 2, iptc: 4, icc: 8 };

/** libvips drops every EXIF tag that it has not also got as a field, and only its loaders make those. */
function attachExif(vips: Libvips, image: VipsImage, exif: ExifToWrite): void {
  const onePixel = toVips(vips, blankRaster({ width: 1, height: 1 }, 0)).jpegsaveBuffer({ keep: "none" });
  const carrier = vips.Image.newFromBuffer(jpegWithExif(onePixel, exif));
  const fields = carrier.getFields();
  for (let i = 0; i < fields.size(); i++) {
    const name = fields.get(i)!;
    if (name.startsWith("exif-ifd")) image.setString(name, carrier.getString(name));
  }
  image.setBlob("exif-data", carrier.getBlob("exif-data"));
}

/** A JPEG holds IPTC-IIM as one of Photoshop's resources, which have an even length. */
function photoshopSegment(iptc: Uint8Array): Uint8Array {
  const head = Buffer.from("Photoshop 3.0\x008BIM\x04\x04\0\0size", "latin1");
  head.writeUInt32BE(iptc.length, head.length - 4);
  return Buffer.concat([head, iptc, new Uint8Array(iptc.length % 2)]);
}

function save(vips: Libvips, picture: Raster | StripStream, recipe: FileRecipe, Q: number): Uint8Array {
  const { format, colorSpace, exif, xmp, iptc, alpha, ppi = 72 } = recipe;
  let image = imageOf(vips, picture);
  if (alpha) image = image.bandjoin(imageOf(vips, alpha).extractBand(1));
  image = image.copy({ xres: ppi / 25.4, yres: ppi / 25.4 });
  if (colorSpace) image.setBlob("icc-profile-data", writeProfile(COLOR_SPACES[colorSpace]));
  if (xmp) image.setBlob("xmp-data", new TextEncoder().encode(xmp));
  if (exif && format !== "tiff") attachExif(vips, image, exif);
  if (iptc && format === "jpeg") image.setBlob("iptc-data", photoshopSegment(iptc));
  const keep = (colorSpace ? KEEP.icc : 0) | (xmp ? KEEP.xmp : 0) | (iptc ? KEEP.iptc : 0) |
    (exif && format !== "tiff" ? KEEP.exif : 0);
  switch (format) {
    case "jpeg":
      return image.jpegsaveBuffer({ Q, keep, subsample_mode: Q > 90 ? "off" : "on" });
    case "png": {
      const options = { keep, compression: colorSpace ? 4 : 2, filter: "paeth" } as const;
      if (!isLarge(picture)) return image.pngsaveBuffer(options);
      return collectFile(vips, (target) => image.pngsaveTarget(target, options), (file) => file.slice());
    }
    case "webp":
      return image.webpsaveBuffer({ Q, keep, effort: 2 });
    case "avif":
      return image.heifsaveBuffer({ Q, keep, compression: "av1", effort: 0, bitdepth: 8 });
    case "tiff": {
      const options = { keep, compression: "deflate", level: 2, predictor: "horizontal", resunit: "inch" } as const;
      // libvips would write only the first quarter of the IPTC.
      const tags = exif && iptc ? { ...exif, main: new Map(exif.main).set(IPTC_TAGS.alone, wordsEntry(iptc)) } : exif;
      const finish = (file: Uint8Array): Uint8Array => tags ? tiffWithExif(file, tags) : file.slice();
      if (!isLarge(picture)) return finish(image.tiffsaveBuffer(options));
      return collectFile(vips, (target) => image.tiffsaveTarget(target, options), finish);
    }
  }
}

/** Encodes a picture as a whole file. */
export async function encode(picture: Raster | StripStream, recipe: FileRecipe): Promise<Uint8Array> {
  const { format, quality, limitBytes = Infinity, xmp = "" } = recipe;
  if (format === "jpeg" && new TextEncoder().encode(xmp).length > MAX_JPEG_XMP) {
    throw new Error('The metadata is over the 64 KB that a JPEG holds. Use another format, or metadata "copyright".');
  }
  if (format === "avif" && picture.width * picture.height > MAX_AVIF_PIXELS) throw new Error(AVIF_TOO_LARGE);
  const at = (Q: number): Promise<Uint8Array> =>
    withVips((vips) => save(vips, picture, recipe, Q), { avif: format === "avif" }).catch((cause) => {
      throw format === "avif" && /alloc|bufferpool/.test(cause.message) ? new Error(AVIF_TOO_LARGE, { cause }) : cause;
    });
  let smallest = await at(quality);
  if (smallest.length <= limitBytes) return smallest;
  let best: Uint8Array | undefined;
  for (let [low, high] = [1, quality - 1]; low <= high;) {
    const middle = low + high >> 1;
    smallest = await at(middle);
    if (smallest.length <= limitBytes) [best, low] = [smallest, middle + 1];
    else high = middle - 1;
  }
  if (best) return best;
  throw new Error(
    `At its lowest quality the file has ${Math.ceil(smallest.length / 1000)} KB, over the limit of ` +
      `${limitBytes / 1000} KB. Ask for a smaller size or a higher limitKb.`,
  );
}

/** A PNG, unless it would pass `limitBytes`. Sampled rows foretell that, since a PNG takes longer than the render. */
export async function pngWithin(raster: Raster, limitBytes: number): Promise<Uint8Array | undefined> {
  const recipe = { format: "png", quality: 100 } as const;
  const samples = samplesOf(raster);
  const length = raster.width * 3 * 4;
  const band = 4;
  const bands = Math.floor(raster.height / (band * 16));
  if (bands > 0 && samples.length > limitBytes) {
    const sample = blankRaster({ width: raster.width, height: bands * band }, 0);
    for (let i = 0; i < bands; i++) {
      samplesOf(sample).set(samples.subarray((16 * i + 8) * length, (16 * i + 9) * length), i * length);
    }
    if ((await encode(sample, recipe)).length * raster.height / sample.height > limitBytes * 1.08) return undefined;
  }
  const png = await encode(raster, recipe);
  return png.length <= limitBytes ? png : undefined;
}
