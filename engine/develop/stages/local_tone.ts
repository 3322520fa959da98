// Highlights, Shadows and Clarity: one gain per pixel, from the brightness of its own side of any edge. The gains of the
// first two were measured from Adobe Camera Raw, on a chart. Adobe's filter compresses hard edges and spares gradual
// changes, so it moves a photo less than a chart. `Statistics.hardness` chooses between the two strengths.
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
/** Highlights moves all but the deepest tones a little, and those above middle grey a good deal more. */
const HIGHLIGHTS_SLOPE: Curve = (stops) => clamp(0.108 * (stops + 11.05), 0, 1.3);
const HIGHLIGHTS_KNEE = evenSpline(-3.27, 0.5, [0, 0.05, 0.22, 0.46, 0.78, 1.12, 1.37, 1.46]);
// deno-fmt-ignore
const SHADOWS = evenSpline(-9.27, 0.5, [
  4.1, 4, 3.7, 3.37, 2.98, 2.55, 2.06, 1.7, 1.38, 1.21, 1.12, 1.03, 0.94, 0.8, 0.69, 0.58, 0.47, 0.35, 0.24, 0.13, 0,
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
  const { low, upper, high, mean, hardness } = statistics;
  const { toScene, fromScene } = lightingOf(source);
  const onPhotos = (share: number): number => share + (1 - share) * hardness;
  const key = Math.sqrt(Math.max(low, 0.001) * upper);
  const highlightsShift = 0.3 * Math.log2(key / CHART.key) + 0.7 * Math.log2(Math.min(high, 1) / CHART.high);
  const shadowsShift = Math.log2(mean / CHART.mean);
  // What Exposure has pushed under a finished picture's shoulder can be brought back like a raw's highlights.
  const headroom = source.sensor ? 1 : 1 - 2 ** -Math.max(0, exposure);
  return (value) => {
    const light = Math.max(1e-6, toScene(value));
    const [bright, dark] = [Math.log2(light) - highlightsShift, Math.log2(light) - shadowsShift];
    const highlightStops = onPhotos(0.2) * HIGHLIGHTS_SLOPE(bright) + onPhotos(0.65) * HIGHLIGHTS_KNEE(bright);
    const shadowStops = onPhotos(0.7) * SHADOWS(dark) * onPhotos(smoothstep(-0.8, -4.8, dark));
    const gain = 2 ** ((highlights * highlightStops + shadows * shadowStops) / 100);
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
