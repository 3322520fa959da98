// What `develop.style` does.
import pLimit from "p-limit";
import { framingOnly } from "../../auto/common_frame.ts";
import { forModels } from "../../auto/samples.ts";
import { type Scene, sceneOf } from "../../auto/scene.ts";
import { FACES_SIZE, findSkin } from "../../auto/skin.ts";
import { SAMPLE_SIZE } from "../../auto/solver.ts";
import { type Example, Style } from "../../auto/style.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { DevelopState, PhotoDetails } from "../../catalog/photo.ts";
import { withoutProgress } from "../../catalog/task.ts";
import type { WriteResult } from "../../catalog/write_result.ts";
import { findControl, onSlider } from "../../develop/controls.ts";
import { groupOf, GROUPS, PER_PHOTO_GROUPS, type SettingsPatch, sliderValue } from "../../develop/settings.ts";
import { shiftFromAsShot } from "../../develop/white_balance.ts";
import type { Context, WriteContext } from "../../runtime/context.ts";
import { shortLists } from "../../runtime/short_lists.ts";
import { resolvePhotos } from "../../runtime/targets.ts";
import { visionAt } from "../../vision/vision.ts";

const FEWEST_EXAMPLES = 3;
/** Of more than this, an even spread is taken. Each costs as much to look at as a photo that is edited. */
const MOST_EXAMPLES = 200;
const WITHOUT_MODEL = "Scenes were compared by their faces, colours, tones and edges alone. Once analyze_photos has " +
  "downloaded the search model, their content counts too.";

const isLight = (key: string): boolean => key === "light.exposure" || groupOf(key) === "wb";
const isLook = (key: string): boolean =>
  GROUPS.includes(groupOf(key)) && !PER_PHOTO_GROUPS.includes(groupOf(key)) && !isLight(key);

/** A raw's white balance counts from as shot, so that it carries over to other light. */
function exampleOf(state: DevelopState, scene: Scene): Example {
  const { id, settings } = state;
  const look = Object.fromEntries(Object.entries(settings).filter(([key]) => isLook(key)));
  return { id, scene, look, light: [sliderValue(settings, "light.exposure"), ...shiftFromAsShot(state)] };
}

function patchFor(state: DevelopState, { look, light }: Pick<Example, "look" | "light">): SettingsPatch {
  // Raws and other photos have different profiles to choose from.
  const fits = (key: string): boolean => isLook(key) && (state.raw || !/profile$/i.test(groupOf(key)));
  // What the examples leave as it starts keeps this camera's own start, such as its sharpening.
  const startsHere = (key: string): boolean => state.baseline === "unknown" && groupOf(key) === "detail";
  const start = typeof state.baseline === "object" ? state.baseline : {};
  const replaced = Object.keys(state.settings).filter((key) => fits(key) && !startsHere(key));
  const reset = replaced.map((key) => [key, start[key] ?? null]);
  const [exposure, warmth, tintShift] = ["light.exposure", "wb.warmth", "wb.tintShift"]
    .map((id, index) => onSlider(findControl(id), light[index]));
  const balance = warmth || tintShift ? { "wb.warmth": warmth, "wb.tintShift": tintShift } : { "wb.mode": "asShot" };
  return {
    ...Object.fromEntries([...reset, ...Object.entries(look).filter(([key]) => fits(key))]),
    "light.exposure": exposure,
    ...balance,
  };
}

/** Looks at photos without their edits, so that an example and a photo that is yet to be edited can be compared. */
async function sceneReader(
  context: Context<"renderer">,
): Promise<{ read(photo: PhotoDetails): Promise<Scene>; hasModel: boolean }> {
  const { catalog, darkroom, home, task } = context;
  const vision = visionAt(home);
  const model = await vision.searchModelAtHand();
  const read = async ({ id, edited, iso }: PhotoDetails): Promise<Scene> => {
    const { unedited } = catalog.renderer;
    const shown = edited && unedited
      ? await unedited(id)
      : (await catalog.renderer.pictures([id], FACES_SIZE, withoutProgress(task)))[0];
    if ("reason" in shown) throw new Error(shown.reason);
    const [large, small] = await Promise.all(
      [FACES_SIZE, SAMPLE_SIZE].map((size) => darkroom.sample(framingOnly(shown), { size })),
    );
    const embedding = model && await vision.run("embedPhoto", forModels(large), model);
    return sceneOf(small, large, await findSkin(vision, large), iso, embedding);
  };
  return { read, hasModel: model !== undefined };
}

async function editedAmong(catalog: Catalog, set: string, except: number[]): Promise<number[]> {
  const targets = new Set(except);
  const candidates = (await resolvePhotos(catalog, { set })).filter((id) => !targets.has(id));
  const edited = (await catalog.summaries(candidates)).filter(({ edited }) => edited).map(({ id }) => id);
  const spread = Math.max(1, edited.length / MOST_EXAMPLES);
  return Array.from(
    { length: Math.min(edited.length, MOST_EXAMPLES) },
    (_, index) => edited[Math.floor(index * spread)],
  );
}

function requireEnough(examples: number, set: string): void {
  if (examples >= FEWEST_EXAMPLES) return;
  throw new Error(
    `A style needs at least ${FEWEST_EXAMPLES} edited photos besides those that it is for, and "${set}" has ${examples}. ` +
      "To follow one photo, use develop.copy and then develop.match.",
  );
}

/** The examples that a photo's edit follows. */
type Followed = { id: number; examples: number[] };

export async function editInStyle(
  { photos, from }: { photos: number[]; from: string },
  context: WriteContext<"renderer">,
): Promise<WriteResult & { photos: Followed[] }> {
  const { catalog, task } = context;
  const edited = await editedAmong(catalog, from, photos);
  const states = (await catalog.developStates(edited))
    .filter(({ settings, locked }) => !locked && Object.keys(settings).some((key) => isLook(key) || isLight(key)));
  requireEnough(states.length, from);

  const { read, hasModel } = await sceneReader(context);
  const ids = [...states.map(({ id }) => id), ...photos];
  const scenes = new Map<number, Scene | Error>();
  task.progress(0, ids.length);
  await pLimit(2).map(await catalog.details(ids), async (photo) => {
    task.signal.throwIfAborted();
    scenes.set(photo.id, await read(photo).catch((error) => error));
    task.progress(scenes.size, ids.length);
  });
  const examples = states.flatMap((state) =>
    scenes.get(state.id) instanceof Error ? [] : exampleOf(state, scenes.get(state.id) as Scene)
  );
  requireEnough(examples.length, from);

  const learnt = new Style(examples);
  const followed: Followed[] = [];
  const result = await context.develop("Edit in your style", photos, (state) => {
    const { id } = state;
    const scene = scenes.get(id)!;
    if (scene instanceof Error) return { id, reason: scene.message };
    const edit = learnt.editFor(scene);
    if (!edit) return { id, reason: "None of the examples is like it. Edit one like it, and add that to the set." };
    followed.push({ id, examples: edit.examples });
    return patchFor(state, edit);
  });
  const warnings = [...result.warnings ?? [], ...hasModel ? [] : [WITHOUT_MODEL]];
  return { ...result, ...shortLists({ photos: followed }, warnings) };
}
