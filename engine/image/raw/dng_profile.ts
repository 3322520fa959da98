// Reads the colour tags of a DNG. A .dcp file holds the same tags.
import { orWarn } from "../attempt.ts";
import { blockBytes, latin } from "../header/bytes.ts";
import { openTiff, tagNumbers, tagText, type TiffDirectory } from "../header/tiff_directory.ts";
import { diagonal, IDENTITY, invert, type Matrix, multiply } from "../matrix.ts";
import { type Calibration, type ColorProfile, type HueTable, unitScale } from "./color_profile.ts";

/** Where there are two tags, the second is for the second illuminant. */
const TAGS = {
  camera: 50708,
  colorMatrix: [50721, 50722],
  cameraCalibration: [50723, 50724],
  analogBalance: 50727,
  illuminant: [50778, 50779],
  cameraSignature: 50931,
  profileSignature: 50932,
  name: 50936,
  hueDimensions: 50937,
  hueData: [50938, 50939],
  toneCurve: 50940,
  forwardMatrix: [50964, 50965],
  lookDimensions: 50981,
  lookData: 50982,
  hueEncoding: 51107,
  lookEncoding: 51108,
  exposureOffset: 51109,
};

/** Kelvin by EXIF's code for a light source, as the DNG SDK has it. */
// deno-fmt-ignore
const ILLUMINANTS: Record<number, number> = {
  1: 5500, 2: 4150, 3: 2850, 4: 5500, 9: 5500, 10: 6500, 11: 7500, 12: 6400, 13: 5050, 14: 4150, 15: 3525, 16: 2925,
  17: 2850, 18: 5500, 19: 6500, 20: 5500, 21: 6500, 22: 7500, 23: 5000, 24: 3200,
};

function check(holds: boolean): void {
  if (!holds) throw new RangeError();
}

/** Nothing if the tag is missing. Throws if it is no usable 3 x 3 matrix. */
function readMatrix(tags: TiffDirectory, tag: number): Matrix | undefined {
  const matrix = tagNumbers(tags, tag);
  if (matrix.length === 0) return undefined;
  check(matrix.length === 9 && [...matrix, ...invert(matrix)].every((value) => Math.abs(value) < 100));
  return matrix;
}

/** Older profiles leave out the entries for no saturation. Each is that of the next saturation, at full value. */
function withGreys(numbers: number[], entriesPerHue: number): number[] {
  return numbers.flatMap((number, at) =>
    at % (3 * entriesPerHue) === 0 ? [number, numbers[at + 1], 1, number] : number
  );
}

function readHueTable(tags: TiffDirectory, dimensions: number, data: number, encoding: number): HueTable | undefined {
  if (!tags.has(data)) return undefined;
  const [hues, saturations, stated] = tagNumbers(tags, dimensions);
  const values = stated || 1;
  const numbers = tagNumbers(tags, data);
  check(hues > 0 && saturations > 1);
  const lacksGreys = numbers.length === 3 * hues * (saturations - 1) * values;
  const entries = Float32Array.from(lacksGreys ? withGreys(numbers, saturations - 1) : numbers);
  check(entries.length === 3 * hues * saturations * values);
  check(entries.every((entry, i) => i % 3 === 0 ? Math.abs(entry) <= 360 : entry >= 0 && entry <= 16));
  return { hues, saturations, values, entries, encodedValues: tagNumbers(tags, encoding)[0] === 1 };
}

function readToneCurve(tags: TiffDirectory): number[][] | undefined {
  if (!tags.has(TAGS.toneCurve)) return undefined;
  const points = tagNumbers(tags, TAGS.toneCurve).flatMap((x, i, all) => i % 2 ? [] : [[x, all[i + 1]]]);
  check(points.length > 1 && points.flat().every((value) => value >= 0 && value <= 1));
  check(points.every(([x], i) => i === 0 || x > points[i - 1][0]) && points.at(-1)![1] > points[0][1] + 0.25);
  return points;
}

function temperatureOf(tags: TiffDirectory, index: number): number | undefined {
  return ILLUMINANTS[tagNumbers(tags, TAGS.illuminant[index])[0]];
}

function analogBalanceOf(tags: TiffDirectory): number[] {
  const gains = tagNumbers(tags, TAGS.analogBalance);
  return gains.length === 3 && gains.every((gain) => gain > 0.01 && gain < 100) ? gains : [1, 1, 1];
}

function readCalibration(tags: TiffDirectory, index: number, warnings: string[]): Calibration | undefined {
  const colorMatrix = orWarn(warnings, "colour matrix", () => readMatrix(tags, TAGS.colorMatrix[index]));
  if (!colorMatrix) return undefined;
  const isOwn = tagText(tags, TAGS.cameraSignature) === tagText(tags, TAGS.profileSignature);
  const unit = isOwn
    ? orWarn(warnings, "calibration", () => readMatrix(tags, TAGS.cameraCalibration[index]))
    : undefined;
  return {
    temp: temperatureOf(tags, index) ?? 5000,
    colorMatrix: unitScale(colorMatrix),
    body: multiply(diagonal(analogBalanceOf(tags)), unit ?? IDENTITY),
    forwardMatrix: orWarn(warnings, "forward matrix", () => readMatrix(tags, TAGS.forwardMatrix[index])),
    hueTable: orWarn(
      warnings,
      "hue table",
      () => readHueTable(tags, TAGS.hueDimensions, TAGS.hueData[index], TAGS.hueEncoding),
    ),
  };
}

/** The profile in a DNG's first directory; nothing if it has no usable matrix. What is damaged goes to `warnings`. */
export function readColorProfile(tags: TiffDirectory, warnings: string[]): ColorProfile | undefined {
  const calibrations = [0, 1].flatMap((index) => readCalibration(tags, index, warnings) ?? []);
  if (calibrations.length === 0) return undefined;
  // Without two known and different lights there is nothing to blend by, and the first calibration serves for all.
  const [first, second] = [temperatureOf(tags, 0), temperatureOf(tags, 1)];
  if (!first || !second || first === second) calibrations.length = 1;
  const [offset] = tagNumbers(tags, TAGS.exposureOffset);
  return {
    calibrations: calibrations.sort((a, b) => a.temp - b.temp),
    analogBalance: analogBalanceOf(tags),
    lookTable: orWarn(
      warnings,
      "look table",
      () => readHueTable(tags, TAGS.lookDimensions, TAGS.lookData, TAGS.lookEncoding),
    ),
    toneCurve: orWarn(warnings, "tone curve", () => readToneCurve(tags)),
    exposureOffset: Math.abs(offset) < 10 ? offset : 0,
  };
}

/** A .dcp file. */
interface ProfileFile {
  /** The make and model that it is for. */
  camera?: string;
  name?: string;
  read(warnings: string[]): ColorProfile | undefined;
}

/** Throws if the bytes are not a .dcp file's. */
export function openProfileFile(bytes: Uint8Array): ProfileFile {
  check(["IIRC", "MMCR"].includes(latin(bytes.subarray(0, 4))));
  const tiff = openTiff(blockBytes(bytes));
  const { tags } = tiff.directory(tiff.firstOffset);
  return {
    camera: tagText(tags, TAGS.camera),
    name: tagText(tags, TAGS.name),
    read: (warnings) => readColorProfile(tags, warnings),
  };
}
