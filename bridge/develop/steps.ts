// Changes that Lightroom makes only to the photo that is selected or open in Develop.
import type { Skipped } from "../../engine/catalog/plan.ts";
import type { Task } from "../../engine/catalog/task.ts";
import { inChunks } from "../writing/in_chunks.ts";
import { developStates, editedAmong } from "../reading/photos.ts";
import type { Step } from "../link/protocol.ts";
import type { Session } from "../session.ts";
import { snapshotName } from "../writing/snapshot_name.ts";
import { updateAiSettings } from "./ai_settings.ts";
import { noteRawDefaults } from "./raw_defaults.ts";

/** The user's window is borrowed once for each command, and other calls come between commands. */
const STEPS_PER_COMMAND = 5;
const SLOW_STEPS: Step["op"][] = ["denoise", "autoTone"];

/** For each step, why it failed; undefined if it did not. */
export function runSteps(session: Session, title: string, steps: Step[], task: Task): Promise<(string | undefined)[]> {
  const isSlow = steps.some(({ op }) => SLOW_STEPS.includes(op));
  if (isSlow) task.progress(0, steps.length);
  return inChunks(steps, isSlow ? 1 : STEPS_PER_COMMAND, task, async (chunk) => {
    const problems = await session.send("run_steps", { steps: chunk }, { title, signal: task.signal });
    return problems.map((problem) => problem || undefined);
  }, (_, reason) => reason);
}

/** Runs one step on each photo, after saving a snapshot of it. Returns those for which it failed. */
async function runOnEach(
  session: Session,
  title: string,
  ids: number[],
  step: { op: "autoTone" | "reset" } | { op: "restoreSnapshot"; name: string },
  task: Task,
): Promise<Skipped[]> {
  const steps = session.records.uuids(ids).map((uuid) => ({ ...step, uuid, snapshot: snapshotName(title) }));
  const problems = await runSteps(session, title, steps, task);
  return problems.flatMap((reason, index) => reason ? { id: ids[index], reason } : []);
}

export async function restoreSnapshot(session: Session, ids: number[], name: string, task: Task): Promise<Skipped[]> {
  const skipped = await runOnEach(session, `Restore snapshot ${name}`, ids, { op: "restoreSnapshot", name }, task);
  return [...skipped, ...await updateAiSettings(session, ids)];
}

export async function autoTone(session: Session, ids: number[], task: Task): Promise<Skipped[]> {
  await noteRawDefaults(session, ids);
  return await runOnEach(session, "Auto tone", ids, { op: "autoTone" }, task);
}

/** Adobe's reset leaves a photo turned, so a turn of ours is taken back as well. */
export async function resetToDefaults(session: Session, ids: number[], task: Task): Promise<Skipped[]> {
  const edited = await editedAmong(session, ids);
  const skipped = await runOnEach(session, "Reset", ids.filter((id) => edited.has(id)), { op: "reset" }, task);
  await noteRawDefaults(session, ids, { again: true });

  const turned = (await developStates(session, ids)).filter(({ settings }) => settings.rotation);
  const turns = turned.map(({ id, settings }): Step => {
    return { op: "rotate", uuid: session.records.uuids([id])[0], quarterTurns: -Number(settings.rotation) / 90 };
  });
  const problems = await runSteps(session, "Reset", turns, task);
  return [...skipped, ...problems.flatMap((reason, index) => reason ? { id: turned[index].id, reason } : [])];
}
