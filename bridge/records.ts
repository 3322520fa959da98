import { hash } from "node:crypto";
import { join } from "node:path";
import type { DatabaseSync, StatementSync } from "node:sqlite";
import { openDatabase, transaction } from "../engine/catalog/database.ts";
import { type Records, RECORDS_FORMAT_1, RECORDS_FORMAT_2 } from "../engine/catalog/records.ts";
import { privateFolder } from "../engine/home.ts";

const FORMAT_1 = `
  ${RECORDS_FORMAT_1};
  CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    catalog TEXT NOT NULL,
    uuid TEXT NOT NULL,
    UNIQUE (catalog, uuid)
  ) STRICT;
  CREATE TABLE notes (
    catalog TEXT NOT NULL,
    subject TEXT NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (catalog, subject)
  ) STRICT, WITHOUT ROWID
`;

const MIGRATIONS = [FORMAT_1, RECORDS_FORMAT_2];

/** One database serves every catalog, so that no photo id or set name is ever given twice. */
export function openLightroomDatabase(home: string): DatabaseSync {
  return openDatabase(join(privateFolder(home, "lightroom"), "state.db"), MIGRATIONS);
}

/** What Lighthand keeps about one Lightroom catalog. It is no copy: only ids, and what Lightroom cannot tell back. */
export class LightroomRecords implements Records {
  readonly catalog: string;
  readonly folder: string;
  readonly #selectNote: StatementSync;
  readonly #saveNote: StatementSync;

  /** `path` is the catalog's own file. */
  constructor(readonly db: DatabaseSync, home: string, readonly path: string) {
    this.catalog = hash("sha256", path).slice(0, 16);
    this.folder = privateFolder(home, "lightroom", "catalogs", this.catalog);
    this.#selectNote = db.prepare("SELECT note FROM notes WHERE catalog = ? AND subject = ?");
    this.#saveNote = db.prepare(
      "INSERT INTO notes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET note = excluded.note WHERE note != excluded.note",
    );
  }

  /** Each photo's id. Those seen for the first time get one. */
  ids(uuids: string[]): number[] {
    const { db, catalog } = this;
    const lookUp = (): (number | null)[] =>
      this.#column("SELECT id FROM photos WHERE catalog = ?1 AND uuid = value", uuids);
    const known = lookUp();
    if (!known.includes(null)) return known as number[];
    const fresh = [...new Set(uuids.filter((_, index) => known[index] === null))];
    transaction(
      db,
      () =>
        db.prepare("INSERT INTO photos (catalog, uuid) SELECT ?, value FROM json_each(?) ORDER BY key")
          .run(catalog, JSON.stringify(fresh)),
    );
    return lookUp() as number[];
  }

  /** Each id's uuid; "" for an id that was never given in this catalog, which Lightroom will not find. */
  uuids(ids: number[]): string[] {
    return this.#column<string>("SELECT uuid FROM photos WHERE id = value AND +catalog = ?1", ids)
      .map((uuid) => uuid ?? "");
  }

  recall<Note>(...subject: unknown[]): Note | undefined {
    const row = this.#selectNote.get(this.catalog, canonicalJson(subject));
    return row && JSON.parse(row.note as string);
  }

  note(note: unknown, ...subject: unknown[]): void {
    this.#saveNote.run(this.catalog, canonicalJson(subject), canonicalJson(note));
  }

  /** Makes many notes with one flush to disk. */
  together<T>(work: () => T): T {
    return transaction(this.db, work);
  }

  #column<T>(select: string, values: unknown[]): (T | null)[] {
    const { db, catalog } = this;
    const row = db.prepare(`SELECT json_group_array((${select})) AS list FROM json_each(?2)`)
      .get(catalog, JSON.stringify(values));
    return JSON.parse(row!.list as string);
  }
}

/** JSON with sorted keys, since Lua gives a table's keys in any order. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(
    value,
    (_, part) =>
      part?.constructor === Object ? Object.fromEntries(Object.keys(part).sort().map((key) => [key, part[key]])) : part,
  );
}
