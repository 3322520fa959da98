import { yieldToServer } from "../catalog/batches.ts";
import { chunksOf } from "../catalog/chunks.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Skipped } from "../catalog/plan.ts";
import type { Task } from "../catalog/task.ts";
import type { Vision } from "../vision/vision.ts";
import { analyse } from "./analysis.ts";
import { groupFrames } from "./bursts.ts";
import { lookClosely } from "./close_look.ts";
import { type Duplicates, findDuplicates } from "./duplicates.ts";
import { focalPointOf } from "./faults.ts";
import { type Capture, captureOf, type Frame, pairedAcrossFolders } from "./frame.ts";
import { loadMeasures } from "./measures.ts";
import type { PhotoIndex } from "./photo_index.ts";
import { judgeAll, NO_FATES, type Verdict } from "./verdict.ts";

interface Culled {
  /** In shooting order, single frames included, and then the videos and the duplicates. */
  verdicts: Verdict[];
  /** These are in none of the three sets. */
  failed: Skipped[];
  /** The rejects that already have a pick flag or stars. */
  favoured: number[];
  /** How many groups had no faces, and no model to find their subject with. */
  withoutModel: number;
}

interface Shoot {
  frames: Frame[];
  videos: Capture[];
  duplicates: Duplicates[];
  failed: Skipped[];
  /** The photos with a pick flag or stars. */
  liked: Set<number>;
}

/** Measures what has not been, and finds the files that are copies of others. */
export async function readShoot(index: PhotoIndex, photos: number[], task: Task): Promise<Shoot> {
  const captures: Capture[] = [];
  const liked = new Set<number>();
  const onDetails = (details: PhotoDetails[]): void => {
    captures.push(...details.map(captureOf));
    for (const { id, flag, rating } of details) if (flag === "pick" || rating > 0) liked.add(id);
  };
  const { failed } = await analyse(index, { photos, tasks: ["cull"], onDetails }, task);
  const unread = new Set(failed.map(({ id }) => id));
  const read = captures.filter(({ id }) => !unread.has(id));
  const { video = [], still = [] } = Object.groupBy(read, ({ fileType }) => fileType === "video" ? "video" : "still");
  const frames: Frame[] = [];
  for (const chunk of chunksOf(pairedAcrossFolders(still), 2000)) {
    const measures = loadMeasures(index.db, chunk.map(({ id }) => id));
    for (const capture of chunk) frames.push({ ...capture, measures: measures.get(capture.id)! });
    await yieldToServer();
  }
  const duplicates = await index.working(() => findDuplicates(index, [...frames, ...video], frames, task));
  return { frames, videos: video, duplicates, failed, liked };
}

/** Copies are rejected for their best file. One that has other versions beside it is left to share their fate. */
function judgeCopies({ frames, videos, duplicates }: Shoot): Verdict[] {
  const copies = new Set(duplicates.flatMap(({ copies }) => copies.map(({ file }) => file.id)));
  const withOriginals = new Set([...frames, ...videos].filter(({ id }) => !copies.has(id)).map(({ shot }) => shot));
  return duplicates.flatMap(({ best, copies }): Verdict[] => {
    const spare = copies.filter(({ file }) => !withOriginals.has(file.shot));
    const [rejects, reasons] = [spare.map(({ file }) => file.id), spare.map(({ reason }) => reason)];
    if (spare.length === 0) return [];
    return [{ kind: "duplicates", ids: [best.id, ...rejects], best: best.id, ...NO_FATES, rejects, reasons }];
  });
}

/** Groups the photos and judges each group. Without `vision`, it does not look for faces. */
export async function cull(
  index: PhotoIndex,
  photos: number[],
  vision: Vision | undefined,
  task: Task,
): Promise<Culled> {
  // The first half of the count is the measures, and the second the close looks.
  const half = (start: number): Task => ({
    ...task,
    progress: (done, total) =>
      task.progress(Math.round(photos.length * (start + done / (total || 1)) / 2), photos.length),
  });
  const shoot = await readShoot(index, photos, vision ? half(0) : task);
  const ofCopies = judgeCopies(shoot);
  const copies = new Set(ofCopies.flatMap(({ rejects }) => rejects));
  const groups = await groupFrames(shoot.frames.filter(({ id }) => !copies.has(id)), task.signal);
  if (vision) await index.working(() => lookClosely(index, vision, groups, half(1)));
  else for (const { measures } of shoot.frames) delete measures.close;
  // One frame says nothing of a clip, which may well open on black.
  const ofVideos = shoot.videos.filter(({ id }) => !copies.has(id))
    .map(({ id }): Verdict => ({ kind: "single", ids: [id], best: id, ...NO_FATES, picks: [id], reasons: [] }));
  const ofGroups = judgeAll(groups);
  const lackedModel = (frames: Frame[], at: number): boolean =>
    ["burst", "retakes"].includes(ofGroups[at].kind) && frames[0].measures.close?.hadModel === false &&
    !focalPointOf(frames);
  const verdicts = [...ofGroups, ...ofVideos, ...ofCopies];
  return {
    verdicts,
    failed: shoot.failed,
    favoured: verdicts.flatMap(({ rejects }) => rejects).filter((id) => shoot.liked.has(id)),
    withoutModel: groups.filter(lackedModel).length,
  };
}
