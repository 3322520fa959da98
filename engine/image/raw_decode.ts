import { type Encoding, gammaCurve } from "./color_spaces.ts";
import type { Preview } from "./decode.ts";
import type { FileInfo } from "./file_info.ts";
import { applyGainMap, type GainMap, readGainMaps, rowCorrection } from "./gain_maps.ts";
import { readContainer } from "./header/read_container.ts";
import { cameraColor, hasShotBalance, pictureArea, type RawFile, type RawMetadata } from "./libraw.ts";
import { visibleSize, withRaw } from "./libraw.ts";
import { orientSize, type Size } from "./orientation.ts";
import { type DecodedImage, type Sensor } from "./raster.ts";
import { storeRecovered } from "./raw_highlights.ts";

/** A Bayer sensor's values. The arrays of four describe the 2 x 2 pattern, row by row. */
export interface Mosaic extends Size {
  buffer: ArrayBufferLike;
  /** 0 red, 1 green, 2 blue. */
  colors: number[];
  blacks: number[];
  /** Takes a value above black to 0 to 1, balanced as shot. */
  scales: number[];
  /** The balanced level at which each of red, green and blue saturates. */
  limits: number[];
  encoding: Encoding;
  orientation: number;
  sensor: Sensor;
}

/** The side of the patch that LibRaw processes so that we can read its black levels off the result. */
const PROBE = 48;
type Probe = [left: number, top: number, width: number, height: number];
/** LibRaw's number for this colour space. */
const ADOBE_RGB = 2;

const linear = (toSrgb: Encoding["toSrgb"]): Encoding => ({ curves: [{ parameters: gammaCurve(1) }], toSrgb });
const colorAt = ({ filters }: RawMetadata, x: number, y: number): number =>
  [0, 1, 2, 1][filters >>> ((y << 1 & 14 | x & 1) << 1) & 3];

function shadingOf(path: string, { fileType }: FileInfo): GainMap[] {
  return fileType === "dng" ? readGainMaps(readContainer(path).opcodes) : [];
}

function isBayer(meta: RawMetadata): boolean {
  const repeats = meta.filters === (meta.filters & 255) * 0x01010101;
  const diagonalGreens = [0, 1].some((x) => colorAt(meta, x, 0) === 1 && colorAt(meta, 1 - x, 1) === 1);
  return meta.filters > 1000 && repeats && diagonalGreens && meta.colors === 3 && meta.pixel_aspect === 1;
}

/**
 * The binding hides the black level of each colour, so it is measured: the difference between the sensor's values
 * and LibRaw's black-subtracted patch. Nothing, if that is not one constant for each place in the pattern.
 */
function measureBlacks(
  patch: Size & { data: ArrayLike<number> },
  valueAt: (x: number, y: number) => number,
  colors: number[],
): number[] | undefined {
  const found = colors.map(() => new Set<number>());
  // An odd step visits every place in the pattern.
  const step = Math.floor(Math.min(patch.width, patch.height) / PROBE) | 1;
  for (let y = 0; y < patch.height; y += step) {
    for (let x = 0; x < patch.width; x += step) {
      const place = (y & 1) * 2 + (x & 1);
      const processed = patch.data[(y * patch.width + x) * 3 + colors[place]];
      if (processed > 0) found[place].add(valueAt(x, y) - processed);
    }
  }
  return found.every(({ size }) => size === 1) ? found.map((blacks) => [...blacks][0]) : undefined;
}

/** Without a `probe`, LibRaw has processed the whole picture. */
function unpack(
  raw: RawFile,
  probe: Probe | undefined,
  info: FileInfo,
  shading: GainMap[],
  buffer: ArrayBufferLike,
): Mosaic | undefined {
  const meta = raw.metadata(true);
  // Panasonic marks dead pixels with zeros, which only LibRaw's own processing fills in.
  if (!isBayer(meta) || (!meta.dng_version && /Panasonic|Leica/i.test(meta.camera_make))) return undefined;
  const { gains, toSrgb, sensor } = cameraColor(meta);
  const [patch, plane] = [raw.imageData(), raw.rawImageData()];
  const [probeLeft, probeTop, probeWidth] = probe ?? [0, 0, visibleSize(meta).width];
  if (!plane || patch.width !== probeWidth) return undefined;
  const indexOf = (x: number, y: number): number => (meta.top_margin + y) * plane.raw_width + meta.left_margin + x;
  const pattern = (x: number, y: number): number[] => [0, 1, 2, 3].map((i) => colorAt(meta, x + i % 2, y + (i >> 1)));
  const measured = measureBlacks(patch, (x, y) => plane.data[indexOf(probeLeft + x, probeTop + y)], pattern(0, 0));
  if (!measured) return undefined;

  const { left, top, width, height } = pictureArea(meta);
  const values = new Uint16Array(buffer, 0, width * height);
  for (let y = 0; y < height; y++) {
    values.set(plane.data.subarray(indexOf(left, top + y), indexOf(left + width, top + y)), y * width);
  }
  const range = raw.metadata(true).color_data.maximum;
  // Many sensors saturate below their stated maximum, which would turn blown highlights pink.
  let peak = 0;
  for (let i = 0; i < values.length; i += 7) if (values[i] > peak) peak = values[i];
  const reached = (peak - Math.max(...measured)) / range;
  const colors = pattern(left, top);
  const saturation = reached > 0.75 ? Math.min(1, reached) : 1;
  const mosaic = {
    width,
    height,
    buffer,
    colors,
    blacks: measured.map((_, i) => measured[i ^ (top & 1) * 2 ^ left & 1]),
    scales: colors.map((color) => gains[color] / range),
    limits: gains.map((gain) => gain * saturation),
    encoding: linear(toSrgb),
    orientation: info.orientation,
    sensor,
  };
  const white = Math.min(...measured) + range * saturation;
  for (const map of shading) applyGainMap(map, mosaic, { left, top }, visibleSize(meta), white);
  return mosaic;
}

