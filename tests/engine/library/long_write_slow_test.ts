import assert from "node:assert/strict";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { BATCH_SIZE } from "../../../engine/catalog/batches.ts";
import { isWritable } from "../../../engine/catalog/database.ts";
import { UNWATCHED } from "../../../engine/catalog/task.ts";
import { copyPhoto } from "../../../engine/library/photo_writes.ts";
import { scratchLibrary } from "./scratch_library.ts";

const COUNT = 5 * BATCH_SIZE;
const ids = Array.from({ length: COUNT }, (_, index) => index + 1);

async function largeLibrary() {
  const lib = await scratchLibrary();
  await lib.add("a.jpg");
  const { store } = lib.catalog;
  store.transaction(() => ids.slice(1).forEach(() => copyPhoto(store, 1)));
  const rated = () => store.value("SELECT count(*) FROM photos WHERE rating = 5");
  return { ...lib, store, rated };
}

async function untilWriting({ db }, work) {
  let ended = false;
  work.finally(() => ended = true).catch(() => {});
  while (isWritable(db) && !ended) await setImmediate();
  assert(!ended, "the write never let anything else run");
}

Deno.test("during a long write others read the old values and select, and their writes follow it", async () => {
  await using lib = await largeLibrary();
  const writing = lib.run("photo.update", { set: "all", rating: 5, title: "Harbour" });
  await untilWriting(lib.store, writing);
  await lib.catalog.filmstrip.select([7], 7);
  assert.equal((await lib.catalog.filmstrip.state()).active, 7);
  assert.equal((await lib.run("edit.history", {}, { client: "page" })).steps.length, 1);
  assert(!isWritable(lib.store.db));
  const others = Promise.all([
    lib.run("catalog.query", { filter: { ratingMin: 5 } }, { client: "querying" }),
    lib.catalog.importer.addFiles([lib.photo("b.jpg")], UNWATCHED),
    lib.run("photo.update", { id: 3, title: "Quay" }, { client: "titling" }),
  ]);
  while (!isWritable(lib.store.db)) {
    assert([0, COUNT].includes(lib.rated()));
    await setImmediate();
  }
  assert.equal((await writing).changed, COUNT);
  const [{ total }, added] = await others;
  assert([0, COUNT].includes(total));
  assert.deepEqual(added, [{ id: COUNT + 1 }]);
  assert.equal((await lib.run("catalog.query", { filter: { text: "Harbour" } })).total, COUNT - 1);
  assert.equal(lib.store.value("SELECT value ->> 'active' FROM state WHERE name = 'selection'"), 7);
});

Deno.test("a long read does not see a write that ends while it runs", async () => {
  await using lib = await largeLibrary();
  let reading = true;
  const details = lib.catalog.details(ids).finally(() => reading = false);
  await sleep(0);
  assert(reading);
  lib.store.run("UPDATE photos SET rating = 5");
  assert.deepEqual(new Set((await details).map(({ rating }) => rating)), new Set([0]));
});
