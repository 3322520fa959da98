// Undoing or redoing one step, cell by cell.
import { mapInBatches } from "./batches.ts";
import { type Cell, CELL_KINDS, cellName, type Change, photoOf, type Value } from "./cell.ts";
import { type Editing, sameValue, whatWasMade } from "./editor.ts";
import type { Journal, Left, Step } from "./journal.ts";
import { holdsList, mergeList } from "./list_merge.ts";
import type { Writer } from "./parts.ts";

const WORKED_ON = "The photo has been worked on since, so it stays. photo.remove takes it out all the same.";

export type Direction = "undo" | "redo";
type Cells = Pick<Writer, "read" | "write">;

function changedSince(value: Value): string {
  return `It has been changed since, to ${JSON.stringify(value).slice(0, 200)}.`;
}

function reversed(changes: Change[]): Change[] {
  return changes.map(({ cell, before, after }) => ({ cell, before: after, after: before })).reverse();
}

/** The changes whose keyword or collection is no longer at its path. Their cells read false wherever it has gone. */
async function withMissingNode(cells: Cells, changes: Change[]): Promise<Set<Change>> {
  const byNode = Map.groupBy(changes, ({ cell }) => {
    if (cell.kind !== "tag" && cell.kind !== "member") return "";
    return JSON.stringify({ kind: cell.kind === "tag" ? "keyword" : "collection", path: cell.path });
  });
  byNode.delete("");
  const exists = byNode.size > 0 ? await cells.read([...byNode.keys()].map((node) => JSON.parse(node))) : [];
  return new Set([...byNode.values()].filter((_, index) => !exists[index]).flat());
}

const leftAlone = (cell: Cell, reason: string): Left => ({ id: photoOf(cell), what: cellName(cell), reason });

/** The changes of one undo or redo, sorted by what can be done about each. */
interface SortedChanges {
  /** Their cells still hold the value that they start from. */
  possible: Change[];
  /** Their cells hold the wanted value already: an earlier try may have been cut short. */
  finished: Set<Change>;
  /** Someone has given their cells another value since. They are in `left` too. */
  replaced: Change[];
  left: Left[];
}

async function sortChanges(
  cells: Cells,
  wanted: Change[],
  obstacleTo: (change: Change) => string | undefined,
): Promise<SortedChanges> {
  const present = await cells.read(wanted.map(({ cell }) => cell));
  const readFalse = wanted.filter(({ after }, index) => after === false && present[index] === false);
  const nodeIsGone = await withMissingNode(cells, readFalse);
  const sorted: SortedChanges = { possible: [], finished: new Set(), replaced: [], left: [] };
  await mapInBatches(wanted, (change, index) => {
    const obstacle = obstacleTo(change);
    if (nodeIsGone.has(change)) sorted.left.push(leftAlone(change.cell, "It has been renamed or removed since."));
    else if (sameValue(present[index], change.after)) sorted.finished.add(change);
    else if (obstacle) sorted.left.push(leftAlone(change.cell, obstacle));
    else if (sameValue(present[index], change.before)) sorted.possible.push(change);
    else if (holdsList(change.cell)) sortListChange(sorted, change, present[index]);
    else {
      sorted.left.push(leftAlone(change.cell, changedSince(present[index])));
      sorted.replaced.push(change);
    }
  });
  return sorted;
}

/** Makes it a change of the list as it is now, if any of its items can still be moved. */
function sortListChange(sorted: SortedChanges, change: Change, present: Value): void {
  const { merged, conflicts } = mergeList(change.before, change.after, present);
  if (conflicts.length > 0) {
    sorted.left.push(leftAlone(change.cell, `These have been changed since, and stay: ${conflicts.join(", ")}.`));
  }
  if (!sameValue(merged, present)) sorted.possible.push(Object.assign(change, { before: present, after: merged }));
  else if (conflicts.length > 0) sorted.replaced.push(change);
  else sorted.finished.add(change);
}

function notFinished(label: string, refused: Left[]): Error {
  const photos = [...new Set(refused.map(({ id }) => id))];
  const named = `${photos.slice(0, 20).join(", ")} (${photos.length} in all)`;
  return new Error(
    `"${label}" is not finished: photos ${named} did not change. ${refused[0].reason} ` +
      "Ask again to finish it, or name an older step from edit.history.",
  );
}

/** A step that is done and is to be undone, or the other way round. */
export interface Reversal {
  step: Step;
  direction: Direction;
  changes: Change[];
  /** The step's other changes, which stay as they are. */
  rest: Change[];
  /** The photos that must not leave the catalog. */
  spared: Set<number>;
}

export async function reverseStep(
  { catalog, task, dryRun }: Editing,
  journal: Journal,
  cells: Cells,
  { step, direction, changes, rest, spared }: Reversal,
): Promise<{ moved: Change[]; left: Left[] }> {
  const oriented = (changes: Change[]): Change[] => direction === "undo" ? reversed(changes) : changes;
  const wanted = oriented(changes);
  const obstacleTo = (change: Change): string | undefined => {
    const impossible = direction === "undo" ? catalog.writer.irreversible(reversed([change])[0]) : undefined;
    return impossible ?? (spared.has(photoOf(change.cell)!) ? WORKED_ON : undefined);
  };
  const { possible, finished, replaced, left } = await sortChanges(cells, wanted, obstacleTo);

  const label = `${direction === "undo" ? "Undo" : "Redo"} ${step.label}`;
  const written = possible.length > 0 ? await cells.write(label, possible, task, step.id) : [];
  if (dryRun) return { moved: possible, left };
  const refused: Left[] = [];
  await mapInBatches(possible, (change, index) => {
    const { value, before, reason } = written[index];
    // A long write reaches its last photos late, and the user may have been there first.
    const changedMeanwhile = before !== undefined && sameValue(value, before) && !sameValue(value, change.after);
    if (changedMeanwhile) left.push(leftAlone(change.cell, changedSince(value)));
    else if (!sameValue(value, change.before)) finished.add(Object.assign(change, { after: value }));
    else if (reason && CELL_KINDS[change.cell.kind].canRetry) refused.push(leftAlone(change.cell, reason));
    else left.push(leftAlone(change.cell, reason || "The catalog did not take the value."));
  });
  // A step that stopped part-way stays where it is, so that asking again finishes it.
  task.signal.throwIfAborted();
  if (refused.length > 0) throw notFinished(label, refused);
  if (direction === "undo") journal.passOldValuesOn(step.id, reversed(replaced));
  const kept = oriented(wanted.filter((change) => finished.has(change)));
  if (rest.length > 0) await journal.markPartUndone(step, kept, rest);
  else await journal.mark(step.id, direction === "undo" ? "undone" : "done", kept);
  journal.noteLeft(step.id, left);
  return { moved: await whatWasMade(possible, written), left };
}
