// A catalog's keywords and collections.
import type { DatabaseSync } from "node:sqlite";
import { z } from "zod";
import type { CollectionKind } from "../../catalog/collection.ts";
import { pathKey, showPath, type TreePath } from "../../catalog/tree_path.ts";
import { readLuaTable } from "../../develop/adobe/lrtemplate.ts";
import { keywordPath } from "../../metadata/xmp/keywords.ts";
import { optionalNumber, optionalText, text } from "./columns.ts";
import { freeName } from "./free_name.ts";
import { filtersFor } from "./smart_rules.ts";
import { storedText } from "./stored_text.ts";

const nodeRow = z.object({ id: z.number(), parent: optionalNumber, name: optionalText });
const keywordRow = nodeRow.extend({ keywordType: optionalText.optional(), includeOnExport: optionalNumber });
const collectionRow = nodeRow.extend({ type: text, rules: z.unknown() });

type NodeRow = z.output<typeof nodeRow>;

export interface CatalogKeyword {
  path: TreePath;
  isPerson: boolean;
  /** Whether it is to stay out of exports. */
  isPrivate: boolean;
}

export interface CatalogCollection {
  path: TreePath;
  kind: CollectionKind;
}

/** A smart collection that did not come, with the rules that we cannot follow. */
export interface Unfollowed {
  collection: string;
  rules: string[];
}

/** The rows from the top down. One whose parents go round in a circle is never reached. */
function parentsFirst<Row extends NodeRow>(rows: Row[]): Row[] {
  const ids = new Set<number | null>(rows.map(({ id }) => id));
  const byParent = Map.groupBy(rows, ({ parent }) => ids.has(parent) ? parent : null);
  const ordered = [...byParent.get(null) ?? []];
  // The list grows as it is walked.
  for (const { id } of ordered) for (const child of byParent.get(id) ?? []) ordered.push(child);
  return ordered;
}

/** By their ids, parents first. The tree's root has no name and is left out. */
export function readKeywords(db: DatabaseSync): Map<number, CatalogKeyword> {
  const rows = db.prepare("SELECT *, id_local AS id FROM AgLibraryKeyword").all().map((row) => keywordRow.parse(row));
  const keywords = new Map<number, CatalogKeyword>();
  for (const { id, parent, name, keywordType, includeOnExport } of parentsFirst(rows)) {
    const path = keywordPath([...keywords.get(parent!)?.path ?? [], name ?? ""]);
    if (path.length > 0) {
      keywords.set(id, { path, isPerson: keywordType === "person", isPrivate: includeOnExport === 0 });
    }
  }
  return keywords;
}

/** By their ids, parents first. Books, prints and slideshows come as plain collections of their photos. */
export function readCollections(
  db: DatabaseSync,
): { collections: Map<number, CatalogCollection>; unfollowed: Unfollowed[] } {
  const rows = db.prepare(
    `SELECT id_local AS id, parent, iif(systemOnly, 'Quick Collection', name) AS name, creationId AS type,
       (SELECT content FROM AgLibraryCollectionContent
        WHERE collection = own.id_local AND owningModule = 'ag.library.smart_collection') AS rules
     FROM AgLibraryCollection AS own
     WHERE NOT coalesce(systemOnly, 0)
       OR (name = 'quick collection' AND id_local IN (SELECT collection FROM AgLibraryCollectionImage))`,
  ).all().map((row) => collectionRow.parse(row));
  const collections = new Map<number, CatalogCollection>();
  const unfollowed: Unfollowed[] = [];
  const taken = new Set<string>();
  for (const { id, parent, name, type, rules } of parentsFirst(rows)) {
    const above = collections.get(parent!);
    // Lightroom keeps a book inside its collection. Here only a set holds others.
    const set = above?.kind.type === "set" ? above.path : above?.path.slice(0, -1) ?? [];
    const own = keywordPath([name ?? ""]).join(" - ") || "Untitled";
    const path = [...set, freeName(own, (name) => taken.has(pathKey([...set, name])))];
    const kind = type.endsWith("smart_collection")
      ? smartKind(rules)
      : { type: type.endsWith("group") ? "set" : "collection" } as const;
    if (Array.isArray(kind)) unfollowed.push({ collection: showPath(path), rules: kind });
    else {
      taken.add(pathKey(path));
      collections.set(id, { path, kind });
    }
  }
  return { collections, unfollowed };
}

/** With only some of its rules it would hold the wrong photos, so it is all of them or the names of those that fail. */
function smartKind(rules: unknown): CollectionKind | string[] {
  try {
    const read = filtersFor(readLuaTable(storedText(rules)));
    if ("unfollowed" in read) return read.unfollowed;
    return read.anyOf.length === 1 ? { type: "smart", filter: read.anyOf[0] } : { type: "smart", anyOf: read.anyOf };
  } catch {
    return ["rules that cannot be read"];
  }
}
