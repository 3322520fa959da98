// The simulator models the SDK, not our plug-in: these plug-ins are built in other ways.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { eventually } from "../support/eventually.ts";
import { bareLightroom, FORCED, info } from "./bare.ts";

Deno.test("life cycle: Info.lua, init, reload and quit", async () => {
  await assert.rejects(bareLightroom({ "Info.lua": `import("LrTasks") ${info()}` }), /'import'/);
  await assert.rejects(bareLightroom({ "Info.lua": "return {}" }), /LrSdkVersion/);
  const init = `
    local prefs, LrTasks = import("LrPrefs").prefsForPlugin(), import("LrTasks")
    prefs.inits, prefs.enabled, prefs.sawOldGlobal, mine = (prefs.inits or 0) + 1, _PLUGIN.enabled, mine, true
    LrTasks.startAsyncTask(function() prefs.outlivedInit = true end)
    local name = "loop" .. prefs.inits
    import("LrFunctionContext").postAsyncTaskWithContext(name, function()
      while true do prefs[name] = true LrTasks.sleep(0.005) end
    end)`;
  {
    const files = { "Info.lua": info('LrInitPlugin = "Init.lua", LrForceInitPlugin = true'), "Init.lua": init };
    await using withoutMenu = await bareLightroom(files);
    assert.deepEqual(withoutMenu.app.prefs, {});
  }
  const quit = "return { LrShutdownFunction = function() end }";
  const files = { "Info.lua": info(`${FORCED}, LrShutdownApp = "Quit.lua"`), "Init.lua": init, "Quit.lua": quit };
  await using lightroom = await bareLightroom(files, { enabled: false });
  const { app, run } = lightroom;
  Deno.writeTextFileSync(join(app.plugin.path, "Late.lua"), "return {}");
  app.reload();
  await eventually(() => assert(app.prefs.loop1 && app.prefs.loop2));
  delete app.prefs.loop1;
  const expected = { inits: 2, enabled: false, sawOldGlobal: undefined, loop1: true, loop2: true };
  await eventually(() => assert.deepEqual(app.prefs, expected));
  await assert.rejects(run('require("Late")'), /Could not load toolkit script/);
  await app.quit({ patienceMs: 10 });
  assert.match(app.refusals.at(-1), /never called done/);
  assert.equal(app.dialogs.length, 1);
});

Deno.test("a plug-in that talks over a pair of sockets, logs and has a panel", async () => {
  const init = `
    local LrSocket, LrTasks, prefs = import("LrSocket"), import("LrTasks"), import("LrPrefs").prefsForPlugin()
    local log = import("LrLogger")("Other")
    log:info("mute") log:enable("logfile") log:infof("%d", 7)
    import("LrFunctionContext").postAsyncTaskWithContext("pair", function(context)
      local function bind(mode, onMessage)
        return LrSocket.bind({ functionContext = context, plugin = _PLUGIN, port = 0, mode = mode, onMessage = onMessage,
          onConnecting = function(_, port) prefs[mode] = port end, onError = function(_, err) prefs.err = err end })
      end
      local sender = bind("send")
      bind("receive", function(_, line)
        if line == "yield" then return LrTasks.sleep(0) end
        LrTasks.startAsyncTask(function()
          sender:send(line .. " " .. #import("LrApplication").activeCatalog():getAllPhotos() .. "\\n")
        end)
      end)
      while not prefs.third do LrTasks.sleep(0.01) end
      bind("receive")
      LrTasks.sleep(60)
    end)`;
  const panel = `return { sectionsForTopOfDialog = function(f, props)
    props.name = "from props"
    return {{ f:edit_field({ value = import("LrView").bind("name") }) }}
  end }`;
  const files = { "Info.lua": info(`${FORCED}, LrPluginInfoProvider = "P.lua"`), "Init.lua": init, "P.lua": panel };
  await using lightroom = await bareLightroom(files);
  const { app } = lightroom;
  await eventually(() => assert(app.prefs.send && app.prefs.receive));
  const clients = [];
  for (const port of [app.prefs.send, app.prefs.receive, app.prefs.receive]) {
    clients.push(connect(port, "127.0.0.1").on("error", () => {}));
    await once(clients.at(-1), "connect");
  }
  const [answers, first, second] = clients;
  second.write("never read\n");
  first.write("yield\nphotos\n");
  assert.equal(String(await once(answers, "data")), "photos 9\n");
  assert.match(app.crashes[0], /onMessage.*only wait from within a task/);
  assert.deepEqual(app.logs, ["Other: 7"]);

  app.faults.socketIdleMs = 10;
  app.prefs.third = true;
  await eventually(() => assert.equal(app.prefs.err, "timeout"));

  using manager = app.openManager();
  assert.equal(manager.controls()[0].value, undefined, "a binding without bind_to_object goes to the preferences");
  manager.operate("edit_field", "typed");
  assert.equal(app.prefs.name, "typed");
  for (const client of clients) client.destroy();
});

