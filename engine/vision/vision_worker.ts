import { hash } from "node:crypto";
import { deflateSync } from "node:zlib";
import type { Size } from "../image/orientation.ts";
import { orientPlane } from "../image/plane.ts";
import { serveJobs } from "../image/worker_jobs.ts";
import { ContentFinder } from "./content.ts";
import type { ContentRequest, ContentWeights } from "./content_request.ts";
import { embedPhoto, embedPhrase } from "./embedding.ts";
import { type Face, type FaceModel, identifyFaces } from "./face_identity.ts";
import { findFaceShapes } from "./face_mesh.ts";
import { findInterest } from "./find_interest.ts";
import type { Interest } from "./interest.ts";
import { type Graph, loadModel, releaseModels } from "./onnx.ts";
import { brightened, type Pixels, readPreview } from "./preview.ts";

/** The latest picture, since a photo often gets several masks and reading it is the slow part. */
let latest: { digest: string; finder: ContentFinder } | undefined;

function finderFor(pixels: Pixels): ContentFinder {
  const digest = `${pixels.width} ${hash("sha1", pixels.rgb)}`;
  if (latest?.digest !== digest) latest = { digest, finder: new ContentFinder(brightened(pixels)) };
  return latest.finder;
}

const jobs = {
  /** A matte of what is asked for, turned by `orientation` and deflated. Undefined if the picture has no such thing. */
  async findContent(
    pixels: Pixels,
    request: ContentRequest,
    weights: ContentWeights,
    orientation: number,
  ): Promise<(Size & { packed: Uint8Array }) | undefined> {
    const found = await finderFor(pixels).find(request, weights).catch((error) => {
      // The finder would give the same failure again, even once its cause is gone.
      latest = undefined;
      throw error;
    });
    if (!found) return undefined;
    const { width, height, values } = orientPlane(found, orientation);
    return { width, height, packed: new Uint8Array(deflateSync(values)) };
  },
  /** Needs no download. */
  findFaceShapes,
  findInterest,
  findInterestIn: async (preview: string, size: number, dino?: string): Promise<Interest> =>
    findInterest(await readPreview(preview, size), dino),
  /** Finds out that a model is unusable before any photo is blamed for it. */
  async load(graph: Graph): Promise<void> {
    await loadModel(graph);
  },
  releaseModels,
  embedPhoto,
  embedPhrase,
  identifyFaces: async (preview: string, model: FaceModel): Promise<Face[]> =>
    identifyFaces(await readPreview(preview), model),
};

export type VisionJobs = typeof jobs;

serveJobs(jobs);
