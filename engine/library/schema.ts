import type { DatabaseSync } from "node:sqlite";
import type { Migration } from "../catalog/database.ts";
import { nameOrder } from "../catalog/filter.ts";
import { RECORDS_FORMAT_1, RECORDS_FORMAT_2 } from "../catalog/records.ts";
import { upgradeFormat1 } from "./upgrade_format_1.ts";

/**
 * A row of `photos` is never deleted, so that undo can bring it back. Columns ending in `_key` hold `fold`ed text.
 * `facets` lists the distinct cameras, lenses and folders, which lets a "contains" filter use an index.
 * `synced` is described in sync_baseline.ts.
 */
const FORMAT_1 = `
  CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    present INTEGER NOT NULL DEFAULT 1,
    master INTEGER,
    copy_name TEXT,
    path TEXT NOT NULL,
    folder_key TEXT NOT NULL,
    name_key TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    file_type TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    orientation INTEGER NOT NULL,
    captured TEXT,
    camera_key TEXT,
    lens_key TEXT,
    iso INTEGER,
    imported_at INTEGER NOT NULL,
    edited_at INTEGER,
    rating INTEGER NOT NULL,
    flag TEXT NOT NULL,
    label TEXT NOT NULL,
    gps TEXT,
    process_version INTEGER NOT NULL,
    settings TEXT NOT NULL,
    texts TEXT NOT NULL,
    exif TEXT NOT NULL,
    as_shot TEXT,
    synced TEXT
  ) STRICT;
  CREATE INDEX photos_removed ON photos (id) WHERE NOT present;
  CREATE INDEX photos_by_file ON photos (folder_key, name_key);
  CREATE INDEX photos_by_bytes ON photos (bytes);
  CREATE INDEX photos_by_master ON photos (master) WHERE master IS NOT NULL;
  CREATE INDEX photos_by_date ON photos (captured DESC) WHERE present;
  CREATE INDEX photos_by_rating ON photos (rating) WHERE present;
  CREATE INDEX photos_by_flag ON photos (flag) WHERE present;
  CREATE INDEX photos_by_label ON photos (label) WHERE present;
  CREATE INDEX photos_by_type ON photos (file_type) WHERE present;
  CREATE INDEX photos_by_camera ON photos (camera_key) WHERE present;
  CREATE INDEX photos_by_lens ON photos (lens_key) WHERE present;
  CREATE INDEX photos_by_iso ON photos (iso) WHERE present;
  CREATE INDEX photos_by_gps ON photos (gps IS NOT NULL) WHERE present;
  CREATE INDEX photos_by_edited ON photos (settings != '{}') WHERE present;
  CREATE VIRTUAL TABLE photo_words USING fts5 (name, words, tokenize = 'trigram case_sensitive 1', columnsize = 0);
  CREATE TABLE facets (kind TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (kind, key)) STRICT, WITHOUT ROWID;

  CREATE TABLE keywords (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL,
    kind TEXT NOT NULL
  ) STRICT;
  CREATE TABLE keywords_photos (
    node INTEGER NOT NULL REFERENCES keywords ON DELETE CASCADE,
    photo INTEGER NOT NULL REFERENCES photos,
    PRIMARY KEY (node, photo)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX keywords_by_photo ON keywords_photos (photo);
  CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL,
    kind TEXT NOT NULL
  ) STRICT;
  CREATE TABLE collections_photos (
    node INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    photo INTEGER NOT NULL REFERENCES photos,
    PRIMARY KEY (node, photo)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX collections_by_photo ON collections_photos (photo);

  CREATE TABLE snapshots (
    photo INTEGER NOT NULL REFERENCES photos,
    name TEXT NOT NULL,
    process_version INTEGER NOT NULL,
    settings TEXT NOT NULL,
    UNIQUE (photo, name)
  ) STRICT;
  CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  ${RECORDS_FORMAT_1}
`;

/**
 * `local_ms` and `offset_ms` are the capture time as a `Moment`, for sorting. `facets` gains the distinct UTC offsets.
 * `name_order` sorts file names. `photo_people` holds the people whom a photo's files name, and `mattes` what models have found for its masks.
 * Those that only an imported Lightroom catalog named are not `in_files`.
 *
 * `stack` is the top photo of a photo's stack. `rank` and `removed_tags` are described in keyword_order.ts, and
 * `catalog_items` in lrcat/earlier_imports.ts.
 */
const FORMAT_2 = `
  ${RECORDS_FORMAT_2};
  CREATE INDEX photos_by_name ON photos (name_key);
  ALTER TABLE photos ADD COLUMN name_order TEXT;
  UPDATE photos SET name_order = name_order(name_key);
  CREATE INDEX photos_by_name_order ON photos (name_order) WHERE present;

  ALTER TABLE photos DROP COLUMN process_version;
  ALTER TABLE snapshots DROP COLUMN process_version;

  DROP INDEX photos_by_date;
  ALTER TABLE photos ADD COLUMN local_ms REAL;
  ALTER TABLE photos ADD COLUMN offset_ms INTEGER;
  UPDATE photos SET
    local_ms = 1000 * unixepoch(captured),
    offset_ms = 1000 * (unixepoch(captured) - unixepoch(captured || (exif ->> 'utcOffset')))
    WHERE captured IS NOT NULL;
  INSERT INTO facets SELECT DISTINCT 'utcOffset', exif ->> 'utcOffset' FROM photos WHERE offset_ms IS NOT NULL;
  CREATE INDEX photos_by_date ON photos (local_ms DESC, id, offset_ms) WHERE present;
  CREATE TABLE photo_people (
    photo INTEGER NOT NULL REFERENCES photos,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    in_files INTEGER NOT NULL,
    PRIMARY KEY (photo, name_key, in_files)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX photos_by_person ON photo_people (name_key);
  CREATE TABLE mattes (
    photo INTEGER NOT NULL REFERENCES photos,
    key TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    digest TEXT NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (photo, key)
  ) STRICT;

  ALTER TABLE photos ADD COLUMN stack INTEGER;
  CREATE INDEX photos_by_stack ON photos (stack) WHERE stack IS NOT NULL;
  ALTER TABLE keywords ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE keywords_photos ADD COLUMN rank INTEGER NOT NULL DEFAULT 0;
  CREATE TABLE removed_tags (
    step INTEGER NOT NULL,
    node INTEGER NOT NULL,
    photo INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    PRIMARY KEY (step, node, photo)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE catalog_imports (id INTEGER PRIMARY KEY, in_effect INTEGER NOT NULL) STRICT;
  CREATE TABLE catalog_items (
    key TEXT NOT NULL,
    import INTEGER NOT NULL REFERENCES catalog_imports,
    content TEXT NOT NULL,
    PRIMARY KEY (key, import)
  ) STRICT;
`;

function toFormat2(db: DatabaseSync): void {
  db.function("name_order", (name) => nameOrder(name as string));
  db.exec(FORMAT_2);
  upgradeFormat1(db);
}

export const MIGRATIONS: readonly Migration[] = [FORMAT_1, toFormat2];
