import { isAbsolute, sep } from "node:path";
import { chunksOf } from "../catalog/chunks.ts";
import { type CollectionKind, findCollection, matchCollections } from "../catalog/collection.ts";
import { type Filter, isWithinDates, searchWords, type Sort, timeRange } from "../catalog/filter.ts";
import { fold, parsePath, pathKey } from "../catalog/tree_path.ts";
import { userPath } from "../home.ts";
import { sortMoments, UNDATED } from "../metadata/capture_order.ts";
import { localMs } from "../metadata/capture_time.ts";
import { realLocation } from "../files/disk.ts";
import { folderKey } from "./originals.ts";
import type { Store } from "./store.ts";
import { collectionTree, type TreeNode } from "./tree.ts";

/** Part of a WHERE clause over `photos`, which an index can answer. */
interface Condition {
  sql: string;
  values: (string | number)[];
}

export type CollectionNode = TreeNode<CollectionKind>;

const SORT_COLUMNS = {
  captureDate: "local_ms",
  importDate: "imported_at",
  editDate: "edited_at",
  fileName: "name_order",
  rating: "rating",
};

const IS_EMPTY = {
  title: "coalesce(texts ->> 'title', '') = ''",
  caption: "coalesce(texts ->> 'caption', '') = ''",
  keywords: "NOT EXISTS (SELECT 1 FROM keywords_photos WHERE photo = photos.id)",
};

/** SQLite limits the depth of a query, so smart collections that build on one another beyond this are listed apart. */
const MAX_NESTING = 8;

const where = (sql: string, ...values: (string | number)[]): Condition => ({ sql, values });

/** The photos that pass every filter and, if one is given, lie in the collection. */
export function findPhotos(store: Store, filters: Filter[], sort: Sort, collection?: CollectionNode): number[] {
  const conditions = filters.flatMap((filter) => conditionsOf(store, filter, []));
  if (collection) conditions.push(inCollection(store, collection, []));
  const [leader, ...others] = narrowestFirst(store, conditions);
  // A unary plus keeps SQLite from using an index: it cannot tell a rare rating from a common one, while we have counted.
  const all = allOf([leader ?? where("true"), ...others.map((it) => where(`+(${it.sql})`, ...it.values))]);
  const order = `${leader ? "+" : ""}${SORT_COLUMNS[sort.key]} ${sort.ascending ? "ASC" : "DESC"}, id`;
  const byUtc = sort.key === "captureDate" && hasSeveralZones(store);
  return byUtc ? acrossZones(store, all, order, sort.ascending) : photosWhere(store, all, order);
}

function hasSeveralZones(store: Store): boolean {
  return store.value<number>("SELECT count(*) FROM facets WHERE kind = 'utcOffset'")! > 1;
}

/** `order` is by the local clocks, which leaves little to sort. */
function acrossZones(store: Store, { sql, values }: Condition, order: string, ascending: boolean): number[] {
  // SQLite prints whole numbers twice as fast as others.
  const query = `SELECT json_group_array(id) AS ids,
    json_group_array(iif(local_ms = CAST(local_ms AS INTEGER), CAST(local_ms AS INTEGER), local_ms)) AS locals,
    json_group_array(offset_ms) AS offsets
    FROM (SELECT id, local_ms, offset_ms FROM photos WHERE present AND ${sql} ORDER BY ${order})`;
  const lists = Object.values(store.db.prepare(query).get(...values)!);
  const [ids, locals, offsets] = lists.map((list): (number | null)[] => JSON.parse(list as string));
  const moments = ids.map((id, i) => ({ id: id!, local: locals[i] ?? UNDATED, offset: offsets[i] ?? undefined }));
  return sortMoments(moments, ascending);
}

function photosWhere(store: Store, { sql, values }: Condition, order: string): number[] {
  const query =
    `SELECT json_group_array(id) AS ids FROM (SELECT id FROM photos WHERE present AND ${sql} ORDER BY ${order})`;
  return JSON.parse(store.db.prepare(query).get(...values)!.ids as string);
}

export function countPhotos(store: Store, collection: CollectionNode): number {
  const { sql, values } = inCollection(store, collection, []);
  return Number(store.db.prepare(`SELECT count(*) AS n FROM photos WHERE +present AND ${sql}`).get(...values)!.n);
}

/** Counts each condition's photos, though never much further than the narrowest one's. */
function narrowestFirst(store: Store, conditions: Condition[]): Condition[] {
  if (conditions.length < 2) return conditions;
  const counters = conditions.map(({ sql }) =>
    store.db.prepare(`SELECT count(*) AS n FROM (SELECT 1 FROM photos WHERE present AND ${sql} LIMIT ?)`)
  );
  for (let limit = 256;; limit *= 8) {
    const index = counters.findIndex((counter, i) => Number(counter.get(...conditions[i].values, limit)!.n) < limit);
    if (index >= 0) return [conditions[index], ...conditions.toSpliced(index, 1)];
  }
}

