// Files that hold the same picture: exact copies, and resized or re-saved ones. Another exposure is never a copy.
import pLimit from "p-limit";
import { yieldToServer } from "../catalog/batches.ts";
import { requirePart } from "../catalog/catalog.ts";
import { chunksOf } from "../catalog/chunks.ts";
import { type Task, withoutProgress } from "../catalog/task.ts";
import { digest } from "../image/digest.ts";
import { PREVIEW_SIZE } from "../vision/preview_sizes.ts";
import { candidateFinder, inShootingOrder, RETAKE_SECONDS } from "./bursts.ts";
import type { Capture, Frame } from "./frame.ts";
import { colourDistance, hashDistance, likeness, shapesOf } from "./likeness.ts";
import type { PhotoIndex } from "./photo_index.ts";

/** What two previews must pass before their pixels are compared. */
const ROUGHLY = { aspect: 0.02, hash: 10, colours: 0.06, likeness: 0.9 };
/** In levels, by `worstDifference`. */
const MOST_DIFFERENCE = { resaved: 8, samePixels: 0.5 };
/** Files of one size in pixels are within these ratios of bytes if a camera made both, and of sharpness if one is a copy. */
const ALIKE = { bytes: 1.15, sharpness: 1.25 };
/** Copies agree from their start, so most files that share a size are told apart by this much of them. */
const FIRST_BYTES = 65_536;
/** Frames whose previews are asked for together. */
const CHUNK = 24;

export interface Duplicates {
  best: Capture;
  copies: { file: Capture; reason: string }[];
}

const ratio = (a: number, b: number): number => Math.max(a / b, b / a);

/** Splits each group by a key, and drops those that are left alone. A file that cannot be read has no key. */
async function splitBy(groups: Capture[][], keyOf: (file: Capture) => Promise<unknown>): Promise<Capture[][]> {
  const parts: Capture[][] = [];
  for (const files of groups) {
    const keys = await pLimit(4).map(files, (file) => keyOf(file).catch(() => Symbol()));
    for (const part of Map.groupBy(files, (_, at) => keys[at]).values()) if (part.length > 1) parts.push(part);
  }
  return parts;
}

/** Whether the cameras' records leave it open that these are one exposure. */
function mayBeOneExposure(a: Frame, b: Frame): boolean {
  // A raw and its JPEG are both originals.
  if (a.shot === b.shot && [a, b].some(({ fileType }) => fileType === "raw")) return false;
  if (a.time === undefined || b.time === undefined) return true;
  // A copy's clock may have been shifted, or be the time of its saving, but then by more than a retake's.
  if (a.time !== b.time) return Math.abs(a.time - b.time) > RETAKE_SECONDS;
  return a.subSecond === undefined || b.subSecond === undefined || a.subSecond === b.subSecond;
}

function lookAlike({ measures: a }: Frame, { measures: b }: Frame): boolean {
  return Math.abs(Math.log(a.aspect / b.aspect)) < ROUGHLY.aspect && hashDistance(a.hash, b.hash) <= ROUGHLY.hash &&
    colourDistance(a, b) <= ROUGHLY.colours && likeness(shapesOf(a), shapesOf(b)) >= ROUGHLY.likeness;
}

/** Frames from a tripod can share a second and look the same. A file that may be one must have the very same pixels. */
function allowedDifference(a: Frame, b: Frame, bytes: Map<number, number>): number {
  const isOtherTime = a.time !== undefined && b.time !== undefined && a.time !== b.time;
  if (isOtherTime || a.pixels !== b.pixels || a.camera !== b.camera) return MOST_DIFFERENCE.resaved;
  const wasResaved = ratio(bytes.get(a.id) ?? 1, bytes.get(b.id) ?? 1) > ALIKE.bytes &&
    ratio(a.measures.sharpness, b.measures.sharpness) <= ALIKE.sharpness;
  return wasResaved ? MOST_DIFFERENCE.resaved : MOST_DIFFERENCE.samePixels;
}

/** A frame, and the earlier ones that it may be a copy of. */
type Suspect = { frame: Frame; earlier: Frame[] };

/** `frames` are in shooting order. */
async function suspectsAmong(frames: Frame[], signal: AbortSignal): Promise<Suspect[]> {
  const candidatesFor = candidateFinder(frames);
  const suspects: Suspect[] = [];
  for (const [at, frame] of frames.entries()) {
    if (at % 500 === 499) await yieldToServer(signal);
    const earlier = [...candidatesFor(at)].map((other) => frames[other])
      .filter((other) => mayBeOneExposure(frame, other) && lookAlike(frame, other));
    if (earlier.length > 0) suspects.push({ frame, earlier });
  }
  return suspects;
}

