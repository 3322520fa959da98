import type { LibRawSettings } from "libraw-wasm";
import { type LibRawModule, type RawFile, type RawMetadata, startLibRaw } from "../workarounds/libraw_module.ts";
import { SRGB_TO_XYZ } from "./color_spaces.ts";
import { defined } from "./defined.ts";
import type { FileInfo, LibRawMetadata } from "./file_info.ts";
import { readGainMaps } from "./gain_maps.ts";
import { damaged } from "./header/bytes.ts";
import type { Container } from "./header/container.ts";
import { readWithoutPixels } from "./header/without_pixels.ts";
import { xyzToLight } from "./light.ts";
import { diagonal, IDENTITY, invert, isIdentity, type Matrix, multiply, transform } from "./matrix.ts";
import type { Size } from "./orientation.ts";
import type { Sensor } from "./raster.ts";

export type { RawFile, RawMetadata };

/** LibRaw's `flip` as an EXIF orientation. */
const ORIENTATIONS = [1, 2, 4, 3, 5, 8, 6, 7];

/** Linear camera values, unturned and unclipped. The binding ignores a `gamm` of fewer than six numbers. */
const LINEAR = {
  outputBps: 16,
  outputColor: 0,
  gamm: [1, 1, 0, 0, 0, 0],
  noAutoBright: true,
  userFlip: 0,
  highlight: 1,
};

/** In stops. Adobe has its own figure for each camera, and this is the commonest. */
const TYPICAL_BASELINE_EXPOSURE = 0.35;

const UNREAD = "it is damaged or truncated, or LibRaw does not know its camera or its compression";

let loading: Promise<LibRawModule> | undefined;

/** Opens a raw, from its path or from a function that gives its bytes, for the length of `use`. */
export async function withRaw<T>(
  file: string | (() => Uint8Array),
  settings: LibRawSettings,
  use: (raw: RawFile) => T,
): Promise<T> {
  loading ??= startLibRaw();
  const [{ LibRaw }, bytes] = await Promise.all([loading, typeof file === "string" ? Deno.readFile(file) : file]);
  const raw = new LibRaw();
  try {
    raw.open(bytes instanceof Uint8Array ? bytes : bytes(), { ...LINEAR, ...settings });
    return use(raw);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) loading = undefined;
    // C++ exceptions arrive as bare pointers, without their message.
    throw error instanceof Error ? error : new Error(UNREAD);
  } finally {
    if (loading) raw.delete();
  }
}

/** The part of the sensor that LibRaw takes for the picture. Unturned. */
export function visibleSize({ flip, width, height }: RawMetadata): Size {
  return flip >= 5 ? { width: height, height: width } : { width, height };
}

/** Where the picture lies in the visible area, unturned, once its pixels are stretched square. */
export function pictureArea(meta: RawMetadata): Size & { left: number; top: number } {
  const { width, height } = visibleSize(meta);
  const { cleft, ctop, cwidth, cheight } = meta.raw_inset_crops[0];
  const [left, top] = [cleft - meta.left_margin, ctop - meta.top_margin];
  // Every Canon sensor has a masked border, which LibRaw leaves in for the crop modes that it does not know.
  const masked = meta.camera_make === "Canon" && meta.filters > 0 && meta.left_margin + meta.top_margin === 0;
  const cropped = (meta.dng_version > 0 || masked) && cwidth > 0 && cheight > 0 && left >= 0 && top >= 0 &&
    left + cwidth <= width && top + cheight <= height;
  const stretch = [Math.max(1, meta.pixel_aspect), Math.max(1, 1 / meta.pixel_aspect)];
  const area = (cropped ? [left, top, cwidth, cheight] : [0, 0, width, height])
    .map((pixels, i) => Math.round(pixels * stretch[i % 2]));
  return { left: area[0], top: area[1], width: area[2], height: area[3] };
}

const usable = (gains: number[]): boolean => gains.slice(0, 3).every((gain) => gain > 0);

/** Whether the file says how the camera balanced it. If not, it is balanced for daylight. */
export const hasShotBalance = (meta: RawMetadata): boolean => meta.colors > 1 && usable(meta.color_data.cam_mul);

