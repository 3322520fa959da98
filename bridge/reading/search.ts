import { isAbsolute } from "node:path";
import { type Collection, findCollection } from "../../engine/catalog/collection.ts";
import {
  type Filter,
  isWithinDates,
  nameOrder,
  NEWEST_FIRST,
  searchWords,
  type Sort,
} from "../../engine/catalog/filter.ts";
import type { Tally } from "../../engine/catalog/photo.ts";
import { containsNames, fold, parsePath, showPath } from "../../engine/catalog/tree_path.ts";
import { userPath } from "../../engine/home.ts";
import { momentOf, sortMoments } from "../../engine/metadata/capture_order.ts";
import { capturedOf, fieldsOf, fileTypeOf } from "./fields.ts";
import type { Search } from "../link/protocol.ts";
import { type Key, type Row, rowsOf, wanted } from "./rows.ts";
import { isSearchableType, narrowingRules } from "./search_rules.ts";
import type { Session } from "../session.ts";

/** A part of a filter that Lightroom's search cannot decide, and the values that do. */
type PostFilter = [keys: Key[], passes: (row: Row) => boolean];

const SEARCHED_TEXT = ["fileName", "title", "caption", "location", "city", "stateProvince", "country"] as const;

const SORTS: Record<string, [key: Key, valueOf: (row: Row) => string | number] | undefined> = {
  captureDate: ["dateTimeOriginalISO8601", (row) => momentOf(capturedOf(row)).local],
  editDate: ["lastEditTime", (row) => row.lastEditTime ?? -Infinity],
  fileName: ["fileName", (row) => nameOrder(row.fileName!)],
  rating: ["rating", (row) => row.rating ?? 0],
};

function folderPath(folder: string): string | undefined {
  return isAbsolute(folder) || /^~[/\\]/.test(folder) ? userPath(folder) : undefined;
}

function inFolder(folder: string): (row: Row) => boolean {
  const namesOf = (path: string): string[] => fold(path).split(/[/\\]/).filter(Boolean);
  const whole = folderPath(folder);
  const names = namesOf(whole ?? folder);
  return (row) => {
    const above = namesOf(row.path!).slice(0, -1);
    return whole ? names.every((name, depth) => name === above[depth]) : containsNames(above, names);
  };
}

function postFiltersFor(filter: Filter): PostFilter[] {
  const { text, keywords = [], folder, camera, lens, fileName, fileType, dateFrom, dateTo } = filter;
  const containing = (key: "cameraModel" | "lens" | "fileName", part?: string): PostFilter[] =>
    part ? [[[key], (row) => fold(row[key] ?? "").includes(fold(part))]] : [];
  const postFilters = [
    ...containing("cameraModel", camera),
    ...containing("lens", lens),
    ...containing("fileName", fileName),
  ];
  if (text) {
    const words = searchWords(text);
    postFilters.push([[...SEARCHED_TEXT, "keywords"], (row) => {
      const all = fold([...SEARCHED_TEXT.map((key) => row[key]), ...row.keywords?.map(showPath) ?? []].join("\n"));
      return words.every((word) => all.includes(word));
    }]);
  }
  for (const names of keywords.map(parsePath)) {
    postFilters.push([["keywords"], (row) => row.keywords?.some((path) => containsNames(path, names)) ?? false]);
  }
  if (dateFrom || dateTo) {
    // A year or a month alone is a whole period here, and a single day to Lightroom's search.
    postFilters.push([["dateTimeOriginalISO8601"], (row) => isWithinDates(capturedOf(row).captured ?? "", filter)]);
  }
  if (folder) postFilters.push([["path"], inFolder(folder)]);
  if (fileType && !isSearchableType(fileType)) {
    postFilters.push([["fileFormat"], (row) => fileTypeOf(row) === fileType]);
  }
  return postFilters;
}

export function listCollections({ send }: Session, counts: boolean): Promise<Collection[]> {
  return send("list_collections", { counts });
}

/** One search in Lightroom and one batched read of its hits. */
export async function findRows({ send }: Session, search: Search, keys: Key[]): Promise<Row[]> {
  return rowsOf(await send("find_photos", { ...search, wanted: wanted(["uuid", ...keys]) }));
}

/** The ids that match, among all photos or those in Lightroom's open sources. */
export async function find(session: Session, filter: Filter, sort: Sort, view = false): Promise<number[]> {
  const sorting = SORTS[sort.key];
  if (!sorting) {
    throw new Error("Lightroom does not tell import dates. Sort by captureDate, editDate, fileName or rating.");
  }
  const [sortKey, valueOf] = sorting;
  const postFilters = postFiltersFor(filter);
  const params = {
    view,
    rules: narrowingRules(filter),
    folder: filter.folder && folderPath(filter.folder),
    collection: filter.collection
      ? findCollection(await listCollections(session, false), filter.collection).path
      : undefined,
  };
  const rows = (await findRows(session, params, [sortKey, ...postFilters.flatMap(([keys]) => keys)]))
    .filter((row) => postFilters.every(([, passes]) => passes(row)));
  const ids = session.records.ids(rows.map(({ uuid }) => uuid));
  if (sort.key === "captureDate") {
    return sortMoments(ids.map((id, index) => ({ id, ...momentOf(capturedOf(rows[index])) })), sort.ascending);
  }
  const direction = sort.ascending ? 1 : -1;
  return ids
    .map((id, index) => ({ id, value: valueOf(rows[index]) }))
    .sort((a, b) => a.value === b.value ? a.id - b.id : a.value < b.value ? -direction : direction)
    .map(({ id }) => id);
}

/** Two searches, because telling edited photos from their settings means reading each photo by itself. */
export async function tally(session: Session, ids?: number[]): Promise<Tally[]> {
  const [among, edited] = [new Set(ids), new Set(await find(session, { edited: true }, NEWEST_FIRST))];
  const rows = await findRows(session, {}, ["rating", "pickStatus", "colorNameForLabel"]);
  return session.records.ids(rows.map(({ uuid }) => uuid)).flatMap((id, index) => {
    const { rating, flag, label } = fieldsOf(rows[index]);
    return !ids || among.has(id) ? { rating, flag, label, edited: edited.has(id), photos: 1 } : [];
  });
}
