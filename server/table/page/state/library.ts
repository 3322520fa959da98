// What the library holds besides photos.
import { computed, signal } from "@preact/signals";
import type { PhotoFolder } from "../../../../engine/catalog/parts.ts";
import type { Notice } from "../../messages.ts";
import { announcedChanges, liveQuery, revision } from "../link/live_query.ts";
import { command, fetchData, WINDOW } from "../link/server.ts";

/** The longest page that commands give. */
const PAGE = 1000;

/** What an agent did last. */
export const agentActivity = signal<Notice | undefined>(undefined);
const fileChanges = signal(0);

const always = (): true => true;

/** Every item of a list that comes in pages, up to `most`. */
export async function allPages<Item>(load: (page: object) => Promise<Item[]>, most = Infinity): Promise<Item[]> {
  const items: Item[] = [];
  for (;;) {
    const page = await load({ offset: items.length, limit: Math.min(PAGE, most - items.length) });
    if (items.push(...page) >= most || page.length < PAGE) return items;
  }
}

export const photoCount = liveQuery(always, async () => (await command("library.state")).counts.photos);

export const collections = liveQuery(
  always,
  () => allPages(async (page) => (await command("collection.list", page)).collections),
);

/** Counting the folders takes a pass over every photo, so no mere mark sets it off. */
export const folders = liveQuery(
  () => photoCount.latest.value && true,
  () => fetchData<PhotoFolder[]>("folders"),
  computed(() => `${photoCount.latest.value?.value} ${fileChanges.value}`),
);

export const resultSets = liveQuery(
  always,
  () => command("set.get", { limit: 8 }).then((answer) => "sets" in answer && answer.sets || []),
  computed(() => [revision.value, agentActivity.value]),
);

export function noteNotice(notice: Notice): void {
  const { actor, changed, command, window } = notice;
  if (actor === "agent") agentActivity.value = notice;
  if (changed && window !== WINDOW) announcedChanges.value++;
  if (changed && /import|rename|relink|undo|redo/.test(command)) fileChanges.value++;
}
