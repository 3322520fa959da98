// Tone mapping for HDR pictures. The transfer curves are those of ITU-R BT.2100.
import type { TransferCurve } from "./color_spaces.ts";

/** ITU-R BT.2408's level for diffuse white, and the brightest level that is kept apart from white, in cd/m². */
const [DIFFUSE_WHITE, PEAK] = [203, 1000];
/** Light up to this share of diffuse white is shown as it is. */
const KNEE = 0.45;

/** From a stored value to cd/m². HLG's system gamma is applied to each channel, on a display of 1000 cd/m². */
const LUMINANCES = {
  pq(value: number): number {
    const power = value ** (1 / 78.84375);
    return 10_000 * (Math.max(0, power - 0.8359375) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125);
  },
  hlg(value: number): number {
    const scene = value <= 0.5 ? value * value / 3 : (Math.exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * scene ** 1.2;
  },
};

/** Reinhard's curve above a knee, reaching 1 at the peak. Bright colours fade towards white, as they do on film. */
function compress(light: number): number {
  if (light <= KNEE) return light;
  const bend = 1 / (1 - KNEE) - 1 / (PEAK / DIFFUSE_WHITE - KNEE);
  return Math.min(1, KNEE + (light - KNEE) / (1 + bend * (light - KNEE)));
}

/** From an HDR picture's stored values to standard-range light. */
export function toneMappedCurve(transfer: keyof typeof LUMINANCES): TransferCurve {
  return { samples: Array.from({ length: 1025 }, (_, i) => compress(LUMINANCES[transfer](i / 1024) / DIFFUSE_WHITE)) };
}
