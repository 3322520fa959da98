import assert from "node:assert/strict";
import { join } from "node:path";
import { closeCatalog } from "../../engine/catalog/closing.ts";
import { filesIn, openLibrary } from "../engine/library/scratch_library.ts";
import { startRig } from "../lightroom/rig.ts";
import { insertPhoto } from "../lightroom/sdk/catalog.ts";
import { newPhoto } from "../lightroom/sdk/photo.ts";
import { scratchFolder } from "../support/scratch.ts";
import { copyFixture } from "./fixtures.ts";

async function stateOf(lib) {
  const ids = (await lib.run("catalog.query", { filter: {} })).photos.map(({ id }) => id).sort();
  const photos = await Promise.all(ids.map(async (id) => {
    const { fileName, rating, flag, title, keywords, collections } = await lib.details(id);
    const [settings, snapshots] = [await lib.settings(id), await lib.catalog.snapshots.names(id)];
    return { id, fileName, rating, flag, title, keywords, collections, settings, snapshots };
  }));
  const paths = (nodes) => nodes.map(({ path }) => path.join(" > "));
  return { photos, keywords: paths(await lib.catalog.keywords()), collections: paths(await lib.catalog.collections()) };
}

Deno.test("every step of a format 1 library can be redone and undone, in a new place", async () => {
  using dir = scratchFolder();
  copyFixture("worked_on", dir.path);
  const lines = Deno.readTextFileSync(join(dir.path, "states.jsonl")).trim().split("\n");
  const states = lines.map((line) => JSON.parse(line));
  await using lib = await openLibrary(dir.path);
  assert.deepEqual(await stateOf(lib), states[12]);
  assert.deepEqual((await lib.run("edit.history", { id: 3 })).steps.map(({ step }) => step), [12, 3, 1]);

  await lib.run("edit.redo");
  for (let steps = 13; steps > 0; steps--) {
    assert.deepEqual(await stateOf(lib), states[steps]);
    assert.equal((await lib.run("edit.undo")).left, undefined);
  }
  assert.deepEqual(await stateOf(lib), states[0]);
  assert.deepEqual(filesIn(join(dir.path, "Originals")), ["boat.jpg", "boat.xmp", "gull.jpg", "quay.jpg"]);
});

Deno.test("a format 1 library keeps its sets, its people's names and its measures", async () => {
  using dir = scratchFolder();
  copyFixture("worked_on", dir.path);
  await using lib = await openLibrary(dir.path);
  const ids = ({ photos }) => photos.map(({ id }) => id).sort();
  assert.deepEqual(ids(await lib.run("set.get", { set: "s16" })), [1, 4]);
  assert.deepEqual(ids(await lib.run("people.find", { people: ["Ada Example"] })), [1, 2]);
  const [{ index }] = (await lib.run("photo.inspect", { id: 2 })).photos;
  assert.partialDeepStrictEqual(index, { faces: [{ name: "Ada Example", region: [0.2, 0.2, 0.5, 0.7] }] });
  assert(index.brightness > 0);
  await closeCatalog(lib.catalog);
});

Deno.test("the Lightroom host's format 1 state keeps its ids and sets, and its steps can be redone and undone", async () => {
  const quay = newPhoto({
    path: "/Pictures/quay.jpg",
    uuid: "UUID-quay",
    raw: { rating: 4 },
    text: { title: "Fährhafen" },
    develop: { Exposure2012: 0.7 },
  });
  await using rig = await startRig({
    prepare(app, { home }) {
      copyFixture("lightroom", join(home, "lightroom"));
      app.catalog.path = "/Pictures/Format 1.lrcat";
      insertPhoto(app.catalog, newPhoto({ path: "/Pictures/boat.jpg", uuid: "UUID-boat" }));
      insertPhoto(app.catalog, quay);
    },
  });
  const { agent } = rig;
  const { photos } = await agent.run("set.get", { set: "s1" });
  assert.deepEqual(photos.map(({ id, fileName }) => [id, fileName]), [[2, "boat.jpg"], [1, "quay.jpg"]]);
  assert.deepEqual((await agent.run("edit.history", { id: 2 })).steps.map(({ step }) => step), [3]);
  assert.equal((await agent.run("edit.redo")).changed, 2);
  assert.equal((await agent.run("edit.undo", { steps: 3 })).left, undefined);
  assert.deepEqual([quay.raw.rating ?? 0, quay.text.title ?? "", quay.develop.Exposure2012], [0, "", 0]);
  assert.deepEqual(rig.app.catalog.collections, []);
  rig.assertClean();
});
