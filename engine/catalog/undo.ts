import { ANSWER_CHARACTERS, shortened } from "./answer_budget.ts";
import { mapInBatches, yieldToServer } from "./batches.ts";
import type { Catalog } from "./catalog.ts";
import { type Cell, CELL_KINDS, cellGroups, cellName, type Change, photoOf, type Value } from "./cell.ts";
import { DryRunCells } from "./dry_run_cells.ts";
import { type Editing, sameValue, whatWasMade, withJournal } from "./editor.ts";
import type { Journal, Left, Step } from "./journal.ts";
import { photosWorkedOn } from "./later_work.ts";
import { holdsList, mergeList } from "./list_merge.ts";
import { countChanged } from "./packed_changes.ts";
import type { Writer } from "./parts.ts";
import { type ChangeReport, reportChange } from "./write_result.ts";

const WORKED_ON = "The photo has been worked on since, so it stays. photo.remove takes it out all the same.";

type Direction = "undo" | "redo";
type Cells = Pick<Writer, "read" | "write">;

export interface UndoResult {
  changed: number;
  steps: { step: number; label: string; changed: number }[];
  left?: Left[];
  /** How many were left, when that is more than are listed. */
  leftTotal?: number;
  dryRun?: true;
  changes?: ChangeReport[];
}

export interface UndoRequest {
  /** How many of the latest steps. */
  steps: number;
  /** One step, in place of the latest. */
  step?: number;
  /** Only the changes of these kinds, by the names of `cellGroups`. */
  only?: string[];
  /** Only the changes to these photos. */
  ids?: number[];
}

/**
 * Undoes or redoes the latest steps, or one chosen step. An agent passes over a person's steps. A value is moved only
 * if it is still as the step left it, so nobody's later work is lost.
 */
export function undoOrRedo(editing: Editing, direction: Direction, request: UndoRequest): Promise<UndoResult> {
  return withJournal(editing.catalog, async (journal) => {
    const steps: UndoResult["steps"] = [];
    const moves: Change[][] = [];
    const lefts: Left[][] = [];
    const cells = editing.dryRun ? new DryRunCells(editing.catalog.writer) : editing.catalog.writer;
    for (const step of chooseSteps(journal, editing, direction, request)) {
      if (steps.length > 0 && editing.task.signal.aborted) break;
      const whole = journal.contents(step.id).changes;
      await yieldToServer();
      const [changes, rest] = partOfStep(whole, request);
      if (changes.length === 0 && rest.length > 0) continue;
      const spared = await photosToSpare(
        editing.catalog,
        journal,
        { step, direction, changes },
        steps.map(({ step }) => step),
      );
      const reversal = { step, direction, changes, rest, spared };
      const { moved, left } = await reverseStep(editing, journal, cells, reversal).catch((cause) => {
        if (steps.length === 0) throw cause;
        throw new Error(`Only ${steps.length} of the steps went through. ${cause.message}`, { cause });
      });
      steps.push({ step: step.id, label: step.label, changed: countChanged(moved) });
      moves.push(moved);
      lefts.push(left);
    }
    if (steps.length === 0) throw nothingOfThatKind(journal, chooseSteps(journal, editing, direction, request));
    const moved = moves.flat();
    const left = lefts.flat();
    const named = shortened(left, ANSWER_CHARACTERS / 2);
    return {
      changed: countChanged(moved),
      steps,
      left: left.length > 0 ? named : undefined,
      leftTotal: left.length > named.length ? left.length : undefined,
      ...(editing.dryRun && { dryRun: true, changes: shortened(moved.map(reportChange), ANSWER_CHARACTERS / 2) }),
    };
  });
}

function chooseSteps(
  journal: Journal,
  { actor }: Editing,
  direction: Direction,
  { steps: count, step: chosen }: UndoRequest,
): Step[] {
  const state = direction === "undo" ? "done" : "undone";
  if (chosen === undefined) {
    const steps = journal.steps(state, count, actor === "agent" ? actor : undefined);
    if (steps.length === 0) throw new Error(`There is nothing to ${direction}.`);
    return steps;
  }
  if (count > 1) throw new Error("Give either steps (how many of the latest) or step (one from edit.history).");
  const step = journal.step(chosen);
  if (step?.state !== state) throw new Error(`There is no step ${chosen} to ${direction}. edit.history lists them.`);
  if (actor === "agent" && step.actor === "person") {
    throw new Error(`Step ${chosen} is a person's own, and stays theirs.`);
  }
  return [step];
}

/** The step's changes that were asked for, and its others. */
function partOfStep(changes: Change[], { only, ids }: UndoRequest): [Change[], Change[]] {
  const photos = ids && new Set<number | undefined>(ids);
  const { asked = [], others = [] } = Object.groupBy(changes, ({ cell }) => {
    const isOfKind = !only || cellGroups(cell).some((kind) => only.includes(kind));
    return isOfKind && (!photos || photos.has(photoOf(cell))) ? "asked" : "others";
  });
  return [asked, others];
}

function nothingOfThatKind(journal: Journal, steps: Step[]): Error {
  const kinds = new Set(
    steps.flatMap(({ id }) => journal.contents(id).changes.flatMap(({ cell }) => cellGroups(cell))),
  );
  return new Error(
    `"${steps[0].label}" has no such change, so nothing was undone. Its kinds are ${
      [...kinds].slice(0, 40).join(", ")
    }. ` +
      "edit.history lists other steps.",
  );
}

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

/** The photos that would leave the catalog with later work in them. `passed` are the steps of this call so far. */
async function photosToSpare(
  catalog: Catalog,
  journal: Journal,
  { step, direction, changes }: Pick<Reversal, "step" | "direction" | "changes">,
  passed: number[],
): Promise<Set<number>> {
  const leaving = changes
    .filter(({ cell, after }) => cell.kind === "presence" && after === (direction === "undo"))
    .map(({ cell }) => photoOf(cell)!);
  if (leaving.length === 0 || !catalog.files) return new Set();
  // A dry run leaves the steps that it has passed marked as they were.
  const later = new Set(journal.doneAfter(step.id)).difference(new Set(passed));
  return (await photosWorkedOn(catalog, journal, [...later])).intersection(new Set(leaving));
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
interface Reversal {
  step: Step;
  direction: Direction;
  changes: Change[];
  /** The step's other changes, which stay as they are. */
  rest: Change[];
  /** The photos that must not leave the catalog. */
  spared: Set<number>;
}

async function reverseStep(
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
