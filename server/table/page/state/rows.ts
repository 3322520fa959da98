import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { SettingsPatch } from "../../../../engine/develop/settings.ts";
import type { PhotoRow } from "../../messages.ts";
import { type Answer, revision } from "../link/live_query.ts";
import { answeredUpTo, expected } from "../link/outbox.ts";
import { newestOnly, track } from "../link/pending.ts";
import { fetchData, online } from "../link/server.ts";
import { complain } from "./message.ts";

/** The most rows that the server gives at once. */
const AT_ONCE = 2000;

/** A row with the page's own changes in it. */
export interface ShownRow extends PhotoRow {
  /** The settings that its `look` does not have yet. */
  unsaved?: SettingsPatch;
}

const rows = signal<ReadonlyMap<number, Answer<PhotoRow>>>(new Map());
/** How many components draw each photo. */
const drawn = new Map<number, number>();
const fresh = new Set<number>();

/** A photo's row, if a component that draws it has had it loaded. */
export function rowOf(id: number | undefined): ShownRow | undefined {
  const answer = rows.value.get(id!);
  if (!answer) return undefined;
  const { value: row, asOf } = answer;
  return { ...row, ...expected("marks", row.id, asOf), unsaved: expected("settings", row.id, asOf) };
}

export function useRow(id: number | undefined): ShownRow | undefined {
  // A layout effect, as all here are: the other kind waits for a frame, and a background tab draws none.
  useLayoutEffect(() => {
    if (id === undefined) return;
    drawn.set(id, (drawn.get(id) ?? 0) + 1);
    if (!fresh.has(id)) loadSoon();
    return () => drawn.get(id) === 1 ? drawn.delete(id) : drawn.set(id, drawn.get(id)! - 1);
  }, [id]);
  return rowOf(id);
}

const load = newestOnly(async (): Promise<void> => {
  const wanted = [...drawn.keys()].filter((id) => !fresh.has(id)).slice(0, AT_ONCE);
  if (wanted.length === 0) return;
  for (const id of wanted) fresh.add(id);
  const asOf = answeredUpTo.peek();
  const loaded = await fetchData<PhotoRow[]>("rows", wanted);
  const next = new Map([...rows.peek()].filter(([id]) => drawn.has(id)));
  for (const id of fresh) if (!drawn.has(id)) fresh.delete(id);
  for (const id of wanted) next.delete(id);
  for (const value of loaded) next.set(value.id, { value, asOf });
  rows.value = next;
});

/** Once all the components of this update have asked. */
function loadSoon(): void {
  track(Promise.resolve().then(load)).catch(complain);
}

for (const trigger of [revision, online]) {
  trigger.subscribe(() => {
    fresh.clear();
    loadSoon();
  });
}
