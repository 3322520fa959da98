import { batch, computed, effect, signal } from "@preact/signals";
import type { SetListing } from "../../../engine/catalog/result_sets.ts";
import type { WriteResult } from "../../../engine/catalog/write_result.ts";
import type { CommandId, ResultOf } from "../../../engine/commands/registry.ts";
import type { Notice, PhotoRow } from "../messages.ts";
import { newestOnly, track } from "./pending.ts";
import { command, photosIn, request, WINDOW } from "./server.ts";
import { complain, drafts, message, ui } from "./window_state.ts";

export type LibraryState = ResultOf<"library.state">;
export type Step = NonNullable<ResultOf<"edit.history">["steps"]>[number];

export const state = signal<LibraryState>({ host: "library", counts: { photos: 0 } });
export const shown = signal<number[]>([]);
export const selection = signal<ReadonlySet<number>>(new Set());
export const active = signal<number | undefined>(undefined);
export const activeIndex = computed(() => shown.value.indexOf(active.value!));
export const collections = signal<ResultOf<"collection.list">["collections"]>([]);
export const sets = signal<SetListing[]>([]);
export const history = signal<Step[]>([]);
/** Rises whenever the library may have changed. */
export const revision = signal(0);
/** What an agent did last. */
export const agentActivity = signal<string | undefined>(undefined);

const rows = signal<ReadonlyMap<number, PhotoRow>>(new Map());
const drawn = new Map<number, number>();
const asked = new Set<number>();

/** A photo's row, once it has arrived. It is kept fresh between `watchRow` and the call that it returns. */
export function rowOf(id: number | undefined): PhotoRow | undefined {
  return rows.value.get(id!);
}

export function watchRow(id: number): () => void {
  drawn.set(id, (drawn.get(id) ?? 0) + 1);
  if (!asked.has(id)) track(Promise.resolve().then(loadRows)).catch(complain);
  return () => drawn.get(id) === 1 ? drawn.delete(id) : drawn.set(id, drawn.get(id)! - 1);
}

const loadRows = newestOnly(async () => {
  const missing = [...drawn.keys()].filter((id) => !asked.has(id));
  if (missing.length === 0) return;
  for (const id of missing) asked.add(id);
  const fresh: PhotoRow[] = await (await request("rows", missing)).json();
  for (const id of asked) if (!drawn.has(id)) asked.delete(id);
  const kept = [...rows.peek()].filter(([id]) => drawn.has(id));
  rows.value = new Map([...kept, ...fresh.map((row) => [row.id, row] as const)]);
});

const loadSets = newestOnly(async () => {
  const answer = await command("set.get", { limit: 8 });
  sets.value = "sets" in answer && answer.sets || [];
});

/** Reads everything that a change could have touched. */
export const refresh = newestOnly(async () => {
  asked.clear();
  const set = ui.set.peek();
  // While a selection is on its way, the library may still answer with the one before.
  const selections = selecting > 0 ? undefined : selectionsMade;
  const [now, view, ofSet, chosen, tree, journal] = await Promise.all([
    command("library.state"),
    photosIn("view"),
    set ? photosIn(set).catch(() => []) : undefined,
    photosIn("selection"),
    command("collection.list", { limit: 1000 }),
    command("edit.history", { limit: 100 }),
    loadRows(),
    loadSets(),
  ]);
  const passing = ofSet && Object.keys(now.filter ?? {}).length > 0 ? new Set(view) : undefined;
  batch(() => {
    state.value = now;
    shown.value = ofSet?.filter((id) => passing?.has(id) ?? true) ?? view;
    collections.value = tree.collections;
    history.value = journal.steps ?? [];
    revision.value++;
    // The person may have moved on while this was on its way. If they are typing, another photo would take their field
    // away, and the next letters would act as shortcuts.
    if (selections !== selectionsMade || drafts.peek() > 0) return;
    selection.value = new Set(chosen);
    active.value = now.active;
  });
});

export function onNotice({ title, actor, changed, window }: Notice): void {
  if (actor === "agent") agentActivity.value = title;
  if (window !== WINDOW) (changed ? refresh() : loadSets()).catch(complain);
}

let lastAction: Promise<unknown> = Promise.resolve();

/** Runs a command that changes something, after those asked for before it. Resolves to undefined if it failed. */
export function act<Id extends CommandId>(id: Id, params: object = {}): Promise<ResultOf<Id> | undefined> {
  return track<ResultOf<Id> | undefined>(
    inOrder(id, params)
      .then(async (result): Promise<ResultOf<Id>> => {
        const remark = remarkOn(result);
        message.value = remark ? { text: remark } : undefined;
        await refresh();
        return result;
      })
      .catch((error) => void complain(error)),
  );
}

/** The first thing that a write or an undo left out. */
function remarkOn(result: object): string | undefined {
  const { skipped = [], left = [] }: Partial<Pick<WriteResult, "skipped"> & Pick<ResultOf<"edit.undo">, "left">> =
    result;
  if (skipped.length > 0) return skipped[0].reason;
  return left.length > 0 ? `Left alone: ${left[0].what}. ${left[0].reason}` : undefined;
}

function inOrder<Id extends CommandId>(id: Id, params: object): Promise<ResultOf<Id>> {
  const result = lastAction.then(() => command(id, params));
  lastAction = result.catch(() => {});
  return result;
}

let selectionsMade = 0;
let selecting = 0;
/** The active photo that `dropHidden` took away, until something else is selected. */
let hiddenActive: number | undefined;

/** Shows a selection at once, and then tells the library. */
export function select(ids: number[], newActive: number | undefined = ids[0]): void {
  batch(() => {
    selection.value = new Set(ids);
    active.value = newActive;
  });
  hiddenActive = undefined;
  selectionsMade++;
  selecting++;
  const whole = ids === shown.peek() && !ui.set.peek();
  track(inOrder("library.select", { ...(whole ? { set: "view" } : { ids }), active: newActive }))
    .catch(complain)
    .finally(() => selecting--);
}

/** The most ids that a command takes. */
const MAX_IDS = 100_000;

/** Names the photos that show as selected. An agent may have moved the library's own selection a moment ago. */
export function selected(): object {
  const { size } = selection.peek();
  return size > 0 && size <= MAX_IDS ? { ids: [...selection.peek()] } : { set: "selection" };
}

/** Opens a source or changes how it is filtered and sorted, keeping whatever is not mentioned. */
export function openView(change: { collection?: string; folder?: string; filter?: object; sort?: object }): void {
  const { collection, folder, filter, sort } = state.value;
  act("library.source", { collection, folder, filter, sort, ...change }).then(dropHidden);
}

/** Marks and exports go to the selection, so what the person has put out of sight leaves it. */
export function dropHidden(): void {
  const visible = shown.peek().filter((id) => selection.peek().has(id));
  if (visible.length === selection.peek().size) return;
  const before = active.peek();
  select(visible, visible.find((id) => id === before));
  if (active.peek() !== before) hiddenActive = before;
}

/** The photo that the person was last on, even if a filter has just hidden it. */
export function lastActive(): number | undefined {
  return hiddenActive ?? active.peek();
}

effect(() => {
  const id = active.value;
  if (id !== undefined) return watchRow(id);
});
