// The page's own selection. The library is told of it, but only `follow.ts` lets the library's move it.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Place, Source, WindowState } from "../../messages.ts";
import { changesAfter } from "../link/outbox.ts";
import { newestOnly } from "../link/pending.ts";
import { command } from "../link/server.ts";
import { isDragging } from "../widgets/drag.ts";
import { listing, shown, shownSet, source } from "./listing.ts";
import { describing } from "./person.ts";
import { show, ui } from "./window.ts";

interface Chosen {
  ids: number[];
  active?: number;
  /** Where a run that is made with Shift starts. */
  anchor?: number;
  /** The library chose it. Its hidden photos are still an agent's to work on, so they are not dropped. */
  followed?: true;
  /** The number of a change that may take the active photo out of the list. */
  movesOnAfter?: number;
}

const chosen = signal<Chosen>({ ids: [] });

/** What was selected when the person went into one of its fields. It stays selected until they leave. */
const described = signal<ReadonlySet<number>>(new Set());

/** Only photos that are in the list, on show or being described can be selected, so no other takes a change. */
export const selection = computed((): ReadonlySet<number> => {
  const { ids, active } = chosen.value;
  const isOnShow = (id: number): boolean =>
    ui.view.value === "compare" || (ui.view.value === "detail" && id === active);
  return new Set(ids.filter((id) => isOnShow(id) || described.value.has(id) || shownSet.value.has(id)));
});
describing.subscribe((isOn) => described.value = isOn ? selection.peek() : new Set());

export const active = computed(() => {
  const { active } = chosen.value;
  return selection.value.has(active!) ? active : selection.value.values().next().value;
});
export const activeIndex = computed(() => shown.value.indexOf(active.value!));

/** Where the active photo last was in the list. The arrows go on from there if it has left. */
let lastIndex = 0;

export function select(ids: number[], active: number | undefined = ids[0], anchor: number | undefined = active): void {
  chosen.value = { ids, active, anchor };
  tellLibrary();
}

/** Selects from the anchor to a photo, besides `kept`. */
export function selectRun(to: number, kept: Iterable<number> = []): void {
  const anchor = [chosen.peek().anchor, active.peek(), to].find((id) => shownSet.peek().has(id!))!;
  const [first, last] = [anchor, to].map((id) => shown.peek().indexOf(id)).sort((a, b) => a - b);
  select([...new Set([...kept, ...shown.peek().slice(first, last + 1)])], to, anchor);
}

/** The photo so many places on from the active one. */
export function neighbour(by: number): number | undefined {
  const hasLeft = activeIndex.peek() < 0;
  const index = hasLeft && Number.isFinite(by) ? lastIndex - Number(by < 0) : activeIndex.peek() + by;
  return shown.peek()[Math.max(0, Math.min(shown.peek().length - 1, index))];
}

/** Shows what is seen to be selected. The views of single photos need one, so the nearest stands in for none. */
export function showPhoto(change: Partial<WindowState>): void {
  const id = active.peek() ?? neighbour(0);
  const isAsSeen = active.peek() === chosen.peek().active && selection.peek().size === chosen.peek().ids.length;
  if (id !== undefined && !(isAsSeen && selection.peek().has(id))) select([...new Set([...selection.peek(), id])], id);
  show(change);
}

/** Opens a source, or changes how it is filtered and sorted, keeping whatever is not mentioned. */
export function openSource(change: Source): void {
  batch(() => {
    source.value = { ...source.peek(), ...change };
    chosen.value = { ...chosen.peek(), followed: undefined };
  });
  lastIndex = 0;
  tellLibrary();
}

/** Makes a change. If that takes the active photo out of the list, the next takes its place, so that culling goes on. */
export function movingOn(change: () => number | undefined): void {
  batch(() => chosen.value = { ...chosen.peek(), movesOnAfter: change() });
}

/** The source that the library is known to have. */
let toldSource: string | undefined;
/** Someone else has moved the library since it was last told. */
let libraryMoved = false;

export function goTo(place: Place): void {
  batch(() => {
    source.value = place.source;
    chosen.value = { ids: place.selection, active: place.active, anchor: place.active, followed: true };
  });
  [toldSource, libraryMoved] = [JSON.stringify(place.source), false];
}

export function isAt(place: Place): boolean {
  const sourceOf = ({ collection, folder, filter = {}, sort }: Source = {}): string =>
    JSON.stringify([collection, folder, Object.entries(filter).sort(), sort?.key, sort?.ascending]);
  const isSelected = String(place.selection) === String(chosen.peek().ids) && place.active === chosen.peek().active;
  return isSelected && sourceOf(place.source) === sourceOf(source.peek());
}

export function noteLibraryMoved(): void {
  [toldSource, libraryMoved] = [undefined, true];
}

/** So that an agent's "view" and "selection" are what the person sees. A failure is put right by the next call. */
export const tellLibrary = newestOnly(async (): Promise<void> => {
  const wanted = JSON.stringify(source.peek());
  if (!wanted) return;
  libraryMoved = false;
  if (wanted !== toldSource) await command("library.source", source.peek()).then(() => toldSource = wanted, () => {});
  const ids = [...selection.peek()];
  const isWhole = ids.length > 1000 && ids.length === shown.peek().length && !ui.set.peek();
  await command("library.select", { ...(isWhole ? { set: "view" } : { ids }), active: active.peek() }).catch(() => {});
});

function moveOn(from: number, before: number[]): void {
  const staying = chosen.peek().ids.filter((id) => shownSet.peek().has(id));
  const candidates = staying.length > 0 ? new Set(staying) : shownSet.peek();
  const next = before.slice(before.indexOf(from)).find((id) => candidates.has(id)) ?? [...candidates].at(-1);
  select(staying.length > 0 || next === undefined ? staying : [next], next);
}

let listBefore: number[] = [];
/** The list lacks a mark that was made before it came, and that may bring selected photos into it. */
let isBehind = false;

function keepInStep(visible: ReadonlySet<number>, list: number[], asOf: number | undefined): void {
  const { ids, active, followed, movesOnAfter } = chosen.peek();
  const before = listBefore;
  listBefore = list;
  if (activeIndex.peek() >= 0) lastIndex = activeIndex.peek();
  const hasLeft = !shownSet.peek().has(active!) && before.includes(active!);
  if (movesOnAfter && hasLeft && !isDragging() && !describing.peek()) return moveOn(active!, before);
  if (asOf === undefined) return;
  if (movesOnAfter && asOf >= movesOnAfter) chosen.value = { ...chosen.peek(), movesOnAfter: undefined };
  if (followed) return;
  const wasBehind = isBehind;
  isBehind = visible.size < ids.length && changesAfter(asOf).some(({ marks }) => marks);
  if (isBehind || (visible.size === ids.length && !wasBehind)) return;
  if (visible.size < ids.length) chosen.value = { ...chosen.peek(), ids: [...visible] };
  if (!libraryMoved) tellLibrary();
}

effect(() => {
  const now = [selection.value, shown.value, listing.current.value?.asOf] as const;
  untracked(() => keepInStep(...now));
});
