// Develops a scene strip by strip, on a worker.
import { type Raster, rasterBytes } from "../image/raster.ts";
import { claimStrips, type Strip, widen } from "../image/strips.ts";
import { copyIn, kernels, scratch, scratchLike, upload } from "../kernels/kernels.ts";
import { planRows } from "./row_plan.ts";
import type { Scene } from "./scene.ts";
import { settingsOfStage } from "./settings.ts";
import { detailOf } from "./stages/detail.ts";
import { LEVELS } from "./stages/guide.ts";
import { lightingOf } from "./stages/lighting.ts";
import { noiseFilter } from "./stages/noise.ts";
import { outputStage } from "./stages/output.ts";
import { newRow, pixelsOf, type Planes } from "./stages/row.ts";
import { stripSampler } from "./stages/sampling.ts";

type BaseInputs = Pick<Scene, "source" | "layout" | "settings">;

/** Gives strips of the base, which is the window after geometry and noise reduction. Each is valid until the next. */
interface BaseReader {
  /** The rows on each side of a strip that are worked twice. */
  margin: number;
  read(strip: Strip): Planes;
}

/** Enough rows that the margins stay a small share, and few enough to stay in cache. */
const stripRows = (margin: number): number => Math.min(384, 16 * Math.max(2, Math.ceil(0.7 * margin)));

function planesOf(plane: (name: string, channel: number) => Float32Array): Planes {
  return { r: plane("r", 0), g: plane("g", 1), b: plane("b", 2) };
}

function baseMaker({ source, layout, settings }: BaseInputs): BaseReader {
  const sample = stripSampler(source, layout);
  const filter = noiseFilter(settingsOfStage(settings, "noise"), layout, source);
  const { margin = 0, alignment = 1 } = filter ?? {};
  const { top, width, height } = layout.window;
  return {
    margin,
    read(strip): Planes {
      const wide = widen(strip, margin, height);
      // By the frame, so that a region has the same pixels as the whole.
      wide.top -= (top + wide.top) % alignment;
      const planes = planesOf((name) => scratch(`base ${name}`, (wide.bottom - wide.top) * width));
      sample(wide, planes);
      filter?.apply(planes);
      const [start, end] = [(strip.top - wide.top) * width, (strip.bottom - wide.top) * width];
      return planesOf((name) => planes[name as keyof Planes].subarray(start, end));
    },
  };
}

/** A strip of one channel of a base that is kept, as three whole planes one after another. */
function keptRows(
  buffer: ArrayBufferLike,
  { layout: { window } }: BaseInputs,
  channel: number,
  strip: Strip,
): Float32Array {
  const start = (channel * window.height + strip.top) * window.width;
  return new Float32Array(buffer, 4 * start, (strip.bottom - strip.top) * window.width);
}

function keptBase(scene: Scene, buffer: ArrayBufferLike): BaseReader {
  const read = (strip: Strip): Planes =>
    planesOf((name, channel) => {
      const copy = copyIn(`base ${name}`, keptRows(buffer, scene, channel, strip));
      return new Float32Array(copy.buffer, copy.byteOffset, copy.length / 4);
    });
  return { margin: 0, read };
}

/** Makes this thread's share of the base, to be kept for the next slider change. */
export function prepareBase(counter: Int32Array, inputs: BaseInputs, buffer: ArrayBufferLike): void {
  const maker = baseMaker(inputs);
  for (const strip of claimStrips(counter, inputs.layout.window.height, stripRows(maker.margin))) {
    const { r, g, b } = maker.read(strip);
    [r, g, b].forEach((plane, channel) => keptRows(buffer, inputs, channel, strip).set(plane));
  }
}

/** Develops strips into the bytes of their rows. Previews and exports both come here. */
interface StripDeveloper {
  /** The best height for a strip. */
  rows: number;
  develop(strip: Strip, out: Uint8Array): void;
}

export function stripDeveloper(scene: Scene, bits: number): StripDeveloper {
  const { width, height } = scene.layout.window;
  const detail = detailOf(scene);
  const plan = planRows(scene, detail);
  const matrix = upload(plan.matrix);
  const weights = upload(lightingOf(scene.source).weights);
  const base = scene.base ? keptBase(scene, scene.base) : baseMaker(scene);
  const store = outputStage(scene, bits);
  const row = newRow(width);
  const line = rasterBytes({ width, height: 1 }, bits);
  const develop = (strip: Strip, out: Uint8Array): void => {
    const wide = widen(strip, detail.margin(), height);
    const planes = base.read(wide);
    detail.prepare(planes);
    const stored = scratchLike("output", out);
    for (row.y = strip.top; row.y < strip.bottom; row.y++) {
      row.start = (row.y - wide.top) * width;
      const [r, g, b] = pixelsOf({ ...planes, from: row.start, to: row.start + width });
      kernels.mixChannels(...pixelsOf(row), matrix, r, g, b);
      if (scene.guide) kernels.guideLevels(r, g, b, width, weights, LEVELS - 1, row.level.byteOffset);
      for (const stage of plan.stages) stage(row);
      store(row, stored.byteOffset + (row.y - strip.top) * line);
    }
    out.set(stored);
  };
  return { rows: stripRows(detail.margin() + base.margin), develop };
}

/** Develops this thread's share of the scene into `target`. */
export function developStrips(counter: Int32Array, scene: Scene, target: Raster): void {
  const { rows, develop } = stripDeveloper(scene, target.bits);
  const line = rasterBytes({ width: target.width, height: 1 }, target.bits);
  for (const strip of claimStrips(counter, target.height, rows)) {
    develop(strip, new Uint8Array(target.buffer, strip.top * line, (strip.bottom - strip.top) * line));
  }
}
