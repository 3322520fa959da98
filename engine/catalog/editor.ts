import { isDeepStrictEqual } from "node:util";
import pLimit, { type LimitFunction } from "p-limit";
import { BATCH_SIZE, mapInBatches, yieldToServer } from "./batches.ts";
import type { CatalogWith } from "./catalog.ts";
import { type Assignment, type Cell, cellName, type Change, photoOf, type Value } from "./cell.ts";
import { type Author, Journal, type Watched } from "./journal.ts";
import type { Writer, Written } from "./parts.ts";
import type { Plan, Remarks, Skipped } from "./plan.ts";
import type { Task } from "./task.ts";
import { type WriteResult, writeResult } from "./write_result.ts";

/** Who is changing a catalog, and how. */
export interface Editing extends Author {
  catalog: CatalogWith<"writer">;
  task: Task;
  dryRun: boolean;
}

const writeLocks = new WeakMap<CatalogWith<"writer">, LimitFunction>();

/** Runs `work` while no other write does, and only once the journal knows the outcome of every earlier one. */
export function withJournal<T>(catalog: CatalogWith<"writer">, work: (journal: Journal) => T | Promise<T>): Promise<T> {
  if (!writeLocks.has(catalog)) writeLocks.set(catalog, pLimit(1));
  return writeLocks.get(catalog)!(async () => {
    const journal = new Journal(await catalog.records());
    for (const { id } of journal.steps("pending", -1)) await settle(catalog, journal, id);
    return work(journal);
  });
}

/** As `withJournal`, but it does not wait for a write that is under way. That one's step shows as pending. */
export async function readJournal<T>(catalog: CatalogWith<"writer">, read: (journal: Journal) => T): Promise<T> {
  if (writeLocks.get(catalog)?.activeCount) return read(new Journal(await catalog.records()));
  return await withJournal(catalog, read);
}

/**
 * Gives cells new values, as one step that can be undone. A plan that depends on present values is given as a
 * function, which runs when no other write can come between.
 */
export function write(editing: Editing, label: string, plan: Plan | (() => Promise<Plan>)): Promise<WriteResult> {
  const { catalog, task, dryRun } = editing;
  return withJournal(catalog, async (journal) => {
    const planned = typeof plan === "function" ? await plan() : plan;
    const { assignments, warnings = [] } = planned;
    // A pause takes about 2 ms, which a short write is spared.
    const isLong = assignments.length > BATCH_SIZE;
    if (isLong) await yieldToServer();
    const { changes, refused: unmade } = withoutRefused(catalog.writer, await changesFor(catalog, assignments));
    const skipped = [...planned.skipped ?? [], ...unmade];
    if (dryRun || changes.length === 0) return writeResult(catalog.writer, changes, dryRun, { skipped, warnings });

    task.signal.throwIfAborted();
    const step = await journal.begin(label, editing, changes);
    const written = await catalog.writer.write(label, changes, task, step);
    const made = await whatWasMade(changes, written);
    await journal.finish(step, made);
    if (isLong) await yieldToServer();
    const refused = refusals(changes, written);
    return writeResult(catalog.writer, made, false, {
      skipped: [...skipped, ...refused.skipped],
      warnings: [...warnings, ...refused.warnings],
    });
  });
}

/** Refuses, with the way to do it by hand, a change that the host has no means to make. */
export function requireWritable(writer: Writer, kind: Cell["kind"]): void {
  const reason = writer.whyUnwritable?.(kind);
  if (reason) throw new Error(reason);
}

/** Runs an action of the host that changes develop settings in ways known only afterwards, as one step. */
export function observe(
  { catalog, actor, client, dryRun }: Editing,
  label: string,
  photos: number[],
  action: () => Promise<Skipped[]>,
  skipped: Skipped[] = [],
): Promise<WriteResult> {
  return withJournal(catalog, async (journal) => {
    if (dryRun) {
      const warnings = ["The new values are known only once they are applied."];
      return { ...writeResult(catalog.writer, [], dryRun, { skipped, warnings }), changed: photos.length };
    }
    const states = await catalog.developStates(photos);
    const watched = Object.fromEntries(states.map((it) => [it.id, it.settings]));
    const step = await journal.begin(label, { actor, client }, [], watched);
    const refused = await action();
    return writeResult(catalog.writer, await settle(catalog, journal, step), false, {
      skipped: [...skipped, ...refused],
    });
  });
}

