import { isDeepStrictEqual } from "node:util";
import { type Change, photoOf } from "../engine/catalog/cell.ts";
import type { Written } from "../engine/catalog/parts.ts";
import type { Task } from "../engine/catalog/task.ts";
import type { SettingsPatch } from "../engine/develop/settings.ts";
import { kindOf, whyImpossible } from "./cell_kinds.ts";
import { batchByPhoto, CellBatch, readCells } from "./cells.ts";
import { adobeValues, dependsOnPhoto, DEVELOP_KEYS } from "./develop_state.ts";
import { readRows } from "./photos.ts";
import type { Edit } from "./protocol.ts";
import { OutcomeUnknown } from "./queue.ts";
import type { Session } from "./session.ts";
import { snapshotName } from "./snapshot_name.ts";

/** A gate blocks Lightroom's own work, so it is kept to about two seconds. */
export const PHOTOS_PER_GATE = 50;
const DEEPER_THAN_ANY_TREE = 1000;
const CHANGED_MEANWHILE = "It was changed in Lightroom meanwhile, and was left so.";

/**
 * Which changes share a gate, by their positions. What a gate creates cannot be used until it ends, so trees are built
 * a level at a time before the photos change, and taken down a level at a time after.
 */
function planGates(changes: Change[]): number[][] {
  const cells = changes.map(({ cell }) => cell);
  const possible = [...changes.keys()].filter((position) => !whyImpossible(changes[position]));
  const orderOf = ({ cell, after }: Change): number => {
    if (!("path" in cell || "parent" in cell) || "photo" in cell) return 0;
    const depth = "path" in cell ? cell.path.length : cell.parent.length + 1;
    // Creations sort below zero, shallowest first. Deletions sort above it, deepest first.
    return after ? depth - DEEPER_THAN_ANY_TREE : DEEPER_THAN_ANY_TREE - depth;
  };
  return [...Map.groupBy(possible, (position) => orderOf(changes[position]))]
    .sort(([a], [b]) => a - b)
    .flatMap(([, positions]) => batchByPhoto(cells, positions, PHOTOS_PER_GATE));
}

/** The edits of one gate, and for each change the position of the edit that makes it. */
async function editsFor(
  session: Session,
  label: string,
  changes: Change[],
  batch: CellBatch,
): Promise<{ edits: Edit[]; editIndexes: number[] }> {
  const patches = new Map<number, SettingsPatch>();
  for (const { cell, after } of changes) {
    if (cell.kind !== "develop") continue;
    patches.set(cell.photo, Object.assign(patches.get(cell.photo) ?? {}, { [cell.key]: after }));
  }
  const particular = [...patches].filter(([, patch]) => Object.keys(patch).some(dependsOnPhoto)).map(([id]) => id);
  const rows = await readRows(session, particular, DEVELOP_KEYS);

  const edits: Edit[] = [];
  const developed = new Map<number, number>();
  const addEdit = (change: Change): number => {
    const { cell } = change;
    const uuid = "photo" in cell ? batch.uuidOf(cell.photo) : "";
    if (cell.kind !== "develop") return edits.push(kindOf(cell).edit!(cell, change, uuid, session.records)) - 1;
    const { photo } = cell;
    if (!developed.has(photo)) {
      const settings = adobeValues(session.records, photo, patches.get(photo)!, rows[particular.indexOf(photo)]);
      developed.set(photo, edits.length);
      edits.push({ op: "develop", uuid, settings, snapshot: snapshotName(label), history: `Lighthand: ${label}` });
    }
    return developed.get(photo)!;
  };
  return { edits, editIndexes: session.records.together(() => changes.map(addEdit)) };
}

async function writeGate(session: Session, label: string, changes: Change[], task: Task): Promise<Written[]> {
  const batch = new CellBatch(session.records, changes.map(({ cell }) => cell));
  const { edits, editIndexes } = await editsFor(session, label, changes, batch);
  const outcome = await session.send("change_catalog", { edits, reading: batch.reading }, {
    title: label,
    signal: task.signal,
  });
  const before = batch.values(outcome.before);
  let after = batch.values(outcome.after);

  // Reports differ on which of a snapshot's two ids deletes it.
  const stubborn = edits.filter(({ op }, at) => op === "deleteSnapshot" && after[editIndexes.indexOf(at)]);
  if (stubborn.length > 0) {
    const again = { edits: stubborn.map((edit) => ({ ...edit, by: "snapshotID" as const })), reading: batch.reading };
    after = await session.send("change_catalog", again, { title: label }).then(
      (second) => batch.values(second.after),
      () => after,
    );
  }
  return changes.map((change, at) => ({
    value: after[at],
    before: isDeepStrictEqual(before[at], change.before) ? undefined : before[at],
    reason: outcome.problems[editIndexes[at]] || undefined,
  }));
}

function photosOf(changes: Change[], gates: number[][]): string {
  const ids = [...new Set(gates.flat().flatMap((position) => photoOf(changes[position].cell) ?? []))];
  return ids.length > 60 ? `${ids.slice(0, 60).join(", ")} and ${ids.length - 60} more` : ids.join(", ") || "none";
}

/** `Writer.write`: one gate after another, each read back, with other calls free to come between. */
export async function writeChanges(session: Session, label: string, changes: Change[], task: Task): Promise<Written[]> {
  const written = changes.map((change): Written => ({ value: change.before, reason: whyImpossible(change) }));
  const gates = planGates(changes);
  const photosIn = (positions: number[]): number =>
    new Set(positions.flatMap((at) => photoOf(changes[at].cell) ?? [])).size;
  const total = photosIn(gates.flat());
  let done = 0;
  for (const [number, positions] of gates.entries()) {
    if (total > PHOTOS_PER_GATE) task.progress(done, total);
    try {
      // A long write gives the user time to change what it has yet to reach. Their value stands.
      const present = done > 0 ? await readCells(session, positions.map((at) => changes[at].cell)) : undefined;
      const due = positions.filter((position, at) => {
        if (!present || isDeepStrictEqual(present[at], changes[position].before)) return true;
        written[position] = { value: present[at], before: present[at], reason: CHANGED_MEANWHILE };
      });
      const outcomes = due.length > 0 ? await writeGate(session, label, due.map((at) => changes[at]), task) : [];
      outcomes.forEach((outcome, at) => written[due[at]] = outcome);
      done += photosIn(positions);
    } catch (error) {
      const { message } = error as Error;
      if (error instanceof OutcomeUnknown && gates.length > 1) {
        throw new OutcomeUnknown(
          `${message} Photos written: ${photosOf(changes, gates.slice(0, number))}. ` +
            `Not known: ${photosOf(changes, [positions])}. Not written: ${photosOf(changes, gates.slice(number + 1))}.`,
        );
      }
      if (error instanceof OutcomeUnknown || number === 0) throw error;
      for (const position of gates.slice(number).flat()) written[position].reason = message;
      return written;
    }
  }
  if (total > PHOTOS_PER_GATE) task.progress(total, total);
  return written;
}
