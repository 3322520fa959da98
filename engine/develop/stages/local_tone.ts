import { clamp, smoothstep, tabulate } from "../curves.ts";
import type { Layout } from "../layout.ts";
import type { Adjustments } from "../masks.ts";
import { type Guide, guideFields, guideReader, LEVELS } from "./guide.ts";
import { amplify, larger, type Row, type RowStage, smaller } from "./row.ts";
import { toneStage } from "./tone.ts";

const STEPS = 512;

/** How the guide's axis relates to the row's values at this point of the pipeline. */
export interface Surroundings {
  guide: Guide;
  layout: Layout;
  /** The row's value for the top of the axis. */
  top: number;
  /** The row's value for the level at which the file clips. */
  clip: number;
}

/** Whether the stages of this file will read the guide. */
export function readsGuide({ highlights, shadows, clarity, dehaze }: Adjustments): boolean {
  return Boolean(highlights || shadows || clarity || dehaze);
}

const shadowGain = (amount: number, light: number): number =>
  2 ** (amount / 100 * (amount > 0 ? 2.1 : 1.6) * smoothstep(-1.3, -7.5, Math.log2(light + 1e-6)));

function regionGain(amount: number, light: number): number {
  const stops = Math.log2(light + 1e-6);
  if (amount > 0) return 2 ** (amount / 100 * 0.6 * smoothstep(-3.5, -0.7, stops));
  return 2 ** (amount / 100 * (1.2 * smoothstep(-2.8, 0.9, stops) + 0.45 * Math.max(0, stops)));
}

/** Pulling down what is blown would only turn it grey, so the file's own white holds back. */
const pull = (amount: number, light: number, clip: number): number =>
  amount > 0 ? 1 : 1 - 0.85 * smoothstep(0.5, 1.1, light / clip) / Math.max(1, clip);

/** What the highlights control does to the level at which the file clips. */
export function gainAtClip(highlights: number, clip: number): number {
  return 1 + (regionGain(highlights, clip) - 1) * pull(highlights, clip, clip);
}

/** Highlights, shadows and clarity: one gain per pixel, from the brightness of its own side of any edge. */
export function localToneStage(
  highlights: number,
  shadows: number,
  clarity: number,
  around: () => Surroundings,
): RowStage | undefined {
  if (!highlights && !shadows && !clarity) return undefined;
  const { guide, layout, top, clip } = around();
  const { broad, near } = guideFields(guide);
  const lift = tabulate(STEPS, (z) => shadowGain(shadows, top * z ** 4));
  const drop = tabulate(STEPS, (z) => regionGain(highlights, top * z ** 4) - 1);
  const pulls = tabulate(LEVELS - 1, (z) => pull(highlights, top * z ** 4, clip));
  const punch = tabulate(LEVELS - 1, (z) => {
    const midtone = 1 - 0.9 * smoothstep(0.35, 1, top * z ** 4 / Math.max(1, clip));
    return clarity / 100 * (clarity > 0 ? 1.5 : 1) * midtone / (z + 0.12);
  });
  const gains = guideReader(guide, layout, (out, start) => {
    for (let i = 0; i < out.length; i++) {
      const level = i % LEVELS;
      const region = clamp((level / (LEVELS - 1) - broad[start + i]) * STEPS + 0.5 | 0, 0, STEPS);
      const contrast = 1 + punch[level] * near[start + i], squared = contrast * contrast;
      out[i] = lift[region] * (1 + drop[region] * pulls[level]) * squared * squared;
    }
  });
  return (row) => amplify(row, gains(row));
}

function unveil({ rgb, from, to }: Row, veils: Float64Array, white: number): void {
  for (let x = from, i = 3 * from; x < to; x++, i += 3) {
    const r = rgb[i], g = rgb[i + 1], b = rgb[i + 2];
    // Haze is white, so there cannot be more of it than the darkest channel holds.
    const darkest = larger(smaller(smaller(r, g), b), 0), guess = veils[x];
    const veil = guess * darkest / Math.sqrt(darkest * darkest + guess * guess + 1e-18);
    const stretch = white / (white - veil);
    rgb[i] = (r - veil) * stretch;
    rgb[i + 1] = (g - veil) * stretch;
    rgb[i + 2] = (b - veil) * stretch;
  }
}

/** Takes away, or adds, a white veil. */
export function dehazeStage(amount: number, around: () => Surroundings): RowStage | undefined {
  if (!amount) return undefined;
  const { guide, layout, top, clip } = around();
  if (amount < 0) {
    const share = (amount / 100) ** 2 * 0.3 - amount / 100 * 0.2, air = 0.6 * Math.min(1, clip);
    return toneStage(top, [(light) => light + share * Math.max(0, air - light)]);
  }
  const { broad } = guideFields(guide);
  const veils = guideReader(guide, layout, (out, start) => {
    for (let i = 0; i < out.length; i++) {
      const region = (i % LEVELS / (LEVELS - 1) - broad[start + i]) ** 2;
      out[i] = amount / 100 * (0.7 * Math.min(clip, top * region * region) + 0.012 * Math.min(1, clip));
    }
  });
  return (row) => unveil(row, veils(row), clip);
}
