import pLimit from "p-limit";
import { requirePart } from "../catalog/catalog.ts";
import { chunksOf } from "../catalog/chunks.ts";
import { transaction } from "../catalog/database.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Skipped } from "../catalog/plan.ts";
import { type Task, withoutProgress } from "../catalog/task.ts";
import type { Face, FaceModel } from "../vision/face_identity.ts";
import type { Downloading } from "../vision/model_store.ts";
import { PREVIEW_SIZE } from "../vision/preview_sizes.ts";
import type { SearchModel } from "../vision/search_model.ts";
import type { Vision } from "../vision/vision.ts";
import { forgetGroups, saveFaces } from "./face_groups.ts";
import { type Measures, MEASURES_VERSION, saveMeasures } from "./measures.ts";
import type { PhotoIndex } from "./photo_index.ts";
import { workCounter } from "./progress.ts";
import { suggestSpecies } from "./species.ts";
import { isCurrent, stampsOf } from "./stamps.ts";
import { analysesOf, type IndexTask, noteAnalysis } from "./schema.ts";
import { forgetVectors, saveVector } from "./vectors.ts";

/** Photos whose details are read together, and photos whose previews are asked for and results saved together. */
const BLOCK = 384;
const CHUNK = 12;

interface AnalysisRequest {
  photos: number[];
  tasks: IndexTask[];
  /** Needed for every task but `cull`. */
  vision?: Vision;
  /** The species to choose among, in place of the built-in list. */
  species?: string[];
  /** Is shown the photos' details, which are slow to read twice. */
  onDetails?(photos: PhotoDetails[]): void;
}

interface AnalysisReport {
  analysed: number;
  upToDate: number;
  failed: Skipped[];
  /** The model that each task ran with, and why the other tasks did not run. */
  models: Partial<Record<IndexTask, string>>;
  unavailable: Partial<Record<IndexTask, string>>;
}

/** What to work out from one preview. */
interface Wanted {
  measures?: boolean;
  vector?: SearchModel;
  faces?: FaceModel;
}

interface Findings {
  measures?: Measures;
  vector?: Float32Array;
  faces?: Face[];
}

/** A task that looks at previews, ready to run. */
interface PreparedTask {
  task: IndexTask;
  model: string;
  wanted: Wanted;
}

interface Due {
  id: number;
  stamp: string;
  prepared: PreparedTask[];
}

async function prepare(task: IndexTask, vision: Vision, counter: Downloading): Promise<PreparedTask> {
  if (task === "cull") return { task, model: MEASURES_VERSION, wanted: { measures: true } };
  if (task === "faces") {
    const faces = await vision.faceModel(counter);
    return { task, model: faces.name, wanted: { faces } };
  }
  const vector = await vision.searchModel(counter);
  await vision.run("load", vector.vision);
  return { task, model: vector.name, wanted: { vector } };
}

async function dueAmong(index: PhotoIndex, photos: PhotoDetails[], prepared: PreparedTask[]): Promise<Due[]> {
  const stamps = await stampsOf(index.catalog, photos);
  const recorded = prepared.map(({ task }) => analysesOf(index.db, task, photos.map(({ id }) => id)));
  return photos.map(({ id }, at) => ({
    id,
    stamp: stamps[at],
    prepared: prepared.filter(({ model }, step) => {
      const last = recorded[step].get(id);
      return last?.model !== model || !isCurrent(last.stamp, stamps[at]);
    }),
  })).filter(({ prepared }) => prepared.length > 0);
}

function save(index: PhotoIndex, { id, stamp, prepared }: Due, { measures, vector, faces }: Findings): void {
  for (const { task, model } of prepared) {
    if (task === "cull") saveMeasures(index.db, id, measures!);
    else if (task === "faces") saveFaces(index, id, model, faces!);
    else saveVector(index, id, model, vector!);
    noteAnalysis(index.db, task, id, { model, stamp });
  }
}

async function findIn(
  index: PhotoIndex,
  vision: Vision | undefined,
  preview: string,
  wanted: Wanted,
): Promise<Findings> {
  const needsPixels = wanted.measures || wanted.vector;
  const { measures, square } = needsPixels
    ? await index.workers.run("examine", preview, wanted.measures ?? false, wanted.vector)
    : {};
  return {
    measures,
    vector: wanted.vector && await vision!.run("embedPhoto", square!, wanted.vector),
    faces: wanted.faces && await vision!.run("identifyFaces", preview, wanted.faces),
  };
}

