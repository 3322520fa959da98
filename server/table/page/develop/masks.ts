// Which mask is being worked on, and the changes that can be made to masks.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Mask, Shape } from "../../../../engine/develop/masks.ts";
import type { PictureTool } from "../../messages.ts";
import { save, savedMaskId } from "../link/outbox.ts";
import { dismissTask, tasks } from "../link/tasks.ts";
import { type Edit, edit, saveEdit, tryOut } from "../state/edit.ts";
import { say } from "../state/message.ts";
import { ui } from "../state/window.ts";
import { isDragging } from "../widgets/drag.ts";

export type MaskTool = Exclude<PictureTool, "none" | "crop">;
export type BrushMode = "paint" | "erase" | "move";

/** The engine's limit. Each stroke is a shape. */
const MOST_SHAPES = 200;
/** A new mask brightens, so that it can be seen at once. */
const FIRST_ADJUSTMENT = { exposure: 0.5 };

/** The radius is in hundredths of the long edge. */
export const brush = { size: signal(4), feather: signal(50), mode: signal<BrushMode>("paint") };
/** The chosen mask is shown in red. */
export const showsMask = signal(true);

/** With the tool that was in hand, since a brush paints only on a mask that was chosen for it. */
const chosen = signal<{ photo: number; mask: number; tool: PictureTool } | undefined>(undefined);

export function masksOf({ settings }: Edit): Mask[] {
  return settings.masks as Mask[] ?? [];
}

export const chosenMask = computed((): Mask | undefined => {
  if (!edit.value || chosen.value?.photo !== edit.value.id) return undefined;
  const wanted = savedMaskId(chosen.value.mask);
  return masksOf(edit.value).find(({ id }) => savedMaskId(id) === wanted);
});

export function chooseMask(photo: number, mask: number | undefined): void {
  chosen.value = mask === undefined ? undefined : { photo, mask, tool: ui.tool.peek() };
}

/** Adds a mask under a stand-in id, so that the next stroke need not wait for the real one. */
export function addMask(to: Edit, shape: Shape, adjust: Mask["adjust"] = FIRST_ADJUSTMENT): void {
  const standIn = 1e9 + Math.floor(Math.random() * 1e9);
  const mask = { shapes: [shape], adjust };
  saveEdit(to.id, "mask.add", mask, { standIn, settings: { masks: [...masksOf(to), { id: standIn, ...mask }] } });
  chooseMask(to.id, standIn);
}

/** A model has to find these, which can take a while. */
export function findMask(photo: number, shape: Shape, what: string): void {
  save("mask.add", { id: photo, shapes: [shape], adjust: FIRST_ADJUSTMENT }, { taskTitle: `Finding ${what}` });
}

// A mask that has been found is its own report.
effect(() => {
  for (const { key, command, state, photo, result } of tasks.value) {
    if (command !== "mask.add" || state !== "done") continue;
    untracked(() => {
      if (!isDragging()) chooseMask(photo!, (result as { mask: number }).mask);
      showsMask.value = true;
      dismissTask(key);
    });
  }
});

type MaskChange = Partial<Omit<Mask, "id">>;

function withChange(of: Edit, mask: Mask, change: MaskChange): Mask[] {
  const changed = { ...mask, ...change, adjust: { ...mask.adjust, ...change.adjust } };
  return masksOf(of).map((each) => each.id === mask.id ? changed : each);
}

export function tryMask(of: Edit, mask: Mask, change: MaskChange): void {
  tryOut(of.id, { masks: withChange(of, mask, change) });
}

export function changeMask(of: Edit, mask: Mask, change: MaskChange, merges?: string): void {
  saveEdit(of.id, "mask.update", { mask: mask.id, ...change }, {
    settings: { masks: withChange(of, mask, change) },
    merges,
  });
}

export function removeMask(of: Edit, mask: Mask): void {
  const masks = masksOf(of).filter(({ id }) => id !== mask.id);
  saveEdit(of.id, "mask.remove", { mask: mask.id }, { settings: { masks } });
  // The next mask may get its id.
  chooseMask(of.id, undefined);
}

/** Paints on, or erases from, `mask`, which was the chosen one when the stroke began. */
export function addStroke(to: Edit, mask: Mask | undefined, stroke: Shape): void {
  const erases = stroke.op === "subtract";
  const joins = mask && (erases || mask.shapes[0].kind === "brush" || chosen.peek()?.tool === "brush");
  if (!joins) return erases ? say("Choose the mask to erase from.") : addMask(to, stroke);
  if (mask.shapes.length < MOST_SHAPES) {
    // An inverted mask covers what its shapes do not.
    const op = erases === Boolean(mask.invert) ? undefined : "subtract";
    return changeMask(to, mask, { shapes: [...mask.shapes, { ...stroke, op }] });
  }
  say(`A mask holds ${MOST_SHAPES} strokes${erases ? "." : ", so this one starts another with the same settings."}`);
  if (!erases) addMask(to, stroke, mask.adjust);
}
