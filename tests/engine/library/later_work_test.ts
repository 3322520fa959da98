import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { copyFixture } from "../../format_1/fixtures.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { openLibrary, scratchLibrary } from "./scratch_library.ts";

const PERSON = { actor: "person" } as const;

Deno.test("undoing an import leaves the photos that have been worked on, album and all", async () => {
  await using lib = await scratchLibrary();
  for (const name of "abcde") lib.photo(`card/${name}.jpg`);
  await lib.import("card", { album: "Day" });
  await lib.run("photo.update", { id: 1, rating: 4, title: "Harbour" }, PERSON);
  await lib.run("photo.virtualCopy", { id: 2 }, PERSON);
  await lib.run("collection.manage", { action: "add", name: "Best", id: 3 }, PERSON);
  await lib.run("photo.rate", { id: 4, rating: 1 }, PERSON);
  await lib.run("edit.undo", {}, PERSON);
  assert.equal((await lib.run("edit.undo", { dryRun: true })).changed, 2);

  const { changed, left } = await lib.run("edit.undo");
  assert.deepEqual([changed, await lib.catalog.unknown([1, 2, 3, 4, 5, 6])], [2, [4, 5]]);
  assert.match(left.find(({ id }: { id: number }) => id === 1).reason, /worked on since/);
  assert.partialDeepStrictEqual(await lib.import("card"), { imported: 2, duplicates: 3 });
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 4, title: "Harbour", collections: ["Day"] });
});

Deno.test("work that is undone along with the import holds nothing back, in a dry run either", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.rate", { id: 1, rating: 4 });
  for (const dryRun of [true, false]) {
    assert.equal((await lib.run("edit.undo", { steps: 2, dryRun })).left, undefined);
  }
  assert.equal(await lib.catalog.count(), 0);
  await assert.rejects(lib.run("edit.redo", { steps: 2, step: 1 }), /either steps/);
});

Deno.test("neither undoing a virtual copy nor redoing a removal takes a person's later work away", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  await lib.run("photo.virtualCopy", { id: 1 });
  await lib.run("develop.set", { id: 3, values: { "light.exposure": 1 } }, PERSON);
  assert.equal((await lib.run("edit.undo")).changed, 0);
  await lib.run("photo.remove", { id: 2 });
  await lib.run("edit.undo");
  await lib.run("photo.rate", { id: 2, rating: 5 }, PERSON);
  assert.equal((await lib.run("edit.redo")).changed, 0);
  assert.equal(await lib.catalog.count(), 3);
});

Deno.test("a new collection does not inherit the photos of a deleted one, and undo still reunites those", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  const members = () => lib.catalog.find({ collection: "Best" }, { key: "fileName", ascending: true });
  await lib.run("collection.manage", { action: "add", name: "Best", id: 1 });
  await lib.run("photo.remove", { id: 1 });
  await lib.run("collection.manage", { action: "delete", name: "Best" });
  await lib.run("photo.restore", { id: 1 });
  await lib.run("collection.manage", { action: "add", name: "Best", id: 2 });
  assert.deepEqual(await members(), [2]);
  await lib.run("edit.undo");
  await lib.run("edit.redo");
  assert.deepEqual(await members(), [2]);
  await lib.run("edit.undo", { steps: 4 });
  assert.deepEqual(await members(), [1]);
});

Deno.test("a collection that format 1 deleted gets its removed photo back from undo, and only so", async () => {
  using dir = scratchFolder();
  copyFixture("from_0.1", dir.path);
  const deletion = [{ cell: { kind: "collection", path: ["Old"] }, before: { type: "collection" }, after: null }];
  const db = new DatabaseSync(join(dir.path, "library.db"));
  db.exec(`
    INSERT INTO journal VALUES (11, 'library', 'Delete collection Old', 'agent', '2026-01-14', 'done', 1, NULL);
    INSERT INTO journal_changes VALUES (11, '${JSON.stringify(deletion)}', NULL);
    INSERT INTO state VALUES ('removed photos of collections old', '[3]')`);
  db.close();
  await using lib = await openLibrary(dir.path);
  await lib.run("collection.manage", { action: "create", name: "Old" });
  assert.deepEqual((await lib.details(3)).collections, []);
  await lib.run("edit.undo", { steps: 2 });
  assert.deepEqual((await lib.details(3)).collections, ["Old"]);
});

Deno.test("a new keyword does not inherit the photos of one that was undone", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  await lib.run("photo.update", { id: 1, addKeywords: ["cat"] });
  await lib.run("photo.virtualCopy", { id: 1 });
  await lib.run("edit.undo", { steps: 2 });
  await lib.run("photo.update", { id: 2, addKeywords: ["cat"] });
  await lib.run("photo.restore", { id: 3 });
  assert.deepEqual((await lib.details(3)).keywords, []);
});

Deno.test("a relink can be undone and redone after the library's folder has moved", async () => {
  await using lib = await scratchLibrary();
  for (const name of ["a", "b"]) lib.photo(`card/${name}.jpg`);
  await lib.import("card", { mode: "copy", organize: "flat" });
  Deno.renameSync(lib.at("library/Originals/a.jpg"), lib.at("library/Originals/found.jpg"));
  await lib.run("photo.relink", { id: 1, path: lib.at("library/Originals/found.jpg") });
  await lib.run("photo.relink", { id: 2, path: lib.at("card/b.jpg") });
  await lib.catalog.close();
  Deno.renameSync(lib.at("library"), lib.at("moved"));
  await using moved = await openLibrary(lib.at("moved"));
  const paths = async () => (await moved.catalog.details([1, 2])).map(({ path }) => path);
  assert.equal((await moved.run("edit.undo", { steps: 2 })).left, undefined);
  assert.deepEqual(await paths(), ["moved/Originals/a.jpg", "moved/Originals/b.jpg"].map(lib.at));
  await moved.run("edit.redo", { steps: 2 });
  assert.deepEqual(await paths(), ["moved/Originals/found.jpg", "card/b.jpg"].map(lib.at));
});

Deno.test("the open folder and a smart collection of a folder follow the library's move", async () => {
  await using lib = await scratchLibrary();
  await lib.add("library/Originals/a.jpg");
  const folder = lib.at("library/Originals");
  await lib.run("collection.manage", { action: "create", name: "Inside", filter: { folder } });
  await lib.run("library.source", { folder });
  await lib.catalog.close();
  Deno.renameSync(lib.at("library"), lib.at("moved"));
  await using moved = await openLibrary(lib.at("moved"));
  assert.deepEqual(await moved.catalog.filmstrip.photos(), [1]);
  assert.equal((await moved.run("collection.list")).collections[0].count, 1);
  assert.equal((await moved.run("edit.undo")).changed, 1);
});