/** A camera's colour. Read it before processing, which overwrites the daylight multipliers. */
export function cameraColor(meta: RawMetadata): { gains: number[]; toSrgb: Matrix; sensor: Sensor } {
  const color = meta.color_data;
  const grey = meta.colors === 1;
  const daylight = !grey && usable(color.pre_mul) ? color.pre_mul.slice(0, 3) : [1, 1, 1];
  const shot = hasShotBalance(meta) ? color.cam_mul.slice(0, 3) : daylight;
  const gains = shot.map((gain) => gain / Math.max(...shot));
  const toSrgb = grey ? IDENTITY : color.rgb_cam.flatMap((row) => row.slice(0, 3));
  const fromXyz = multiply(
    diagonal(gains.map((gain, i) => gain / daylight[i])),
    invert(toSrgb),
    invert(SRGB_TO_XYZ),
  );
  const stated = color.dng_levels.baseline_exposure;
  const baseline = !meta.dng_version ? TYPICAL_BASELINE_EXPOSURE : Math.abs(stated) < 10 ? stated : 0;
  const sensor = {
    fromXyz,
    asShot: xyzToLight(transform(invert(fromXyz), [1, 1, 1])),
    saturation: Math.min(...gains),
    baselineExposure: baseline,
  };
  return { gains, toSrgb, sensor };
}

/** LibRaw names a camera that it does not recognise by its pixels, as in "2312x1720". */
function modelOf({ camera_model }: RawMetadata): string | undefined {
  return /^(\d+x\d+)?$/.test(camera_model) ? undefined : camera_model;
}

/** Why a raw that LibRaw opens would give a wrong picture, or none. */
function whyUndevelopable(meta: RawMetadata, { unreadCompression, opcodes }: Container): string | undefined {
  if (unreadCompression) return `it is compressed with ${unreadCompression}, which is not supported`;
  if (meta.colors !== 1 && meta.colors !== 3) return "its sensor has four colours, which is not supported";
  if (visibleSize(meta).height > meta.raw_height) {
    return "its sensor's pixels lie diagonally (Fujifilm's Super CCD), which is not supported";
  }
  if (meta.colors === 3 && !meta.dng_version && isIdentity(cameraColor(meta).toSrgb)) {
    return `LibRaw does not know the colours of the ${
      modelOf(meta) ?? "camera's sensor"
    }. Convert the file to DNG first`;
  }
  try {
    readGainMaps(opcodes);
  } catch (error) {
    return (error as Error).message;
  }
}

type RawHeader = Size & Partial<FileInfo> & { libRaw: LibRawMetadata };

/** A raw's stored size and what else LibRaw reads from its header. */
export function describeRaw(path: string, container: Container): Promise<RawHeader> {
  const { pixelRanges, exif } = container;
  const describe = (raw: RawFile): RawHeader => {
    const meta = raw.metadata(true);
    const { width, height } = pictureArea(meta);
    const { temp, tint } = cameraColor(meta).sensor.asShot;
    if (!Number.isFinite(tint)) throw damaged("its white balance or colour matrix makes no sense");
    return defined({
      width,
      height,
      orientation: ORIENTATIONS[meta.flip] ?? 1,
      bits: meta.color_data.raw_bps || undefined,
      make: meta.camera_make || undefined,
      camera: modelOf(meta),
      asShot: { temp: Math.round(temp), tint: Math.round(tint) + 0 },
      cannotDevelop: whyUndevelopable(meta, container),
      libRaw: {
        lens: meta.lens.Lens || meta.lens.makernotes.Lens,
        focalRange: [meta.lens.makernotes.MinFocal, meta.lens.makernotes.MaxFocal],
        iso: meta.iso_speed,
        // A CRW has no EXIF, and counts its local time in seconds.
        ...(!exif && {
          captured: new Date(Number(meta.timestamp) * 1000).toJSON()?.slice(0, 19),
          aperture: Number(meta.aperture.toPrecision(2)),
          shutterSpeed: Number(meta.shutter.toPrecision(3)),
          focalLength: Number(meta.focal_len.toPrecision(4)),
        }),
      },
    });
  };
  const whole = (): Promise<RawHeader> => withRaw(path, {}, describe);
  if (!pixelRanges?.length) return whole();
  return withRaw(() => readWithoutPixels(path, pixelRanges), {}, describe).catch(whole);
}
