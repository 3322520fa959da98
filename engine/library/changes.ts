import type { Written } from "../catalog/catalog.ts";
import type { Change } from "../catalog/cell.ts";
import type { Task } from "../catalog/task.ts";
import { inBatches, mapInBatches } from "./batches.ts";
import { readCell, writeCells } from "./cells.ts";
import { reasonOf } from "./disk.ts";
import { moveOriginals } from "./file_moves.ts";
import { FolderNames } from "./folder_names.ts";
import type { Store } from "./store.ts";

const MOVES_PER_BATCH = 100;

/** Changes the database in one transaction, and then renames files. A failure among those is the reason for the rest. */
export async function applyChanges(store: Store, changes: Change[], task: Task): Promise<Written[]> {
  const reasons = new Map<Change, string | undefined>();
  const edits = changes.filter(({ cell }) => cell.kind !== "file");
  const moves = changes.flatMap((change) =>
    change.cell.kind === "file" ? { change, photo: change.cell.photo, to: change.after as string } : []
  );
  writeCells(store, edits).forEach((reason, index) => reason && reasons.set(edits[index], reason));
  let moved = 0;
  try {
    const names = new FolderNames();
    for await (const batch of inBatches(moves, MOVES_PER_BATCH)) {
      task.signal.throwIfAborted();
      moveOriginals(store, batch, names).forEach((reason, index) => reasons.set(batch[index].change, reason));
      task.progress(moved += batch.length, moves.length);
    }
  } catch (error) {
    if (edits.length + moved === 0) throw error;
    for (const { change } of moves.slice(moved)) reasons.set(change, reasonOf(error));
  }
  return await mapInBatches(
    changes,
    (change) => ({ value: readCell(store, change.cell), reason: reasons.get(change) }),
  );
}
