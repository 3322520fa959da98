import type { DatabaseSync } from "node:sqlite";
import { openDatabase } from "../catalog/database.ts";

export const TASKS = ["embeddings", "faces", "species", "cull"] as const;
export type IndexTask = (typeof TASKS)[number];

/** `analyses` says what made each result and from which state of the photo. The other tables hold the results. */
const FORMAT_1 = `
  CREATE TABLE analyses (
    task TEXT NOT NULL,
    photo INTEGER NOT NULL,
    model TEXT NOT NULL,
    stamp TEXT NOT NULL,
    PRIMARY KEY (task, photo)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE measures (photo INTEGER PRIMARY KEY, numbers TEXT NOT NULL, look BLOB NOT NULL) STRICT;
  CREATE TABLE vectors (photo INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL) STRICT;
  CREATE TABLE species (photo INTEGER PRIMARY KEY, suggestion TEXT NOT NULL) STRICT;
  CREATE TABLE face_groups (id INTEGER PRIMARY KEY AUTOINCREMENT, model TEXT NOT NULL, name TEXT, folded TEXT) STRICT;
  CREATE INDEX face_groups_by_name ON face_groups (folded);
  CREATE TABLE faces (
    id INTEGER PRIMARY KEY,
    photo INTEGER NOT NULL,
    face_group INTEGER NOT NULL REFERENCES face_groups,
    region TEXT NOT NULL,
    clarity REAL NOT NULL,
    vector BLOB NOT NULL
  ) STRICT;
  CREATE INDEX faces_by_photo ON faces (photo);
  CREATE INDEX faces_by_group ON faces (face_group, photo)
`;

export function openIndexDatabase(path: string): DatabaseSync {
  try {
    const db = openDatabase(path, [FORMAT_1]);
    // An erased face must not linger in the file's free pages.
    db.exec("PRAGMA secure_delete = ON");
    return db;
  } catch (cause) {
    const advice = "If the index is damaged, delete that file and analyse again: only people's names are lost.";
    throw new Error(`${(cause as Error).message} ${advice}`, { cause });
  }
}

/** Follows `IN`, and takes a list as one JSON parameter. */
export const LIST = "(SELECT value FROM json_each(?))";

interface Analysis {
  model: string;
  stamp: string;
}

export function analysesOf(db: DatabaseSync, task: IndexTask, photos: number[]): Map<number, Analysis> {
  const rows = db.prepare(`SELECT photo, model, stamp FROM analyses WHERE task = ? AND photo IN ${LIST}`)
    .all(task, JSON.stringify(photos)) as unknown as (Analysis & { photo: number })[];
  return new Map(rows.map((row) => [row.photo, row]));
}

export function noteAnalysis(db: DatabaseSync, task: IndexTask, photo: number, { model, stamp }: Analysis): void {
  db.prepare("INSERT OR REPLACE INTO analyses VALUES (?, ?, ?, ?)").run(task, photo, model, stamp);
}

/** Those of `photos` that have not been through a task, or not with this model. */
export function notAnalysed(db: DatabaseSync | undefined, task: IndexTask, photos: number[], model?: string): number[] {
  if (!db) return photos;
  const sql = "SELECT json_group_array(photo) AS ids FROM analyses WHERE task = ? AND model = coalesce(?, model)";
  const done = new Set<number>(JSON.parse(db.prepare(sql).get(task, model ?? null)!.ids as string));
  return photos.filter((id) => !done.has(id));
}

/** How many photos have been through each task. */
export function coverage(db: DatabaseSync | undefined): Record<string, number> {
  const count = db?.prepare("SELECT count(*) AS photos FROM analyses WHERE task = ?");
  return Object.fromEntries(TASKS.map((task) => [task, Number(count?.get(task)?.photos ?? 0)]));
}
