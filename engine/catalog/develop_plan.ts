import { withSwitchesOn } from "../develop/adobe/kept.ts";
import { applyPatch, type SettingsPatch } from "../develop/settings.ts";
import { fitToPhoto } from "../develop/white_balance.ts";
import { yieldToServer } from "./batches.ts";
import type { Assignment } from "./cell.ts";
import type { DevelopState } from "./photo.ts";
import type { Plan, Skipped } from "./plan.ts";

/** One patch for every photo, or a function that gives each photo its own, or the reason to leave it alone. */
export type DevelopChange =
  | SettingsPatch
  | ((state: DevelopState) => SettingsPatch | Skipped | Promise<SettingsPatch | Skipped>);

/** Turns a change of develop settings into cells, fitting white balance to each photo. */
export async function planDevelop(states: DevelopState[], change: DevelopChange): Promise<Plan> {
  const assignments: Assignment[] = [];
  const skipped: Skipped[] = [];
  for (const state of states) {
    await yieldToServer();
    const { id, locked } = state;
    if (locked) {
      skipped.push({ id, reason: locked });
      continue;
    }
    const wanted = typeof change === "function" ? await change(state) : change;
    if ("reason" in wanted) {
      skipped.push({ id, reason: wanted.reason as string });
      continue;
    }
    const fitted = fitToPhoto(wanted, state);
    if (fitted.skipped) skipped.push({ id, reason: fitted.skipped });
    const patch = withSwitchesOn(fitted.patch, state.settings);
    const withoutDefaults = applyPatch({}, patch, state.defaults ?? {});
    for (const key of Object.keys(patch)) {
      assignments.push({ cell: { kind: "develop", photo: id, key }, value: withoutDefaults[key] ?? null });
    }
  }
  return { assignments, skipped };
}
