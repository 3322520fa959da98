import assert from "node:assert/strict";
import type { Catalog } from "../../../engine/catalog/catalog.ts";
import { openDatabase } from "../../../engine/catalog/database.ts";
import { RECORDS_FORMAT_1, RECORDS_FORMAT_2 } from "../../../engine/catalog/records.ts";
import { ENGINE_COMMANDS } from "../../../engine/commands/registry.ts";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { CommandRunner } from "../../../engine/runtime/runner.ts";
import { scratchFolder } from "../../support/scratch.ts";

const PHOTOS = [5, 0, 3].map((rating, index) => ({
  ...{ id: index + 1, fileName: `${index + 1}.jpg`, path: `/album/${index + 1}.jpg`, bytes: 1000 + index },
  ...{ width: 300, height: 200, rating, flag: "none", label: "none", edited: false },
  ...{ keywords: ["Album"], collections: [] },
}));

/** A host that can only read. It has none of the optional parts, and no method that throws or pretends. */
function albumCatalog(folder: string): Catalog {
  const db = openDatabase(":memory:", [RECORDS_FORMAT_1, RECORDS_FORMAT_2]);
  const photos = (ids) => ids.map((id) => PHOTOS[id - 1]);
  const answer = (read) => (...args) => Promise.resolve(read(...args));
  return {
    host: "album",
    records: answer(() => ({ db, catalog: "album", folder })),
    count: answer(() => PHOTOS.length),
    unknown: answer((ids) => ids.filter((id) => !PHOTOS[id - 1])),
    find: answer(({ ratingMin = 0 }) => PHOTOS.filter(({ rating }) => rating >= ratingMin).map(({ id }) => id)),
    summaries: answer(photos),
    details: answer(photos),
    developStates: answer((ids) => photos(ids).map((photo) => ({ ...photo, settings: {}, raw: false }))),
    keywords: answer(() => [{ path: ["Album"], count: PHOTOS.length }]),
    collections: answer(() => []),
    originalsAmong: answer((paths) => paths.filter((path) => PHOTOS.some((photo) => photo.path === path))),
    lookalikes: answer((files) => PHOTOS.filter((photo) => files.some(({ bytes }) => bytes === photo.bytes))),
  };
}

Deno.test("a host that only reads needs no stubs", async (t) => {
  using folder = scratchFolder();
  const workspace = { catalog: albumCatalog(folder.path), darkroom: new Darkroom(), home: folder.path };
  const open = () => Promise.resolve(workspace);
  const runner = new CommandRunner({ host: "album", commands: ENGINE_COMMANDS, open });

  await t.step("it is searched, counted and inspected", async () => {
    const { set, total } = await runner.run("catalog.query", { filter: { ratingMin: 3 } });
    assert.equal(total, 2);
    assert.deepEqual((await runner.run("photo.inspect", { set })).photos.map(({ id }) => id), [1, 3]);
    assert.deepEqual((await runner.run("catalog.stats", {})).ratings, { 3: 1, 5: 1 });
    assert.equal((await runner.run("library.state", {})).counts.photos, 3);
  });

  await t.step("commands that need a part are disabled, and name it", async () => {
    const reasons = new Map((await runner.list()).map(({ id, reason }) => [id, reason]));
    assert.match(reasons.get("photo.rate"), /no writer/);
    assert.match(reasons.get("app.export"), /no exporter/);
    await assert.rejects(runner.run("photo.render", { id: 1 }), /no renderer/);
    await assert.rejects(runner.run("photo.inspect", {}), /no filmstrip/);
  });

  await t.step("no enabled command reaches for a part that is not there", async () => {
    const enabled = (await runner.list()).filter(({ enabled }) => enabled);
    assert(enabled.length > 10);
    for (const { id } of enabled) {
      const params = runner.command(id).targets ? { id: 1 } : {};
      await runner.run(id, params).catch((error) => assert(!(error instanceof TypeError), `${id}: ${error.message}`));
    }
  });
  await runner.close();
});
