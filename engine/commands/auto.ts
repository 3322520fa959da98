import pLimit from "p-limit";
import { z } from "zod";
import { autoTone, autoWhiteBalance, neutralize } from "../auto/corrections.ts";
import { matchLook } from "../auto/match.ts";
import { addChange, type Correction, SAMPLE_SIZE, trialOf } from "../auto/solver.ts";
import { LISTED } from "../catalog/answer_budget.ts";
import { requirePart } from "../catalog/catalog.ts";
import type { Skipped } from "../catalog/plan.ts";
import type { WriteResult } from "../catalog/write_result.ts";
import { clamp } from "../develop/curves.ts";
import { type Measures, percentile } from "../develop/measure.ts";
import type { Picture } from "../develop/picture.ts";
import type { Rect, SettingsPatch } from "../develop/settings.ts";
import { NAMED_LIGHTS } from "../develop/white_balance.ts";
import { command, ImageResult } from "../runtime/command.ts";
import type { Context, WriteContext } from "../runtime/context.ts";
import { photoPage } from "../runtime/page.ts";
import { paging, photoId } from "../runtime/params.ts";
import { shortLists } from "../runtime/short_lists.ts";
import { resolvePhoto } from "../runtime/targets.ts";
import { pictureOf } from "./picture.ts";

const MEASURED_SIZE = 1024;
/** The picture that a host is asked for, to take samples from. */
const SOLVED_SIZE = 4 * SAMPLE_SIZE;
const MEASURED_PHOTOS = 48;
/** Pictures are asked for this many at a time: Lightroom exports each, and progress should not wait for all. */
const BATCH = 8;
/** Half the side of the patch that a picked point stands for. */
const PICK_REACH = 0.008;

/** Works on each photo's picture. One that fails is skipped, with the reason, unless it is the only one. */
async function eachPicture<T>(
  { catalog, task }: Context<"renderer">,
  photos: number[],
  size: number,
  work: (picture: Picture, id: number) => Promise<T>,
): Promise<{ done: Map<number, T>; skipped: Skipped[]; notes: string[] }> {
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
  if (ordered.length === 1 && "reason" in ordered[0]) throw new Error(ordered[0].reason);
  return {
    done: new Map(ordered.flatMap((it) => "value" in it ? [[it.id, it.value]] : [])),
    skipped: ordered.filter((it) => "reason" in it),
    notes: [...notes],
  };
}

/** Solves for a change to each photo's picture, and adds it to the photo's settings, all as one step. */
async function correct(
  context: WriteContext<"renderer">,
  label: string,
  photos: number[],
  solve: (picture: Picture, id: number) => Promise<Correction>,
  size = SOLVED_SIZE,
): Promise<WriteResult & { photos: { id: number; values: SettingsPatch }[] }> {
  const { done, skipped, notes } = await eachPicture(context, photos, size, solve);
  const values: { id: number; values: SettingsPatch }[] = [];
  const result = await context.develop(label, photos, (state) => {
    const correction = done.get(state.id);
    if (!correction) return skipped.find(({ id }) => id === state.id)!;
    values.push({ id: state.id, values: addChange(state, correction.change) });
    return values.at(-1)!.values;
  });
  const warnings = [...done].flatMap(([id, { warning }]) => warning ? [`Photo ${id}: ${warning}`] : []);
  return {
    ...result,
    photos: values.slice(0, LISTED),
    ...shortLists({}, [...result.warnings ?? [], ...warnings, ...notes]),
  };
}

const rounded = (value: number, digits = 0): number => Number(value.toFixed(digits)) + 0;

function report({ histograms: [tones], clipped, saturation, sharpness, cast: { warmth, tint } }: Measures): object {
  return {
    luminance: {
      ...Object.fromEntries([1, 5, 25, 50, 75, 95, 99].map((p) => [`p${p}`, rounded(percentile(tones, p / 100))])),
      mean: rounded(tones.reduce((sum, share, level) => sum + share * level, 0), 1),
    },
    clipped: { highlights: rounded(clipped.highlights, 4), shadows: rounded(clipped.shadows, 4) },
    cast: { warmth: rounded(warmth), tint: rounded(tint) },
    saturation: rounded(saturation, 2),
    sharpness: rounded(sharpness, 2),
  };
}

