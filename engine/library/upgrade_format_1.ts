/** All that a library of format 1 needs besides new tables. No other code knows what earlier versions stored. */
import type { DatabaseSync } from "node:sqlite";
import type { Change } from "../catalog/cell.ts";
import { STRING_FIELDS } from "../metadata/description.ts";
import { isLacking } from "./sync_baseline.ts";

/** Format 1's journal forgot the steps before its latest 10,000. */
const KEPT_STEPS = 10_000;
const FORMAT_1_TEXTS = ["title", "caption", "altText", "creator", "copyright", "location", "city", "state", "country"];

export function upgradeFormat1(db: DatabaseSync): void {
  keepRemovedPhotosByStep(db);
  addMissingBaselines(db);
  markBaselinesUncertain(db);
  keepEditedRawsUncorrected(db);
}

/** The removed photos of a deleted keyword or collection were kept by its name. Each step that can have deleted it gets them. */
function keepRemovedPhotosByStep(db: DatabaseSync): void {
  db.exec(`
    INSERT INTO state
      SELECT 'step ' || journal.id || ' ' || name, state.value
      FROM state CROSS JOIN journal JOIN journal_changes ON step = journal.id
      WHERE name LIKE 'removed photos of %' AND EXISTS (
        SELECT 1 FROM json_each(changes) AS change
        WHERE change.value ->> '$.cell.kind' = iif(name LIKE 'removed photos of keywords %', 'keyword', 'collection')
          AND (journal.state = 'undone' OR coalesce(change.value ->> 'after', 0) = 0)
      );
    DELETE FROM state WHERE name LIKE 'removed photos of %'`);
}

/**
 * Version 0.1 noted no baseline for a photo without a sidecar, and read less of a file. So a value that the library lacks
 * was never read, unless the journal shows, or is too short to rule out, that someone changed it. For all other values,
 * the baseline is what the photo's file says.
 */
function addMissingBaselines(db: DatabaseSync): void {
  const photos = db.prepare(
    `SELECT id, path, rating, flag, label, gps, texts, id IN (SELECT photo FROM keywords_photos) AS tagged
     FROM photos WHERE synced IS NULL AND master IS NULL`,
  ).all();
  if (photos.length === 0) return;
  const wasChanged = changeTest(db);
  const update = db.prepare("UPDATE photos SET synced = ? WHERE id = ?");
  const noTexts = Object.fromEntries(FORMAT_1_TEXTS.map((field) => [field, ""]));
  const newFields = STRING_FIELDS.filter((field) => !FORMAT_1_TEXTS.includes(field)).map((field) => [field, ""]);
  for (const { id, path, rating, flag, label, gps, texts, tagged } of photos) {
    const values = { ...noTexts, ...JSON.parse(texts as string), rating, flag, label, gps };
    const unread = Object.entries(values).filter(([field, value]) => isLacking(value) && !wasChanged(path, field));
    const keywords = tagged || wasChanged(path, "keywords") ? undefined : [];
    const fields = Object.fromEntries([...unread, ...newFields]);
    update.run(JSON.stringify({ fields, keywords, partial: true, noSidecar: true }), id);
  }
}

/** Tells whether a field, or "keywords", may have been changed in any photo of the file at a path. */
function changeTest(db: DatabaseSync): (path: unknown, field: string) => boolean {
  if (db.prepare("SELECT 1 FROM journal WHERE id > ?").get(KEPT_STEPS)) return () => true;
  const pathOf = db.prepare("SELECT path FROM photos WHERE id = ?");
  const changed = new Set<string>();
  for (const { changes } of db.prepare("SELECT changes FROM journal_changes").iterate()) {
    for (const { cell } of JSON.parse(changes as string) as Change[]) {
      if (cell.kind !== "field" && cell.kind !== "tag") continue;
      changed.add(`${cell.kind === "field" ? cell.field : "keywords"} ${pathOf.get(cell.photo)?.path}`);
    }
  }
  return (path, field) => changed.has(`${field} ${path}`);
}

/**
 * Format 1 misread some metadata. It had no way to change a capture time, so the library still has the one that it read.
 * `json_patch` leaves out what is null.
 */
function markBaselinesUncertain(db: DatabaseSync): void {
  db.exec(`
    UPDATE photos SET synced = json_patch(synced, json_object(
      'uncertain', json('true'),
      'filesBeside', iif(synced ->> 'noSidecar', 0, 1),
      'noSidecar', NULL,
      'time', json(iif(captured IS NULL, NULL, json_object(
        'captured', captured, 'subSecond', exif ->> 'subSecond', 'utcOffset', exif ->> 'utcOffset'
      )))
    )) WHERE synced IS NOT NULL`);
}

/**
 * Raws now start with their lens corrected, which moves the picture under a crop, a mask or a spot. So a raw that has
 * edits, in the library, in a snapshot or in its sidecar, gets the correction switched off there. Beside unsaved edits
 * that is one more unsaved change, so that reading a sidecar of Lightroom's does not take it away.
 */
function keepEditedRawsUncorrected(db: DatabaseSync): void {
  const raws = "SELECT id FROM photos WHERE file_type IN ('raw', 'dng')";
  const off = `'{"optics.lensProfile":0}'`;
  db.exec(`
    UPDATE photos SET synced = json_patch(synced, json_object('settings', json(${off})))
      WHERE synced -> 'settings' != '{}' AND json(settings) IN ('{}', synced -> 'settings') AND id IN (${raws});
    UPDATE photos SET settings = json_patch(settings, ${off}) WHERE settings != '{}' AND id IN (${raws});
    UPDATE snapshots SET settings = json_patch(settings, ${off}) WHERE settings != '{}' AND photo IN (${raws})`);
}
