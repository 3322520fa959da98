// Highlights, Shadows and Clarity: one gain per pixel, from the brightness of its own side of any edge. The gains of the
// first two were measured from Adobe Camera Raw, on a chart. Each is a little weaker here, and fades out towards the
// other's tones, since on a photo the whole of it would act as a change of exposure.
import { clamp } from "../../image/clamp.ts";
import { type Curve, evenSpline, smoothstep, tabulate } from "../curves.ts";
import type { Adjustments } from "../masks.ts";
import type { Scene } from "../scene.ts";
import { guideFields, guideReader, LEVELS } from "./guide.ts";
import { lightingOf } from "./lighting.ts";
import { amplify, type RowStage } from "./row.ts";

const STEPS = 256;

/** The chart's statistics. A photo's tones are compared with the chart's by how its own differ from these. */
const CHART = { key: 0.0165, high: 0.69, mean: 0.19 };
// These give stops of gain at 100, by stops of scene light on the chart.
// deno-fmt-ignore
const HIGHLIGHTS = evenSpline(-7.77, 0.5, [
  0, 0.03, 0.07, 0.14, 0.22, 0.33, 0.43, 0.53, 0.62, 0.66, 0.75, 0.94, 1.19, 1.5, 1.84, 2.1, 2.22, 2.26, 2.29,
]);
// deno-fmt-ignore
const SHADOWS = evenSpline(-9.27, 0.5, [
  3.7, 3.61, 3.34, 3.04, 2.69, 2.3, 1.86, 1.53, 1.24, 1.09, 0.96, 0.78, 0.57, 0.35, 0.19, 0.08, 0.02, 0,
]);

/** Whether the stages that look at a pixel's surroundings will read the guide. */
export function readsGuide({ highlights, shadows, clarity, dehaze = 0 }: Adjustments): boolean {
  return Boolean(highlights || shadows || clarity || dehaze > 0);
}

/** The gain for an area with a given luminance in the source. `exposure` is in stops. */
export function regionGain(
  { source, statistics }: Scene,
  highlights: number,
  shadows: number,
  exposure: number,
): Curve {
  const { low, upper, high, mean } = statistics;
  const { toScene, fromScene } = lightingOf(source);
  const key = Math.sqrt(Math.max(low, 0.001) * upper);
  const highShift = Math.log2(Math.min(high, 1) / CHART.high);
  // In a photo with few dark tones, fewer of the others count as highlights.
  const highlightsShift = highShift + 0.6 * Math.max(0, Math.log2(key / CHART.key) - highShift);
  const shadowsShift = Math.log2(mean / CHART.mean);
  // What Exposure has pushed under a finished picture's shoulder can be brought back like a raw's highlights.
  const headroom = source.sensor ? 1 : 1 - 2 ** -Math.max(0, exposure);
  return (value) => {
    const light = Math.max(1e-6, toScene(value));
    const [bright, dark] = [Math.log2(light) - highlightsShift, Math.log2(light) - shadowsShift];
    const gain = 2 ** ((highlights * HIGHLIGHTS(bright) + shadows * SHADOWS(dark)) / 100);
    return headroom * gain + (1 - headroom) * fromScene(light * gain) / fromScene(light);
  };
}

export function localToneStage(scene: Scene, amounts: Adjustments, exposure: number): RowStage | undefined {
  const { highlights = 0, shadows = 0, clarity = 0 } = amounts;
  if (!highlights && !shadows && !clarity) return undefined;
  const { broad, near } = guideFields(scene.guide!);
  const { clip } = lightingOf(scene.source);
  const gainAt = regionGain(scene, highlights, shadows, exposure);
  const regionGains = tabulate(STEPS + 1, (root) => gainAt(Math.min(1, root * (STEPS + 1) / STEPS) ** 4));
  const clarities = tabulate(LEVELS - 1, (root) => {
    const midtone = 1 - 0.9 * smoothstep(0.35, 1, root ** 4 / clip);
    return clarity / 100 * (clarity > 0 ? 1.5 : 1) * midtone / (root + 0.12);
  });
  const gains = guideReader(scene.guide!, scene.layout, (out, start) => {
    for (let i = 0; i < out.length; i++) {
      const level = i % LEVELS;
      const region = clamp(level / (LEVELS - 1) - broad[start + i], 0, 1) * STEPS, below = region | 0;
      const gain = regionGains[below] + (region - below) * (regionGains[below + 1] - regionGains[below]);
      const contrast = 1 + clarities[level] * near[start + i], squared = contrast * contrast;
      out[i] = gain * squared * squared;
    }
  });
  return (row) => amplify(row, gains(row));
}