const measure = command({
  id: "photo.measure",
  title: "Measure photos",
  description:
    "Numbers where eyes are unreliable, with current edits: luminance percentiles (0-255), clipped shares, " +
    "colour cast (+warmth is yellow, +tint magenta, in wb.warmth and wb.tintShift units), saturation and sharpness " +
    `(0-1; compare like photos). ${MEASURED_PHOTOS} photos a call.`,
  effect: "read",
  needs: ["renderer"],
  targets: "photos",
  params: {
    offset: paging.offset,
    histogram: z.boolean().optional().describe("Add a picture of the histograms"),
  },
  async run({ photos, offset, histogram }, context) {
    const { items: ids, nextOffset } = photoPage(photos, offset, MEASURED_PHOTOS);
    const { darkroom } = context;
    const { done, skipped, notes } = await eachPicture(
      context,
      ids,
      MEASURED_SIZE,
      (picture) => darkroom.measure(picture, MEASURED_SIZE),
    );
    const answer = {
      photos: [...done].map(([id, measures]) => ({ id, ...report(measures) })),
      ...(nextOffset && { total: photos.length, nextOffset }),
      ...(skipped.length > 0 && { skipped }),
      ...shortLists({}, notes),
    };
    if (!histogram || done.size === 0) return answer;
    const drawn = await darkroom.histograms(
      [...done].map(([id, it]) => ({ label: String(id), channels: it.histograms.slice(1) })),
    );
    return new ImageResult(drawn.bytes, drawn.mimeType, answer);
  },
});

const auto = command({
  id: "develop.auto",
  title: "Auto-correct photos",
  description: "Correct each photo's exposure, tonal range and any plain cool or green cast, on top of its edits. " +
    "Leaves a sound photo nearly alone, and keeps warm light warm. Look at the result.",
  effect: "write",
  needs: ["renderer"],
  accumulates: true,
  menu: "Develop",
  targets: "photos",
  params: { adobe: z.boolean().optional().describe("Use Lightroom's own Auto instead (up to 12 s a photo)") },
  run({ photos, adobe }, context): Promise<WriteResult> {
    if (!adobe) return correct(context, "Auto-correct", photos, (it) => trialOf(context.darkroom, it).then(autoTone));
    const host = requirePart(context.catalog, "hostDevelop");
    return context.observe("Auto tone", photos, () => host.autoTone(photos, context.task));
  },
});

const whiteBalance = command({
  id: "develop.wb",
  title: "Set white balance",
  description: "Set white balance automatically, to a named light, or from a point that should be grey. A photo that " +
    "is not raw is taken to be balanced for daylight.",
  effect: "write",
  needs: ["renderer"],
  menu: "Develop",
  targets: "photos",
  params: {
    mode: z.enum(["auto", "asShot", ...Object.keys(NAMED_LIGHTS)]).optional().describe("Default: auto"),
    point: z.array(z.number().min(0).max(1)).length(2).optional().describe("[x,y], 0 to 1 in the picture as shown"),
  },
  run({ photos, mode, point }, context): Promise<WriteResult> {
    const { darkroom } = context;
    if (mode && point) throw new Error("Give mode or point, not both.");
    if (point) {
      const patch = [-PICK_REACH, PICK_REACH].flatMap((reach) => point.map((at) => clamp(at + reach, 0, 1)));
      return correct(
        context,
        "Pick white balance",
        photos,
        (it) => trialOf(darkroom, it, patch as Rect).then(neutralize),
        MEASURED_SIZE,
      );
    }
    if (mode && mode !== "auto") return context.develop(`White balance: ${mode}`, photos, { "wb.mode": mode });
    return correct(context, "Auto white balance", photos, (it) => trialOf(darkroom, it).then(autoWhiteBalance));
  },
});

const match = command({
  id: "develop.match",
  title: "Match photos to a reference",
  description: "Solve each photo's exposure, white balance, contrast and saturation so that it looks like the " +
    "reference. For a series of one subject. If the reference is edited, use develop.copy first.",
  effect: "write",
  needs: ["renderer"],
  menu: "Develop",
  targets: "photos",
  params: { reference: photoId },
  async run({ photos, reference }, context) {
    const others = photos.filter((id) => id !== reference);
    if (others.length === 0) throw new Error("Name the photos that should look like the reference.");
    const { catalog, darkroom } = context;
    const picture = await pictureOf(context, await resolvePhoto(catalog, reference), SOLVED_SIZE);
    // A reference that cannot be rendered fails the call, and not each photo in turn.
    await darkroom.sample(picture, { size: SAMPLE_SIZE });
    const states = new Map((await catalog.developStates([reference, ...others])).map((state) => [state.id, state]));
    const model = { picture, photo: states.get(reference)! };
    return correct(
      context,
      `Match photo ${reference}`,
      others,
      (picture, id) => matchLook(darkroom, { picture, photo: states.get(id)! }, model),
    );
  },
});

export const commands = [measure, auto, whiteBalance, match];
