import assert from "node:assert/strict";
import type { Catalog } from "../../../engine/catalog/catalog.ts";
import type { Writer } from "../../../engine/catalog/parts.ts";
import { UNWATCHED } from "../../../engine/catalog/task.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

/** Has the next write go wrong in the given way. */
function once(catalog: Catalog, faulty: (real: Writer["write"]) => Writer["write"]) {
  const real = catalog.writer.write.bind(catalog);
  catalog.writer.write = (...args) => faulty(catalog.writer.write = real)(...args);
}

Deno.test("a write whose outcome was lost is settled by reading, and can be undone", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  once(lib.catalog, (write) => async (label, changes, task) => {
    await write(label, changes.slice(0, 1), task);
    throw new Error("Lost.");
  });
  await assert.rejects(lib.run("photo.rate", { ids: [1, 2], rating: 3 }), /Lost/);
  assert.deepEqual((await lib.run("edit.undo")).undone, [{ step: 2, label: "Rate 3 stars", changed: 1 }]);
  assert.equal((await lib.details(1)).rating, 0);
});

Deno.test("an undo that the host turns down keeps the way back", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  await lib.run("photo.rate", { ids: [1, 2], rating: 3 });
  once(lib.catalog, (write) => async (label, [first, second], task) => [
    ...await write(label, [first], task),
    { value: second.before, reason: "Busy." },
  ]);
  await assert.rejects(lib.run("edit.undo"), /photos 1 \(1 in all\) did not change. Busy./);
  assert.equal((await lib.run("edit.undo")).changed, 1);
  assert.equal((await lib.run("edit.redo")).changed, 2);
});

Deno.test("a value that the user changes during an undo is named, and is not taken by redo", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.rate", { id: 1, rating: 3 });
  once(lib.catalog, (write) => async (label, [change]) => {
    await write(label, [{ ...change, after: 5 }], UNWATCHED);
    return [{ value: 5, before: 5 }];
  });
  assert.deepEqual((await lib.run("edit.undo")).left, [{
    id: 1,
    what: "rating",
    reason: "It has been changed since, to 5.",
  }]);
  await lib.run("edit.redo");
  assert.equal((await lib.details(1)).rating, 5);
});

Deno.test("an agent's undo passes over a person's steps, and spares their later values", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.update", { id: 1, rating: 3, title: "Agent's" });
  await lib.run("photo.update", { id: 1, title: "Mine" }, { actor: "person" });
  await assert.rejects(lib.run("edit.undo", { step: 3 }), /a person's own/);
  assert.deepEqual((await lib.run("edit.undo")).left.map(({ what }: { what: string }) => what), ["title"]);
  const { rating, title } = await lib.details(1);
  assert.deepEqual([rating, title], [0, "Mine"]);
});

Deno.test("undoing a step whose value was replaced keeps the way back to the first value", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const person = { actor: "person" } as const;
  await lib.run("photo.update", { id: 1, caption: "First" }, person);
  await lib.run("photo.update", { id: 1, caption: "Agent's" });
  await lib.run("photo.rate", { id: 1, rating: 2 }, person);
  await lib.run("photo.update", { id: 1, caption: "Last" }, person);
  await lib.run("edit.undo");
  assert.equal((await lib.details(1)).caption, "Last");
  await lib.run("edit.undo", {}, person);
  assert.equal((await lib.details(1)).caption, "First");
  await lib.run("edit.redo", {}, person);
  assert.equal((await lib.details(1)).caption, "Last");
});

Deno.test("redo takes the step that was undone last, not an older one that was turned down", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const person = { actor: "person" } as const;
  await lib.run("photo.flag", { id: 1, flag: "reject" });
  await lib.run("edit.undo", {}, person);
  await lib.run("photo.rate", { id: 1, rating: 5 }, person);
  await lib.run("edit.undo", {}, person);
  await lib.run("edit.redo", {}, person);
  const { flag, rating } = await lib.details(1);
  assert.deepEqual([flag, rating], ["none", 5]);
});

Deno.test("a large write happens whole or not at all, and is one step", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.virtualCopy", { id: 1 });
  for (let round = 0; round < 4; round++) await lib.run("photo.virtualCopy", { set: "all" });
  const { db } = await lib.catalog.records();
  const tagged = () => db.prepare("SELECT count(*) AS n FROM keywords_photos").get()!.n as number;
  const tag = () =>
    lib.run("photo.update", { set: "all", addKeywords: Array.from({ length: 700 }, (_, n) => `Word ${n}`) });
  db.exec(
    "CREATE TRIGGER late BEFORE INSERT ON keywords_photos WHEN new.photo = 32 BEGIN SELECT raise(ABORT, 'no room'); END",
  );
  await assert.rejects(tag(), /no room/);
  assert.deepEqual([tagged(), await lib.catalog.keywords()], [0, []]);
  db.exec("DROP TRIGGER late");
  await tag();
  assert.equal(tagged(), 32 * 700);
  await lib.run("edit.undo");
  assert.equal(tagged(), 0);
});

Deno.test("undo names a tag whose keyword has been renamed since", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.update", { id: 1, addKeywords: ["Rome"] });
  await lib.run("keyword.rename", { keyword: "Rome", name: "Roma" }, { actor: "person" });
  assert.deepEqual((await lib.run("edit.undo")).left, [{
    id: 1,
    what: 'keyword "Rome"',
    reason: "It has been renamed or removed since.",
  }]);
  assert.deepEqual((await lib.details(1)).keywords, ["Roma"]);
});

Deno.test("a dry run of several steps sees through renames, as the real one does", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.update", { id: 1, addKeywords: ["Trips > Rome"] });
  await lib.run("collection.manage", { action: "add", name: "Best", id: 1 });
  await lib.run("keyword.rename", { keyword: "Rome", name: "Roma" });
  await lib.run("keyword.rename", { keyword: "Trips", name: "Travel" });
  await lib.run("keyword.rename", { keyword: "Travel", name: "travel" });
  await lib.run("keyword.rename", { keyword: "Travel", name: "Away" });
  await lib.run("collection.manage", { action: "rename", name: "Best", newName: "Good" });
  await lib.run("photo.update", { id: 1, addKeywords: ["Trips"] });
  for (const command of ["edit.undo", "edit.redo"]) {
    const { dryRun: _, changes: __, ...foretold } = await lib.run(command, { steps: 8, dryRun: true });
    assert.deepEqual(foretold, await lib.run(command, { steps: 8 }));
    assert.equal(foretold.left, undefined);
  }
});

Deno.test("undoing one mask leaves those that were added since", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const shapes = [{ kind: "linear", from: [0.5, 0], to: [0.5, 0.5] }];
  const exposures = async () => ((await lib.settings(1)).masks ?? []).map(({ adjust }) => adjust.exposure);
  for (const exposure of [1, 2, 3]) await lib.run("mask.add", { id: 1, shapes, adjust: { exposure } });
  const [, second, first] = (await lib.run("edit.history")).steps;
  assert.equal((await lib.run("edit.undo", { step: first.step })).left, undefined);
  assert.deepEqual(await exposures(), [2, 3]);
  await lib.run("edit.undo", { step: second.step });
  assert.deepEqual(await exposures(), [3]);
  await lib.run("edit.redo", { steps: 2 });
  assert.deepEqual(await exposures(), [1, 2, 3]);
  await lib.run("edit.undo", { steps: 3 });
  assert.deepEqual(await exposures(), []);
});
