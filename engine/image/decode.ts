import { attempt } from "./attempt.ts";
import { COLOR_SPACES, type Encoding, encodingOf } from "./color_spaces.ts";
import type { FileInfo } from "./file_info.ts";
import { toneMappedCurve } from "./hdr.ts";
import { blockBytes } from "./header/bytes.ts";
import type { Container } from "./header/container.ts";
import { readJpeg } from "./header/jpeg.ts";
import { readContainer } from "./header/read_container.ts";
import { tagNumbers, tagText } from "./header/tiff_directory.ts";
import { decodeHeic, type HeicPixels } from "./heic.ts";
import { profileEncoding } from "./icc.ts";
import { withEnding } from "./missing_end.ts";
import { orientSize, type Size } from "./orientation.ts";
import type { DecodedImage } from "./raster.ts";
import { type Libvips, type VipsImage, withVips } from "./vips.ts";
import { fromVips } from "./vips_streams.ts";

/** Of a picture with alpha: its colours, or its opacity as a grey picture. */
export type Layer = "color" | "alpha";

/** A file above this size is streamed rather than copied into libvips. */
const STREAM_BYTES = 24 << 20;
const LOST_DATA = /premature end|bad (huffman|arithmetic) code|instead of RST/i;
const [SRGB, ADOBE_RGB] = [COLOR_SPACES.srgb, COLOR_SPACES.adobeRgb].map(encodingOf);

/** The encoding that a file states without a profile. */
function statedEncoding({ primaries, hdr, exif }: Container): Encoding {
  const space = primaries === 12 ? COLOR_SPACES.displayP3 : primaries === 9 ? COLOR_SPACES.rec2020 : undefined;
  if (hdr) return { ...encodingOf(space ?? COLOR_SPACES.srgb), curves: [toneMappedCurve(hdr)] };
  if (space) return encodingOf({ toXyz: space.toXyz, parameters: COLOR_SPACES.srgb.parameters });
  if (!exif) return SRGB;
  // Cameras set to Adobe RGB embed no profile. DCF has them write this interoperability index, which an editor may
  // leave behind when it converts to sRGB (1); some write a colour space of 2 instead.
  const [stated] = tagNumbers(exif.photo, 0xa001);
  return stated === 2 || (stated !== 1 && tagText(exif.interop, 1) === "R03") ? ADOBE_RGB : SRGB;
}

function load(vips: Libvips, file: Deno.FsFile | Uint8Array, options: object): VipsImage {
  const strict = { access: "sequential", fail_on: "error", ...options } as const;
  if (file instanceof Uint8Array) return vips.Image.newFromBuffer(file, "", strict);
  file.seekSync(0, Deno.SeekMode.Start);
  const source = new vips.SourceCustom();
  source.onRead = (length): Uint8Array => {
    const chunk = new Uint8Array(length);
    return chunk.subarray(0, file.readSync(chunk) ?? 0);
  };
  source.onSeek = (offset, whence): number => file.seekSync(offset, whence);
  return vips.Image.newFromSource(source, "", strict);
}

function heicImage(vips: Libvips, { samples, width, height, bands, bits }: HeicPixels): VipsImage {
  const image = vips.Image.newFromMemory(samples, width, height, bands, vips.BandFormat[bits > 8 ? "ushort" : "uchar"]);
  if (bits <= 8) return image.copy({ interpretation: "srgb" });
  return image.linear(65535 / (2 ** bits - 1), 0.5).cast("ushort").copy({ interpretation: "rgb16" });
}

/** Brings any image to integer RGB, with its alpha if it has one, and says what the bands mean. */
function toRgb(loaded: VipsImage, container: Container): { image: VipsImage; encoding: Encoding } {
  const { icc } = container;
  const wide = (container.bits ?? 8) > 8;
  const [space, format, white] = wide ? ["rgb16", "ushort", 65535] : ["srgb", "uchar", 255];
  let image = loaded;
  let encoding = icc && !container.hdr ? attempt(() => profileEncoding(icc)) : statedEncoding(container);
  if (image.interpretation === "cmyk" || !encoding) {
    // Table-based profiles are for LittleCMS. A profile that it cannot use either is taken for sRGB.
    // As in Adobe's programs, the darkest ink becomes black rather than the grey that it measures as on paper.
    const options = { embedded: true, black_point_compensation: true, depth: wide ? 16 : 8 };
    const converted = attempt(() => image.iccTransform("p3", options));
    encoding = converted ? profileEncoding(converted.getBlob("icc-profile-data"))! : SRGB;
    image = converted ?? image;
  }
  if (image.format === "float") {
    image = image.linear(white, 0.5).cast(format).copy({ interpretation: image.bands > 2 ? space : "grey16" });
  }
  if (image.interpretation !== space) image = image.colourspace(space);
  const n = container.alpha ? 4 : 3;
  return { image: (image.bands > n ? image.extractBand(0, { n }) : image).cast(format), encoding };
}

