// Chooses the steps to undo or redo, and reports what came of it.
import { ANSWER_CHARACTERS, LISTED, shortened } from "./answer_budget.ts";
import { yieldToServer } from "./batches.ts";
import type { Catalog } from "./catalog.ts";
import { cellGroups, type Change, photoOf } from "./cell.ts";
import { DryRunCells } from "./dry_run_cells.ts";
import { type Editing, withJournal } from "./editor.ts";
import type { Journal, Left, Step } from "./journal.ts";
import { photosWorkedOn } from "./later_work.ts";
import { countChanged } from "./packed_changes.ts";
import { type Direction, type Reversal, reverseStep } from "./reverse_step.ts";
import { type ChangeReport, reportChange } from "./write_result.ts";

/** More photos than this that were left for one reason share an entry. */
const LISTED_ALIKE = 3;

/** An entry for several photos has `ids` in place of `id`. */
type ListedLeft = Left & { ids?: number[] };

interface UndoResult {
  changed: number;
  steps: { step: number; label: string; changed: number }[];
  left?: ListedLeft[];
  /** How many were left, when that is more than are listed. */
  leftTotal?: number;
  dryRun?: true;
  changes?: ChangeReport[];
}

interface UndoRequest {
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
    return {
      changed: countChanged(moved),
      steps,
      ...listLeft(lefts.flat()),
      ...(editing.dryRun && { dryRun: true, changes: shortened(moved.map(reportChange), ANSWER_CHARACTERS / 2) }),
    };
  });
}

function listLeft(all: Left[]): Pick<UndoResult, "left" | "leftTotal"> {
  const groups = Map.groupBy(all, ({ id, what, reason }) => JSON.stringify([id === undefined, what, reason]));
  const entries = [...groups.values()].flatMap((alike): ListedLeft[] => {
    const [{ id, what, reason }] = alike;
    if (id === undefined || alike.length <= LISTED_ALIKE) return alike;
    return [{ ids: alike.slice(0, LISTED).map(({ id }) => id!), what, reason }];
  });
  const left = shortened(entries, ANSWER_CHARACTERS / 2);
  const listed = left.reduce((sum, { ids }) => sum + (ids?.length ?? 1), 0);
  return { left: listed > 0 ? left : undefined, leftTotal: all.length > listed ? all.length : undefined };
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
  const listed = [...kinds].slice(0, 40).join(", ");
  return new Error(
    `"${steps[0].label}" has no such change, so nothing was undone. Its kinds are ${listed}. ` +
      "edit.history lists other steps.",
  );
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
