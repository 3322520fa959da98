// Which photos a change goes to, and the changes that can go to many.
import { computed, effect, signal } from "@preact/signals";
import type { CommandId } from "../../../../engine/commands/registry.ts";
import { type ChangeOptions, save } from "../link/outbox.ts";
import type { PhotoMarks } from "../widgets/marks.tsx";
import { say } from "./message.ts";
import { rowOf } from "./rows.ts";
import { active, movingOn, selection } from "./selection.ts";
import { ui } from "./window.ts";

/** The most ids that a command takes. */
const MAX_IDS = 100_000;

/** Outside the grid, changes go to the whole selection only if the person has said so. */
export const toWholeSelection = signal(false);
effect(() => void (selection.value.size < 2 && (toWholeSelection.value = false)));

export const targets = computed((): number[] => {
  const isWhole = ui.view.value === "grid" || toWholeSelection.value;
  return isWhole || active.value === undefined ? [...selection.value] : [active.value];
});

/** Returns the number of the change, if there were photos to change. */
export function saveFor(
  ids: number[],
  command: CommandId,
  params: object,
  options?: ChangeOptions,
): number | undefined {
  let number: number | undefined;
  for (let start = 0; start < ids.length; start += MAX_IDS) {
    number = save(command, { ids: ids.slice(start, start + MAX_IDS), ...params }, options);
  }
  if (ids.length === 0) say("Select a photo first.");
  return number;
}

export function mark(marks: PhotoMarks): void {
  const command = marks.rating !== undefined ? "photo.rate" : marks.flag ? "photo.flag" : "photo.label";
  const ids = targets.peek();
  const photos = ids.length < 100 ? ids.flatMap((id) => rowOf(id)?.shot ?? id) : undefined;
  movingOn(() => saveFor(ids, command, marks, { marks, photos }));
}

/** The photo whose edit has been copied. */
export const copied = signal<{ id: number; fileName: string } | undefined>(undefined);

export function copyEdit(): void {
  const row = rowOf(active.peek());
  if (!row) return say("Select a photo first.");
  copied.value = row;
  say(`Copied the edit of ${row.fileName}, without its crop, masks and spots.`);
}

export function pasteEdit(): void {
  if (copied.peek()) saveFor(targets.peek(), "develop.copy", { from: copied.peek()!.id });
  else say("Copy a photo's edit first.");
}
