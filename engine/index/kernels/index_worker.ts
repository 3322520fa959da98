import { serveJobs } from "../../image/worker_jobs.ts";
import type { Interest } from "../../vision/interest.ts";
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
  measureFocus: async (path: string, size: number, interest: Interest): Promise<ReturnType<typeof measureFocus>> =>
    measureFocus(await readPreview(path, size), interest),
  worstDifference: async (first: string, second: string): Promise<number> =>
    worstDifference(await readPreview(first), await readPreview(second)),
  scanPages,
};

export type IndexJobs = typeof jobs;

serveJobs(jobs);
