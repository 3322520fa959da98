// DNG's ProfileGainTableMap, which is how Apple's ProRAW carries its local tone mapping.
import type { TiffEntry } from "../header/tiff_directory.ts";
import type { SensorPlace } from "./sensor_place.ts";

/** The first version is in the raw's directory. The second is in the first directory, and supersedes it. */
export const GAIN_TABLE_TAGS = { first: 52525, second: 52544 };
const MAX_GAIN = 256;

/** A grid over the picture, with a table of gains by brightness at each point. Pairs are `[down, across]`. */
export interface GainTable {
  points: number[];
  /** The grid's first point and its spacing, as shares of the unturned picture. */
  origin: number[];
  spacing: number[];
  levels: number;
  /** Of red, green, blue, the smallest and the largest channel, in the brightness that the tables are read by. */
  weights: number[];
  gamma: number;
  gains: Float32Array;
}

/** Throws if the table makes no sense. */
export function readGainTable(entry: TiffEntry, isSecond: boolean, { active, picture }: SensorPlace): GainTable {
  const bytes = entry.bytes();
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number): number => view.getUint32(at, entry.littleEndian);
  const float = (at: number): number => view.getFloat32(at, entry.littleEndian);
  const double = (at: number): number => view.getFloat64(at, entry.littleEndian);
  const [points, levels] = [[word(0), word(4)], word(40)];
  const [type, gamma, least, most] = isSecond ? [word(64), float(68), float(72), float(76)] : [3, 1, 0, 0];
  const start = isSecond ? 80 : 64;
  const gainAt = [
    (i: number) => least + (most - least) * view.getUint8(start + i) / 255,
    (i: number) => least + (most - least) * view.getUint16(start + 2 * i, entry.littleEndian) / 65535,
    (i: number) => view.getFloat16(start + 2 * i, entry.littleEndian),
    (i: number) => float(start + 4 * i),
  ][type];
  const length = points[0] * points[1] * levels;
  if (length === 0 || length > bytes.length) throw new RangeError();
  const table = {
    points,
    spacing: [double(8) * active.height / picture.height, double(16) * active.width / picture.width],
    origin: [
      (double(24) * active.height - picture.top) / picture.height,
      (double(32) * active.width - picture.left) / picture.width,
    ],
    levels,
    weights: [44, 48, 52, 56, 60].map(float),
    gamma,
    gains: new Float32Array(length).map((_, i) => gainAt(i)),
  };
  // A grid of one point has no spacing.
  table.spacing = table.spacing.map((spacing) => spacing || 1);
  const isFinite = [...table.spacing, ...table.origin, ...table.weights].every(Number.isFinite);
  if (!isFinite || !(gamma >= 0.25 && gamma <= 4) || !table.gains.every((gain) => gain >= 0 && gain <= MAX_GAIN)) {
    throw new RangeError();
  }
  return table;
}
