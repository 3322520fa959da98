import type { Encoding } from "../color_spaces.ts";
import type { FileInfo } from "../file_info.ts";
import type { Size } from "../orientation.ts";
import type { Sensor } from "../raster.ts";
import { balancedToSrgb } from "./color_profile.ts";

/** What a sensor recorded of the picture, as 16-bit integers, unturned. */
export interface SensorValues extends Size {
  buffer: ArrayBufferLike;
  /**
   * For a Bayer mosaic, the colour of each place in the 2 x 2 pattern, row by row: 0 red, 1 green, 2 blue. Without it,
   * each pixel has all three.
   */
  pattern?: number[];
  /** The black level of each place in the pattern. */
  blacks: number[];
  /** For red, green and blue: takes a value above black to 0 to 1, balanced as shot. */
  scales: number[];
  /** The balanced level at which each colour saturates. */
  limits: number[];
}

/** Added to linear values before their square root is taken, so that noise below black keeps its sign. */
export const PEDESTAL = 0.001;

/** The bytes that a raw's values need. */
export const sensorBytes = (info: FileInfo): number => info.width * info.height * (info.demosaicedByLibRaw ? 6 : 2);

/** What a demosaiced raster's values mean: square roots of camera RGB, balanced as shot. */
export function rawEncoding({ profile, neutral, asShot }: Sensor): Encoding {
  const parameters = [2, Math.sqrt(1 + PEDESTAL), 0, 0, 0, -PEDESTAL, 0];
  return { curves: [{ parameters }], toSrgb: balancedToSrgb(profile, neutral, asShot.temp) };
}