function conditionsOf(store: Store, filter: Filter, entered: number[]): Condition[] {
  const { text, keywords, folder, collection, camera, lens, fileType, fileName, edited, hasGps } = filter;
  return [
    ...(fileName ? [among(wordHits(fold(fileName), "name"))] : []),
    ...searchWords(text ?? "").map(hasWord),
    ...(keywords ?? []).map((keyword) => among(tagged(`\n${pathKey(parsePath(keyword))}\n`))),
    collection && inNamedCollection(store, collection, entered),
    folder && inFolder(folder),
    takenWithin(filter),
    between("rating", filter.ratingMin, filter.ratingMax),
    between("iso", filter.isoMin, filter.isoMax),
    filter.flag && where("flag = ?", filter.flag),
    filter.label && where("label = ?", filter.label),
    camera && facetContains("camera", fold(camera)),
    lens && facetContains("lens", fold(lens)),
    fileType && where("file_type IN (?, ?)", fileType, fileType === "raw" ? "dng" : fileType),
    edited !== undefined && where("(settings != '{}') = ?", Number(edited)),
    hasGps !== undefined && where("(gps IS NOT NULL) = ?", Number(hasGps)),
    ...(filter.missing ?? []).map((field) => where(IS_EMPTY[field])),
  ].filter((condition) => typeof condition === "object");
}

function takenWithin(filter: Filter): Condition | undefined {
  const { from, to } = timeRange(filter);
  const range = between("local_ms", from && localMs(from), to && localMs(to, 0.999999));
  // A year, a month or a day counts from its start, so the one that holds the last second may reach beyond it.
  const periods = to ? [to.slice(0, 4), to.slice(0, 7), to.slice(0, 10)] : [];
  const beyond = periods.filter((period) => !isWithinDates(period, { dateTo: to }));
  const others = beyond.map((period) =>
    where(
      "id NOT IN (SELECT id FROM photos WHERE present AND local_ms = ? AND captured = ?)",
      localMs(period),
      period,
    )
  );
  return range && allOf([range, ...others]);
}

function between(column: string, low?: string | number, high?: string | number): Condition | undefined {
  const bounds = [
    ...(low === undefined ? [] : [where(`${column} >= ?`, low)]),
    ...(high === undefined ? [] : [where(`${column} <= ?`, high)]),
  ];
  return bounds.length > 0 ? allOf(bounds) : undefined;
}

function allOf(parts: Condition[]): Condition {
  return { sql: `(${parts.map(({ sql }) => sql).join(" AND ")})`, values: parts.flatMap((it) => it.values) };
}

function among(...selections: Condition[]): Condition {
  // SQLite takes at most 500 selections in one union.
  const unions = chunksOf(selections, 400).map((some) => some.map(({ sql }) => sql).join(" UNION ALL "));
  return where(`(${unions.map((sql) => `id IN (${sql})`).join(" OR ")})`, ...selections.flatMap((it) => it.values));
}

function hasWord(word: string): Condition {
  return among(wordHits(word, "name", "words"), tagged(word));
}

function wordHits(text: string, ...columns: string[]): Condition {
  // The index holds runs of three characters, so anything shorter is looked for row by row.
  if ([...text].length < 3 || text.includes("\0")) {
    return where(`SELECT rowid FROM photo_words WHERE instr(${columns.join(" || char(10) || ")}, ?)`, text);
  }
  const phrase = `{${columns.join(" ")}}: "${text.replaceAll('"', '""')}"`;
  return where("SELECT rowid FROM photo_words WHERE photo_words MATCH ?", phrase);
}

function tagged(part: string): Condition {
  return where(
    `SELECT photo FROM keywords_photos
     WHERE node IN (SELECT id FROM keywords WHERE instr(char(10) || key || char(10), ?))`,
    part,
  );
}

function facetContains(kind: "camera" | "lens" | "folder", part: string): Condition {
  return where(`${kind}_key IN (SELECT key FROM facets WHERE kind = '${kind}' AND instr(key, ?))`, part);
}

function inFolder(folder: string): Condition {
  if (!isAbsolute(folder) && !/^~([/\\]|$)/.test(folder)) return facetContains("folder", sep + folderKey(folder));
  const key = folderKey(realLocation(userPath(folder)));
  return where("(folder_key >= ? AND folder_key < ?)", key, `${key}\u{10FFFF}`);
}

function inNamedCollection(store: Store, name: string, entered: number[]): Condition {
  const tree = collectionTree(store);
  const all = tree.all().map(({ path, kind }) => ({ path, type: kind.type }));
  // A smart collection may outlive the collection that its filter names.
  if (entered.length > 0 && matchCollections(all, name).length !== 1) return where("false");
  const inside = inCollection(store, tree.at(findCollection(all, name).path)!, entered);
  if (entered.length < MAX_NESTING) return inside;
  return where("id IN (SELECT value FROM json_each(?))", JSON.stringify(photosWhere(store, inside, "id")));
}

/** `entered` holds the collections being worked out. A smart one may lead back to them, and then adds nothing. */
function inCollection(store: Store, collection: CollectionNode, entered: number[]): Condition {
  if (entered.includes(collection.id)) return where("false");
  const nodes = [collection, ...collectionTree(store).below(collection.path)].filter(({ id }) => !entered.includes(id));
  const smart = nodes.flatMap(({ id, kind }) =>
    kind.type === "smart"
      ? (kind.anyOf ?? [kind.filter ?? {}]).map((filter) =>
        allOf([where("true"), ...conditionsOf(store, filter, [...entered, collection.id, id])])
      )
      : []
  );
  const members = where(
    "SELECT photo FROM collections_photos WHERE node IN (SELECT value FROM json_each(?))",
    JSON.stringify(nodes.map(({ id }) => id)),
  );
  return among(
    members,
    ...smart.map(({ sql, values }) => where(`SELECT id FROM photos WHERE present AND ${sql}`, ...values)),
  );
}
