// Colour grading, as one curve for each channel. The shadows' and highlights' tints were fitted to Adobe Camera Raw.
import { clamp } from "../../image/clamp.ts";
import { kernels } from "../../kernels/kernels.ts";
import { WHEELS } from "../controls.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { hueChannel } from "./mixer.ts";
import { addressOf, type RowStage, workingLuminance } from "./row.ts";
import { lightTable } from "./tone.ts";

const GAMMA = 2.2;

/** What a wheel adds to each channel, at no change of luminance, and to all three. */
function wheelOf(settings: Settings, wheel: string): { tint: number[]; lift: number } {
  const [hue, saturation, lift] = ["hue", "sat", "lum"].map((part) =>
    sliderValue(settings, `grading.${wheel}.${part}`)
  );
  const color = [0, 2, 4].map((peak) => hueChannel(hue / 60, peak));
  const grey = workingLuminance(color[0], color[1]);
  return { tint: color.map((value) => 1.44 * (value - grey) * saturation / 100), lift: lift / 100 };
}

/** A tint and a brightness for shadows, midtones, highlights and everything. */
export function gradingStage(settings: Settings): RowStage | undefined {
  const wheels = WHEELS.map((wheel) => wheelOf(settings, wheel));
  if (!wheels.some(({ tint, lift }) => lift || tint.some(Boolean))) return undefined;
  const balance = sliderValue(settings, "grading.balance") / 100;
  const steepness = 1.8 * 2 ** (1 - sliderValue(settings, "grading.blending") / 50);
  /** How much each wheel acts on a level, in the order of `WHEELS`. */
  const sharesAt = (level: number): number[] => {
    const place = level ** 2 ** (-1.125 * balance);
    const high = place ** steepness / (place ** steepness + (1 - place) ** steepness);
    const lean = 2 ** (0.42 * balance);
    return [(1 - high) / lean, 0.8 * (4 * place * (1 - place)) ** (steepness / 1.2), high * lean, 1];
  };
  const tables = [0, 1, 2].map((channel) =>
    lightTable(1, (light) => {
      const level = Math.min(1, light) ** (1 / GAMMA);
      const shares = sharesAt(level);
      const lift = wheels.reduce((sum, wheel, i) => sum + wheel.lift * shares[i], 0);
      const tint = wheels.reduce((sum, wheel, i) => sum + wheel.tint[channel] * shares[i], 0);
      const lifted = clamp(level + 0.12 * lift, 0, 1);
      return clamp(lifted + lifted * (1 - lifted) * tint, 0, 1) ** GAMMA + Math.max(0, light - 1);
    })
  );
  return ({ r, g, b, from, to }) => {
    [r, g, b].forEach((plane, channel) => kernels.curveChannel(addressOf(plane, from), to - from, tables[channel]));
  };
}