/** Undoes premultiplying, and carries the colours a little into what is transparent, so that none seeps out of it. */
function withCleanEdges(weighted: VipsImage): VipsImage {
  const spread = weighted.gaussblur(1.5, { precision: "float" });
  return weighted.extractBand(3).more(0.5).ifthenelse(weighted, spread).unpremultiply().rint();
}

const resampled = (image: VipsImage, { width, height }: Size): VipsImage =>
  image.resize(width / image.width, { vscale: height / image.height });

/** `reduce` is a factor to shrink by, or an exact size. */
function finish(
  vips: Libvips,
  loaded: VipsImage,
  container: Container,
  layer: Layer,
  reduce: number | Size,
  buffer: ArrayBufferLike,
): Omit<DecodedImage, "orientation"> {
  const { image, encoding } = toRgb(loaded, container);
  const reduced = (it: VipsImage): VipsImage =>
    typeof reduce !== "number" ? resampled(it, reduce) : reduce > 1 ? it.shrink(reduce, reduce) : it;
  if (layer === "alpha") {
    const opacity = image.bands > 3 ? reduced(image.extractBand(3)) : reduced(image.extractBand(0)).linear(0, 65535);
    return { ...fromVips(vips, opacity.bandjoin([opacity, opacity]).cast(image.format), buffer), encoding: SRGB };
  }
  if (image.bands === 3) return { ...fromVips(vips, reduced(image), buffer), encoding };
  const colors = reduce === 1 ? image : withCleanEdges(reduced(image.premultiply())).cast(image.format);
  return { ...fromVips(vips, colors.extractBand(0, { n: 3 }), buffer), encoding };
}

/** Which pixels of a file are wanted. */
interface Wanted {
  layer: Layer;
  /** A power of two. */
  shrink: number;
  /** An upright size to resample to on the way, which saves holding the picture in between. */
  size?: Size;
}

/** Decodes anything but a raw into `buffer`. */
export async function decode(
  path: string,
  info: Pick<FileInfo, "orientation">,
  { layer, shrink, size }: Wanted,
  buffer: ArrayBufferLike,
): Promise<DecodedImage> {
  const container = readContainer(path);
  const { fileType } = container;
  const inCodec = fileType === "jpeg" ? Math.min(shrink, 8) : 1;
  // The HEIF decoders turn the picture themselves.
  const orientation = container.orientation ? 1 : info.orientation;
  using file = Deno.openSync(path);
  const streamed = file.statSync().size > STREAM_BYTES && fileType !== "heic";
  const content = container.lacksEnd
    ? withEnding(Deno.readFileSync(path), container)
    : streamed
    ? file
    : Deno.readFileSync(path);
  try {
    const heic = fileType === "heic" ? await decodeHeic(content as Uint8Array, container) : undefined;
    const run = (options: object): Promise<Omit<DecodedImage, "orientation">> =>
      withVips((vips) => {
        const loaded = heic ? heicImage(vips, heic) : load(vips, content, options);
        return finish(vips, loaded, container, layer, size ? orientSize(size, orientation) : shrink / inCodec, buffer);
      }, { avif: fileType === "avif" });
    // libjpeg only warns when picture data is missing, but also warns of quirks that many cameras have.
    const source = fileType !== "jpeg" ? await run({}) : await run({ shrink: inCodec, fail_on: "warning" })
      .catch((error) => LOST_DATA.test(error.message) ? Promise.reject(error) : run({ shrink: inCodec }));
    return { ...source, orientation };
  } catch (cause) {
    throw new Error(`it is damaged or of an unsupported kind (${(cause as Error).message})`, { cause });
  }
}

/** A raw's embedded JPEG. It is in the colour space that the camera was set to, and seldom says so itself. */
export interface Preview {
  jpeg: Uint8Array;
  adobeRgb: boolean;
}

/** Decodes a raw's embedded JPEG to between 1 and 2 times `scale`. Nothing, if it is too small or of another shape. */
export function decodePreview(
  { jpeg, adobeRgb }: Preview,
  info: FileInfo,
  scale: number,
  buffer: ArrayBufferLike,
): Promise<DecodedImage | undefined> {
  const container = attempt(() => readJpeg(blockBytes(jpeg)));
  const stored = orientSize(info, info.orientation);
  const spare = container ? container.width / (stored.width * scale) : 0;
  const shape = container ? container.width / container.height / (stored.width / stored.height) : 0;
  if (!container || spare < 0.98 || Math.abs(shape - 1) > 0.03) return Promise.resolve(undefined);
  const shrink = 2 ** Math.max(0, Math.floor(Math.log2(spare)));
  const inCodec = Math.min(shrink, 8);
  return withVips((vips) => ({
    ...finish(vips, load(vips, jpeg, { shrink: inCodec }), container, "color", shrink / inCodec, buffer),
    ...(adobeRgb && !container.icc && { encoding: ADOBE_RGB }),
    orientation: info.orientation,
  })).catch(() => undefined);
}
