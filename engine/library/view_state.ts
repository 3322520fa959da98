import { NEWEST_FIRST, type Sort } from "../catalog/filter.ts";
import type { FilmstripSource, FilmstripState } from "../catalog/parts.ts";
import { showPath } from "../catalog/tree_path.ts";
import { unknownPhotos } from "./photo_rows.ts";
import { type CollectionNode, findPhotos } from "./search.ts";
import type { Store } from "./store.ts";
import { collectionTree } from "./tree.ts";

/** The collection's id follows it through a rename, and its path finds it again after an undone deletion. */
type OpenSource = FilmstripSource & { collectionId?: number };

export function openSource(store: Store, source: FilmstripSource): void {
  const collectionId = source.collection && collectionTree(store).at(source.collection)?.id;
  if (source.collection && !collectionId) throw new Error(`There is no collection "${showPath(source.collection)}".`);
  store.rememberSoon("source", { ...source, collectionId });
}

export function saveSelection(store: Store, ids: number[], active: number | undefined): void {
  store.rememberSoon("selection", { ids, active });
}

/** Removed photos drop out of the selection, and return to it if that is undone. */
export function currentView(store: Store): FilmstripState {
  const source = store.recall<OpenSource>("source") ?? {};
  const { ids, active } = store.recall<{ ids: number[]; active?: number }>("selection") ?? { ids: [] };
  const gone = new Set(unknownPhotos(store, ids));
  const selection = ids.filter((id) => !gone.has(id));
  return {
    ...describe(store, source),
    filter: source.filter,
    sort: source.sort ?? NEWEST_FIRST,
    selection,
    active: active === undefined || gone.has(active) ? selection[0] : active,
  };
}

export function photosInView(store: Store, sort?: Sort): number[] {
  const source = store.recall<OpenSource>("source") ?? {};
  const collection = openCollection(store, source);
  // Not all photos: a command aimed at the view must not widen because its collection went.
  if (source.collection && !collection) return [];
  const filters = [source.filter ?? {}, { folder: source.folder }];
  return findPhotos(store, filters, sort ?? source.sort ?? NEWEST_FIRST, collection);
}

export function showsEverything(store: Store): boolean {
  const { collection, folder, filter = {} } = store.recall<OpenSource>("source") ?? {};
  return !collection && !folder && Object.keys(filter).length === 0;
}

function openCollection(store: Store, { collection, collectionId }: OpenSource): CollectionNode | undefined {
  const tree = collectionTree(store);
  return collection && (tree.withId(collectionId!) ?? tree.at(collection));
}

function describe(store: Store, source: OpenSource): Pick<FilmstripState, "source" | "collection" | "folder"> {
  const { folder } = source;
  if (!source.collection) return folder ? { source: `Folder ${folder}`, folder } : { source: "All photos" };
  const found = openCollection(store, source);
  const collection = showPath(found?.path ?? source.collection);
  return { source: `Collection ${collection}${found ? "" : " (deleted)"}`, collection };
}
