// Lightroom lets a keyword stay out of exports, and people use that for clients' names and their own notes.
import { lineage, pathKey, type TreePath } from "../catalog/tree_path.ts";
import type { Store } from "./store.ts";

export function markPrivate(store: Store, keyword: number, isPrivate: boolean): void {
  store.run("UPDATE keywords SET private = ? WHERE id = ?", Number(isPrivate), keyword);
}

/** The keywords that may leave with a picture. A private parent is left out of its children's paths. */
export function publicKeywords(store: Store, keywords: TreePath[]): TreePath[] {
  const isPublic = (path: TreePath): boolean =>
    !store.value("SELECT private FROM keywords WHERE key = ?", pathKey(path));
  return keywords.filter(isPublic).map((path) => lineage(path).filter(isPublic).map((step) => step.at(-1)!));
}
