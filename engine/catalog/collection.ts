import type { Filter } from "./filter.ts";
import { fold, parsePath, showPath, type TreePath } from "./tree_path.ts";

/**
 * What a collection is. In place of a `filter`, a smart one made by someone else has `rules` in its host's terms, and one
 * imported from Lightroom may have several filters, of which a photo must pass `anyOf`.
 */
export type CollectionKind =
  | { type: "collection" | "set" }
  | { type: "smart"; filter?: Filter; anyOf?: Filter[]; rules?: unknown };

export interface Collection {
  path: TreePath;
  type: CollectionKind["type"];
  /** How many photos, if that was asked for; absent for a set. */
  count?: number;
}

/** The collections that a name, or the end of a path such as `2026 > Rome`, could mean. A full path means one. */
export function matchCollections(all: Collection[], name: string): Collection[] {
  // A collection made in Lightroom may have ">" in its name, so both sides are split alike.
  const key = (text: string): string => fold(showPath(parsePath(text)));
  const wanted = key(name);
  const whole = all.filter(({ path }) => key(showPath(path)) === wanted);
  if (whole.length > 0) return whole;
  return all.filter(({ path }) => key(showPath(path)).endsWith(` > ${wanted}`));
}

/** The one collection that `name` means. Never guesses between several. */
export function findCollection(all: Collection[], name: string): Collection {
  const matches = matchCollections(all, name);
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) throw new Error(`There is no collection "${name}". list_collections shows them all.`);
  const candidates = matches.map(({ path }) => `"${showPath(path)}"`).join(", ");
  throw new Error(`"${name}" matches several collections: ${candidates}. Give the whole path.`);
}
