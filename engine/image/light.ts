import { clamp } from "./clamp.ts";
import type { Vector } from "./matrix.ts";

/** A light source: its colour temperature in Kelvin and its distance from the Planckian locus, on Adobe's scale. */
export interface Light {
  temp: number;
  tint: number;
}

/** Adobe's tint per unit of distance in CIE 1960 uv. */
const TINT_SCALE = 3000;

/** Krystek's approximation of the Planckian locus in CIE 1960 uv. */
function locus(t: number): number[] {
  return [
    (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) / (1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t),
    (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) / (1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t),
  ];
}

/** A point of the locus, and the unit vector along it towards warmer light. */
function frame(temp: number): number[] {
  const [u, v] = locus(temp);
  const [warmU, warmV] = locus(temp * 0.999);
  const length = Math.hypot(warmU - u, warmV - v);
  return [u, v, (warmU - u) / length, (warmV - v) / length];
}

export function lightToXyz({ temp, tint }: Light): Vector {
  const [baseU, baseV, alongU, alongV] = frame(temp);
  const u = baseU - alongV * tint / TINT_SCALE;
  const v = baseV + alongU * tint / TINT_SCALE;
  return [1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v)];
}

/** The nearest light between 2000 and 50000 K. */
export function xyzToLight([x, y, z]: Vector): Light {
  const [u, v] = [4 * x / (x + 15 * y + 3 * z), 6 * y / (x + 15 * y + 3 * z)];
  let [cool, warm, tint] = [20, 500, 0];
  while (warm - cool > 1e-4) {
    const mireds = (cool + warm) / 2;
    const [baseU, baseV, alongU, alongV] = frame(1e6 / mireds);
    if ((u - baseU) * alongU + (v - baseV) * alongV > 0) cool = mireds;
    else warm = mireds;
    tint = ((v - baseV) * alongU - (u - baseU) * alongV) * TINT_SCALE;
  }
  return { temp: 2e6 / (cool + warm), tint: clamp(tint, -150, 150) };
}
