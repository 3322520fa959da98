// What `crop.set` does.
import type { DevelopState } from "../../catalog/photo.ts";
import type { Skipped } from "../../catalog/plan.ts";
import { withoutProgress } from "../../catalog/task.ts";
import { withWarnings, type WriteResult } from "../../catalog/write_result.ts";
import { parseAspect } from "../../develop/aspect.ts";
import { centredFrame, developedSize, effectiveCrop, turnedSize } from "../../develop/crop.ts";
import type { Picture } from "../../develop/picture.ts";
import { type CropRequest, planCrop } from "../../develop/reframing.ts";
import { applyPatch, type Rect, type Settings, type SettingsPatch, sliderValue } from "../../develop/settings.ts";
import { clamp } from "../../image/clamp.ts";
import type { Size } from "../../image/orientation.ts";
import type { Context, WriteContext } from "../../runtime/context.ts";
import { NO_SUBJECT_MODEL } from "../../vision/interest.ts";
import { type FrameChoice, placeAll, type Placements } from "./framing.ts";
import { eachOrSkip } from "./pictures.ts";

const LEVELLED_SIZE = 1024;
/** Less than this is within the measure's own error, so levelling twice changes nothing. */
const UNSEEN_TILT = 0.15;
const NO_LINES = "No clear lines to level by.";

const withoutCrop = ({ "crop.rect": _, ...settings }: Settings): Settings => settings;

/** The picture without its crop, where the host renders from the original. */
const uncropped = (picture: Picture): Picture => ({ ...picture, settings: withoutCrop(picture.settings) });

/** For each photo, the angle that levels it, or why there is none. */
async function levelAngles(context: Context, photos: number[]): Promise<Map<number, number | Skipped>> {
  const states = await context.catalog.developStates(photos);
  const { done, skipped } = await eachOrSkip(
    context,
    photos,
    LEVELLED_SIZE,
    (picture) => context.darkroom.perspective(uncropped(picture)),
  );
  const failures = new Map(skipped.map((it) => [it.id, it]));
  return new Map(states.map(({ id, settings }): [number, number | Skipped] => {
    const [tilt, present] = [done.get(id)?.tilt, sliderValue(settings, "crop.angle")];
    if (tilt === undefined) return [id, failures.get(id) ?? { id, reason: NO_LINES }];
    return [id, Math.abs(tilt) < UNSEEN_TILT ? present : clamp(Number((present + tilt).toFixed(2)), -45, 45)];
  }));
}

/** For each photo that leaves a choice, where a frame of this shape goes. */
async function placeFrames(context: Context, photos: number[], aspect: number | string): Promise<Placements> {
  const { catalog } = context;
  const choices = (await catalog.developStates(photos)).map((state): FrameChoice => {
    const size = turnedSize(state, state.settings);
    // A host that renders for itself shows only what is inside the present crop.
    const shown = effectiveCrop(state, catalog.developEngine ? withoutCrop(state.settings) : state.settings);
    return { id: state.id, centred: centredFrame(size, parseAspect(aspect, size)), shown };
  });
  return await placeAll(context, choices, uncropped);
}

interface CropArguments extends Omit<CropRequest, "angle"> {
  photos: number[];
  angle?: number | "auto";
}

/** A photo's crop as it came out. */
interface Outcome extends Size {
  rect: Rect;
  angle: number;
}

function outcomeOf(state: DevelopState, patch: SettingsPatch): Outcome {
  const settings = applyPatch(state.settings, patch);
  const angle = sliderValue(settings, "crop.angle");
  return { rect: effectiveCrop(state, settings), angle, ...developedSize(state, settings) };
}

export async function setCrop(
  { photos, rect, angle, aspect, reset }: CropArguments,
  context: WriteContext,
): Promise<WriteResult & Partial<Outcome> & { id?: number; note?: string }> {
  const angles = angle === "auto" ? await levelAngles(context, photos) : undefined;
  // A second count would start from nothing again.
  const placing = angles ? { ...context, task: withoutProgress(context.task) } : context;
  const placed = aspect !== undefined && !rect ? await placeFrames(placing, photos, aspect) : undefined;
  const onlyLevels = (rect ?? aspect ?? reset) === undefined;

  const unlevelled: Skipped[] = [];
  let outcome: Outcome | undefined;
  const result = await context.develop(reset ? "Reset crop" : "Crop", photos, (state) => {
    const found = angle === "auto" ? angles!.get(state.id) : angle;
    if (typeof found === "object") {
      if (onlyLevels) return found;
      unlevelled.push(found);
    }
    const patch = planCrop(state, state.settings, {
      rect: placed?.frames.get(state.id) ?? rect,
      angle: typeof found === "object" ? undefined : found,
      aspect,
      reset,
    });
    outcome = outcomeOf(state, patch);
    return patch;
  });
  const ofLevelling = unlevelled.slice(0, 10).map(({ id, reason }) => `Photo ${id}: ${reason}`);
  return {
    ...withWarnings(result, [...placed?.warnings ?? [], ...ofLevelling]),
    ...photos.length === 1 && { id: photos[0], ...!result.skipped && outcome },
    ...placed?.isGuess && { note: `Without faces, the frame went by detail and colour. ${NO_SUBJECT_MODEL}` },
  };
}
