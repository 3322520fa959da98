import { fitting } from "../catalog/answer_budget.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { PhotoSummary } from "../catalog/photo.ts";
import type { ResultSet } from "../catalog/result_sets.ts";
import { stillPresent } from "./targets.ts";

export interface Paging {
  offset: number;
  limit: number;
}

/** One page of a list. `nextOffset` is there while more follow. Without a limit, it is as long as fits an answer. */
export function pageOf<T>(
  all: T[],
  { offset, limit }: { offset: number; limit?: number },
): { items: T[]; total: number; nextOffset?: number } {
  const end = offset + (limit ?? fitting(all.slice(offset)).length);
  return { items: all.slice(offset, end), total: all.length, nextOffset: end < all.length ? end : undefined };
}

/** The photos for one look, such as a contact sheet. An offset past the last is refused: there is nothing to show. */
export function photoPage(photos: number[], offset: number, limit: number): { items: number[]; nextOffset?: number } {
  if (offset < photos.length) return pageOf(photos, { offset, limit });
  throw new Error(`offset must be below ${photos.length}, the number of photos, but is ${offset}.`);
}

/** How every search answers: the set's name and one page of its photos. */
export interface SetPage {
  set: string;
  total: number;
  nextOffset?: number;
  photos: (PhotoSummary & { score?: number })[];
}

export async function setPage(catalog: Catalog, set: ResultSet, paging: Paging): Promise<SetPage> {
  const { items, total, nextOffset } = pageOf(set.photos, paging);
  const scores = new Map(items.map((id, index) => [id, set.scores?.[paging.offset + index]]));
  const summaries = await catalog.summaries(set.stored ? await stillPresent(catalog, items) : items);
  const photos = summaries.map((photo) => ({ ...photo, score: scores.get(photo.id) }));
  return { set: set.name, total, nextOffset, photos };
}

/** `3 photos`, `1 photo`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
