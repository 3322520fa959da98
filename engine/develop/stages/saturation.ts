import { larger, luminance, type Row, type RowStage, smaller } from "./row.ts";

/** How much of the way to the edge of the gamut a colour has gone, from 0 for grey to 1. */
export function fullness(high: number, low: number, light: number, white: number): number {
  const full = larger((light - low) / (Math.abs(light) + 1e-9), (high - light) / (Math.abs(white - light) + 0.08));
  return full < 1 ? full : 1;
}

function saturateRow({ rgb, from, to }: Row, saturation: number, vibrance: number, white: number): void {
  const sparesSkin = vibrance > 0 ? 0.6 : 0, sparesVivid = vibrance > 0 ? 0.75 : 0;
  for (let i = 3 * from, end = 3 * to; i < end; i += 3) {
    const r = rgb[i], g = rgb[i + 1], b = rgb[i + 2];
    const high = larger(larger(r, g), b), low = smaller(smaller(r, g), b), light = luminance(r, g, b);
    const full = fullness(high, low, light, white);
    // Skin has red above green above blue, with green about midway.
    const warm = r - b - Math.abs(r - 2 * g + b), skin = (warm + Math.abs(warm)) / (2 * (high - low) + 1e-9);
    const wanted = saturation * (1 + vibrance * (1 - sparesVivid * full) * (1 - sparesSkin * skin));
    // A rise slows towards the edge of the gamut, where it would only clip and flatten.
    const factor = wanted > 1 ? wanted / (1 + 0.9 * full * (wanted - 1)) : wanted;
    rgb[i] = light + (r - light) * factor;
    rgb[i + 1] = light + (g - light) * factor;
    rgb[i + 2] = light + (b - light) * factor;
  }
}

/** Saturation and vibrance, at constant luminance. */
export function saturationStage(saturation: number, vibrance: number, white = 1): RowStage | undefined {
  if (!saturation && !vibrance) return undefined;
  const factor = 1 + saturation / 100 * (saturation > 0 ? 2 : 1),
    lively = vibrance / 100 * (vibrance > 0 ? 2.2 : 0.8);
  return (row) => saturateRow(row, factor, lively, white);
}
