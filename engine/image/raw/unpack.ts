// Has LibRaw unpack a raw: into a mosaic for a Bayer sensor, and into full colour for any other.
import type { Preview } from "../decode.ts";
import type { FileInfo } from "../file_info.ts";
import { orientSize, type Size } from "../orientation.ts";
import { colorAt, hasShotBalance, pictureArea, type RawFile, type RawMetadata } from "./libraw.ts";
import { visibleSize, withRaw } from "./libraw.ts";
import type { SensorPlace } from "./sensor_place.ts";

/** A picture as LibRaw gave it, before its colours are known. */
export interface Unpacked extends Size {
  buffer: ArrayBufferLike;
  /** LibRaw's metadata from before any processing. */
  meta: RawMetadata;
  place: SensorPlace;
  /** As in `SensorValues`. */
  pattern?: number[];
  blacks: number[];
  /** How many values each pixel has. */
  channels: number;
  /** For each channel, the value above black that stands for the sensor's stated maximum. */
  ranges: number[];
  /** The share of that maximum at which the sensor really saturates. */
  saturation: number;
}

/** The side of the patch that LibRaw processes so that we can read its black levels off the result. */
const PROBE = 48;
type Probe = [left: number, top: number, width: number, height: number];
/** LibRaw's number for this colour space. */
const ADOBE_RGB = 2;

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

function placeOf(meta: RawMetadata): SensorPlace {
  const { left, top, width, height } = pictureArea(meta);
  const [across, down] = [Math.max(1, meta.pixel_aspect), Math.max(1, 1 / meta.pixel_aspect)];
  return {
    active: { ...visibleSize(meta), left: meta.left_margin, top: meta.top_margin },
    picture: { left: left / across, top: top / down, width: width / across, height: height / down },
  };
}

const patternAt = (meta: RawMetadata, x: number, y: number): number[] =>
  [0, 1, 2, 3].map((i) => colorAt(meta, x + i % 2, y + (i >> 1)));

/** Copies the sensor's own values. Returns their black levels, or nothing if the probe does not show them. */
function copyStoredValues(raw: RawFile, meta: RawMetadata, probe: Probe, values: Uint16Array): number[] | undefined {
  const [patch, plane] = [raw.imageData(), raw.rawImageData()];
  if (!plane || patch.width !== probe[2]) return undefined;
  const indexOf = (x: number, y: number): number => (meta.top_margin + y) * plane.raw_width + meta.left_margin + x;
  const blacks = measureBlacks(patch, (x, y) => plane.data[indexOf(probe[0] + x, probe[1] + y)], patternAt(meta, 0, 0));
  if (!blacks) return undefined;
  const { left, top, width, height } = pictureArea(meta);
  for (let y = 0; y < height; y++) {
    values.set(plane.data.subarray(indexOf(left, top + y), indexOf(left + width, top + y)), y * width);
  }
  return blacks.map((_, i) => blacks[i ^ (top & 1) * 2 ^ left & 1]);
}

/** Copies the values that LibRaw has taken the black levels off, which takes it several times as long. */
function copyProcessedValues(raw: RawFile, meta: RawMetadata, values: Uint16Array): number[] {
  const { data, width: stride } = raw.imageData();
  const { left, top, width, height } = pictureArea(meta);
  const pattern = patternAt(meta, left, top);
  for (let y = 0; y < height; y++) {
    for (let x = 0, from = 3 * ((top + y) * stride + left); x < width; x++, from += 3) {
      values[y * width + x] = data[from + pattern[(y & 1) * 2 + (x & 1)]];
    }
  }
  return [0, 0, 0, 0];
}

