// Getting photos' pictures from the host, one or many.
import pLimit from "p-limit";
import { requirePart } from "../../catalog/catalog.ts";
import { chunksOf } from "../../catalog/chunks.ts";
import type { DevelopEngine, Renderer, ShownPicture } from "../../catalog/parts.ts";
import type { Skipped } from "../../catalog/plan.ts";
import { withoutProgress } from "../../catalog/task.ts";
import type { Picture } from "../../develop/picture.ts";
import type { Context } from "../../runtime/context.ts";

/** Pictures are asked for this many at a time: Lightroom exports each, and progress should not wait for all. */
const BATCH = 8;

interface Outcomes<T> {
  done: Map<number, T>;
  skipped: Skipped[];
  notes: string[];
}

function requireShown(photo: number, picture: ShownPicture | Skipped): ShownPicture {
  if ("reason" in picture) throw new Error(`Photo ${photo} cannot be shown: ${picture.reason}`);
  return picture;
}

/** One photo's picture. Throws if the host cannot show it. */
export async function pictureOf(
  { catalog, task }: Context<"renderer">,
  photo: number,
  size: number,
): Promise<ShownPicture> {
  return requireShown(photo, (await catalog.renderer.pictures([photo], size, task))[0]);
}

export async function uneditedPicture({ unedited }: Renderer, photo: number): Promise<ShownPicture> {
  if (!unedited) throw new Error("before is not available here: this host cannot show a photo unedited.");
  return requireShown(photo, await unedited(photo));
}

/** One photo's original with its settings. Throws if the file is not there. */
export async function originalOf(engine: DevelopEngine, photo: number): Promise<Picture> {
  return requireShown(photo, (await engine.originals([photo]))[0]);
}

/** Works on each photo's picture. One that fails is skipped, with the reason. */
export async function eachOrSkip<T>(
  { catalog, task }: Context,
  photos: number[],
  size: number,
  work: (picture: Picture, id: number) => Promise<T>,
): Promise<Outcomes<T>> {
  const renderer = requirePart(catalog, "renderer");
  const notes = new Set<string>();
  const outcomes = new Map<number, { value: T } | Skipped>();
  const workOn = async (id: number, picture: ShownPicture | Skipped): Promise<{ value: T } | Skipped> => {
    if ("reason" in picture) return picture;
    if (picture.note) notes.add(picture.note);
    return await work(picture, id).then((value) => ({ value }), (error) => ({ id, reason: error.message }));
  };
  task.progress(0, photos.length);
  for (const ids of chunksOf(photos, BATCH)) {
    const pictures = await renderer.pictures(ids, size, withoutProgress(task));
    await pLimit(2).map(ids, async (id, index) => {
      task.signal.throwIfAborted();
      outcomes.set(id, await workOn(id, pictures[index]));
      task.progress(outcomes.size, photos.length);
    });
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
