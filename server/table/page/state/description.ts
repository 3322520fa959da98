// What the photos that a change would go to have written about them.
import { computed } from "@preact/signals";
import type { SharedDescription } from "../../messages.ts";
import { liveQuery } from "../link/live_query.ts";
import { changesAfter, photosOf } from "../link/outbox.ts";
import { fetchData } from "../link/server.ts";
import { targets } from "./targets.ts";
import { ui } from "./window.ts";

/** Enough for the server to tell that there are more than it compares. */
const MOST_SENT = 2000;

interface Description extends Omit<SharedDescription, "texts"> {
  /** Undefined until it is known. */
  texts: Record<string, string | null | undefined>;
}

const loaded = liveQuery(
  () => ui.panel.value === "info" && targets.value.length > 0 ? targets.value.slice(0, MOST_SENT) : undefined,
  (ids) => fetchData<SharedDescription>("description", ids),
);

/** With the page's own changes in it. */
export const description = computed((): Description => {
  const { value, asOf = 0 } = loaded.current.value ?? {};
  const { texts, keywords, collections }: Description = structuredClone(value) ??
    { texts: {}, keywords: {}, collections: {} };
  for (const change of changesAfter(asOf)) {
    if (change.command !== "photo.update" || !targets.value.every((id) => photosOf(change).has(id))) continue;
    const { ids: _, addKeywords = [], removeKeywords = [], ...fields } = change.params;
    Object.assign(texts, fields);
    for (const keyword of addKeywords as string[]) keywords[keyword] = true;
    for (const keyword of removeKeywords as string[]) delete keywords[keyword];
  }
  return { texts, keywords, collections };
});

/** The names of the text fields, once any description has been loaded. */
export const textFields = computed(() => Object.keys(loaded.latest.value?.value.texts ?? {}));
