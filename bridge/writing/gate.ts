// One batch of changes: its edits in a write gate, then its steps on the selected photo, and then a read of the result.
import { isDeepStrictEqual } from "node:util";
import { type CellOf, type Change, photoOf, type Value } from "../../engine/catalog/cell.ts";
import type { Written } from "../../engine/catalog/parts.ts";
import type { Task } from "../../engine/catalog/task.ts";
import type { SettingsPatch } from "../../engine/develop/settings.ts";
import { type Found, kindOf } from "./cell_kinds.ts";
import { CellBatch } from "./cells.ts";
import { updateAiSettings } from "../develop/ai_settings.ts";
import { noteDenoise } from "../develop/denoise.ts";
import type { LightroomMask } from "../develop/masks.ts";
import { dependsOnPhoto, planPatch } from "../develop/patch.ts";
import { noteRawDefaults } from "../develop/raw_defaults.ts";
import { DEVELOP_KEYS } from "../develop/state.ts";
import { runSteps } from "../develop/steps.ts";
import { readRows } from "../reading/photos.ts";
import type { Edit, Step } from "../link/protocol.ts";
import { OutcomeUnknown } from "../link/queue.ts";
import { rowsOf } from "../reading/rows.ts";
import type { Session } from "../session.ts";
import { snapshotName } from "./snapshot_name.ts";

/** Whether the change may give the photo something that Lightroom's models have to compute. */
const NEEDS_COMPUTING = /^(masks|cameraProfile|adobe\.(Look|LensBlur))$/;
/** Upright makes Lightroom change these too. */
const MOVED_BY_UPRIGHT = ["crop.rect", "crop.angle", "adobe.CropConstrainToWarp"];
const NOT_FOUND = "The mask was saved, but Lightroom found nothing of that kind in the photo, so it has no effect.";

/** The calls for a batch, each with the changes that it makes. */
interface Calls {
  edits: Map<Edit, Change[]>;
  steps: Map<Step, Change[]>;
  /** Why a change was not made, as that becomes known. */
  problems: Map<Change, string>;
  /** By photo, why a change that was made does not show yet. */
  warnings: Map<number, string>;
}

type DevelopChange = Change & { cell: CellOf<"develop"> };

const isDevelop = (change: Change): change is DevelopChange => change.cell.kind === "develop";

async function addDevelopCalls(session: Session, label: string, changes: DevelopChange[], calls: Calls): Promise<void> {
  const { records } = session;
  const byPhoto = Map.groupBy(changes, ({ cell }) => cell.photo);
  await noteRawDefaults(session, [...byPhoto.keys()]);
  const particular = [...byPhoto.keys()].filter((id) => byPhoto.get(id)!.some(({ cell }) => dependsOnPhoto(cell.key)));
  const rows = await readRows(session, particular, DEVELOP_KEYS);
  const snapshot = snapshotName(label);

  records.together(() =>
    byPhoto.forEach((own, id) => {
      const row = rows[particular.indexOf(id)];
      const patch = Object.fromEntries(own.map(({ cell, after }) => [cell.key, after])) as SettingsPatch;
      const { values: settings, masks, steps, refused } = planPatch(session, id, patch, row);
      const inGate = masks !== undefined || Object.keys(settings).length > 0;
      const edited: Change[] = [];
      for (const change of own) {
        const step = steps.get(change.cell.key);
        if (refused.has(change.cell.key)) calls.problems.set(change, refused.get(change.cell.key)!);
        // A snapshot does not hold the orientation.
        else if (step) calls.steps.set(inGate || step.op === "rotate" ? step : { ...step, snapshot }, [change]);
        else edited.push(change);
      }
      if (!inGate) return;
      const [uuid] = records.uuids([id]);
      calls.edits.set({ op: "develop", uuid, settings, masks, snapshot, history: `Lighthand: ${label}` }, edited);
    })
  );
}

async function callsFor(session: Session, label: string, changes: Change[], batch: CellBatch): Promise<Calls> {
  const calls: Calls = { edits: new Map(), steps: new Map(), problems: new Map(), warnings: new Map() };
  for (const change of changes.filter((change) => !isDevelop(change))) {
    const { cell } = change;
    const uuid = "photo" in cell ? batch.uuidOf(cell.photo) : "";
    const step = kindOf(cell).step?.(cell, change, uuid);
    if (step) calls.steps.set(step, [change]);
    else calls.edits.set(kindOf(cell).edit!(cell, change, uuid, session.records), [change]);
  }
  await addDevelopCalls(session, label, changes.filter(isDevelop), calls);
  return calls;
}

