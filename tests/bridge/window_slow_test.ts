// Lightroom's window follows late, and some calls work only on the photo that is open in it.
import assert from "node:assert/strict";
import { startRig } from "../lightroom/rig.ts";
import { addCollection } from "../lightroom/sdk/collection.ts";
import { developSettings } from "../lightroom/sdk/develop.ts";
import { select } from "../lightroom/sdk/selection.ts";
import { NO_FILTER } from "../lightroom/sdk/view_filter.ts";

Deno.test("borrowing Lightroom's window", async (t) => {
  await using rig = await startRig({ synthetic: 7 });
  const { app, agent, app: { catalog } } = rig;
  const ids = await rig.ids();
  const [photo, , rated] = catalog.photos;
  const expose = (value) => agent.run("develop.set", { id: ids[0], values: { "light.exposure": value } });
  const restore = () => agent.run("snapshot.restore", { id: ids[0], name: "Kept" });
  const window = () => [app.module, catalog.sources, catalog.selection, catalog.viewFilter];
  await expose(1);
  await agent.run("snapshot.create", { id: ids[0], name: "Kept" });

  await t.step("a snapshot is restored with Develop over a second late, and the user comes back", async () => {
    select(catalog, [rated]);
    await expose(-1);
    const before = window();
    app.faults.lateMs = 1400;
    assert.deepEqual(await restore(), { changed: 1 });
    await app.windowChanges;
    app.faults.lateMs = 40;
    assert.deepEqual([developSettings(photo).Exposure2012, window()], [1, before]);
  });

  await t.step("the filter bar is told, lifted to reach a hidden photo, and put back with its columns", async () => {
    catalog.sources = [addCollection(catalog, "Some", { photos: catalog.photos.slice(1) })];
    catalog.viewFilter = { ...NO_FILTER, filtersActive: true, minRating: 1, columnBrowserDesc: [{ criteria: "lens" }] };
    assert.equal((await agent.tool("doc_inspect")).filterBar, "rating >= 1");
    await expose(-1);
    const before = window();
    assert.equal((await restore()).changed, 1);
    assert.deepEqual(window(), before);
    const { selection, skipped } = await agent.tool("select_photos", { ids: [ids[1], ids[3]] });
    assert.deepEqual([selection, skipped.map(({ id }) => id)], [[ids[3]], [ids[1]]]);
    Object.assign(catalog, { sources: ["all_photographs"], viewFilter: NO_FILTER });
  });

  await t.step("if the user moves to another photo, neither is changed and the answer says why", async () => {
    await expose(-1);
    app.faults.call = (name) => void (name === "Simulator.enterGate" && select(catalog, [rated]));
    const { changed, skipped } = await agent.run("develop.auto", { id: ids[0], adobe: true });
    app.faults.call = undefined;
    assert.deepEqual([changed, rated.develop, app.module], [0, {}, "library"]);
    assert.match(skipped[0].reason, /moved to another photo/);
  });

  await t.step("undo deletes a snapshot by opening its photo in Develop", async () => {
    await agent.run("snapshot.create", { id: ids[1], name: "Spare" });
    assert.equal((await agent.tool("undo")).left, undefined);
    assert.deepEqual([catalog.photos[1].snapshots, app.module], [[], "library"]);
  });

  await t.step("a Lightroom that applies snapshots only outside a gate is served too", async () => {
    app.faults.snapshotsOutsideGate = true;
    assert.deepEqual(await restore(), { changed: 1 });
  });
  rig.assertClean();
});
