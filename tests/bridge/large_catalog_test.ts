import assert from "node:assert/strict";
import { startRig } from "../lightroom/rig.ts";
import { removePhoto } from "../lightroom/sdk/catalog.ts";
import { ensureKeyword } from "../lightroom/sdk/keyword.ts";
import { eventually } from "../support/eventually.ts";

Deno.test("a page among 100,000 photos costs no call for each row, from a search or from all", async () => {
  await using rig = await startRig({ synthetic: 100_000 });
  const { app, agent } = rig;
  // The server's warm-up shows no bar, leaves no set, and ends at an agent's first call.
  await eventually(() => assert(app.calls.get("LrCatalog.batchGetFormattedMetadata")));
  assert.deepEqual([app.progressBars, (await agent.tool("get_set")).sets ?? []], [[], []]);
  await agent.tool("list_collections");
  const batches = [];
  app.calls.clear();
  app.faults.call = (name, [, photos, keys]) => void (name.includes("batchGet") && batches.push([photos.length, keys]));
  const { total, photos, set } = await agent.tool("find_photos_in_catalog", { filter: { ratingMin: 5 } });
  assert.deepEqual([total, photos.length], [2000, 50]);
  assert.deepEqual(batches.filter(([count]) => count !== 50), [[2000, ["uuid", "dateTimeOriginalISO8601"]]]);
  const callsForEachRow = () => [...app.calls].filter(([name, count]) => /^Lr(Cat|Photo)/.test(name) && count >= 50);
  assert.deepEqual(callsForEachRow(), []);
  batches.length = 0;
  const all = await agent.tool("get_set", { set: "all", offset: 70_000 });
  assert.deepEqual([all.total, all.photos[0].fileName.slice(0, 10)], [100_000, "IMG_029999"]);
  assert.deepEqual([callsForEachRow(), batches.filter(([count]) => count > 200)], [[], []]);
  await agent.tool("update_photos", { id: photos[0].id, title: "One" });
  await agent.tool("get_set", { set, offset: 50 });
  assert.equal(app.calls.get("LrCatalog.getAllPhotos"), undefined);
});

Deno.test("a long write does not ask every keyword its name at each gate, nor trust what it remembers", async () => {
  await using rig = await startRig({ synthetic: 300 });
  const { app, agent, app: { catalog } } = rig;
  const keywords = Array.from({ length: 500 }, (_, number) => ensureKeyword(catalog, ["Birds", `Bird ${number}`]));
  const tag = (name) => agent.tool("update_photos", { set: "all", addKeywords: [`Birds > ${name}`] });
  app.calls.clear();
  await tag("Bird 7");
  const names = app.calls.get("LrKeyword.getName");
  assert(names < 3 * keywords.length, `${names} names were read`);

  // The user swaps two names, and deletes a keyword and makes it again.
  [keywords[1].name, keywords[2].name] = ["Bird 2", "Bird 1"];
  await tag("Bird 1");
  catalog.keywords.splice(catalog.keywords.indexOf(keywords[3]), 1);
  const remade = ensureKeyword(catalog, ["Birds", "Bird 3"]);
  await tag("Bird 3");
  const has = (keyword) => catalog.photos.at(-1).keywords.has(keyword);
  assert.deepEqual([keywords[1], keywords[2], keywords[3], remade].map(has), [false, true, false, true]);
  rig.assertClean();
});

Deno.test("pages of all photos agree with the whole list, through bursts, time zones and changes", async () => {
  await using rig = await startRig({ synthetic: 900 });
  const { agent, app: { catalog } } = rig;
  for (const photo of catalog.photos.slice(300, 600)) photo.raw.dateTimeOriginalISO8601 = "2026-04-20T12:00:00";
  catalog.photos.slice(700).forEach(({ raw }, at) => raw.dateTimeOriginalISO8601 += at % 2 ? "+12:00" : "-11:00");
  const page = async (offset) => (await agent.tool("get_set", { set: "all", offset })).photos.map(({ id }) => id);
  const whole = async () => (await agent.tool("find_photos_in_catalog", { limit: 1000 })).photos.map(({ id }) => id);
  const pages = [];
  for (const offset of [0, 100, 400, 880]) pages.push([offset, await page(offset)]);
  const all = await whole();
  for (const [offset, ids] of pages) assert.deepEqual(ids, all.slice(offset, offset + 50), `offset ${offset}`);

  catalog.photos[0].raw.dateTimeOriginalISO8601 = "2030-01-01T00:00:00";
  removePhoto(catalog, catalog.photos[1]);
  assert.equal((await page(0))[0], all.at(-1));
  assert.deepEqual(await whole(), [all.at(-1), ...all.slice(0, -2)]);
});
