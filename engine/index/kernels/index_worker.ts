import { serveJobs } from "../../image/worker_jobs.ts";
import type { Measures } from "../measures.ts";
import type { FaceModel, SearchModel } from "../../vision/models.ts";
import { embedPhoto, embedPhrase } from "../../vision/embedding.ts";
import { type Face, findFaces } from "../../vision/faces.ts";
import { measurePixels } from "./measure.ts";
import { loadModel } from "../../vision/onnx.ts";
import { readPreview } from "../../vision/preview.ts";
import { scanPages } from "./scan.ts";

/** What to work out from one preview, which is decoded once for all of it. */
export interface Wanted {
  measures?: boolean;
  vector?: SearchModel;
  faces?: FaceModel;
}

export interface Findings {
  measures?: Measures;
  vector?: Float32Array;
  faces?: Face[];
}

const jobs = {
  async examine(path: string, wanted: Wanted): Promise<Findings> {
    const pixels = await readPreview(path);
    return {
      measures: wanted.measures ? measurePixels(pixels) : undefined,
      vector: wanted.vector && await embedPhoto(pixels, wanted.vector),
      faces: wanted.faces && await findFaces(pixels, wanted.faces),
    };
  },
  /** Finds out that a model is unusable before any photo is blamed for it. */
  async load(paths: string[]): Promise<void> {
    for (const path of paths) await loadModel(path);
  },
  embedPhrase,
  scanPages,
};

export type IndexJobs = typeof jobs;

serveJobs(jobs);
