import type { LibRawSettings } from "libraw-wasm";
import { type LibRawModule, type RawFile, type RawMetadata, startLibRaw } from "../../workarounds/libraw_module.ts";
import { D65 } from "../color_spaces.ts";
import { defined } from "../defined.ts";
import type { FileInfo, LibRawMetadata } from "../file_info.ts";
import { damaged } from "../header/bytes.ts";
import type { Container } from "../header/container.ts";
import { readWithoutPixels } from "../header/without_pixels.ts";
import { xyzToLight } from "../light.ts";
import { IDENTITY, isIdentity, type Vector } from "../matrix.ts";
import type { Size } from "../orientation.ts";
import { type ColorProfile, lightOf, matrixProfile } from "./color_profile.ts";
import { readColorProfile } from "./dng_profile.ts";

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

/** 0 red, 1 green, 2 blue, at a pixel of a Bayer sensor's visible area. */
export const colorAt = ({ filters }: RawMetadata, x: number, y: number): number =>
  [0, 1, 2, 1][filters >>> ((y << 1 & 14 | x & 1) << 1) & 3];

export function hasBayerPattern(meta: RawMetadata): boolean {
  const repeats = meta.filters === (meta.filters & 255) * 0x01010101;
  const diagonalGreens = [0, 1].some((x) => colorAt(meta, x, 0) === 1 && colorAt(meta, 1 - x, 1) === 1);
  return meta.filters > 1000 && repeats && diagonalGreens && meta.colors === 3;
}

/** Whether we demosaic the sensor ourselves. LibRaw does the rest, and stretches pixels that are not square. */
const isPlainMosaic = (meta: RawMetadata): boolean => hasBayerPattern(meta) && meta.pixel_aspect === 1;

const toSrgbOf = ({ color_data }: RawMetadata): number[] => color_data.rgb_cam.flatMap((row) => row.slice(0, 3));

/** Whether LibRaw has no matrix for the camera, so that one must be fitted to its JPEG. */
export const lacksColors = (meta: RawMetadata): boolean =>
  meta.colors > 1 && isIdentity(toSrgbOf(meta)) && (meta.colors > 3 || !meta.dng_version);

/** What the sensor records of white, with 1 in the strongest channel, from gains that balance it. */
const neutralFor = (gains: number[]): Vector => gains.map((gain) => Math.min(...gains) / gain);

/**
 * A camera's colour, and what it recorded of white. A sensor with one or four colours counts as sRGB, which it is turned
 * into. Read this before processing, which overwrites the daylight multipliers.
 */
export function cameraColor(
  meta: RawMetadata,
  container: Container,
  warnings: string[],
): { profile: ColorProfile; neutral: Vector } {
  if (meta.colors !== 3) return { profile: matrixProfile(IDENTITY, [1, 1, 1]), neutral: [1, 1, 1] };
  const { pre_mul, cam_mul } = meta.color_data;
  const daylight = neutralFor(usable(pre_mul) ? pre_mul.slice(0, 3) : [1, 1, 1]);
  const stated = container.fileType === "dng" ? readColorProfile(container.directories!.main, warnings) : undefined;
  return {
    profile: stated ?? matrixProfile(toSrgbOf(meta), daylight),
    neutral: hasShotBalance(meta) ? neutralFor(cam_mul.slice(0, 3)) : daylight,
  };
}

/** LibRaw names a camera that it does not recognise by its pixels, as in "2312x1720". */
function modelOf({ camera_model }: RawMetadata): string | undefined {
  return /^(\d+x\d+)?$/.test(camera_model) ? undefined : camera_model;
}

/** Why a raw that LibRaw opens would give a wrong picture, or none. */
function whyUndevelopable(meta: RawMetadata, { unreadStorage }: Container): string | undefined {
  if (unreadStorage) return `${unreadStorage}, which is not supported`;
  if (visibleSize(meta).height > meta.raw_height) {
    return "its sensor's pixels lie diagonally (Fujifilm's Super CCD), which is not supported";
  }
  if (lacksColors(meta) && !meta.thumb_width) {
    const camera = modelOf(meta) ?? "camera's sensor";
    return `LibRaw does not know the colours of the ${camera}, and it has no JPEG to show them. Convert it to DNG first`;
  }
}

type RawHeader = Size & Partial<FileInfo> & { libRaw: LibRawMetadata };

/** A raw's stored size and what else LibRaw reads from its header. */
export function describeRaw(path: string, container: Container): Promise<RawHeader> {
  const { pixelRanges, exif } = container;
  const describe = (raw: RawFile): RawHeader => {
    const meta = raw.metadata(true);
    const { width, height } = pictureArea(meta);
    const { profile, neutral } = cameraColor(meta, container, []);
    // A fitted matrix takes whatever the JPEG shows as white for daylight.
    const { temp, tint } = lacksColors(meta) ? xyzToLight(D65) : lightOf(profile, neutral);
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
      demosaicedByLibRaw: !isPlainMosaic(meta) || undefined,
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
