// The photos that the page lists.
import { computed, signal } from "@preact/signals";
import type { Filter } from "../../../../engine/catalog/filter.ts";
import type { Source } from "../../messages.ts";
import { liveQuery } from "../link/live_query.ts";
import { changesAfter, expected, photosOf } from "../link/outbox.ts";
import { request } from "../link/server.ts";
import type { PhotoMarks } from "../widgets/marks.tsx";
import { ui } from "./window.ts";

interface Listing {
  ids: number[];
  /** What marks a photo must have to stay in the list. */
  filters: Filter[];
}

/** Undefined until the page has heard where the library is. */
export const source = signal<Source | undefined>(undefined);

/** The source in the words of `library.state`. */
export function sourceName(): string {
  const { collection, folder } = source.value ?? {};
  return collection ? `Collection ${collection}` : folder ? `Folder ${folder}` : "All photos";
}

export async function fetchListing(question: Source & { set?: string }): Promise<Listing> {
  const { bytes, headers } = await request("photos", question);
  const ids = Array.from(new Uint32Array(bytes));
  const before = listing.latest.peek()?.value.ids;
  // The same array, so that nothing is worked out again.
  const isSame = before?.length === ids.length && ids.every((id, index) => id === before[index]);
  return { ids: isSame ? before : ids, filters: JSON.parse(headers.get("Lighthand-Marks")!) };
}

export const listing = liveQuery(
  () => source.value && { ...source.value, set: ui.set.value ?? undefined },
  (question): Promise<Listing> => fetchListing(question),
);

function fails({ rating, flag, label }: PhotoMarks, filter: Filter): boolean {
  const differs = (given?: string, wanted?: string): boolean => Boolean(given && wanted && given !== wanted);
  const isOutside = rating !== undefined && (rating < (filter.ratingMin ?? 0) || rating > (filter.ratingMax ?? 5));
  return isOutside || differs(flag, filter.flag) || differs(label, filter.label);
}

/** A photo leaves at once when a mark takes it out of the filter, so that the next key meets the next photo. */
export const shown = computed((): number[] => {
  if (!listing.latest.value || listing.error.value) return [];
  const { value: { ids, filters }, asOf } = listing.latest.value;
  const isOut = (marks: PhotoMarks = {}): boolean => filters.some((filter) => fails(marks, filter));
  const doubtful = changesAfter(asOf).filter(({ marks }) => isOut(marks)).flatMap((change) => [...photosOf(change)]);
  const gone = new Set(doubtful.filter((id) => isOut(expected("marks", id, asOf))));
  return gone.size > 0 ? ids.filter((id) => !gone.has(id)) : ids;
});

export const shownSet = computed(() => new Set(shown.value));
