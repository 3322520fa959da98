// Dehaze, after He, Sun and Tang's dark channel prior: haze is white, so a pixel holds no more of it than its darkest
// channel, nor much more than the darkest channels around it. The amounts were fitted to Adobe Camera Raw.
import type { Scene } from "../scene.ts";
import { hazeReader } from "./guide.ts";
import { lightingOf } from "./lighting.ts";
import { larger, type Row, type RowStage, smaller } from "./row.ts";
import { toneStage } from "./tone.ts";

/** How much of a darkest channel counts as haze, where the haze around it is `haze`. */
function hazeIn(darkest: number, haze: number): number {
  const above = larger(darkest - haze, 0);
  return smaller(darkest, haze) + 0.3 * above * above / (above + 2 * haze);
}

function removeHaze({ r, g, b, from, to }: Row, around: Float32Array, gain: number, share: number, air: number): void {
  for (let x = from; x < to; x++) {
    const darkest = smaller(larger(smaller(smaller(r[x], g[x]), b[x]), 0), air);
    const veil = share * hazeIn(darkest, gain * around[x]), stretch = air / (air - veil);
    r[x] = (r[x] - veil) * stretch;
    g[x] = (g[x] - veil) * stretch;
    b[x] = (b[x] - veil) * stretch;
  }
}

/** Takes away, or adds, a white veil. `gain` is from the source's values to the row's. */
export function dehazeStage(
  { source, layout, guide, statistics }: Scene,
  amount: number,
  gain: number,
): RowStage | undefined {
  if (!amount) return undefined;
  const { high, haze } = statistics;
  /** The brightness of the haze itself, which is the level that neither direction moves. */
  const air = gain * Math.min(1, lightingOf(source).fromScene(2.4 * high));
  const strength = Math.abs(amount) / 100;
  if (amount > 0) {
    const around = hazeReader(guide!, layout, haze);
    return (row) => removeHaze(row, around(row), gain, 0.81 * strength, air);
  }
  const level = Math.min(gain * haze, air / 12);
  const hazy = (light: number): number => {
    const veil = (0.3 * level + 3.45 * hazeIn(light, level)) * Math.max(0, 1 - light / air) ** 1.3;
    // The veil grows in stops, which would leave black as it is without a floor.
    const floored = light + 0.006 * level;
    return floored * (1 + veil / floored) ** strength - 0.006 * level;
  };
  return toneStage(air, [hazy]);
}
