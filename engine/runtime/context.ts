import type { Skipped } from "../catalog/catalog.ts";
import type { Assignment } from "../catalog/cell.ts";
import { type Editing, observe, type Plan, record, write } from "../catalog/editor.ts";
import type { DevelopState, PhotoFields } from "../catalog/photo.ts";
import { withSwitchesOn } from "../develop/adobe/kept.ts";
import { applyPatch, type SettingsPatch } from "../develop/settings.ts";
import { fitToPhoto } from "../develop/white_balance.ts";
import type { Context, DevelopPlan, Workspace } from "./command.ts";
import type { Jobs } from "./jobs.ts";

export function createContext(workspace: Workspace, jobs: Jobs, how: Omit<Editing, "catalog">): Context {
  const editing = { ...how, catalog: workspace.catalog };
  return {
    ...workspace,
    ...editing,
    jobs,
    edit: (label, photos, fields) =>
      write(editing, label, { assignments: photos.flatMap((photo) => assignFields(photo, fields)) }),
    develop: (label, photos, change) =>
      write(editing, label, async () => planDevelop(await editing.catalog.developStates(photos), change)),
    write: (label, plan) => write(editing, label, plan),
    observe: (label, photos, action, skipped) => observe(editing, label, photos, action, skipped),
    record: (label, changes, remarks) => record(editing, label, changes, remarks),
  };
}

export function assignFields(photo: number, fields: Partial<PhotoFields>): Assignment[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => ({ cell: { kind: "field", photo, field: field as keyof PhotoFields }, value }));
}

async function planDevelop(states: DevelopState[], change: SettingsPatch | DevelopPlan): Promise<Plan> {
  const assignments: Assignment[] = [];
  const skipped: Skipped[] = [];
  for (const state of states) {
    const { id } = state;
    const wanted = state.locked
      ? { reason: state.locked }
      : typeof change === "function"
      ? await change(state)
      : change;
    if ("reason" in wanted) {
      skipped.push({ id, reason: wanted.reason as string });
      continue;
    }
    const fitted = fitToPhoto(wanted, state);
    if (fitted.skipped) skipped.push({ id, reason: fitted.skipped });
    const patch = withSwitchesOn(fitted.patch, state.settings);
    const withoutDefaults = applyPatch({}, patch);
    for (const key of Object.keys(patch)) {
      assignments.push({ cell: { kind: "develop", photo: id, key }, value: withoutDefaults[key] ?? null });
    }
  }
  return { assignments, skipped };
}
