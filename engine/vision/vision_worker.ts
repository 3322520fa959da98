import { serveJobs } from "../image/worker_jobs.ts";
import { embedPhoto, embedPhrase } from "./embedding.ts";
import { type Face, type FaceModel, identifyFaces } from "./face_identity.ts";
import { type Graph, loadModel } from "./onnx.ts";
import { readPreview } from "./preview.ts";

const jobs = {
  /** Finds out that a model is unusable before any photo is blamed for it. */
  async load(graph: Graph): Promise<void> {
    await loadModel(graph);
  },
  embedPhoto,
  embedPhrase,
  identifyFaces: async (preview: string, model: FaceModel): Promise<Face[]> =>
    identifyFaces(await readPreview(preview), model),
};

export type VisionJobs = typeof jobs;

serveJobs(jobs);
