import { WHEELS } from "../controls.ts";
import { clamp } from "../curves.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { hueChannel } from "./mixer.ts";
import { brightness, larger, luminance, type Row, type RowStage, smaller } from "./row.ts";

const STEPS = 2048;

function gradeRow({ rgb, from, to }: Row, table: Float64Array): void {
  for (let i = 3 * from, end = 3 * to; i < end; i += 3) {
    const at = 6 * (Math.sqrt(smaller(larger(brightness(rgb[i], rgb[i + 1], rgb[i + 2]), 0), 1)) * STEPS + 0.5 | 0);
    rgb[i] = rgb[i] * table[at] + table[at + 1];
    rgb[i + 1] = rgb[i + 1] * table[at + 2] + table[at + 3];
    rgb[i + 2] = rgb[i + 2] * table[at + 4] + table[at + 5];
  }
}

/** Colour grading: a tint and a brightness for shadows, midtones, highlights and everything. */
export function gradingStage(settings: Settings): RowStage | undefined {
  const wheels = WHEELS.map((wheel) => {
    const [hue, saturation, lift] = ["hue", "sat", "lum"].map((part) =>
      sliderValue(settings, `grading.${wheel}.${part}`)
    );
    const [r, g, b] = [0, 2, 4].map((peak) => hueChannel(hue / 60, peak));
    return {
      tint: [r, g, b].map((value) => (value - luminance(r, g, b)) * saturation / 100),
      lift: lift / 100,
      used: saturation || lift,
    };
  });
  if (!wheels.some(({ used }) => used)) return undefined;
  const skew = 2 ** (-1.2 * sliderValue(settings, "grading.balance") / 100);
  const focus = 3.2 - 2.2 * sliderValue(settings, "grading.blending") / 100;
  // For each brightness and channel: a factor where the grade darkens and an offset where it lightens, so that no
  // channel goes below zero and lifted blacks take the tint.
  const table = new Float64Array(6 * (STEPS + 1));
  for (let step = 0; step <= STEPS; step++) {
    const grey = step / STEPS, place = grey ** skew;
    const weights = [(1 - place) ** focus, (4 * place * (1 - place)) ** focus * 0.8, place ** focus, 0.7];
    const lifted = clamp(grey + 0.16 * wheels.reduce((sum, { lift }, i) => sum + lift * weights[i], 0), 0, 1);
    const room = 1.5 * lifted ** 0.7 * (1.03 - lifted) ** 0.6 * 0.55;
    for (let channel = 0; channel < 3; channel++) {
      const tint = wheels.reduce((sum, { tint }, i) => sum + tint[channel] * weights[i], 0);
      const target = clamp(lifted + room * tint, 0, 1) ** 2;
      table[6 * step + 2 * channel] = target < grey * grey ? target / (grey * grey) : 1;
      table[6 * step + 2 * channel + 1] = Math.max(0, target - grey * grey);
    }
  }
  return (row) => gradeRow(row, table);
}
