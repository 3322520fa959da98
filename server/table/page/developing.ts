import { signal } from "@preact/signals";
import type { CommandId, ResultOf } from "../../../engine/commands/registry.ts";
import { act } from "./library.ts";

export type Developed = ResultOf<"develop.get">;

/** Settings that are being tried under the pointer, and are not saved yet. */
export const trial = signal<Record<string, unknown> | undefined>(undefined);
/** The mask whose sliders are shown, and that a brush adds to. */
export const chosenMask = signal<number | undefined>(undefined);

/** Runs the command that saves a trial. The trial stays on show until the saved picture can take its place. */
export async function saveTrial<Id extends CommandId>(id: Id, params: object): Promise<ResultOf<Id> | undefined> {
  const saving = trial.peek();
  const result = await act(id, params);
  if (trial.peek() === saving) trial.value = undefined;
  return result;
}
