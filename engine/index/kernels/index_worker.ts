import { serveJobs } from "../../image/worker_jobs.ts";
import { squared } from "../../vision/model_input.ts";
import { type Pixels, readPreview } from "../../vision/preview.ts";
import type { SearchModel } from "../../vision/search_model.ts";
import type { Measures } from "../measures.ts";
import { worstDifference } from "./difference.ts";
import { measureFocus } from "./focus.ts";
import { measurePixels } from "./measure.ts";
import { scanPages } from "./scan.ts";

const jobs = {
  /** Decodes a preview once, to measure it and to scale it for a search model. */
  async examine(
    path: string,
    measure: boolean,
    model?: SearchModel,
  ): Promise<{ measures?: Measures; square?: Pixels }> {
    const pixels = await readPreview(path);
    return {
      measures: measure ? measurePixels(pixels) : undefined,
      square: model && await squared(pixels, model.size, model.fit),
    };
  },
  /** A preview's pixels, in memory that other workers can read without a copy. */
  async readShared(path: string, size: number): Promise<Pixels> {
    const pixels = await readPreview(path, size);
    const rgb = new Uint8Array(new SharedArrayBuffer(pixels.rgb.length));
    rgb.set(pixels.rgb);
    return { ...pixels, rgb };
  },
  measureFocus,
  worstDifference,
  scanPages,
};

export type IndexJobs = typeof jobs;

serveJobs(jobs);
