import { z } from "zod";
import { type Attention, leavesChoice, placeFrame } from "../auto/framing.ts";
import { requirePart } from "../catalog/catalog.ts";
import type { DevelopState } from "../catalog/photo.ts";
import type { Skipped } from "../catalog/plan.ts";
import { centredFrame, developedSize, effectiveCrop, turnedSize } from "../develop/crop.ts";
import type { Picture } from "../develop/picture.ts";
import { parseAspect, planCrop, planRotation } from "../develop/reframing.ts";
import { applyPatch, type Rect, type Settings, settingValue, sliderValue } from "../develop/settings.ts";
import { clamp } from "../image/clamp.ts";
import { command } from "../runtime/command.ts";
import type { Context } from "../runtime/context.ts";
import { NO_SUBJECT_MODEL } from "../vision/interest.ts";
import { eachOrSkip } from "./each_picture.ts";
import { attentionIn, lostHeadsWarnings } from "./framing.ts";

const LEVELLED_SIZE = 1024;
/** Less than this is within the measure's own error, so levelling twice changes nothing. */
const UNSEEN_TILT = 0.15;
const NO_LINES = "No clear lines to level by.";

/** The picture without its crop, where the host renders from the original. */
function uncropped({ settings: { "crop.rect": _, ...settings }, ...picture }: Picture): Picture {
  return { ...picture, settings };
}

/** For each photo, the angle that levels it, or why there is none. */
async function levelAngles(context: Context, states: DevelopState[]): Promise<Map<number, number | Skipped>> {
  requirePart(context.catalog, "renderer");
  const { done, skipped } = await eachOrSkip(
    context as Context<"renderer">,
    states.map(({ id }) => id),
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

function centredIn(state: DevelopState, aspect: number | string): Rect {
  const size = turnedSize(state, state.settings);
  return centredFrame(size, parseAspect(aspect, size));
}

const crop = command({
  id: "crop.set",
  title: "Crop a photo",
  description: "Crop and straighten. The crop always stays inside the photo, and the original is untouched.",
  effect: "write",
  menu: "Develop",
  shortcut: "R",
  targets: "photoOrSeveral",
  params: {
    rect: z.array(z.number().min(0).max(1)).length(4).optional()
      .describe("[x0, y0, x1, y1] in the whole upright picture"),
    angle: z.union([z.number().min(-45).max(45), z.literal("auto")]).optional()
      .describe("Degrees anticlockwise, or auto to level it"),
    aspect: z.union([z.number().positive(), z.string()]).optional().describe(
      'Width to height: "3:2" or 1.5; centred in rect, or else around the faces or subject',
    ),
    reset: z.boolean().optional(),
  },
  async run({ photos, rect, angle, aspect, reset }, context) {
    const { catalog, develop } = context;
    const placed = rect === undefined ? aspect : undefined;
    const states = angle === "auto" || placed !== undefined ? await catalog.developStates(photos) : [];
    const angles = angle === "auto" ? await levelAngles(context, states) : undefined;
    const open = states.filter((state) => placed !== undefined && leavesChoice(centredIn(state, placed)));
    // The two looks would each count from nothing.
    const counting = angles ? { ...context, task: { ...context.task, progress(): void {} } } : context;
    const attentions = await attentionIn(counting, open.map(({ id }) => id), uncropped);

    const cut: number[] = [];
    const rectAround = (state: DevelopState, attention: Attention): Rect => {
      const shown = effectiveCrop(
        state,
        catalog.developEngine ? uncropped({ path: "", ...state }).settings : state.settings,
      );
      const { rect, losesHead } = placeFrame(centredIn(state, placed!), attention, shown);
      if (losesHead) cut.push(state.id);
      return rect;
    };
    let outcome = {};
    const unlevelled: Skipped[] = [];
    const result = await develop(reset ? "Reset crop" : "Crop", photos, (state) => {
      const [found, attention] = [angle === "auto" ? angles!.get(state.id)! : angle, attentions.get(state.id)];
      if (typeof found === "object") {
        if ((rect ?? aspect ?? reset) === undefined) return found;
        unlevelled.push(found);
      }
      const request = { rect: attention ? rectAround(state, attention) : rect, aspect, reset };
      const patch = planCrop(state, state.settings, {
        ...request,
        angle: typeof found === "object" ? undefined : found,
      });
      const settings: Settings = applyPatch(state.settings, patch);
      outcome = {
        rect: effectiveCrop(state, settings),
        angle: settingValue(settings, "crop.angle"),
        ...developedSize(state, settings),
      };
      return patch;
    });
    const warnings = [
      ...result.warnings ?? [],
      ...lostHeadsWarnings(cut),
      ...unlevelled.slice(0, 10).map(({ id, reason }) => `Photo ${id}: ${reason}`),
    ];
    const isGuess = attentions.values().some(({ isGuess }) => isGuess);
    return {
      ...result,
      ...photos.length === 1 && { id: photos[0], ...!result.skipped && outcome },
      ...warnings.length > 0 && { warnings },
      ...isGuess && { note: `Without faces, the frame went by detail and colour. ${NO_SUBJECT_MODEL}` },
    };
  },
});

const rotate = command({
  id: "photo.rotate",
  title: "Rotate photos",
  description: "Turn photos clockwise by quarter turns. To straighten, use crop.",
  effect: "write",
  accumulates: true,
  menu: "Photo",
  targets: "photos",
  params: { degrees: z.literal([90, 180, 270, -90]).default(90) },
  run: ({ photos, degrees }, { develop }) =>
    develop(`Rotate ${degrees}°`, photos, ({ settings }) => planRotation(settings, (degrees + 360) % 360)),
});

export const commands = [crop, rotate];
