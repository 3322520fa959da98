import type { DatabaseSync } from "node:sqlite";
import { whenWritable } from "./database.ts";
import type { Records } from "./records.ts";

/** Older sets are forgotten: a set is a bookmark in a conversation, not a collection. */
const KEPT_SETS = 200;

export interface ResultSet {
  name: string;
  photos: number[];
  /** For a ranked set, each photo's score. */
  scores?: number[];
  /** It was made earlier, so some of its photos may have left the catalog. */
  stored?: true;
}

/** The sets that a full disk had no room for, oldest first. */
const unsaved = new WeakMap<DatabaseSync, (ResultSet & { catalog: string })[]>();

/** Stores photos under a new name, such as `s3`. `origin` says what found them. */
export async function saveSet(
  records: Records,
  origin: string,
  photos: number[],
  scores?: number[],
): Promise<ResultSet> {
  try {
    return { name: `s${await insertSet(records, origin, photos, scores)}`, photos, scores };
  } catch (error) {
    if (!/disk is full/.test((error as Error).message)) throw error;
    // A random number, so that no later run gives the name to other photos.
    const set = { name: `s${crypto.getRandomValues(new Uint32Array(1))[0] + 2 ** 32}`, photos, scores };
    const { db, catalog } = records;
    unsaved.set(db, [...unsaved.get(db) ?? [], { ...set, catalog }].slice(-KEPT_SETS));
    return set;
  }
}

function insertSet(
  { db, catalog }: Records,
  origin: string,
  photos: number[],
  scores?: number[],
): Promise<number | bigint> {
  return whenWritable(db, () => {
    const { lastInsertRowid } = db
      .prepare("INSERT INTO result_sets (catalog, photos, scores, origin) VALUES (?, ?, ?, ?)")
      .run(catalog, bytesOf(Uint32Array.from(photos)), scores ? bytesOf(Float64Array.from(scores)) : null, origin);
    db.prepare("DELETE FROM result_sets WHERE id <= ?").run(Number(lastInsertRowid) - KEPT_SETS);
    return lastInsertRowid;
  });
}

export function loadSet({ db, catalog }: Records, name: string): ResultSet {
  const held = unsaved.get(db)?.find((set) => set.name === name && set.catalog === catalog);
  if (held) return held;
  const row = db.prepare("SELECT photos, scores FROM result_sets WHERE id = ? AND catalog = ?")
    .get(Number(/^s(\d+)$/.exec(name)?.[1] ?? 0), catalog) as
      | { photos: Uint8Array | null; scores: Uint8Array | null }
      | undefined;
  if (!row) {
    throw new Error(
      `There is no set "${name}" in this catalog. A set is "selection", "view", "all", or one of the last ` +
        `${KEPT_SETS} names that searches returned, such as "s3".`,
    );
  }
  const photos = Array.from(new Uint32Array(new Uint8Array(row.photos ?? []).buffer));
  return { name, photos, scores: row.scores ? Array.from(new Float64Array(row.scores.slice().buffer)) : undefined };
}

type SetListing = { set: string; total: number; origin: string };

/** The latest sets, newest first. */
export function listSets({ db, catalog }: Records, limit: number): SetListing[] {
  return db.prepare(
    `SELECT 's' || id AS "set", length(photos) / 4 AS total, origin FROM result_sets
     WHERE catalog = ? ORDER BY id DESC LIMIT ?`,
  ).all(catalog, limit) as SetListing[];
}

function bytesOf(numbers: Uint32Array | Float64Array): Uint8Array {
  return new Uint8Array(numbers.buffer);
}
