import { inBatches, mapInBatches } from "../catalog/batches.ts";
import { type Change, photoOf } from "../catalog/cell.ts";
import type { Written } from "../catalog/parts.ts";
import type { Task } from "../catalog/task.ts";
import { reasonOf } from "../files/disk.ts";
import { FolderNames } from "../files/folder_names.ts";
import { readCell, writeManyCells } from "./cells.ts";
import { makeMoves, planMoves, type ShotMove, takeBackUnfinishedMoves, tradeNames } from "./file_moves.ts";
import type { Store } from "./store.ts";

const MOVES_PER_BATCH = 100;

/** Changes the database in one transaction, and then renames files. */
export async function applyChanges(store: Store, changes: Change[], task: Task, step?: number): Promise<Written[]> {
  const reasons = new Map<Change, string | undefined>();
  const edits = changes.filter(({ cell }) => cell.kind !== "file");
  const renamings = changes.filter(({ cell }) => cell.kind === "file");
  const refusals = await writeManyCells(store, edits, step);
  refusals.forEach((reason, index) => reason && reasons.set(edits[index], reason));
  const moves = await moveShots(store, renamings, task);
  moves.forEach(({ refusal }, index) => reasons.set(renamings[index], refusal));
  return await mapInBatches(
    changes,
    (change) => ({ value: readCell(store, change.cell), reason: reasons.get(change) }),
  );
}

/** Returns the move of each change's shot. A failure part-way is the reason for the rest. */
async function moveShots(store: Store, changes: Change[], task: Task): Promise<ShotMove[]> {
  if (changes.length === 0) return [];
  takeBackUnfinishedMoves(store);
  const wishes = changes.map(({ cell, after }) => ({ photo: photoOf(cell)!, to: after as string }));
  const planned = planMoves(store, wishes, new FolderNames());
  const moves = [...new Set(planned)].filter(({ refusal }) => !refusal);
  let moved = 0;
  try {
    for await (const batch of inBatches(moves, tradeNames(moves) ? moves.length : MOVES_PER_BATCH)) {
      task.signal.throwIfAborted();
      makeMoves(store, batch);
      task.progress(moved += batch.length, moves.length);
    }
  } catch (error) {
    if (moved === 0) throw error;
    for (const move of moves.slice(moved)) move.refusal = reasonOf(error);
  }
  return planned;
}