/** Examines the photos. Each chunk is saved whole as it ends, so a crash or a cancel loses moments of work. */
async function examine(
  index: PhotoIndex,
  vision: Vision | undefined,
  due: Due[],
  counter: Downloading,
  report: AnalysisReport,
): Promise<void> {
  const { signal } = counter;
  // One more than there are workers, so that none waits for the main thread between photos.
  const inWorker = pLimit(index.workers.size + 1);
  const stop = new AbortController();
  const examineChunk = async (chunk: Due[]): Promise<void> => {
    if (signal.aborted || stop.signal.aborted) return;
    const ids = chunk.map(({ id }) => id);
    const renderer = requirePart(index.catalog, "renderer");
    const previews = await renderer.thumbnails(ids, PREVIEW_SIZE, withoutProgress(counter));
    await index.requireSameCatalog();
    const found: [Due, Findings][] = [];
    await inWorker.map(previews, async (preview, at) => {
      if (signal.aborted) return;
      const wanted = Object.assign({}, ...chunk[at].prepared.map((step) => step.wanted));
      try {
        if ("reason" in preview) report.failed.push(preview);
        else found[at] = [chunk[at], await findIn(index, vision, preview.path, wanted)];
      } catch (error) {
        report.failed.push({
          id: preview.id,
          reason: `Its preview could not be analysed: ${(error as Error).message}`,
        });
      }
      counter.advance(1);
    });
    try {
      transaction(index.db, () => found.forEach(([photo, findings]) => save(index, photo, findings)));
    } catch (error) {
      // What is in memory has run ahead of the database.
      forgetVectors(index);
      forgetGroups(index);
      throw error;
    }
    report.analysed += found.filter(Boolean).length;
  };
  // While one chunk is examined, the next one's previews are made. Both end before a failure is thrown.
  await pLimit(2).map(chunksOf(due, CHUNK), (chunk) => examineChunk(chunk).catch((error) => stop.abort(error)));
  signal.throwIfAborted();
  stop.signal.throwIfAborted();
}

/** Brings the index up to date for these photos. A task whose model cannot be had does not hold up the others. */
export function analyse(index: PhotoIndex, request: AnalysisRequest, task: Task): Promise<AnalysisReport> {
  return index.working(async () => {
    const { photos, tasks, vision } = request;
    const report: AnalysisReport = { analysed: 0, upToDate: 0, failed: [], models: {}, unavailable: {} };
    const counter = workCounter(task, photos.length);
    counter.advance(0);
    const attempt = <T>(name: IndexTask, work: Promise<T>): Promise<T | undefined> =>
      work.catch((error) => {
        task.signal.throwIfAborted();
        report.unavailable[name] = error.message;
        return undefined;
      });

    const prepared: PreparedTask[] = [];
    // Species are read from the embeddings.
    for (const name of new Set(tasks.map((it) => it === "species" ? "embeddings" : it))) {
      const step = await attempt(name, prepare(name, vision!, counter));
      if (!step) continue;
      prepared.push(step);
      report.models[name] = step.model;
    }
    if (prepared.length === 0) throw new Error(Object.values(report.unavailable).join(" "));

    for (const block of chunksOf(photos, BLOCK)) {
      task.signal.throwIfAborted();
      const gone = new Set(await index.catalog.unknown(block));
      for (const id of gone) report.failed.push({ id, reason: "It has left the catalog." });
      const details = await index.catalog.details(block.filter((id) => !gone.has(id)));
      request.onDetails?.(details);
      const due = await dueAmong(index, details, prepared);
      await index.requireSameCatalog();
      report.upToDate += details.length - due.length;
      counter.advance(block.length - due.length);
      await examine(index, vision, due, counter, report);
    }

    const model = prepared.find(({ wanted }) => wanted.vector)?.wanted.vector;
    if (tasks.includes("species")) {
      if (!model) report.unavailable.species = "It needs the embeddings.";
      else report.models.species = await attempt("species", suggestSpecies(index, vision!, model, request, counter));
    }
    report.failed.sort((a, b) => a.id - b.id);
    return report;
  });
}
