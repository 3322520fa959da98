import { clamp } from "../../image/clamp.ts";
import { toLinear } from "../../image/color_spaces.ts";
import type { DecodedImage } from "../../image/raster.ts";

/** For each channel, linear light by stored value. */
export function lightTables({ encoding: { curves }, bits }: DecodedImage): Float32Array[] {
  const top = 2 ** bits - 1;
  const tables = curves.map((curve) => new Float32Array(top + 1).map((_, value) => toLinear(curve, value / top) || 0));
  return [0, 1, 2].map((channel) => tables[channel] ?? tables[0]);
}

const ROOT_STEPS = 2048;

/** The inverse of one of `lightTables`: the stored value, with its fraction, at even steps of the square root of light. */
export function storedTable(light: Float32Array): Float32Array {
  const table = new Float32Array(ROOT_STEPS + 2);
  for (let step = 0, value = 1; step < table.length; step++) {
    const wanted = (step / ROOT_STEPS) ** 2;
    while (value < light.length - 1 && light[value] < wanted) value++;
    table[step] = value - clamp((light[value] - wanted) / (light[value] - light[value - 1]) || 0, 0, 1);
  }
  return table;
}

/** The stored value for a light, by one of `storedTable`'s tables. */
export function storedValue(table: Float32Array, light: number): number {
  const place = Math.sqrt(clamp(light, 0, 1)) * ROOT_STEPS, step = place | 0;
  return table[step] + (place - step) * (table[step + 1] - table[step]);
}
