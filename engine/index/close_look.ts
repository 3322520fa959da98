// The second look that culling takes: at faces, eyes and the subject, and larger where frames compete.
import pLimit from "p-limit";
import { requirePart } from "../catalog/catalog.ts";
import { chunksOf } from "../catalog/chunks.ts";
import { type Task, withoutProgress } from "../catalog/task.ts";
import { CLOSE_SIZE, PREVIEW_SIZE } from "../vision/preview_sizes.ts";
import type { Vision } from "../vision/vision.ts";
import type { Frame } from "./frame.ts";
import { saveCloseLook } from "./measures.ts";
import type { PhotoIndex } from "./photo_index.ts";

const CHUNK = 8;

async function lookAt(
  index: PhotoIndex,
  vision: Vision,
  frames: Frame[],
  size: number,
  task: Task,
  dino?: string,
): Promise<void> {
  const { thumbnails } = requirePart(index.catalog, "renderer");
  const previews = await thumbnails(frames.map(({ id }) => id), size, withoutProgress(task));
  await index.requireSameCatalog();
  await pLimit(2).map(previews, async (preview, at) => {
    task.signal.throwIfAborted();
    // A photo whose disk is away is judged by the measures that it has.
    if ("reason" in preview) return;
    const pixels = await index.workers.run("readShared", preview.path, size);
    const focus = await index.workers.run("measureFocus", pixels, await vision.run("findInterest", pixels, dino));
    const close = { size, hadModel: dino !== undefined, ...focus };
    frames[at].measures.close = close;
    saveCloseLook(index.db, preview.id, close);
  });
}

/** Gives each frame its `close` look, unless it has one that is as good. */
export async function lookClosely(index: PhotoIndex, vision: Vision, groups: Frame[][], task: Task): Promise<void> {
  const dino = await vision.subjectModelAtHand();
  const { rivals = [], alone = [] } = Object.groupBy(
    groups,
    (frames) => frames.some(({ shot }) => shot !== frames[0].shot) ? "rivals" : "alone",
  );
  const needsLook = ({ measures: { close } }: Frame): boolean =>
    close?.size !== CLOSE_SIZE || (dino !== undefined && !close.hadModel && close.faces.length === 0);
  const due = [rivals.flat().filter(needsLook), alone.flat().filter(({ measures }) => !measures.close)];
  const total = due[0].length + due[1].length;
  let done = 0;
  const lookAtAll = (frames: Frame[], size: number, weights?: string): Promise<void[]> =>
    // While one chunk is looked at, the next one's previews are made.
    pLimit(2).map(chunksOf(frames, CHUNK), async (chunk) => {
      task.signal.throwIfAborted();
      await lookAt(index, vision, chunk, size, task, weights);
      task.progress(done += chunk.length, total);
    });
  await lookAtAll(due[0], CLOSE_SIZE, dino);
  await lookAtAll(due[1], PREVIEW_SIZE);
}
