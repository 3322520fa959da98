import { clamp } from "../../image/clamp.ts";
import { linearToSrgb } from "../../image/color_spaces.ts";
import { type DecodedImage, samplesOf } from "../../image/raster.ts";
import { TYPICAL_CURVE } from "./default_curve.ts";
import { lightingOf } from "./lighting.ts";
import { coarseTables } from "./source_light.ts";

/**
 * What Adobe's tone sliders adapt to. It is taken from the whole unedited photo, so neither a crop nor another slider
 * changes it. Luminances are in scene light.
 */
export interface Statistics {
  /** The 1st, 75th and 99th percentile of luminance. */
  low: number;
  upper: number;
  high: number;
  mean: number;
  /** The brightest channel anywhere. */
  peak: number;
  /** The median of the darkest channel, in the source's own values. Haze raises it. */
  haze: number;
  /** The level that Contrast leaves as it is, on sRGB's scale. */
  pivot: number;
}

const COLUMNS = 96;
/** A cell is the mean of so many samples each way, which makes the figures nearly the same at every size. */
const SAMPLES = 3;

const percentile = (sorted: Float32Array, share: number): number => sorted[Math.floor(share * (sorted.length - 1))];

/** Each cell's mean colour, interleaved. */
function sampleCells(source: DecodedImage): Float32Array {
  const { width, height } = source;
  const rows = clamp(Math.round(COLUMNS * height / width), 1, 2 * COLUMNS);
  const cells = new Float32Array(3 * COLUMNS * rows);
  const samples = samplesOf(source);
  const { tables: [red, green, blue], shift } = coarseTables(source);
  for (let line = 0; line < rows * SAMPLES; line++) {
    const start = Math.floor((line + 0.5) / (rows * SAMPLES) * height) * width;
    for (let column = 0; column < COLUMNS * SAMPLES; column++) {
      const from = 3 * (start + Math.floor((column + 0.5) / (COLUMNS * SAMPLES) * width));
      const to = 3 * (Math.floor(line / SAMPLES) * COLUMNS + Math.floor(column / SAMPLES));
      cells[to] += red[samples[from] >> shift];
      cells[to + 1] += green[samples[from + 1] >> shift];
      cells[to + 2] += blue[samples[from + 2] >> shift];
    }
  }
  return cells.map((sum) => sum / SAMPLES ** 2);
}

export function measureStatistics(source: DecodedImage): Statistics {
  const cells = sampleCells(source);
  const { weights, toScene } = lightingOf(source);
  const [lights, darks] = [0, 1].map(() => new Float32Array(cells.length / 3));
  let peak = 0;
  for (let cell = 0; cell < lights.length; cell++) {
    const r = cells[3 * cell], g = cells[3 * cell + 1], b = cells[3 * cell + 2];
    lights[cell] = weights[0] * r + weights[1] * g + weights[2] * b;
    darks[cell] = Math.min(r, g, b);
    peak = Math.max(peak, r, g, b);
  }
  lights.sort();
  const tones = Float32Array.from({ length: 201 }, (_, i) => Math.max(1e-4, toScene(percentile(lights, i / 200))));
  const shown = tones.map((light) => linearToSrgb(TYPICAL_CURVE(light)));
  const meanOf = (values: Float32Array): number => values.reduce((a, b) => a + b) / values.length;
  const midrange = (percentile(shown, 0.01) + percentile(shown, 0.99)) / 2;
  return {
    low: percentile(tones, 0.01),
    upper: percentile(tones, 0.75),
    high: percentile(tones, 0.99),
    mean: meanOf(tones),
    peak: toScene(peak),
    haze: Math.max(1e-4, percentile(darks.sort(), 0.5)),
    pivot: clamp(0.582 + 0.568 * meanOf(shown) - 0.689 * midrange, 0.36, 0.63),
  };
}
