import assert from "node:assert/strict";
import { transaction } from "../../engine/catalog/database.ts";
import { UNWATCHED } from "../../engine/catalog/task.ts";
import { groupFrames } from "../../engine/index/bursts.ts";
import { FaceGroups } from "../../engine/index/face_groups.ts";
import { measurePixels } from "../../engine/index/kernels/measure.ts";
import { readPreview } from "../../engine/vision/preview.ts";
import { PREVIEW_SIZE } from "../../engine/vision/preview_sizes.ts";
import { visionAt } from "../../engine/vision/vision.ts";
import { openIndex } from "../../engine/index/photo_index.ts";
import { workCounter } from "../../engine/index/progress.ts";
import { saveVector } from "../../engine/index/vectors.ts";
import { judgeAll } from "../../engine/index/verdict.ts";
import { insertPhoto } from "../../engine/library/photo_writes.ts";
import { Store } from "../../engine/library/store.ts";
import { faceModels, orlFaces, samplePhotos, searchModels, wallpapers } from "../engine/index/borrowed.ts";
import { writeFrame } from "../engine/index/frames.ts";
import { seeded } from "../support/seeded.ts";
import { indexedLibrary } from "../engine/index/indexed_library.ts";
import { cullQuality, faceQuality, realScenes, searchQuality } from "../engine/index/quality.ts";
import { syntheticFrame } from "../engine/index/synthetic_frames.ts";
import { pythonRuntime } from "./python_runtime.ts";
import { type Row, sideBySide, timeOnce } from "./timing.ts";

const MANY = 100_000;

async function* analysing(scenes): AsyncGenerator<Row> {
  await using lib = await indexedLibrary();
  for (const [at, scene] of scenes.entries()) await writeFrame(lib.at(`in/${at}.jpg`), scene);
  await lib.importPaths(lib.at("in"));
  const ids = await lib.catalog.filmstrip.photos();
  const previews = (await lib.catalog.renderer.thumbnails(ids, PREVIEW_SIZE, UNWATCHED)).map((it) => it.path);
  const each = (work: (path: string) => unknown) => async () => {
    for (const path of previews) await work(path);
  };
  const [measured, decoded] = await sideBySide(5, each((it) => readPreview(it).then(measurePixels)), each(readPreview));
  yield {
    job: "Culling measures per photo, decoding included",
    ours: measured / ids.length,
    theirs: decoded / ids.length,
    against: "decoding its preview",
    target: 1.3,
  };

  const { db } = await openIndex(lib.catalog);
  const model = await visionAt(lib.at()).searchModel(workCounter(UNWATCHED, 0));
  await using python = await pythonRuntime(model.vision, model.size);
  const embed = async () => {
    db.exec("DELETE FROM analyses");
    assert.equal((await lib.run("index.analyze", { ids, tasks: ["embeddings"] })).analysed, ids.length);
  };
  const [ours, theirs] = await sideBySide(3, embed, () => python.run(ids.length));
  yield {
    job: "Embedding per photo, from cached previews",
    ours: ours / ids.length,
    theirs: theirs / ids.length,
    against: "Python's onnxruntime on all cores",
    target: 1.3,
    note: model.name,
  };
}

async function* searching(): AsyncGenerator<Row> {
  await using lib = await indexedLibrary();
  const [store, index] = [new Store((await lib.catalog.records()).db), await openIndex(lib.catalog)];
  const model = await visionAt(lib.at()).searchModel(workCounter(UNWATCHED, 0));
  const query = await visionAt(lib.at()).run("embedPhrase", "a dog", model);
  const [random, width] = [seeded(1), query.length];
  const vectors = new Float32Array(MANY * width).map(() => random() - 0.5);
  store.transaction(() =>
    transaction(index.db, () => {
      for (let at = 0; at < MANY; at++) {
        const captured = new Date(Date.UTC(2020, 0, 1) + at * 1e6).toISOString().slice(0, 19);
        const info = { width: 6000, height: 4000, orientation: 1, fileType: "jpeg", raw: false, captured };
        const metadata = { fields: { caption: at % 1000 ? "" : "A dog on the beach" }, keywords: [], unsupported: [] };
        insertPhoto(store, { path: `/photos/${at >> 8}/IMG_${at}.jpg`, bytes: at, info, metadata, sidecars: [] }, at);
        saveVector(index, at + 1, model.name, vectors.subarray(at * width, (at + 1) * width));
      }
    })
  );
  const search = async () =>
    assert.equal((await lib.run("index.search", { query: "dog on a beach", minScore: -1 })).total, 100);
  const scores = new Float32Array(MANY);
  const scan = () => {
    for (let row = 0; row < MANY; row++) {
      let sum = 0;
      for (let at = 0; at < width; at++) sum += query[at] * vectors[row * width + at];
      scores[row] = sum;
    }
  };
  yield { job: "First search of 100,000 photos, which loads the model and vectors", ours: await timeOnce(search) };
  const [ours, theirs] = await sideBySide(11, search, scan);
  const note = `${width} dimensions`;
  yield { job: "Search of 100,000 photos", ours, theirs, against: "a bare scan of their vectors", target: 2, note };
}

/** Times per item, so that linear growth is a ratio of 1. */
async function growth(job: string, work: (count: number) => unknown): Promise<Row> {
  await work(MANY / 50);
  const [ours, theirs] = await sideBySide(1, () => work(MANY), () => work(MANY / 10));
  return {
    job,
    ours: 1000 * ours / MANY,
    theirs: 10_000 * theirs / MANY,
    against: "among 10,000",
    unit: "µs",
    target: 1.5,
  };
}

async function* grouping(): AsyncGenerator<Row> {
  const bursts = Array.from({ length: MANY / 5 }, (_, scene) => syntheticFrame(0, scene).measures);
  const frames = Array.from(
    { length: MANY },
    (_, id) => ({ id, shot: `${id}`, time: id, measures: bursts[id / 5 | 0] }),
  );
  yield await growth("Grouping and judging, per photo among 100,000", async (count) => {
    assert.equal(judgeAll(await groupFrames(frames.slice(0, count))).length, count / 5);
  });

  // Half the faces are of 200 people who keep coming back, and half are of strangers.
  const random = seeded(2);
  const face = () => {
    const vector = new Float32Array(128).map(() => random() - 0.5);
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  };
  const regulars = Array.from({ length: 200 }, face);
  const faces = Array.from({ length: MANY }, (_, at) => at % 2 ? face() : regulars[Math.floor(200 * random())]);
  yield await growth("Grouping faces, per face among 100,000", (count) => {
    let made = 0;
    const groups = new FaceGroups("synthetic", () => ++made);
    for (const vector of faces.slice(0, count)) groups.place(vector, []);
  });
}

export async function* measure(): AsyncGenerator<Row> {
  // What is not cached is fetched.
  Deno.env.set("LIGHTHAND_TEST_ALL", "1");
  const searchModel = await searchModels();
  const [faces, orl, backgrounds, samples] = [
    await faceModels(),
    await orlFaces(),
    await wallpapers(),
    await samplePhotos(),
  ];
  assert(searchModel && faces && orl && backgrounds && samples, "The index benchmark lacks a model or photos.");
  const scenes = await realScenes(backgrounds, samples);
  Deno.env.set("LIGHTHAND_MODELS", searchModel);
  yield* analysing(scenes);
  yield* searching();
  yield* grouping();
  yield* cullQuality(scenes);
  yield* searchQuality(scenes);
  Deno.env.set("LIGHTHAND_MODELS", faces);
  yield* faceQuality(orl);
  Deno.env.delete("LIGHTHAND_MODELS");
}
