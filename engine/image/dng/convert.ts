import { Buffer } from "node:buffer";
import type { FileInfo } from "../file_info.ts";
import type { TiffEntry } from "../header/tiff_directory.ts";
import { diagonal, multiply } from "../matrix.ts";
import type { Size } from "../orientation.ts";
import type { Sensor } from "../raster.ts";
import { type Mosaic, processRaw, readMosaic } from "../raw_decode.ts";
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
};
const [CFA, LINEAR_RAW, D65] = [32803, 34892, 21];
/** A TIFF header and an empty directory, which `tiffWithExif` replaces. The pixels follow. */
const HEADER = Buffer.from("II*\0\x08\0\0\0\0\0\0\0\0\0\0\0", "latin1");

type Tags = Partial<Record<keyof typeof TAGS, TiffEntry>>;

/** Sensor values, and the gains that balance them as shot. */
interface RawData extends Size {
  samples: number;
  gains: number[];
  sensor: Sensor;
  tags: Tags;
}

/** An uncompressed DNG: a Bayer sensor's own values, or for any other sensor, linear demosaiced ones. */
export async function convertToDng(
  path: string,
  info: FileInfo,
  exif: ExifToWrite = { main: new Map(), photo: new Map(), gps: new Map() },
): Promise<Uint8Array> {
  const buffer = new ArrayBuffer(info.width * info.height * 6);
  const mosaic = await readMosaic(path, info, buffer);
  const { width, height, samples, gains, sensor, tags } = mosaic
    ? bayerData(mosaic)
    : await linearData(path, info, buffer);
  const pixels = new Uint8Array(buffer, 0, width * height * samples * 2);
  const neutral = gains.map((gain) => Math.min(...gains) / gain);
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
    ColorMatrix1: decimalEntry(unitScale(multiply(diagonal(neutral), sensor.fromXyz))),
    CalibrationIlluminant1: shortEntry(D65),
    AsShotNeutral: decimalEntry(neutral, { signed: false }),
    ...tags,
  };
  for (const [name, entry] of Object.entries(all)) exif.main.set(TAGS[name as keyof Tags], entry);
  return tiffWithExif(Buffer.concat([HEADER, pixels]), exif);
}

function bayerData({ width, height, colors, blacks, scales, limits, sensor }: Mosaic): RawData {
  const gains = [0, 1, 2].map((color) => scales[colors.indexOf(color)]);
  // Where the sensor saturates early, white is put there, and the exposure makes up for it.
  const reached = Math.max(...limits);
  const tags = {
    PhotometricInterpretation: shortEntry(CFA),
    CFARepeatPatternDim: shortEntry(2, 2),
    CFAPattern: byteEntry(...colors),
    BlackLevelRepeatDim: shortEntry(2, 2),
    BlackLevel: shortEntry(...blacks),
    WhiteLevel: longEntry(Math.round(Math.min(...blacks) + reached / Math.max(...gains))),
    BaselineExposure: decimalEntry([sensor.baselineExposure + Math.log2(reached)]),
  };
  return { width, height, samples: 1, gains, sensor, tags };
}

/** These values are balanced already, and scaled down to leave room for the channel with the highest gain. */
async function linearData(path: string, info: FileInfo, buffer: ArrayBuffer): Promise<RawData> {
  const { width, height, sensor } = await processRaw(path, info, false, buffer);
  const tags = {
    PhotometricInterpretation: shortEntry(LINEAR_RAW),
    BaselineExposure: decimalEntry([sensor!.baselineExposure - Math.log2(sensor!.saturation)]),
  };
  return { width, height, samples: 3, gains: [1, 1, 1], sensor: sensor!, tags };
}

/** By convention, white under the calibration light gives 1 in the strongest channel. */
function unitScale(matrix: readonly number[]): number[] {
  const white = [0, 3, 6].map((row) => 0.9505 * matrix[row] + matrix[row + 1] + 1.089 * matrix[row + 2]);
  return matrix.map((value) => value / Math.max(...white));
}
