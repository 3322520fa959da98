// Looks for a new mask's shapes in its photos, before the mask is stored.
import { isContentShape, type Mask, type Shape } from "../../develop/masks.ts";
import type { Picture } from "../../develop/picture.ts";
import { workCounter } from "../../index/progress.ts";
import type { Context } from "../../runtime/context.ts";
import { absentShapes, soughtBy, withMattes } from "./content_masks.ts";

/** The size that previews have, so that measuring a mask prepares the next look at it. */
const MEASURED_SIZE = 1024;
/** The share that a mask covers is measured, and listed, for this many photos. */
export const MEASURED_PHOTOS = 50;

/** What came of looking for a mask's shapes in one photo. A mask that is to be left out has a `reason`. */
interface Trial {
  coverage?: number;
  reason?: string;
}

/** Finds the shapes in each photo and measures their share of it, where our own engine renders. Lightroom finds its own. */
export async function tryShapes(
  context: Context,
  photos: number[],
  shapes: Shape[],
  invert?: boolean,
): Promise<Map<number, Trial>> {
  const { catalog: { developEngine }, darkroom, task } = context;
  const trials = new Map<number, Trial>();
  if (!developEngine) return trials;
  const needsModels = shapes.some(isContentShape);
  const tried = needsModels ? photos : photos.slice(0, MEASURED_PHOTOS);
  const counter = workCounter(task, tried.length);
  const mask: Mask = { id: 1, shapes, invert, adjust: {} };
  const tryOn = async (photo: number, original: Picture, isListed: boolean): Promise<Trial> => {
    const unreadable = await darkroom.inspect(original.path).then(() => undefined, (error: Error) => error.message);
    if (unreadable) return { reason: needsModels ? unreadable : undefined };
    const alone = { ...original, settings: { ...original.settings, masks: [mask] } };
    const picture = await withMattes(context, developEngine, photo, alone, counter, true);
    // Taking away something that is not there does no harm.
    const absent = absentShapes(picture).find(({ shape }) => shape.op !== "subtract" || shape === shapes[0]);
    if (absent) return { reason: `It has no ${soughtBy(absent.shape)}, so no mask was made.` };
    const share = isListed
      ? await darkroom.coverage(picture, mask.id, MEASURED_SIZE).catch(() => undefined)
      : undefined;
    return { coverage: share && Number(share.toPrecision(3)) };
  };
  for (const [index, original] of (await developEngine.originals(tried)).entries()) {
    task.signal.throwIfAborted();
    const trial = "reason" in original
      ? { reason: needsModels ? original.reason : undefined }
      : await tryOn(tried[index], original, index < MEASURED_PHOTOS);
    trials.set(tried[index], trial);
    if (tried.length > 1) counter.advance(1);
  }
  if (photos.length === 1 && trials.get(photos[0])!.reason) {
    throw new Error(`Photo ${photos[0]}: ${trials.get(photos[0])!.reason}`);
  }
  return trials;
}
