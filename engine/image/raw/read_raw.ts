// The one way from a raw file to its sensor's values, with every correction that belongs before demosaicing.
import { orWarn } from "../attempt.ts";
import { clamp } from "../clamp.ts";
import type { FileInfo } from "../file_info.ts";
import { blockBytes } from "../header/bytes.ts";
import type { Container } from "../header/container.ts";
import { containerOf } from "../header/read_container.ts";
import { tagNumbers } from "../header/tiff_directory.ts";
import { diagonal, invert, keepWhite, multiply, transform, type Vector } from "../matrix.ts";
import type { Sensor } from "../raster.ts";
import { fixBadPixels, fixMarkedPixels } from "./bad_pixels.ts";
import { type ColorProfile, lightOf, matrixProfile } from "./color_profile.ts";
import { JPEG_XL } from "./storage.ts";
import { fitMatrix, jpegCells, sensorCells } from "./fit_color.ts";
import { applyGainMaps, type GainMap, readGainMap } from "./gain_maps.ts";
import { GAIN_TABLE_TAGS, type GainTable, readGainTable } from "./gain_table.ts";
import { measureLateralAberration, measureNoise, sensorPatches } from "./inspect_patches.ts";
import { withoutJpegXl } from "./jpeg_xl.ts";
import { cameraColor, colorAt, hasBayerPattern, lacksColors } from "./libraw.ts";
import { type Opcode, OPCODES, readOpcodes } from "./opcodes.ts";
import type { SensorPlace } from "./sensor_place.ts";
import type { SensorValues } from "./sensor_values.ts";
import { embeddedPreview, type Unpacked, unpackFullColor, unpackMosaic } from "./unpack.ts";

const COMPRESSION = 259;
const LOSSY_JPEG = 34892;
const SUPPORTED_OPCODES = Object.values(OPCODES).filter((id) => id !== OPCODES.mapPolynomial);
/** In stops. Adobe has its own figure for each camera, and this is the commonest. */
const TYPICAL_BASELINE_EXPOSURE = 0.35;

export interface RawData {
  values: SensorValues;
  sensor: Sensor;
  /** As `measureLateralAberration` gives it. */
  aberration?: number[][];
  /** What was left out or guessed, each as a clause about the photo. */
  warnings: string[];
}

/** The channels at a share of the picture's width and height, from 0 to 1 and not balanced. */
function channelReader(
  { buffer, width, height, pattern, blacks, channels, ranges }: Unpacked,
): (x: number, y: number) => number[] {
  const samples = new Uint16Array(buffer);
  return (x, y) => {
    const at = (Math.floor(y * (height - 1)) & ~1) * width + (Math.floor(x * (width - 1)) & ~1);
    return ranges.map((range, channel) => {
      if (!pattern) return samples[channels * at + channel] / range;
      const site = pattern.indexOf(channel);
      return (samples[at + (site >> 1) * width + (site & 1)] - blacks[site]) / range;
    });
  };
}

/** The rows of a matrix from the sensor's channels, not balanced, to linear sRGB. */
async function fittedRows(path: string, unpacked: Unpacked, warnings: string[]): Promise<number[][]> {
  const preview = await embeddedPreview(path);
  if (!preview) throw new Error("its camera's colours are not known, and it has no JPEG to show them");
  warnings.push("its camera's colours are not known, so they were fitted to the JPEG inside it");
  return fitMatrix(sensorCells(channelReader(unpacked)), await jpegCells(preview.jpeg, unpacked));
}

/** Turns four channels into linear sRGB in `buffer`. What is blown in any of them fades to white. */
function reduceToThree(unpacked: Unpacked, rows: number[][], buffer: ArrayBufferLike): Unpacked {
  const { width, height, ranges } = unpacked;
  const [from, to] = [new Uint16Array(unpacked.buffer), new Uint16Array(buffer)];
  const factors = rows.map((row) => row.map((factor, c) => 65535 * factor / ranges[c]));
  for (let pixel = 0, at = 0; pixel < width * height; pixel++, at += 4) {
    const fullest = Math.max(
      from[at] / ranges[0],
      from[at + 1] / ranges[1],
      from[at + 2] / ranges[2],
      from[at + 3] / ranges[3],
    );
    const blown = clamp(10 * fullest - 8.8, 0, 1);
    for (let c = 0; c < 3; c++) {
      const f = factors[c], value = f[0] * from[at] + f[1] * from[at + 1] + f[2] * from[at + 2] + f[3] * from[at + 3];
      to[3 * pixel + c] = clamp(value + blown * (65535 - value), 0, 65535);
    }
  }
  return { ...unpacked, buffer, channels: 3, ranges: [65535, 65535, 65535] };
}

/** LibRaw's matrix for four colours, which expects them balanced. */
function knownRows({ meta, ranges }: Unpacked): number[][] {
  return meta.color_data.rgb_cam.map((row) => row.map((factor, c) => factor * ranges[c] / Math.min(...ranges)));
}

