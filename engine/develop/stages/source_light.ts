// Between a source's stored values and linear light.
import { clamp } from "../../image/clamp.ts";
import { toLinear, type TransferCurve } from "../../image/color_spaces.ts";
import type { DecodedImage } from "../../image/raster.ts";

/** Linear light at `length` stored values, which are `step` apart on a scale from 0 to 1. */
export function lightAt(curve: TransferCurve, length: number, step: number): Float32Array {
  return new Float32Array(length).map((_, i) => toLinear(curve, Math.min(1, i * step)) || 0);
}

/** For each channel, linear light by a stored value shifted right by `shift`. */
export function lightTables({ encoding: { curves }, bits }: DecodedImage, shift = 0): Float32Array[] {
  const top = 2 ** bits - 1;
  const tables = curves.map((curve) => lightAt(curve, (top >> shift) + 1, 2 ** shift / top));
  return [0, 1, 2].map((channel) => tables[channel] ?? tables[0]);
}

/** Tables that are quick to make, and precise enough for statistics. */
export function coarseTables(source: DecodedImage): { tables: Float32Array[]; shift: number } {
  const shift = source.bits === 16 ? 4 : 0;
  return { tables: lightTables(source, shift), shift };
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
