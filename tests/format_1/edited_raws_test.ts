import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { MIGRATIONS } from "../../engine/library/schema.ts";

Deno.test("a raw that was edited in format 1 gets no lens correction, and an unedited one stays unedited", () => {
  const db = new DatabaseSync(":memory:");
  db.exec(MIGRATIONS[0]);
  const crop = { "crop.rect": [0.1, 0.1, 0.9, 0.9] };
  const insert = db.prepare(
    `INSERT INTO photos (path, folder_key, name_key, bytes, file_type, width, height, orientation, imported_at, rating,
       flag, label, process_version, settings, texts, exif, synced)
     VALUES ('a', '', '', 1, ?, 1, 1, 1, 0, 0, 'none', 'none', 2, ?, '{}', '{}', ?)`,
  );
  for (const [type, settings] of [["raw", crop], ["raw", {}], ["jpeg", crop]]) {
    insert.run(type, JSON.stringify(settings), JSON.stringify({ fields: {}, settings }));
  }
  const lightrooms = { "light.exposure": 1 };
  insert.run("raw", JSON.stringify(crop), JSON.stringify({ fields: {}, settings: lightrooms }));
  db.prepare("INSERT INTO snapshots VALUES (2, 'Cropped', 2, ?)").run(JSON.stringify(crop));
  MIGRATIONS[1](db);
  const column = (sql: string) => db.prepare(sql).all().map((row) => JSON.parse(Object.values(row)[0]));
  const uncorrected = { ...crop, "optics.lensProfile": 0 };
  assert.deepEqual(column("SELECT settings FROM photos"), [uncorrected, {}, crop, uncorrected]);
  assert.deepEqual(column("SELECT synced -> 'settings' FROM photos"), [uncorrected, {}, crop, lightrooms]);
  assert.deepEqual(column("SELECT settings FROM snapshots"), [uncorrected]);
  db.close();
});
