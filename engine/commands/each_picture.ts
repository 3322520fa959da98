import pLimit from "p-limit";
import type { Skipped } from "../catalog/plan.ts";
import type { Picture } from "../develop/picture.ts";
import type { Context } from "../runtime/context.ts";

/** Pictures are asked for this many at a time: Lightroom exports each, and progress should not wait for all. */
const BATCH = 8;

interface Outcomes<T> {
  done: Map<number, T>;
  skipped: Skipped[];
  notes: string[];
}

/** Works on each photo's picture. One that fails is skipped, with the reason. */
export async function eachOrSkip<T>(
  { catalog, task }: Context<"renderer">,
  photos: number[],
  size: number,
  work: (picture: Picture, id: number) => Promise<T>,
): Promise<Outcomes<T>> {
  const notes = new Set<string>();
  const outcomes = new Map<number, { value: T } | Skipped>();
  task.progress(0, photos.length);
  for (let start = 0; start < photos.length; start += BATCH) {
    const ids = photos.slice(start, start + BATCH);
    await pLimit(2).map(
      await catalog.renderer.pictures(ids, size, { ...task, progress: () => {} }),
      async (picture, i) => {
        task.signal.throwIfAborted();
        if ("note" in picture && picture.note) notes.add(picture.note);
        const failed = (error: Error): Skipped => ({ id: ids[i], reason: error.message });
        const outcome = "reason" in picture
          ? picture
          : await work(picture, ids[i]).then((value) => ({ value }), failed);
        outcomes.set(ids[i], outcome);
        task.progress(outcomes.size, photos.length);
      },
    );
  }
  const ordered = photos.map((id) => ({ id, ...outcomes.get(id)! }));
  return {
    done: new Map(ordered.flatMap((it) => "value" in it ? [[it.id, it.value]] : [])),
    skipped: ordered.filter((it) => "reason" in it),
    notes: [...notes],
  };
}

/** The same, but a photo that is the only one fails the call. */
export async function eachPicture<T>(...args: Parameters<typeof eachOrSkip<T>>): Promise<Outcomes<T>> {
  const outcomes = await eachOrSkip(...args);
  if (outcomes.done.size === 0 && outcomes.skipped.length === 1) throw new Error(outcomes.skipped[0].reason);
  return outcomes;
}
