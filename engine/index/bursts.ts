import { LRUCache } from "lru-cache";
import { yieldToServer } from "../catalog/batches.ts";
import { type Frame, secondsBetween } from "./frame.ts";
import { colourDistance, hashDistance, likeness, shapesOf, stillShare } from "./likeness.ts";

const BURST_SECONDS = 5;
export const RETAKE_SECONDS = 600;
/** The likeness that joins two frames. The further apart in time, the more alike they must be. */
const NEEDED = { bracket: 0.4, burst: 0.55, retake: 0.7, copy: 0.95 };
/** A frame must also be this like its group's first, or a slow pan would chain different scenes together. */
const NEEDED_WITH_FIRST = 0.4;
const MAX_COLOUR_DISTANCE = 0.35;
/** A subject that moves changes a picture's shapes, but leaves at least this share of it as it was. */
const SAME_SETTING = 0.45;

/** Each frame meets a bounded number of earlier ones, which keeps the work linear. */
const NEIGHBOURS = 3;
const WINDOW = 200;
const WINDOW_HASH_DISTANCE = 18;
const COPY_HASH_DISTANCE = 8;
const PER_BUCKET = 8;
const BY_HASH = 3;

function needed(a: Frame, b: Frame): number {
  const seconds = secondsBetween(a, b);
  if (seconds !== undefined && seconds > RETAKE_SECONDS) return NEEDED.copy;
  if (!isQuick(a, b)) return NEEDED.retake;
  // The ends of a bracket have lost much of the picture to black or white.
  return a.bias !== b.bias ? NEEDED.bracket : NEEDED.burst;
}

function comparable({ measures: a }: Frame, { measures: b }: Frame): boolean {
  return Math.abs(Math.log(a.aspect / b.aspect)) < 0.1 && colourDistance(a, b) <= MAX_COLOUR_DISTANCE;
}

export function isQuick(a: Frame, b: Frame): boolean {
  return (secondsBetween(a, b) ?? Infinity) <= BURST_SECONDS && a.camera === b.camera;
}

function hasSameSetting({ measures: a }: Frame, { measures: b }: Frame): boolean {
  return stillShare(a, b) >= SAME_SETTING;
}

export function inShootingOrder(a: Frame, b: Frame): number {
  const byTime = (a.time ?? Infinity) - (b.time ?? Infinity) || (a.subSecond ?? 0) - (b.subSecond ?? 0);
  return byTime || (a.shot < b.shot ? -1 : a.shot > b.shot ? 1 : a.id - b.id);
}

/** Finds, for each frame in turn, the earlier frames that are worth a closer look. */
export function candidateFinder(frames: Frame[]): (at: number) => Set<number> {
  // Multi-index hashing: copies may be anywhere in the order, but agree in some quarter of their hashes.
  const buckets = new Map<number, number[]>();
  return (at) => {
    const { hash } = frames[at].measures;
    const near: { other: number; distance: number }[] = [];
    const consider = (other: number, limit: number): void => {
      const distance = hashDistance(hash, frames[other].measures.hash);
      if (distance <= limit) near.push({ other, distance });
    };
    for (let other = at - NEIGHBOURS - 1; other >= Math.max(0, at - WINDOW); other--) {
      consider(other, WINDOW_HASH_DISTANCE);
    }
    for (let quarter = 0; quarter < 4; quarter++) {
      const key = quarter << 16 | hash[2 * quarter] << 8 | hash[2 * quarter + 1];
      const bucket = buckets.get(key) ?? [];
      for (const other of bucket) if (other < at - WINDOW) consider(other, COPY_HASH_DISTANCE);
      if (bucket.push(at) > PER_BUCKET) bucket.shift();
      buckets.set(key, bucket);
    }
    const neighbours = Array.from({ length: Math.min(at, NEIGHBOURS) }, (_, back) => at - 1 - back);
    const closest = near.sort((a, b) => a.distance - b.distance).slice(0, BY_HASH).map(({ other }) => other);
    return new Set([...neighbours, ...closest]);
  };
}

/** Sorts frames into bursts and near-duplicates, in shooting order. A frame like no other is a group of one. */
export async function groupFrames(unsorted: Frame[], signal?: AbortSignal): Promise<Frame[][]> {
  const frames = unsorted.toSorted(inShootingOrder);
  const shapes = new LRUCache<Frame, Float32Array>({ max: 2 * WINDOW, memoMethod: (it) => shapesOf(it.measures) });
  const alike = (a: Frame, b: Frame): number => likeness(shapes.memo(a), shapes.memo(b));
  const candidatesFor = candidateFinder(frames);
  const groupOf: Frame[][] = [];
  for (const [at, frame] of frames.entries()) {
    if (at % 500 === 499) await yieldToServer(signal);
    const joins = (other: number): boolean => {
      const [earlier, [first]] = [frames[other], groupOf[other]];
      if (!comparable(frame, earlier)) return false;
      const follows = alike(frame, earlier) >= needed(frame, earlier) ||
        (isQuick(frame, earlier) && hasSameSetting(frame, earlier));
      return follows && (first === earlier || alike(frame, first) >= NEEDED_WITH_FIRST || hasSameSetting(frame, first));
    };
    const match = candidatesFor(at).values().find(joins);
    (groupOf[at] = match === undefined ? [] : groupOf[match]).push(frame);
  }
  return [...new Set(groupOf)];
}
