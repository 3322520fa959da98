import { yieldToServer } from "../catalog/batches.ts";
import { chunksOf } from "../catalog/chunks.ts";
import type { Skipped } from "../catalog/plan.ts";
import type { Task } from "../catalog/task.ts";
import type { Vision } from "../vision/vision.ts";
import { analyse } from "./analysis.ts";
import { colourDistance, hashDistance, likeness, shapesOf } from "./likeness.ts";
import { loadMeasures, type Measures, MEASURES_VERSION } from "./measures.ts";
import type { PhotoIndex } from "./photo_index.ts";
import { type Hit, topHits } from "./ranking.ts";
import { analysesOf, notAnalysed } from "./schema.ts";
import type { Found } from "./search.ts";
import { vectorsOf } from "./vectors.ts";

/** This many of the photos that hashes and colours favour have their shapes compared. */
const SHORTLIST = 2000;

export interface Similarity {
  photo: number;
  among: number[];
  top: number;
  /** By default content, if the photo has an embedding. */
  by?: "content" | "look";
}

export type Similar = Found & { by: "content" | "look"; failed: Skipped[] };

async function scored(
  index: PhotoIndex,
  photos: number[],
  top: number,
  score: (measures: Measures) => number,
): Promise<Hit[]> {
  const [ids, scores]: number[][] = [[], []];
  for (const chunk of chunksOf(photos, 2000)) {
    for (const [id, measures] of loadMeasures(index.db, chunk)) {
      ids.push(id);
      scores.push(score(measures));
    }
    await yieldToServer();
  }
  return topHits(ids, scores, top);
}

/** Needs no model, and measures the photos that have not been. */
async function byLook(index: PhotoIndex, { photo, among, top }: Similarity, task: Task): Promise<Similar> {
  const photos = [photo, ...notAnalysed(index.db, "cull", among, MEASURES_VERSION)];
  const { failed } = await analyse(index, { photos, tasks: ["cull"] }, task);
  const own = failed.find(({ id }) => id === photo);
  if (own) throw new Error(`Photo ${photo} cannot be compared: ${own.reason}`);
  const model = loadMeasures(index.db, [photo]).get(photo)!;
  const shapes = shapesOf(model);
  const roughly = (other: Measures): number =>
    (Math.max(0, 1 - hashDistance(model.hash, other.hash) / 32) + 1 - colourDistance(model, other)) / 2;
  const closely = (other: Measures): number => (roughly(other) + Math.max(0, likeness(shapes, shapesOf(other)))) / 2;
  const shortlist = (await scored(index, among, Math.max(top, SHORTLIST), roughly)).map(({ id }) => id);
  return { by: "look", hits: await scored(index, shortlist, top, closely), notIndexed: failed.length, failed };
}

export async function findSimilar(
  index: PhotoIndex,
  vision: Vision,
  asked: Similarity,
  task: Task,
): Promise<Similar> {
  const { photo, top, by } = asked;
  const among = asked.among.filter((id) => id !== photo);
  const embedded = by !== "look" && analysesOf(index.db, "embeddings", [photo]).has(photo);
  const table = embedded ? await vectorsOf(index, await vision.searchModelName()) : undefined;
  const vector = table?.get(photo);
  if (!vector && by === "content") {
    throw new Error(`Photo ${photo} has no embedding from this model. Run analyze_photos, or leave out "by".`);
  }
  if (!table || !vector) return await byLook(index, { ...asked, among }, task);
  const indexed = among.filter((id) => table.has(id));
  const hits = topHits(indexed, await index.working(() => table.cosines(vector, indexed)), top);
  return { by: "content", hits, model: table.model, notIndexed: among.length - indexed.length, failed: [] };
}