/** Unpacks a Bayer raw into `buffer`, to be demosaiced on every core. Nothing for any other kind of sensor. */
export async function readMosaic(path: string, info: FileInfo, buffer: ArrayBufferLike): Promise<Mosaic | undefined> {
  if (info.cannotDevelop) throw new Error(info.cannotDevelop);
  const { width, height } = orientSize(info, info.orientation);
  if (Math.min(width, height) < 4 * PROBE) return undefined;
  const shading = shadingOf(path, info);
  const read = (cropbox?: Probe): Promise<Mosaic | undefined> => {
    const settings = { ...(cropbox && { cropbox }), noAutoScale: true, noInterpolation: true, adjustMaximumThr: 0 };
    // If the fault is the file's, `processRaw` will meet it too.
    return withRaw(path, settings, (raw) => unpack(raw, cropbox, info, shading, buffer)).catch(() => undefined);
  };
  const mosaic = await read([width >> 5 << 4, height >> 5 << 4, PROBE, PROBE]);
  // A black centre shows no black levels. Gain maps are exact only on the mosaic, so they are worth a second try.
  return mosaic ?? (shading.length > 0 ? await read() : undefined);
}

/** Has LibRaw demosaic a raw of any kind, X-Trans and linear DNG among them, into `buffer`. */
export async function processRaw(
  path: string,
  info: FileInfo,
  halfSize: boolean,
  buffer: ArrayBufferLike,
): Promise<DecodedImage> {
  if (info.cannotDevelop) throw new Error(info.cannotDevelop);
  const bytes = await Deno.readFile(path);
  const shading = shadingOf(path, info);
  // Asked for a balance that the file lacks, LibRaw would guess one from the pixels.
  const useCameraWb = await withRaw(() => bytes, {}, (raw) => hasShotBalance(raw.metadata(true)));
  // Until the maps apply, the two greens may differ, which demosaicing would take for detail.
  const greenMatching = shading.some(({ pitch }) => pitch[0] > 1);
  return withRaw(() => bytes, { halfSize, useCameraWb, greenMatching, userQual: 2 }, (raw) => {
    const meta = raw.metadata(true);
    const { gains, toSrgb, sensor } = cameraColor(meta);
    const image = raw.imageData();
    const shrink = image.width < orientSize(info, info.orientation).width * 0.6 ? 2 : 1;
    const area = pictureArea(meta);
    const [left, top] = [Math.floor(area.left / shrink), Math.floor(area.top / shrink)];
    const width = Math.min(image.width - left, Math.floor(area.width / shrink));
    const height = Math.min(image.height - top, Math.floor(area.height / shrink));
    const row = new Float32Array(width * 3);
    const out = new Uint16Array(buffer);
    const data = image.data;
    const step = 3 / image.colors;
    const sensorColor = isBayer({ ...meta, pixel_aspect: 1 })
      ? (x: number, y: number): number => colorAt(meta, x, y)
      : undefined;
    const layout = {
      image,
      left,
      width,
      active: visibleSize(meta),
      mosaic: meta.filters > 0,
      sensorColor,
      limits: gains,
    };
    const corrections = shading.map((map) => rowCorrection(map, layout));
    for (let y = 0; y < height; y++) {
      const start = ((top + y) * image.width + left) * image.colors;
      for (let i = 0; i < row.length; i++) row[i] = data[start + (i / step | 0)] / 65535;
      for (const correct of corrections) correct(row, top + y);
      storeRecovered(row, gains, out, y * row.length);
    }
    return { width, height, bits: 16, buffer, encoding: linear(toSrgb), orientation: info.orientation, sensor };
  });
}

/** The JPEG that the camera put in a raw, if it did. */
export function embeddedPreview(path: string): Promise<Preview | undefined> {
  return withRaw(path, {}, (raw) => {
    const thumbnail = raw.thumbnailData();
    const meta = raw.metadata(true);
    const adobeRgb = !meta.dng_version && meta.metadata_common.ColorSpace === ADOBE_RGB;
    return thumbnail?.format === "jpeg" ? { jpeg: thumbnail.data, adobeRgb } : undefined;
  });
}
