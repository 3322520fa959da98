// Searches with the two fields of a filter that no catalog answers by itself: `person` and `names`.
import { shortened } from "../../catalog/answer_budget.ts";
import { NEWEST_FIRST, type PhotoFilter, type Sort } from "../../catalog/filter.ts";
import { photosNamed } from "../../catalog/names.ts";
import { notAnalysed } from "../../index/schema.ts";
import type { Workspace } from "../../runtime/context.ts";

/** The photos that match a filter, `person` and `names` included, and the names that match no photo. */
export async function matchFilter(
  { catalog }: Workspace,
  { person, names, ...filter }: PhotoFilter,
  sort: Sort,
): Promise<{ photos: number[]; unknownNames?: string[] }> {
  const named = names ? await photosNamed(catalog, names) : undefined;
  const theirs = person ? await (await import("../../index/people.ts")).photosOf(catalog, person) : undefined;
  const limits = [theirs, named?.photos].filter((it) => it !== undefined);
  const found = await catalog.find(filter, sort);
  const photos = limits.length > 0 ? found.filter((id) => limits.every((allowed) => allowed.has(id))) : found;
  return { photos, unknownNames: named?.unknown.length ? shortened(named.unknown) : undefined };
}

export async function findPhotos(workspace: Workspace, filter: PhotoFilter, sort: Sort): Promise<number[]> {
  return (await matchFilter(workspace, filter, sort)).photos;
}

/** How many photos a search for a person could not look at. */
export async function withoutFaces(
  { catalog }: Workspace,
  { person, names: _, ...filter }: PhotoFilter,
): Promise<number | undefined> {
  if (!person) return undefined;
  const { existingIndex } = await import("../../index/photo_index.ts");
  return notAnalysed((await existingIndex(catalog))?.db, "faces", await catalog.find(filter, NEWEST_FIRST)).length;
}
