import type { Encoding } from "./color_spaces.ts";
import type { Light } from "./light.ts";
import type { Vector } from "./matrix.ts";
import type { Size } from "./orientation.ts";
import type { ColorProfile } from "./raw/color_profile.ts";
import type { GainTable } from "./raw/gain_table.ts";

/** Interleaved RGB integers. The buffer may be longer than the pixels need. */
export interface Raster extends Size {
  bits: 8 | 16;
  buffer: ArrayBufferLike;
}

/** What developing needs to know of a raw's camera. Its raster is already balanced as shot. */
export interface Sensor {
  profile: ColorProfile;
  /** What the sensor recorded of white, with 1 in its strongest channel. */
  neutral: Vector;
  asShot: Light;
  /** The raster's linear value, from 0 to 1, at which the first channel saturates. */
  saturation: number;
  /** A DNG's advice on exposure, in EV. */
  baselineExposure: number;
  /** The standard deviation of its noise, in square roots of the raster's linear values. */
  noise: number;
  gainTable?: GainTable;
}

/** A decoded file: its pixels, and what they mean. */
export interface DecodedImage extends Raster {
  encoding: Encoding;
  /** The EXIF orientation that is still to be applied. */
  orientation: number;
  sensor?: Sensor;
}

export type Samples = Uint8Array | Uint16Array;

export const rasterBytes = ({ width, height }: Size, bits: number): number => width * height * 3 * bits / 8;

export function samplesOf({ width, height, bits, buffer }: Raster): Samples {
  return bits === 8 ? new Uint8Array(buffer, 0, width * height * 3) : new Uint16Array(buffer, 0, width * height * 3);
}

/** An 8-bit raster of one grey, private to this thread. */
export function blankRaster({ width, height }: Size, grey: number): Raster {
  return { width, height, bits: 8, buffer: new Uint8Array(width * height * 3).fill(grey).buffer };
}
