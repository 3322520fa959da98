import type { Raster } from "../image/raster.ts";
import { claimStrips, scratch, type Strip, widen } from "../image/strips.ts";
import { planRows } from "./row_plan.ts";
import type { Scene } from "./scene.ts";
import { settingsOfStage } from "./settings.ts";
import { detailOf } from "./stages/detail.ts";
import { sampler, sampleStrip } from "./stages/geometry.ts";
import { levelOf } from "./stages/guide.ts";
import { lightingOf } from "./stages/lighting.ts";
import { noiseFilter } from "./stages/noise.ts";
import { outputStage } from "./stages/output.ts";
import { newRow, type Row } from "./stages/row.ts";

/** Enough rows that the margins, which are worked twice, stay a small share, and few enough to stay in cache. */
const stripRows = (margin: number): number => Math.max(16, Math.min(384, 7 * margin));

type BaseInputs = Pick<Scene, "source" | "layout" | "settings">;

/** The costly first half: geometry and noise reduction. A strip is valid until the next is asked for. */
function baseMaker({ source, layout, settings }: BaseInputs): { margin: number; strip(strip: Strip): Float32Array } {
  const pixels = sampler(source, layout);
  const filter = noiseFilter(settingsOfStage(settings, "noise"), layout, lightingOf(source).clip);
  const margin = filter?.margin ?? 0;
  const length = layout.window.width * 3;
  return {
    margin,
    strip(strip): Float32Array {
      const wide = widen(strip, margin, layout.window.height);
      const rgb = scratch("base", (wide.bottom - wide.top) * length);
      sampleStrip(pixels, layout, wide, rgb);
      filter?.apply(rgb);
      return rgb.subarray((strip.top - wide.top) * length, (strip.bottom - wide.top) * length);
    },
  };
}

/** Makes this thread's share of the base, to be kept for the next slider change. */
export function prepareBase(counter: Int32Array, scene: BaseInputs, buffer: ArrayBufferLike): void {
  const maker = baseMaker(scene);
  const base = new Float32Array(buffer);
  const { width, height } = scene.layout.window;
  for (const strip of claimStrips(counter, height, stripRows(maker.margin))) {
    base.set(maker.strip(strip), strip.top * width * 3);
  }
}

function loadRow(base: Float32Array, m: Float64Array, { rgb, start }: Row): void {
  const m0 = m[0], m1 = m[1], m2 = m[2], m3 = m[3], m4 = m[4], m5 = m[5], m6 = m[6], m7 = m[7], m8 = m[8];
  for (let i = 0, at = 3 * start; i < rgb.length; i += 3, at += 3) {
    const r = base[at], g = base[at + 1], b = base[at + 2];
    rgb[i] = m0 * r + m1 * g + m2 * b;
    rgb[i + 1] = m3 * r + m4 * g + m5 * b;
    rgb[i + 2] = m6 * r + m7 * g + m8 * b;
  }
}

function loadLevels(base: Float32Array, weights: Float64Array, { level, start }: Row): void {
  const red = weights[0], green = weights[1], blue = weights[2];
  for (let x = 0, at = 3 * start; x < level.length; x++, at += 3) {
    level[x] = levelOf(red * base[at] + green * base[at + 1] + blue * base[at + 2]);
  }
}

/** Develops strips, best of `rows` rows, each into a raster from a given line on. Previews and exports both come here. */
export function stripDeveloper(
  scene: Scene,
): { rows: number; into(target: Raster): (strip: Strip, line: number) => void } {
  const { width, height } = scene.layout.window;
  const detail = detailOf(scene);
  const plan = planRows(scene, detail);
  const { weights, top } = lightingOf(scene.source);
  const matrix = Float64Array.from(plan.matrix);
  const levelWeights = Float64Array.from(weights, (weight) => weight / top);
  const kept = scene.base && new Float32Array(scene.base);
  const maker = kept
    ? { margin: 0, strip: ({ top, bottom }: Strip): Float32Array => kept.subarray(top * width * 3, bottom * width * 3) }
    : baseMaker(scene);
  const row = newRow(width);
  const develop = (store: (row: Row, line: number) => void, strip: Strip, line: number): void => {
    const wide = widen(strip, detail.margin(), height);
    const base = maker.strip(wide);
    detail.prepare(base);
    for (row.y = strip.top; row.y < strip.bottom; row.y++) {
      row.start = (row.y - wide.top) * width;
      loadRow(base, matrix, row);
      if (scene.guide) loadLevels(base, levelWeights, row);
      for (const stage of plan.stages) stage(row);
      store(row, line + row.y - strip.top);
    }
  };
  return {
    rows: stripRows(detail.margin() + maker.margin),
    into: (target) => develop.bind(undefined, outputStage(scene.colorSpace, target)),
  };
}

/** Develops this thread's share of the scene into `target`. */
export function developStrips(counter: Int32Array, scene: Scene, target: Raster): void {
  const { rows, into } = stripDeveloper(scene);
  const develop = into(target);
  for (const strip of claimStrips(counter, target.height, rows)) develop(strip, strip.top);
}