/** `made` has the changes of each call, and `problems` why each call failed. */
function noteProblems(calls: Calls, made: Change[][], problems: (string | false | undefined)[]): void {
  for (const [index, problem] of problems.entries()) {
    if (!problem) continue;
    for (const change of made[index]) calls.problems.set(change, problem);
  }
}

/** Runs what comes after the gate. Returns whether anything did, so that the photos have to be read again. */
async function finishAfterGate(
  session: Session,
  label: string,
  changes: Change[],
  calls: Calls,
  task: Task,
): Promise<boolean> {
  const computed = changes.filter(isDevelop).filter(({ cell }) => NEEDS_COMPUTING.test(cell.key));
  const steps = [...calls.steps.keys()];
  if (computed.length + steps.length === 0) return false;
  // The gate's changes stand whatever fails here, so a failure is told change by change.
  const reasonFor = (error: Error): string => {
    if (error instanceof OutcomeUnknown) throw error;
    return error.message;
  };
  const photos = [...new Set(computed.map(({ cell }) => cell.photo))];
  const uncomputed = await updateAiSettings(session, photos)
    .catch((error) => photos.map((id) => ({ id, reason: reasonFor(error) })));
  for (const { id, reason } of uncomputed) calls.warnings.set(id, `Photo ${id}: ${reason}`);
  const problems = await runSteps(session, label, steps, task).catch((error) => steps.map(() => reasonFor(error)));
  noteProblems(calls, [...calls.steps.values()], problems);
  return true;
}

/** What Lightroom changed by itself along with Upright. */
function sideEffects({ cell }: DevelopChange, changes: Change[], before: Found, after: Found): Change[] {
  const isAsked = (key: string): boolean =>
    changes.filter(isDevelop).some((other) => other.cell.photo === cell.photo && other.cell.key === key);
  return MOVED_BY_UPRIGHT.filter((key) => !isAsked(key)).map((key) => ({
    cell: { ...cell, key },
    before: before.settings(cell.photo)?.[key] ?? null,
    after: after.settings(cell.photo)?.[key] ?? null,
  }));
}

function isMaskNotFound({ after }: Change, value: Value): boolean {
  const count = (masks: Value): number => (masks as LightroomMask[] ?? []).filter((mask) => mask.notFound).length;
  return count(value) > count(after);
}

/** Makes changes that may share a write gate, and reads them back. */
export async function writeGate(session: Session, label: string, changes: Change[], task: Task): Promise<Written[]> {
  const batch = new CellBatch(session.records, changes.map(({ cell }) => cell), ["lastEditTime"]);
  const { reading } = batch;
  const calls = await callsFor(session, label, changes, batch);
  const edits = [...calls.edits.keys()];
  const outcome = edits.length > 0
    ? await session.send("change_catalog", { edits, reading }, { title: label, signal: task.signal })
    : await session.send("read_catalog", reading).then((read) => ({ before: read, after: read, problems: [] }));
  noteProblems(calls, [...calls.edits.values()], outcome.problems);
  session.previews.noteWritten(rowsOf(outcome.before.photos), rowsOf(outcome.after.photos));

  const readAgain = await finishAfterGate(session, label, changes, calls, task);
  const before = batch.found(outcome.before);
  const after = batch.found(readAgain ? await session.send("read_catalog", reading) : outcome.after);
  for (const [step, [change]] of calls.steps) {
    const row = after.row(photoOf(change.cell)!);
    if (step.op !== "denoise" || !row || calls.problems.has(change)) continue;
    noteDenoise(session.records, photoOf(change.cell)!, row, step.amount);
  }

  const oldValues = batch.values(before);
  return batch.values(after).map((value, index) => {
    const change = changes[index];
    const key = isDevelop(change) ? change.cell.key : undefined;
    return {
      value,
      before: isDeepStrictEqual(oldValues[index], change.before) ? undefined : oldValues[index],
      reason: calls.problems.get(change) ?? (key === "masks" && isMaskNotFound(change, value) ? NOT_FOUND : undefined),
      warning: calls.warnings.get(photoOf(change.cell)!),
      sideEffects: isDevelop(change) && key === "upright" ? sideEffects(change, changes, before, after) : undefined,
    };
  });
}