function readMosaic(raw: RawFile, probe: Probe | undefined, buffer: ArrayBufferLike): Unpacked | undefined {
  const meta = raw.metadata(true);
  const { left, top, width, height } = pictureArea(meta);
  const values = new Uint16Array(buffer, 0, width * height);
  const blacks = probe ? copyStoredValues(raw, meta, probe, values) : copyProcessedValues(raw, meta, values);
  if (!blacks) return undefined;
  const range = raw.metadata(true).color_data.maximum;
  // Many sensors saturate below their stated maximum, which would turn blown highlights pink.
  let peak = 0;
  for (let i = 0; i < values.length; i += 7) if (values[i] > peak) peak = values[i];
  const reached = (peak - Math.max(...blacks)) / range;
  return {
    ...{ width, height, buffer, meta, blacks },
    place: placeOf(meta),
    pattern: patternAt(meta, left, top),
    channels: 3,
    ranges: [range, range, range],
    saturation: reached > 0.75 ? Math.min(1, reached) : 1,
  };
}

export async function unpackMosaic(file: Uint8Array, info: FileInfo, buffer: ArrayBufferLike): Promise<Unpacked> {
  const read = (cropbox?: Probe): Promise<Unpacked | undefined> => {
    const settings = { ...(cropbox && { cropbox }), noAutoScale: true, noInterpolation: true, adjustMaximumThr: 0 };
    return withRaw(() => file, settings, (raw) => readMosaic(raw, cropbox, buffer));
  };
  const { width, height } = orientSize(info, info.orientation);
  const probe: Probe = [width >> 5 << 4, height >> 5 << 4, PROBE, PROBE];
  // If the fault is the file's, the second try will meet it too.
  const quick = Math.min(width, height) < 4 * PROBE ? undefined : await read(probe).catch(() => undefined);
  return quick ?? (await read())!;
}

/** The gains that LibRaw has balanced the channels with, of which the largest is 1. */
function appliedGains(meta: RawMetadata): number[] {
  const { cam_mul, pre_mul } = meta.color_data;
  const gains = (hasShotBalance(meta) ? cam_mul : pre_mul).slice(0, meta.colors).map((gain) => gain > 0 ? gain : 1);
  return gains.map((gain) => gain / Math.max(...gains));
}

/** `buffer` has room for three channels. A sensor with four colours gets a buffer of its own. */
export async function unpackFullColor(
  file: Uint8Array,
  info: FileInfo,
  { halfSize, greensDiffer }: { halfSize: boolean; greensDiffer: boolean },
  buffer: ArrayBufferLike,
): Promise<Unpacked> {
  // Asked for a balance that the file lacks, LibRaw would guess one from the pixels.
  const useCameraWb = await withRaw(() => file, {}, (raw) => hasShotBalance(raw.metadata(true)));
  return withRaw(() => file, { halfSize, useCameraWb, greenMatching: greensDiffer, userQual: 2 }, (raw) => {
    const meta = raw.metadata(true);
    const image = raw.imageData();
    const shrink = image.width < orientSize(info, info.orientation).width * 0.6 ? 2 : 1;
    const area = pictureArea(meta);
    const [left, top] = [Math.floor(area.left / shrink), Math.floor(area.top / shrink)];
    const width = Math.min(image.width - left, Math.floor(area.width / shrink));
    const height = Math.min(image.height - top, Math.floor(area.height / shrink));
    const channels = Math.max(3, image.colors), line = width * channels;
    const out = channels > 3 ? new Uint16Array(line * height) : new Uint16Array(buffer);
    for (let y = 0; y < height; y++) {
      const start = ((top + y) * image.width + left) * image.colors;
      if (image.colors > 1) out.set(image.data.subarray(start, start + line), y * line);
      else for (let i = 0; i < line; i++) out[y * line + i] = image.data[start + (i / 3 | 0)];
    }
    const ranges = (image.colors > 1 ? appliedGains(meta) : [1, 1, 1]).map((gain) => 65535 * gain);
    return {
      width,
      height,
      buffer: out.buffer,
      meta,
      place: placeOf(meta),
      blacks: [0, 0, 0, 0],
      channels,
      ranges,
      saturation: 1,
    };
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
