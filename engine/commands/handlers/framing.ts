// Placing frames of another shape around the heads and the subject, for crops and for exports.
import { findAttention, FRAMING_SIZE, leavesChoice, placeFrame } from "../../auto/framing.ts";
import type { Picture } from "../../develop/picture.ts";
import type { Rect } from "../../develop/setting_values.ts";
import type { Context } from "../../runtime/context.ts";
import { counted } from "../../runtime/page.ts";
import { visionAt } from "../../vision/vision.ts";
import { eachOrSkip } from "./pictures.ts";

export interface FrameChoice {
  id: number;
  centred: Rect;
  /** The part of the whole that the photo's picture shows, if that is not all of it. */
  shown?: Rect;
}

export interface Placements {
  /** Only of the photos that left a choice and could be shown. */
  frames: Map<number, Rect>;
  warnings: string[];
  /** Whether some frame was placed without faces or a model. */
  isGuess: boolean;
}

/** `prepare` may change each picture before it is looked at. */
export async function placeAll(
  context: Context,
  choices: FrameChoice[],
  prepare: (picture: Picture) => Picture = (picture) => picture,
): Promise<Placements> {
  const placements: Placements = { frames: new Map(), warnings: [], isGuess: false };
  const open = choices.filter(({ centred }) => leavesChoice(centred));
  if (open.length === 0 || !context.catalog.renderer) return placements;
  const { done } = await eachOrSkip(
    context,
    open.map(({ id }) => id),
    FRAMING_SIZE,
    (picture) => findAttention(context.darkroom, visionAt(context.home), prepare(picture)),
  );
  const cut: number[] = [];
  for (const { id, centred, shown } of open) {
    const attention = done.get(id);
    if (!attention) continue;
    const { rect, losesHead } = placeFrame(centred, attention, shown);
    placements.frames.set(id, rect);
    placements.isGuess ||= attention.isGuess;
    if (losesHead) cut.push(id);
  }
  if (cut.length > 0) {
    const named = cut.slice(0, 20).join(", ");
    placements.warnings.push(`That shape cannot hold every head in ${counted(cut.length, "photo")}: ${named}.`);
  }
  return placements;
}
