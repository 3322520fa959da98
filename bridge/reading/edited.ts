// Whether photos are edited. Only Lightroom's search knows, because only Lightroom knows each raw's defaults.
import { LRUCache } from "lru-cache";
import type { Key, Row } from "./rows.ts";
import { editedRule } from "./search_rules.ts";
import type { Session } from "../session.ts";

/** For up to this many photos, the search is narrowed to their file names. */
const MOST_NAMED = 100;

export const EDITED_KEYS: Key[] = ["fileName", "lastEditTime", "editCount"];

/** Answers by uuid and edit stamp, so that looking at a photo again costs no search. */
const answers = new LRUCache<string, boolean>({ max: 50_000 });

const stampOf = ({ uuid, lastEditTime, editCount }: Row): string => `${uuid} ${lastEditTime} ${editCount}`;

/** For each row, which must have `EDITED_KEYS`. It takes one search, and no call for each photo. */
export async function areEdited({ send }: Session, rows: Row[]): Promise<boolean[]> {
  const known = rows.map((row) => answers.get(stampOf(row)));
  const unknown = rows.filter((_, index) => known[index] === undefined);
  if (unknown.length === 0) return known as boolean[];
  const rules = editedRule(unknown.length <= MOST_NAMED ? unknown.map(({ fileName }) => fileName!) : undefined);
  const edited = new Set(await send("match_photos", { uuids: unknown.map(({ uuid }) => uuid), rules }));
  for (const row of unknown) answers.set(stampOf(row), edited.has(row.uuid));
  return rows.map(({ uuid }, index) => known[index] ?? edited.has(uuid));
}