Deno.test("a control surface: sliders, observers, the selection, fields of its own and bound controls", async () => {
  const panel = `local LrBinding, bind = import("LrBinding"), import("LrView").bind
    return { sectionsForTopOfDialog = function(f, props)
      props.on, props.mode = true, "a"
      return {{ f:column({ bind_to_object = props,
        f:radio_button({ title = "B", value = bind("mode"), checked_value = "b" }),
        f:push_button({ title = "Both", enabled = LrBinding.andAllKeys("on", "ready") }),
        f:push_button({ title = "In B", enabled = LrBinding.keyEquals("mode", "b") }),
      }) }}
    end }`;
  const files = {
    "Info.lua": info('LrMetadataProvider = "M.lua", LrPluginInfoProvider = "P.lua"'),
    "M.lua": 'return { metadataFieldsForPhotos = {{ id = "note" }}, schemaVersion = 1 }',
    "P.lua": panel,
  };
  await using lightroom = await bareLightroom(files, { strict: false });
  const { app, run } = lightroom;
  const seen = await run(`
    local Develop, Selection, seen = import("LrDevelopController"), import("LrSelection"), { changes = 0 }
    Selection.selectFirstPhoto() Selection.nextPhoto() Selection.setRating(4) Selection.toggleRedLabel()
    seen.outsideDevelop = Develop.getValue("Exposure")
    import("LrApplicationView").switchToModule("develop")
    import("LrFunctionContext").callWithContext("watch", function(context)
      Develop.addAdjustmentChangeObserver(context, seen, function(it) it.changes = it.changes + 1 end)
      Develop.setValue("Exposure", select(2, Develop.getRange("Exposure")) + 1)
      import("LrTasks").sleep(0.02)
    end)
    Develop.increment("Contrast")
    catalog:withPrivateWriteAccessDo(function() photo:setPropertyForPlugin(_PLUGIN, "note", "x") end)
    import("LrTasks").sleep(0.02)
    seen.noted = #catalog:findPhotosWithProperty(_PLUGIN.id, "note")
    local log = import("LrLogger")("Surface")
    log:enable({ warn = "logfile" }) log:info("mute") import("LrLogger")("Surface"):quickf("warn")("%d", 1)
    return seen`);
  assert.deepEqual([seen, app.logs], [{ changes: 1, noted: 1 }, ["Surface: 1"]]);
  const expected = { raw: { rating: 4 }, colour: "red", develop: { Exposure2012: 5, Contrast2012: 5 } };
  assert.partialDeepStrictEqual(app.catalog.photos[1], expected);

  using manager = app.openManager();
  manager.operate("B", true);
  assert.deepEqual(manager.controls().slice(-2).map(({ enabled }) => enabled), [false, true]);
});

Deno.test("for another author's plug-in, what some have seen work does work", async () => {
  const files = {
    "Info.lua": info(`${FORCED}, LrShutdownApp = "Quit.lua"`),
    "Init.lua": 'import("LrTasks").startAsyncTask(function() import("LrPrefs").prefsForPlugin().alive = true end)',
    "Quit.lua": "",
  };
  await using lightroom = await bareLightroom(files, { strict: false });
  const { app, run } = lightroom;
  const seen = await run(`
    local Develop, Undo, seen = import("LrDevelopController"), import("LrUndo"), {}
    gate(function() photo:addKeyword(catalog:createKeyword("New", {}, true, nil, true)) end)
    seen.tags = photo:getFormattedMetadata("keywordTags")
    Undo.undo()
    seen.tagsUndone = photo:getFormattedMetadata("keywordTags")

    local filter = catalog:getCurrentViewFilter()
    filter.filtersActive, filter.minRating = true, 3
    catalog:setViewFilter(filter)
    seen.filtered = #catalog:getTargetPhotos()
    catalog:setViewFilter({})

    photo:rotateLeft()
    seen.orientation = photo:getDevelopSettings().orientation
    catalog:setSelectedPhotos(photo, {})
    import("LrApplicationView").switchToModule("develop")
    Develop.goToMasking()
    Develop.createNewMask("aiSelection", "sky")
    Develop.createNewMask("gradient")
    Develop.setValue("local_Exposure", 1)
    seen.masks = #Develop.getAllMasks()
    seen.stored = photo:getDevelopSettings().MaskGroupBasedCorrections[1].LocalExposure2012
    Develop.deleteMask(Develop.getSelectedMask())
    seen.masksLeft = #Develop.getAllMasks()
    return seen`);
  const tags = { tags: "Lucca, New", tagsUndone: "Lucca" };
  assert.deepEqual(seen, { ...tags, filtered: 2, orientation: "DA", masks: 1, stored: 0.25, masksLeft: 0 });
  await app.quit();
  assert.deepEqual([app.prefs.alive, app.refusals, app.dialogs], [true, [], []]);
});