/** Makes one step of changes that have already happened, such as new photos. */
export function record(editing: Editing, label: string, changes: Change[], remarks?: Remarks): Promise<WriteResult> {
  const { catalog, dryRun } = editing;
  return withJournal(catalog, async (journal) => {
    if (!dryRun) await journal.finish(await journal.begin(label, editing, changes), changes);
    return writeResult(catalog.writer, changes, dryRun, remarks);
  });
}

/** The changes that the assignments come to, less those whose cells already hold the value. */
export async function changesFor(catalog: CatalogWith<"writer">, assignments: Assignment[]): Promise<Change[]> {
  const present = await catalog.writer.read(assignments.map(({ cell }) => cell));
  const changes = await mapInBatches(assignments, ({ cell, value }, index) => {
    const change = { cell, before: present[index], after: value };
    return changesValue(change) ? change : undefined;
  });
  return changes.filter((change) => change !== undefined);
}

/** Leaves out the changes to photos that the host would not make, so that a dry run does not promise them. */
function withoutRefused(writer: Writer, wanted: Change[]): { changes: Change[]; refused: Skipped[] } {
  const refused = new Map<string, Skipped>();
  const changes = wanted.filter((change) => {
    const id = photoOf(change.cell);
    const reason = id === undefined ? undefined : writer.whyRefused?.(change);
    if (id !== undefined && reason) refused.set(`${id} ${reason}`, { id, reason });
    return !reason;
  });
  return { changes, refused: [...refused.values()] };
}

export function sameValue(a: Value, b: Value): boolean {
  return a === b || isDeepStrictEqual(a, b);
}

/** The changes as they really happened. */
export async function whatWasMade(changes: Change[], written: Written[]): Promise<Change[]> {
  const made: Change[] = [];
  await mapInBatches(changes, ({ cell, before }, index) => {
    const outcome = written[index];
    const change = { cell, before: outcome.before === undefined ? before : outcome.before, after: outcome.value };
    made.push(...[change, ...outcome.sideEffects ?? []].filter(changesValue));
  });
  return made;
}

function changesValue({ before, after }: Change): boolean {
  return !sameValue(before, after);
}

/** Names each value that the host did not take. */
function refusals(changes: Change[], written: Written[]): Required<Remarks> {
  const byPhoto = new Map<number | undefined, Set<string>>();
  changes.forEach(({ cell, before, after }, index) => {
    const { value, reason } = written[index];
    if (sameValue(value, after) || (!reason && !sameValue(value, before) && nearlyEqual(value, after))) return;
    const said = reason ?? `${cellName(cell)} is ${JSON.stringify(value)}: ${JSON.stringify(after)} was not kept.`;
    byPhoto.set(photoOf(cell), (byPhoto.get(photoOf(cell)) ?? new Set<string>()).add(said));
  });
  return {
    skipped: [...byPhoto].flatMap(([id, said]) => id === undefined ? [] : { id, reason: [...said].join(" ") }),
    warnings: [...byPhoto.get(undefined) ?? [], ...written.flatMap(({ warning }) => warning ?? [])],
  };
}

/** Hosts round numbers to about six places, which must not count as refusing the value. */
export function nearlyEqual(a: Value, b: Value): boolean {
  const rounded = (value: Value): Value =>
    JSON.parse(JSON.stringify(value), (_, part) => typeof part === "number" ? Math.round(part * 1e4) : part);
  return sameValue(rounded(a), rounded(b));
}

/** Finds out what came of a pending step by reading the catalog. */
async function settle(catalog: CatalogWith<"writer">, journal: Journal, step: number): Promise<Change[]> {
  const { changes, watched } = journal.contents(step);
  const present = await catalog.writer.read(changes.map(({ cell }) => cell));
  const made = watched ? await differences(catalog, watched) : changes
    .flatMap((change, index) => nearlyEqual(present[index], change.after) ? { ...change, after: present[index] } : [])
    .filter(changesValue);
  await journal.finish(step, made);
  return made;
}

async function differences(catalog: CatalogWith<"writer">, watched: Watched): Promise<Change[]> {
  const photos = Object.keys(watched).map(Number);
  const gone = new Set(await catalog.unknown(photos));
  const states = await catalog.developStates(photos.filter((id) => !gone.has(id)));
  return states.flatMap(({ id, settings }) => {
    const [before, after] = [watched[id], settings] as Record<string, Value>[];
    return Object.keys({ ...before, ...after }).map((key): Change => ({
      cell: { kind: "develop", photo: id, key },
      before: before[key] ?? null,
      after: after[key] ?? null,
    }));
  }).filter(changesValue);
}
