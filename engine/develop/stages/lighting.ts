import { LUMA } from "../../image/color_spaces.ts";
import { transform, transpose, type Vector } from "../../image/matrix.ts";
import type { DecodedImage } from "../../image/raster.ts";

/** Cameras expose a raw to leave room for highlights; the default rendering takes that room back. */
export const RAW_GAIN = 2.3;

/** The brightness scale of a source's linear values. */
export interface Lighting {
  /** The value at which the file clips. */
  clip: number;
  /** The luminance at the top of the guide's axis. A raw's rebuilt highlights lie above its clip. */
  top: number;
  /** From the source's channels to luminance. */
  weights: Vector;
}

export function lightingOf({ sensor, encoding }: DecodedImage): Lighting {
  const clip = sensor?.saturation ?? 1;
  return { clip, top: sensor ? 1.6 * clip : 1, weights: transform(transpose(encoding.toWorking), LUMA) };
}
