import assert from "node:assert/strict";
import { join } from "node:path";
import { startRig } from "../lightroom/rig.ts";
import { developSettings } from "../lightroom/sdk/develop.ts";
import { eventually } from "../support/eventually.ts";

Deno.test("the developer's loop", async (t) => {
  await using rig = await startRig({ synthetic: 3, dev: true, prepare: (app) => void (app.prefs.developer = false) });
  const { app, agent, app: { catalog } } = rig;
  const rewrite = (file, from, to) => {
    const path = join(rig.plugin, file);
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace(from, to));
  };

  await t.step("the developer switch asks first", async () => {
    using panel = app.openManager();
    for (const [answer, on] of [["cancel", false], ["ok", true]]) {
      app.answer = answer;
      panel.operate("Allow developer commands", true);
      assert.deepEqual([app.prefs.developer, panel.controls().at(-1).value], [on, on]);
    }
    await rig.told({ developer: true });
    assert.equal(app.dialogs.splice(0).length, 2);
  });

  await t.step("the plug-in's tests only read, unless asked, and then put everything back", async () => {
    const [photo] = catalog.photos;
    const state = () => [photo.raw.rating, photo.text.title ?? "", developSettings(photo), catalog.collections.length];
    const before = state();
    const reading = await agent.tool("run_plugin_tests");
    assert.deepEqual([reading.failed, catalog.undoSteps], [0, []]);
    const writing = await agent.tool("run_plugin_tests", { writes: true });
    assert.deepEqual([writing.failed, writing.passed, state()], [0, reading.passed + 14, before]);
    assert.deepEqual([catalog.photos.length, photo.snapshots, app.module], [3, [], "library"]);
    assert.match(Deno.readTextFileSync(writing.report), /^Lighthand .* Classic 15\.3[^]*\nSKIPPED: Denoise.*raw/);
  });

  await t.step("the report names an assumption that does not hold", async () => {
    const { viewFilter } = catalog;
    catalog.viewFilter = {};
    const { failed, report } = await agent.tool("run_plugin_tests");
    catalog.viewFilter = viewFilter;
    assert.equal(failed, 1);
    assert.match(Deno.readTextFileSync(report), /FAILED: The filter bar can be read.*expected boolean/);
  });

  await t.step("the Help menu runs the same tests", async () => {
    app.chooseMenu("Tests");
    await eventually(() => assert.match(app.dialogs[0].title, /\d\d passed, 0 failed/));
    app.dialogs.length = 0;
  });

  await t.step("eval_lua gives values and output, may yield, and names its errors", async () => {
    const code = `local c = import("LrApplication").activeCatalog()
      print("n", #c:getAllPhotos(), nil) return _PLUGIN.id, false, { a = { 1 } }, nil`;
    const values = ["dev.lighthand.lightroom", false, { a: [1] }, "nil"];
    assert.deepEqual(await agent.tool("eval_lua", { code }), { values, output: "n\t3\tnil" });
    assert.match(await agent.refusal("eval_lua", { code: 'print("so far")\nerror("boom")' }), /:2: boom\nso far/);
    assert.match(await agent.refusal("eval_lua", { code: "return +" }), /unexpected symbol/);
    await agent.tool("eval_lua", { code: "ran = true", dryRun: true });
    assert.equal(await app.evaluate("return ran"), undefined);
  });

  await t.step("reloading modules takes effect at the next command, and a typo changes nothing", async () => {
    const count = async () => (await agent.tool("doc_inspect")).counts.photos;
    rewrite("Search.lua", /return #\(params.view.*/, "return 42");
    rewrite("Filmstrip.lua", "return Filmstrip", "return Filmstrip(");
    assert.match(await agent.refusal("reload_plugin_modules"), /Filmstrip\.lua/);
    assert.equal(await count(), 3);
    rewrite("Filmstrip.lua", "return Filmstrip(", "return Filmstrip");
    assert((await agent.tool("reload_plugin_modules")).reloaded.includes("Search"));
    assert.equal(await count(), 42);
  });

  await t.step("get_logs has both logs and the last commands", async () => {
    const { plugin, server, commands } = await agent.tool("get_logs");
    assert.match(plugin.join(), /reload_modules failed/);
    assert.match(server.join(), /has registered/);
    assert(commands.some(({ action, state }) => action === "reload_modules" && state === "failed"));
  });

  await t.step("the plug-in refuses developer commands by itself", async () => {
    await rig.doorbellWorks();
    // The switch goes off with the command already on its way.
    app.machine.pause();
    const call = agent.refusal("eval_lua", { code: "ran = true" });
    await eventually(async () => assert.equal((await rig.state()).waiting, 1));
    app.prefs.developer = false;
    app.machine.resume();
    assert.match(await call, /Developer commands are off/);
  });
  rig.assertClean();
});
