import { Buffer } from "node:buffer";
import type { FileInfo } from "../file_info.ts";
import type { TiffEntry } from "../header/tiff_directory.ts";
import { diagonal, multiply } from "../matrix.ts";
import { calibrationAt, unitScale } from "../raw/color_profile.ts";
import { type RawData, readRaw } from "../raw/read_raw.ts";
import { sensorBytes } from "../raw/sensor_values.ts";
import {
  byteEntry,
  decimalEntry,
  type ExifToWrite,
  longEntry,
  shortEntry,
  textEntry,
  tiffWithExif,
} from "../tiff_writer.ts";

/** Tag numbers, from the TIFF and DNG specifications. */
const TAGS = {
  NewSubfileType: 254,
  ImageWidth: 256,
  ImageLength: 257,
  BitsPerSample: 258,
  Compression: 259,
  PhotometricInterpretation: 262,
  Make: 271,
  Model: 272,
  StripOffsets: 273,
  SamplesPerPixel: 277,
  RowsPerStrip: 278,
  StripByteCounts: 279,
  PlanarConfiguration: 284,
  CFARepeatPatternDim: 33421,
  CFAPattern: 33422,
  DNGVersion: 50706,
  DNGBackwardVersion: 50707,
  UniqueCameraModel: 50708,
  BlackLevelRepeatDim: 50713,
  BlackLevel: 50714,
  WhiteLevel: 50717,
  ColorMatrix1: 50721,
  AsShotNeutral: 50728,
  BaselineExposure: 50730,
  CalibrationIlluminant1: 50778,
  ForwardMatrix1: 50964,
};
const [CFA, LINEAR_RAW, D65] = [32803, 34892, 21];
/** A TIFF header and an empty directory, which `tiffWithExif` replaces. The pixels follow. */
const HEADER = Buffer.from("II*\0\x08\0\0\0\0\0\0\0\0\0\0\0", "latin1");

type Tags = Partial<Record<keyof typeof TAGS, TiffEntry>>;

/** An uncompressed DNG: a Bayer sensor's own values, or for any other sensor, linear demosaiced ones. */
export async function convertToDng(
  path: string,
  info: FileInfo,
  exif: ExifToWrite = { main: new Map(), photo: new Map(), gps: new Map() },
): Promise<Uint8Array> {
  const raw = await readRaw(path, info, false, new ArrayBuffer(sensorBytes(info)));
  const { width, height, buffer, pattern } = raw.values;
  const samples = pattern ? 1 : 3;
  const pixels = new Uint8Array(buffer, 0, width * height * samples * 2);
  const [make, model] = [info.make ?? "Unknown", info.camera ?? "Unknown"];
  const all: Tags = {
    NewSubfileType: longEntry(0),
    ImageWidth: longEntry(width),
    ImageLength: longEntry(height),
    BitsPerSample: shortEntry(...Array(samples).fill(16)),
    Compression: shortEntry(1),
    Make: textEntry(make),
    Model: textEntry(model),
    StripOffsets: longEntry(HEADER.length),
    SamplesPerPixel: shortEntry(samples),
    RowsPerStrip: longEntry(height),
    StripByteCounts: longEntry(pixels.length),
    PlanarConfiguration: shortEntry(1),
    DNGVersion: byteEntry(1, 4, 0, 0),
    DNGBackwardVersion: byteEntry(1, 1, 0, 0),
    UniqueCameraModel: textEntry(model.startsWith(make.split(" ")[0]) ? model : `${make} ${model}`),
    ...colorTags(raw),
    ...pattern ? mosaicTags(raw, pattern) : linearTags(raw),
  };
  for (const [name, entry] of Object.entries(all)) exif.main.set(TAGS[name as keyof Tags], entry);
  return tiffWithExif(Buffer.concat([HEADER, pixels]), exif);
}

function colorTags({ values, sensor }: RawData): Tags {
  const { fromXyz, forwardMatrix } = calibrationAt(sensor.profile, sensor.asShot.temp);
  // Values that LibRaw has demosaiced are balanced already, so white is what their scales leave of it.
  const white = values.scales.map((scale) => Math.min(...values.scales) / scale);
  const balance = diagonal(white.map((share, color) => share / sensor.neutral[color]));
  return {
    ColorMatrix1: decimalEntry(unitScale(multiply(balance, fromXyz))),
    ...(forwardMatrix && { ForwardMatrix1: decimalEntry(forwardMatrix) }),
    CalibrationIlluminant1: shortEntry(D65),
    AsShotNeutral: decimalEntry(white, { signed: false }),
  };
}

function mosaicTags({ values: { blacks, scales, limits }, sensor }: RawData, pattern: number[]): Tags {
  // Where the sensor saturates early, white is put there, and the exposure makes up for it.
  const reached = Math.max(...limits);
  return {
    PhotometricInterpretation: shortEntry(CFA),
    CFARepeatPatternDim: shortEntry(2, 2),
    CFAPattern: byteEntry(...pattern),
    BlackLevelRepeatDim: shortEntry(2, 2),
    BlackLevel: shortEntry(...blacks),
    WhiteLevel: longEntry(Math.round(Math.min(...blacks) + reached / Math.max(...scales))),
    BaselineExposure: decimalEntry([sensor.baselineExposure + Math.log2(reached)]),
  };
}

/** These values are scaled down to leave room for the channel with the highest gain. */
function linearTags({ values: { scales }, sensor }: RawData): Tags {
  const fullScale = 65535 * Math.min(...scales) / sensor.saturation;
  return {
    PhotometricInterpretation: shortEntry(LINEAR_RAW),
    WhiteLevel: longEntry(65535, 65535, 65535),
    BaselineExposure: decimalEntry([sensor.baselineExposure + Math.log2(fullScale)]),
  };
}
