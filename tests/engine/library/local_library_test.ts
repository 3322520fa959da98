import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { copyFixture } from "../../format_1/fixtures.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { filesIn, openLibrary, scratchLibrary } from "./scratch_library.ts";

Deno.test("a library has one owner, who is named to anyone else", async () => {
  await using lib = await scratchLibrary();
  await assert.rejects(openLibrary(lib.at("library")), new RegExp(`in use by process ${Deno.pid}\\. .*--connect`));
  await lib.catalog.close();
  await using _next = await openLibrary(lib.at("library"));
});

Deno.test("a database from a newer version, or none at all, is refused untouched", async () => {
  await using lib = await scratchLibrary();
  await lib.catalog.close();
  const db = new DatabaseSync(lib.at("library/library.db"));
  db.exec("PRAGMA user_version = 999");
  db.close();
  const before = Deno.readFileSync(lib.at("library/library.db"));
  await assert.rejects(openLibrary(lib.at("library")), /newer Lighthand/);
  assert.deepEqual(Deno.readFileSync(lib.at("library/library.db")), before);
  lib.write("library/library.db", "some other program's file, long enough to have a header");
  await assert.rejects(openLibrary(lib.at("library")), /not a database/);
  await assert.rejects(openLibrary(lib.write("a-file", "")), /Cannot open the library/);
});

Deno.test("the view and selection outlast a restart, and a deleted collection shows nothing", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg", "c.jpg");
  await lib.run("collection.manage", { action: "add", name: "Best", ids: [2, 3] });
  await lib.run("photo.rate", { ids: [1, 3], rating: 5 });
  await lib.catalog.filmstrip.open({ collection: ["Best"], filter: { ratingMin: 5 } });
  await lib.catalog.filmstrip.select([2, 3], 3);
  await lib.run("collection.manage", { action: "rename", name: "Best", newName: "Good" });
  await lib.catalog.close();
  await using again = await openLibrary(lib.at("library"));
  assert.partialDeepStrictEqual(await again.catalog.filmstrip.state(), {
    source: "Collection Good",
    selection: [2, 3],
    active: 3,
  });
  assert.deepEqual([await again.catalog.filmstrip.photos(), await again.catalog.filmstrip.count()], [[3], 1]);
  await again.run("collection.manage", { action: "delete", name: "Good" });
  assert.deepEqual(await again.catalog.filmstrip.photos(), []);
  await again.catalog.filmstrip.open({});
  assert.equal(await again.catalog.filmstrip.count(), 3);
});

Deno.test("cells of a photo that never was can be read", async () => {
  await using lib = await scratchLibrary();
  const photo = 9;
  const values = await lib.catalog.writer.read([
    { kind: "field", photo, field: "rating" },
    { kind: "develop", photo, key: "light.exposure" },
    { kind: "presence", photo },
    { kind: "file", photo },
  ]);
  assert.deepEqual(values, [null, null, false, null]);
});

Deno.test("the kept library of format 1 opens whole, in a new place", async () => {
  using dir = scratchFolder();
  copyFixture("from_0.1", dir.path);
  await using lib = await openLibrary(dir.path);
  const first = await lib.details(1);
  assert.partialDeepStrictEqual(first, {
    path: join(dir.path, "Originals", "harbour.jpg"),
    captured: "2026-01-14T09:30:00",
    camera: "Model One",
    rating: 4,
    flag: "pick",
    label: "green",
    title: "Fährhafen",
    gps: { latitude: 41.9, longitude: 12.5 },
    keywords: ["Trips > Rome"],
    collections: ["2026 > Best"],
  });
  assert.equal(first.missing, undefined);
  assert.deepEqual(await lib.settings(1), { "light.exposure": 0.7, "crop.rect": [0.1, 0.1, 0.9, 0.9] });
  assert.deepEqual([await lib.catalog.snapshots.names(1), (await lib.details(4)).master], [["Bright"], 1]);
  assert.equal((await lib.run("catalog.query", { filter: { text: "fähr", collection: "Starred" } })).total, 2);
  assert.equal((await lib.run("set.get", { set: "s1" })).total, 2);
  await lib.run("edit.undo");
  assert.equal(await lib.catalog.count(), 4);
  assert.equal((await lib.run("app.export", { id: 3, dir: join(dir.path, "out") })).files.length, 1);
  assert.deepEqual(filesIn(join(dir.path, "out")), ["removed.jpg"]);
});

Deno.test("another program's library.db is refused untouched", async () => {
  using dir = scratchFolder();
  const path = join(dir.path, "library.db");
  const db = new DatabaseSync(path);
  db.exec("CREATE TABLE film_rolls (id)");
  db.close();
  const before = Deno.readFileSync(path);
  await assert.rejects(openLibrary(dir.path), /another program's database/);
  assert.deepEqual(Deno.readFileSync(path), before);
});