/** `exposure` is the baseline that makes the photo as bright as its JPEG, in stops. */
function fittedColor(rows: number[][]): { profile: ColorProfile; neutral: Vector; exposure: number } {
  const white = transform(invert(rows.flat()), [1, 1, 1]);
  const neutral = white.map((value) => value / Math.max(...white));
  if (!neutral.every((value) => value > 0.05)) {
    throw new Error("its camera's colours are not known, and do not fit its JPEG");
  }
  const profile = matrixProfile(keepWhite(multiply(rows.flat(), diagonal(neutral))), neutral);
  return { profile, neutral, exposure: -Math.log2(Math.max(...white)) };
}

/** A lossy DNG stores its values under a curve, which its decoder takes off. No other polynomial is applied. */
function isAppliedInDecoding({ id, list }: Opcode, compression?: number): boolean {
  return id === OPCODES.mapPolynomial && list === 2 && (compression === JPEG_XL || compression === LOSSY_JPEG);
}

/** Applies the opcodes that act on single values. Those for the lens's geometry are applied when the picture is sampled. */
function applyOpcodes(
  opcodes: Opcode[],
  maps: GainMap[],
  values: SensorValues,
  { meta, place }: Unpacked,
  warnings: string[],
): void {
  for (const opcode of opcodes) {
    const fixesPixels = [OPCODES.fixBadPixelsConstant, OPCODES.fixBadPixelsList].includes(opcode.id);
    if (fixesPixels && values.pattern) {
      orWarn(warnings, "list of bad pixels", () => fixBadPixels(opcode, values, place));
    } else if (!opcode.optional && !SUPPORTED_OPCODES.includes(opcode.id)) {
      warnings.push(`it asks for DNG opcode ${opcode.id}, which is not supported and was left out`);
    }
  }
  // Panasonic marks dead pixels with zeros.
  if (values.pattern && !meta.dng_version && /Panasonic|Leica/i.test(meta.camera_make)) fixMarkedPixels(values, 0);
  const sensor = { wasMosaic: meta.filters > 0, colorAt: hasBayerPattern(meta) ? colorAt.bind(null, meta) : undefined };
  applyGainMaps(maps, values, place, sensor);
}

function gainTableOf({ directories }: Container, place: SensorPlace, warnings: string[]): GainTable | undefined {
  const second = directories?.main.get(GAIN_TABLE_TAGS.second);
  const entry = second ?? directories?.picture.get(GAIN_TABLE_TAGS.first);
  return entry && orWarn(warnings, "gain table", () => readGainTable(entry, entry === second, place));
}

function baselineExposureOf({ meta }: Unpacked): number {
  if (!meta.dng_version) return TYPICAL_BASELINE_EXPOSURE;
  const stated = meta.color_data.dng_levels.baseline_exposure;
  return Math.abs(stated) < 10 ? stated : 0;
}

/** Reads a raw of any kind into a buffer of `sensorBytes`. `halfSize` lets LibRaw save time on a sensor that it has to demosaic. */
export async function readRaw(
  path: string,
  info: FileInfo,
  halfSize: boolean,
  buffer: ArrayBufferLike,
): Promise<RawData> {
  if (info.cannotDevelop) throw new Error(info.cannotDevelop);
  const warnings: string[] = [];
  let file: Uint8Array = await Deno.readFile(path);
  const container = containerOf(blockBytes(file), path);
  const dng = container.fileType === "dng" ? container.directories : undefined;
  const compression = dng && tagNumbers(dng.picture, COMPRESSION)[0];
  const opcodes = readOpcodes(dng?.picture, warnings).filter((opcode) => !isAppliedInDecoding(opcode, compression));
  // One map without the others would tint the picture.
  const maps =
    orWarn(warnings, "gain map", () => opcodes.filter(({ id }) => id === OPCODES.gainMap).map(readGainMap)) ?? [];
  if (dng && compression === JPEG_XL) file = await withoutJpegXl(file, dng);

  // Until the maps apply, the two greens may differ, which LibRaw's demosaicing would take for detail.
  const greensDiffer = maps.some(({ pitch }) => pitch[0] > 1);
  let unpacked = info.demosaicedByLibRaw
    ? await unpackFullColor(file, info, { halfSize, greensDiffer }, buffer)
    : await unpackMosaic(file, info, buffer);
  const fitted = lacksColors(unpacked.meta) ? await fittedRows(path, unpacked, warnings) : undefined;
  const { profile, neutral, exposure = baselineExposureOf(unpacked) } = fitted && unpacked.channels === 3
    ? fittedColor(fitted)
    : { ...cameraColor(unpacked.meta, container, warnings), exposure: undefined };
  if (unpacked.channels > 3) unpacked = reduceToThree(unpacked, fitted ?? knownRows(unpacked), buffer);

  const { width, height, pattern, blacks, ranges, saturation } = unpacked;
  const gains = neutral.map((share) => Math.min(...neutral) / share);
  const scales = gains.map((gain, color) => gain / ranges[color]);
  const values = { width, height, buffer, pattern, blacks, scales, limits: gains.map((gain) => gain * saturation) };
  applyOpcodes(opcodes, maps, values, unpacked, warnings);
  const sensor = {
    profile,
    neutral,
    asShot: lightOf(profile, neutral),
    saturation: Math.min(...gains),
    baselineExposure: exposure,
    gainTable: gainTableOf(container, unpacked.place, warnings),
    noise: measureNoise(sensorPatches(values)),
  };
  return { values, sensor, aberration: measureLateralAberration(sensorPatches(values)), warnings };
}