/** Groups of frames whose previews show the same picture. */
async function samePictures(
  index: PhotoIndex,
  unsorted: Frame[],
  bytes: Map<number, number>,
  task: Task,
): Promise<Frame[][]> {
  const frames = unsorted.toSorted(inShootingOrder);
  const sources = new Map<Frame, Frame>();
  for (const chunk of chunksOf(await suspectsAmong(frames, task.signal), CHUNK)) {
    task.signal.throwIfAborted();
    const ids = [...new Set(chunk.flatMap(({ frame, earlier }) => [frame, ...earlier]))].map(({ id }) => id);
    const previews = await requirePart(index.catalog, "renderer").thumbnails(ids, PREVIEW_SIZE, withoutProgress(task));
    const paths = new Map(previews.flatMap((preview) => "path" in preview ? [[preview.id, preview.path]] : []));
    const isCopy = async (a: Frame, b: Frame): Promise<boolean> =>
      paths.has(a.id) && paths.has(b.id) &&
      await index.workers.run("worstDifference", paths.get(a.id)!, paths.get(b.id)!) <= allowedDifference(a, b, bytes);
    await pLimit(index.workers.size).map(chunk, async ({ frame, earlier }) => {
      for (const other of earlier) {
        if (!sources.has(frame) && await isCopy(frame, other)) sources.set(frame, other);
      }
    });
  }
  const groupOf = new Map<Frame | undefined, Frame[]>();
  for (const frame of frames) {
    const group = groupOf.get(sources.get(frame)) ?? [];
    group.push(frame);
    groupOf.set(frame, group);
  }
  return [...new Set(groupOf.values())];
}

/** A raw, then the most pixels, the camera's metadata, the user's work, the most bytes and the plainest name. */
function bestFileFirst(files: Capture[], bytes: Map<number, number>): Capture[] {
  const merits = ({ id, fileType, pixels, camera, hasWork, path }: Capture): number[] =>
    [fileType === "raw", pixels, camera !== undefined, hasWork, bytes.get(id) ?? 0, -path.length, -id].map(Number);
  return files.toSorted((a, b) => merits(b).map((merit, at) => merit - merits(a)[at]).find(Boolean) ?? 0);
}

/** Finds exact copies among all the `files`, and resized or re-saved ones among those that are `frames`. */
export async function findDuplicates(
  index: PhotoIndex,
  files: Capture[],
  frames: Frame[],
  task: Task,
): Promise<Duplicates[]> {
  // A virtual copy is its master's file.
  const distinct = [...new Map(files.toSorted((a, b) => b.id - a.id).map((file) => [file.path, file])).values()]
    .reverse();
  const bytes = new Map<number, number>();
  let exact = await splitBy([distinct], async ({ id, path }) => {
    bytes.set(id, (await Deno.stat(path)).size);
    return bytes.get(id);
  });
  for (const limit of [FIRST_BYTES, Infinity]) {
    exact = await splitBy(exact, async ({ path }) => {
      task.signal.throwIfAborted();
      return await digest(path, limit);
    });
  }
  task.signal.throwIfAborted();
  const twins = new Map(exact.flatMap((same) => same.map(({ id }) => [id, same])));
  const twinsOf = (file: Capture): Capture[] => twins.get(file.id) ?? [file];
  const leaders = new Set(distinct.map((file) => twinsOf(file)[0].id));
  const pictured = await samePictures(index, frames.filter(({ id }) => leaders.has(id)), bytes, task);
  const compared = new Set(pictured.flat().map(({ id }) => id));
  const groups = [...pictured.map((same) => same.flatMap(twinsOf)), ...exact.filter(([{ id }]) => !compared.has(id))];
  return groups.filter(({ length }) => length > 1).map((group) => {
    const [best, ...copies] = bestFileFirst(group, bytes);
    const kindOf = (copy: Capture): string =>
      twinsOf(best).includes(copy) ? "an exact" : copy.pixels < best.pixels ? "a smaller" : "a re-saved";
    return { best, copies: copies.map((file) => ({ file, reason: `${file.id}: ${kindOf(file)} copy of ${best.id}` })) };
  });
}
