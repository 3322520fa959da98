import { setImmediate } from "node:timers/promises";
import { chunksOf } from "../catalog/chunks.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Skipped } from "../catalog/plan.ts";
import type { Task } from "../catalog/task.ts";
import { analyse } from "./analysis.ts";
import { groupFrames } from "./bursts.ts";
import { type Capture, captureOf, type Frame, pairedAcrossFolders } from "./frame.ts";
import { loadMeasures } from "./measures.ts";
import type { PhotoIndex } from "./photo_index.ts";
import { judgeAll, type Verdict } from "./verdict.ts";

export interface Culled {
  /** In shooting order, single frames included, and then the videos. */
  verdicts: Verdict[];
  /** These are neither picks nor rejects. */
  failed: Skipped[];
  /** The rejects that already have a pick flag or stars. */
  favoured: number[];
}

/** Measures what has not been, groups the photos and judges each group. */
export async function cull(index: PhotoIndex, photos: number[], task: Task): Promise<Culled> {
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
    await setImmediate();
  }
  // One frame says nothing of a clip, which may well open on black.
  const clips = video.map(({ id }): Verdict => ({
    kind: "single",
    ids: [id],
    best: id,
    picks: [id],
    rejects: [],
    reasons: [],
  }));
  const verdicts = [...judgeAll(await groupFrames(frames, task.signal)), ...clips];
  return { verdicts, failed, favoured: verdicts.flatMap(({ rejects }) => rejects).filter((id) => liked.has(id)) };
}
