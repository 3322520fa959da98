import type { Size } from "../orientation.ts";

/** Where the picture lies on the sensor, in the sensor's pixels. DNG's opcodes count from these areas. */
export interface SensorPlace {
  /** The area that is not masked. */
  active: Size & { left: number; top: number };
  /** The picture, within the active area. */
  picture: Size & { left: number; top: number };
}
