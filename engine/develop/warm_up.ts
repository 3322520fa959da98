import { COLOR_SPACES, encodingOf } from "../image/color_spaces.ts";
import { blankRaster, samplesOf } from "../image/raster.ts";
import { planLayout } from "./layout.ts";
import { developStrips } from "./pipeline.ts";
import { buildGuide, guideShape } from "./stages/guide.ts";
import { measureStatistics } from "./stages/statistics.ts";

const SIZE = { width: 256, height: 64 };

/** Develops a tiny generated picture, so that V8 has compiled the common kernels by the time a photo has been decoded. */
export function warmUpKernels(): void {
  const settings = { "light.exposure": 0.5, "light.shadows": 20, "color.vibrance": 20 };
  const source = { ...blankRaster(SIZE, 0), encoding: encodingOf(COLOR_SPACES.srgb), orientation: 1 };
  samplesOf(source).forEach((_, i, samples) => samples[i] = i * 7);
  const layout = planLayout(SIZE, settings, SIZE);
  const { bytes, ...shape } = guideShape(layout);
  const guide = { ...shape, buffer: new ArrayBuffer(bytes) };
  buildGuide(source, layout, guide);
  const scene = {
    source,
    layout,
    settings,
    guide,
    statistics: measureStatistics(source),
    colorSpace: "srgb",
    sharpen: "none",
  } as const;
  developStrips(new Int32Array(1), scene, blankRaster(SIZE, 0));
}
