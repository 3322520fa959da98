import type { DatabaseSync } from "node:sqlite";

/** Where Lighthand keeps what it knows about the open catalog. */
export interface Records {
  /** Has the tables of both formats below. Catalogs that share it never share a set's name. */
  db: DatabaseSync;
  /** Tells this catalog's rows from those of others in the same database. */
  catalog: string;
  /** An existing folder for this catalog alone. The index keeps its own database there. */
  folder: string;
}

/** Result sets and the undo journal. Each host makes this part of its first migration. */
export const RECORDS_FORMAT_1 = `
  CREATE TABLE result_sets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    catalog TEXT NOT NULL,
    photos BLOB NOT NULL,
    scores BLOB,
    origin TEXT NOT NULL
  ) STRICT;
  CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    catalog TEXT NOT NULL,
    label TEXT NOT NULL,
    actor TEXT NOT NULL,
    at TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('pending', 'done', 'undone')),
    changed INTEGER NOT NULL,
    undo_order INTEGER
  ) STRICT;
  CREATE INDEX journal_by_state ON journal (catalog, state, id);
  CREATE TABLE journal_changes (
    step INTEGER PRIMARY KEY REFERENCES journal ON DELETE CASCADE,
    changes TEXT NOT NULL,
    watched TEXT
  ) STRICT
`;

/**
 * Each host makes this part of its second migration. `journal_cells` says which kinds of cell each step changed in which
 * photos, with photo 0 for keywords and collections. `left_alone` is what a step's latest undo or redo did not touch.
 * The fingerprints identify originals and exports at any path.
 */
export const RECORDS_FORMAT_2 = `
  ALTER TABLE journal ADD COLUMN client TEXT;
  ALTER TABLE journal ADD COLUMN left_alone TEXT;
  CREATE TABLE journal_cells (
    step INTEGER NOT NULL REFERENCES journal ON DELETE CASCADE,
    kind TEXT NOT NULL,
    photo INTEGER NOT NULL,
    PRIMARY KEY (step, kind, photo)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO journal_cells
    SELECT DISTINCT step, value ->> '$.cell.kind', coalesce(value ->> '$.cell.photo', 0)
    FROM journal_changes, json_each(changes);
  CREATE INDEX journal_cells_by_photo ON journal_cells (photo);
  CREATE TABLE fingerprints (
    photo INTEGER PRIMARY KEY,
    bytes INTEGER NOT NULL,
    digest TEXT NOT NULL,
    modified INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE exports (bytes INTEGER NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (bytes, digest)) STRICT, WITHOUT ROWID
`;
