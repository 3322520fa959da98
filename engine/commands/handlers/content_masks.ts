// What commands do about masks by content: see that each has been found in its photo before it is stored or rendered.
import type { DevelopEngine } from "../../catalog/parts.ts";
import { withoutProgress } from "../../catalog/task.ts";
import { locate } from "../../develop/layout.ts";
import type { Shape } from "../../develop/masks.ts";
import { contentShapes, type Matte, NOTHING_FOUND } from "../../develop/mattes.ts";
import type { Picture } from "../../develop/picture.ts";
import { workCounter } from "../../index/progress.ts";
import type { Context } from "../../runtime/context.ts";
import type { Downloading } from "../../vision/model_store.ts";
import { visionAt } from "../../vision/vision.ts";

/** What a shape asks for, as in "has no ...". */
export function soughtBy({ kind, name, part, points }: Shape): string {
  if (kind === "background") return "subject to tell a background from";
  if (kind === "object") return "object there";
  if (name) return `face that is known as "${name}"`;
  return `${part ?? kind}${points ? " there" : ""}`;
}

/** Where a named person's faces are in the uncropped photo. The photo's faces are analysed if they have not been. */
async function pointsOfPerson(context: Context, photo: number, name: string): Promise<number[][]> {
  const { catalog, darkroom, home, task } = context;
  const { facesOf, requireFaces } = await import("../../index/people.ts");
  const { analyse } = await import("../../index/analysis.ts");
  const index = await requireFaces(catalog, name);
  await analyse(index, { photos: [photo], tasks: ["faces"], vision: visionAt(home) }, withoutProgress(task));
  const [shown] = await catalog.developEngine!.originals([photo]);
  const layout = await darkroom.layout(shown as Picture);
  return facesOf(index, name, photo).map(([x, y]) => locate(layout, x * layout.frame.width, y * layout.frame.height));
}

async function find(
  context: Context,
  photo: number,
  picture: Picture,
  shape: Shape,
  counter: Downloading,
): Promise<Matte> {
  const points = shape.name ? await pointsOfPerson(context, photo, shape.name) : shape.points;
  if (points?.length === 0) return NOTHING_FOUND;
  const { findMatte } = await import("../../auto/find_mattes.ts");
  return await findMatte(context.darkroom, visionAt(context.home), picture, { ...shape, points }, counter);
}

/**
 * The picture with all its mattes. New ones are kept with the photo, except in a dry run. With `again`, what was not
 * there before is looked for once more: the photo may have been turned upright since, or a face named.
 */
export async function withMattes(
  context: Context,
  engine: DevelopEngine,
  photo: number,
  picture: Picture,
  counter: Downloading,
  again = false,
): Promise<Picture> {
  const mattes = await engine.mattes(photo, picture.settings);
  const sought = new Map(contentShapes(picture.settings).map(({ key, shape }) => [key, shape]));
  for (const [key, shape] of sought) {
    if (mattes[key] && (mattes[key].width > 0 || !again)) continue;
    context.task.signal.throwIfAborted();
    mattes[key] = await find(context, photo, picture, shape, counter);
    if (!context.dryRun) await engine.saveMatte(photo, key, mattes[key]);
  }
  return { ...picture, mattes };
}

/** The shapes of which the picture has nothing, each with its mask. */
export function absentShapes({ settings, mattes = {} }: Picture): ReturnType<typeof contentShapes> {
  return contentShapes(settings).filter(({ key }) => mattes[key]?.width === 0);
}

/**
 * For masks that came by a copy, a preset or a sidecar: as `withMattes`, but a model that cannot be had gives a warning,
 * and the photo is rendered without the masks that need it.
 */
export async function readyToRender(
  context: Context,
  photo: number,
  picture: Picture,
  counter: Downloading = workCounter(context.task, 0),
): Promise<{ picture: Picture; warning?: string }> {
  const engine = context.catalog.developEngine;
  const unfound = contentShapes(picture.settings).filter(({ key }) => !picture.mattes?.[key]);
  if (!engine || unfound.length === 0) return { picture };
  try {
    return { picture: await withMattes(context, engine, photo, picture, { ...counter, isOptional: true }) };
  } catch (error) {
    context.task.signal.throwIfAborted();
    const { message } = error as Error;
    const masks = [...new Set(unfound.map(({ mask }) => mask.id))].join(", ");
    return {
      picture: { ...picture, mattes: await engine.mattes(photo, picture.settings) },
      warning: `Photo ${photo} is rendered without mask ${masks}, which has not been found yet. ${message}`,
    };
  }
}

/** Finds what these photos' masks still lack. Returns warnings, also of masks that have nothing to select. */
export async function findPendingMasks(context: Context, photos: number[]): Promise<string[]> {
  const pictures = context.dryRun ? [] : await context.catalog.developEngine?.originals(photos) ?? [];
  const pending = pictures.flatMap((picture, index) =>
    "settings" in picture && contentShapes(picture.settings).some(({ key }) => !picture.mattes?.[key])
      ? { photo: photos[index], picture }
      : []
  );
  const counter = workCounter(context.task, pending.length);
  const warnings: string[] = [];
  for (const { photo, picture: unready } of pending) {
    const { picture, warning } = await readyToRender(context, photo, unready, counter);
    if (warning) warnings.push(warning);
    for (const { shape, mask } of absentShapes(picture)) {
      warnings.push(`Photo ${photo} has no ${soughtBy(shape)}, so mask ${mask.id} selects none.`);
    }
    counter.advance(1);
  }
  return warnings;
}
