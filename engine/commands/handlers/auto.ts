// What `develop.auto`, `develop.wb` and `develop.match` do.
import { autoWhiteBalance, neutralize } from "../../auto/balance.ts";
import { isNight } from "../../auto/mood.ts";
import { FACES_SIZE, findSkin } from "../../auto/skin.ts";
import { addChange, type Correction, SAMPLE_SIZE, solveAfter, type Trial, trialOf } from "../../auto/solver.ts";
import { autoTone } from "../../auto/tone.ts";
import { LISTED } from "../../catalog/answer_budget.ts";
import { requirePart } from "../../catalog/catalog.ts";
import { photoOf } from "../../catalog/cell.ts";
import { changesFor, withJournal } from "../../catalog/editor.ts";
import { withWarnings, type WriteResult } from "../../catalog/write_result.ts";
import type { Picture } from "../../develop/picture.ts";
import type { Rect, SettingsPatch } from "../../develop/settings.ts";
import { shiftFromAsShot } from "../../develop/white_balance.ts";
import { clamp } from "../../image/clamp.ts";
import type { WriteContext } from "../../runtime/context.ts";
import { counted } from "../../runtime/page.ts";
import { shortLists } from "../../runtime/short_lists.ts";
import { resolvePhoto } from "../../runtime/targets.ts";
import { visionAt } from "../../vision/vision.ts";
import { eachPicture, pictureOf } from "./pictures.ts";

/** The picture that a host is asked for, to take samples from. */
const SOLVED_SIZE = 640;
const PICKED_SIZE = 1024;
/** Half the side of the patch that a picked point stands for. */
const PICK_REACH = 0.008;

type Corrected = WriteResult & { photos: { id: number; values: SettingsPatch }[] };

/** Solves for a change to each photo's picture, and adds it to the photo's settings, all as one step. */
async function correct(
  context: WriteContext<"renderer">,
  label: string,
  photos: number[],
  solve: (picture: Picture, id: number) => Promise<Correction>,
  size = SOLVED_SIZE,
): Promise<Corrected> {
  const { done, skipped, notes } = await eachPicture(context, photos, size, solve);
  const failures = new Map(skipped.map((it) => [it.id, it]));
  const values: Corrected["photos"] = [];
  const result = await context.develop(label, photos, (state) => {
    const correction = done.get(state.id);
    if (!correction) return failures.get(state.id)!;
    values.push({ id: state.id, values: addChange(state, correction.change) });
    return values.at(-1)!.values;
  });
  const warned = Map.groupBy([...done].filter(([, { warning }]) => warning), ([, { warning }]) => warning);
  const warnings = [...warned].map(([warning, same]) => {
    const ids = same.slice(0, LISTED).map(([id]) => id).join(", ") + (same.length > LISTED ? " and more" : "");
    return `${same.length > 1 ? "Each of photos" : "Photo"} ${ids}: ${warning}`;
  });
  return {
    ...result,
    photos: values.slice(0, LISTED),
    ...shortLists({}, [...result.warnings ?? [], ...warnings, ...notes]),
  };
}

/** The photos whose last develop step is this very correction, and that nobody has changed since in another program. */
function alreadyCorrected({ catalog }: WriteContext, label: string, photos: number[]): Promise<Set<number>> {
  return withJournal(catalog, async (journal) => {
    const corrected = new Set<number>();
    for (const [step, ids] of Map.groupBy(photos, (id) => journal.lastChanging(id, "develop"))) {
      if (step === undefined || journal.step(step)!.label !== label) continue;
      const own = new Set<number | undefined>(ids);
      const changes = journal.contents(step).changes.filter(({ cell }) => own.has(photoOf(cell)));
      const moved = await changesFor(catalog, changes.map(({ cell, after }) => ({ cell, value: after })));
      for (const id of own.difference(new Set(moved.map(({ cell }) => photoOf(cell))))) corrected.add(id!);
    }
    return corrected;
  });
}

