// Each page has a place of its own, so that nobody can move a person who is working. The library has one too, which is
// what agents see and move.
import { type Catalog, requirePart } from "../../engine/catalog/catalog.ts";
import { type CollectionKind, findCollection } from "../../engine/catalog/collection.ts";
import { type Filter, NEWEST_FIRST } from "../../engine/catalog/filter.ts";
import { resolveSet } from "../../engine/runtime/targets.ts";
import type { Place, Source } from "./messages.ts";

export async function libraryPlace(catalog: Catalog): Promise<Place> {
  const { collection, folder, filter, sort, selection, active } = await requirePart(catalog, "filmstrip").state();
  return { source: { collection, folder, filter, sort }, selection, active };
}

/** The photos of a source, or those of a result set that pass its filter. */
export async function photosOf(catalog: Catalog, source: Source, set?: string): Promise<number[]> {
  const { collection, folder, filter = {}, sort = NEWEST_FIRST } = source;
  const passing = async (photos: number[]): Promise<number[]> => {
    if (Object.keys(filter).length === 0) return photos;
    const found = new Set(await catalog.find(filter, sort));
    return photos.filter((id) => found.has(id));
  };
  if (set) return await passing(await resolveSet(catalog, set));
  const opened = collection ? { collection } : folder ? { folder } : {};
  const clashes = Object.keys(opened).some((key) => key in filter);
  return await (clashes ? passing(await catalog.find(opened, sort)) : catalog.find({ ...filter, ...opened }, sort));
}

/** The filters that a source's photos all pass: its own, and its smart collection's. */
export async function filtersOf(catalog: Catalog, { collection, filter = {} }: Source): Promise<Filter[]> {
  if (!collection) return [filter];
  const { path } = findCollection(await catalog.collections(), collection);
  const [kind] = await requirePart(catalog, "writer").read([{ kind: "collection", path }]) as CollectionKind[];
  return kind.type === "smart" && kind.filter ? [filter, kind.filter] : [filter];
}
