// The program is killed in the middle of long work. What it leaves must open, and asking again must finish the work.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { copyFixture } from "../../format_1/fixtures.ts";
import { spawnLighthand } from "../../support/lighthand.ts";
import { makeCatalog } from "../../support/lrcat.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "./photos.ts";
import { openLibrary } from "./scratch_library.ts";

const COPIES = 30_000;

/** Runs these steps on the library in `folder`, and kills the program once its log of writes has this many bytes. */
async function killWhileWriting(folder, steps, bytes) {
  const child = spawnLighthand(["run", "--library", folder, ...steps], { home: join(folder, "home") });
  let running = true;
  child.status.then(() => running = false);
  while (running && (statSync(join(folder, "library.db-wal"), { throwIfNoEntry: false })?.size ?? 0) < bytes) {
    await sleep(1);
  }
  assert(running, "it ended before it could be killed");
  child.kill("SIGKILL");
  await child.output();
  await child.stdin.close().catch(() => {});
}

function valueIn(folder, sql) {
  using db = new DatabaseSync(join(folder, "library.db"));
  return Object.values(db.prepare(sql).get())[0];
}

/** The killed import is the only step, and goes back and forth whole. */
async function assertUndoable(lib, photos) {
  assert.deepEqual((await lib.run("edit.history")).steps.map(({ label }) => label), ["Import, cut short"]);
  await lib.run("edit.undo");
  assert.deepEqual([await lib.catalog.count(), (await lib.run("collection.list")).collections], [0, []]);
  await lib.run("edit.redo");
  assert.equal(await lib.catalog.count(), photos);
}

function writeLargeFormat1(folder) {
  copyFixture("worked_on", folder);
  using db = new DatabaseSync(join(folder, "library.db"));
  const names = "SELECT name FROM pragma_table_info('photos') WHERE name NOT IN ('id', 'master')";
  const columns = db.prepare(names).all().map(({ name }) => name);
  db.exec(`WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ${COPIES})
    INSERT INTO photos (master, ${columns}) SELECT 1, ${columns} FROM photos, copies WHERE id = 1`);
}

Deno.test("a kill during a migration leaves format 1, and one during a long write leaves all or nothing", async () => {
  using dir = scratchFolder();
  writeLargeFormat1(dir.path);
  const photos = valueIn(dir.path, "SELECT count(*) FROM photos WHERE present");
  await killWhileWriting(dir.path, ["library.state"], 2e6);
  assert.equal(valueIn(dir.path, "PRAGMA user_version"), 1);
  {
    await using lib = await openLibrary(dir.path);
    assert.equal(await lib.catalog.count(), photos);
  }

  await killWhileWriting(dir.path, ["photo.update", "set=all", "caption=Quay"], 9e6);
  assert.equal(valueIn(dir.path, "PRAGMA integrity_check"), "ok");
  const captioned = () => valueIn(dir.path, "SELECT count(*) FROM photos WHERE texts ->> 'caption' = 'Quay'");
  const left = captioned();
  assert([0, photos].includes(left), `${left}`);
  await using lib = await openLibrary(dir.path);
  assert.equal((await lib.run("photo.update", { set: "all", caption: "Quay" })).changed, photos - left);
  await lib.run("edit.undo");
  assert.equal(captioned(), 0);
});

Deno.test("a catalog's import that was killed can be undone, and is finished by the next, with its stacks", async () => {
  using dir = scratchFolder();
  const [path, count] = [join(dir.path, "a.lrcat"), 4000];
  {
    using catalog = makeCatalog(path, "/Pictures/");
    const [keywords, collections] = [[catalog.keyword("Rome")], [catalog.collection("Best")]];
    for (let number = 0; number < count; number++) {
      const image = catalog.photo(`${number}.jpg`, { keywords, collections });
      catalog.insert("AgLibraryFolderStackImage", { image, stack: number >> 1, position: number % 2 });
    }
  }
  await killWhileWriting(dir.path, ["library.import", JSON.stringify({ paths: [path] })], 1.5e6);
  const left = valueIn(dir.path, "SELECT count(*) FROM photos");
  assert(left > 0 && left < count, `${left}`);

  await using lib = await openLibrary(dir.path);
  await assertUndoable(lib, left);
  assert.equal((await lib.run("library.import", { paths: [path] })).imported, count - left);
  for (const table of ["photos", "keywords_photos", "collections_photos", "photos WHERE stack"]) {
    assert.equal(valueIn(dir.path, `SELECT count(*) FROM ${table}`), count, table);
  }
});

Deno.test("an import of files that was killed can be undone, and one that ends leaves no second step", async () => {
  using dir = scratchFolder();
  const [card, folder, count] = [join(dir.path, "card"), join(dir.path, "library"), 3000];
  for (let number = 0; number < count; number++) writeFile(join(card, `${number}.jpg`), photoBytes());
  await killWhileWriting(folder, ["library.import", JSON.stringify({ paths: [card] })], 1e6);
  const left = valueIn(folder, "SELECT count(*) FROM photos");
  assert(left > 0 && left < count, `${left}`);
  {
    await using lib = await openLibrary(folder);
    await assertUndoable(lib, left);
    assert.equal((await lib.run("library.import", { paths: [card] })).imported, count - left);
  }
  await using lib = await openLibrary(folder);
  assert.equal((await lib.run("edit.history")).steps.length, 2);
});