/**
 * Corrects each photo from its own picture. Where it is unsure it goes only part of the way, so running it again would go
 * further. A photo that has had the correction is therefore left alone.
 */
async function correctOnce(
  context: WriteContext<"renderer">,
  label: string,
  photos: number[],
  solve: (trial: Trial, skin: Rect[], id: number) => Promise<Correction>,
): Promise<Corrected> {
  const done = await alreadyCorrected(context, label, photos);
  const result = await correct(context, label, photos.filter((id) => !done.has(id)), async (picture, id) => {
    const trial = await trialOf(context.darkroom, picture);
    return solve(trial, await findSkin(visionAt(context.home), await trial({}, FACES_SIZE)), id);
  });
  const note = `${counted(done.size, "photo")} had this correction already. Undo it, or edit them, to have another.`;
  return withWarnings(result, done.size > 0 ? [note] : []);
}

/** A new white balance replaces the one that was set. The camera's own is the better place to start from. */
async function fromAsShot(
  { catalog }: WriteContext,
  id: number,
  trial: Trial,
  balance: (trial: Trial) => Promise<Correction>,
): Promise<Correction> {
  const [warmth, tintShift] = shiftFromAsShot((await catalog.developStates([id]))[0]);
  return solveAfter(trial, { "wb.warmth": -warmth, "wb.tintShift": -tintShift }, balance);
}

export function autoCorrect(
  { photos, adobe }: { photos: number[]; adobe?: boolean },
  context: WriteContext<"renderer">,
): Promise<WriteResult> {
  const solve = async (trial: Trial, skin: Rect[], id: number): Promise<Correction> =>
    autoTone(trial, skin, isNight((await context.catalog.details([id]))[0]));
  if (!adobe) return correctOnce(context, "Auto-correct", photos, solve);
  const host = requirePart(context.catalog, "hostDevelop");
  return context.observe("Auto tone", photos, () => host.autoTone(photos, context.task));
}

export function setWhiteBalance(
  { photos, mode, point }: { photos: number[]; mode?: string; point?: number[] },
  context: WriteContext<"renderer">,
): Promise<WriteResult> {
  const { darkroom } = context;
  if (mode && point) throw new Error("Give mode or point, not both.");
  if (mode && mode !== "auto") return context.develop(`White balance: ${mode}`, photos, { "wb.mode": mode });
  if (!point) {
    return correctOnce(
      context,
      "Auto white balance",
      photos,
      (trial, skin, id) => fromAsShot(context, id, trial, (it) => autoWhiteBalance(it, skin)),
    );
  }
  const patch = [-PICK_REACH, PICK_REACH].flatMap((reach) => point.map((at) => clamp(at + reach, 0, 1))) as Rect;
  const pick = async (picture: Picture, id: number): Promise<Correction> =>
    fromAsShot(context, id, await trialOf(darkroom, picture, patch), neutralize);
  return correct(context, "Pick white balance", photos, pick, PICKED_SIZE);
}

export async function matchPhotos(
  { photos, reference }: { photos: number[]; reference: number },
  context: WriteContext<"renderer">,
): Promise<Corrected> {
  const others = photos.filter((id) => id !== reference);
  if (others.length === 0) throw new Error("Name the photos that should look like the reference.");
  const { catalog, darkroom } = context;
  const picture = await pictureOf(context, await resolvePhoto(catalog, reference), SOLVED_SIZE);
  // A reference that cannot be rendered fails the call, and not each photo in turn.
  await darkroom.sample(picture, { size: SAMPLE_SIZE });
  const ids = [reference, ...others];
  const [states, details] = [await catalog.developStates(ids), await catalog.details(ids)];
  const frames = new Map(ids.map((id, index) => [id, { photo: states[index], shot: details[index] }]));
  const { Matcher } = await import("../../auto/match.ts");
  const matcher = new Matcher(darkroom, visionAt(context.home), { ...frames.get(reference)!, picture });
  return correct(
    context,
    `Match photo ${reference}`,
    others,
    (picture, id) => matcher.match({ ...frames.get(id)!, picture }),
  );
}
