// The simulator is the only Lightroom that we have, so its own strictness and silence are tested.
import assert from "node:assert/strict";
import { bareLightroom } from "./bare.ts";
import { parseWindowsLine } from "./sdk/processes.ts";

const YIELD = /Yielding is not allowed within a C or metamethod call/;
const MISSING = /a nil value/;
const search = (rule) => `return #catalog:findPhotos({ searchDesc = ${rule} })`;
const exporting = (settings) => `
  local session = import("LrExportSession")({ photosToExport = { photo }, exportSettings = { ${settings} } })
  session:doExportOnCurrentTask()`;

const REFUSED = [
  ["local x = 1 // 2", /unexpected symbol/],
  ["goto done ::done::", /'=' expected/],
  ...["print", "setfenv", "getfenv", "xpcall", "module", "collectgarbage", "newproxy", "os.getenv", "os.execute"]
    .concat("table.getn", "debug.traceback", "coroutine.yield", "package.loadlib")
    .map((name) => [`${name}()`, MISSING]),
  ['require("sub/Module")', /invalid characters in script name/],
  ['require("sub.Module")', /invalid characters in script name/],
  ['import("LrJson")', /Could not find namespace/],
  ['assert(pcall(function() photo:getRawMetadata("uuid") end))', YIELD],
  ['table.sort({ 1, 2 }, function() return photo:getRawMetadata("isVideo") end)', YIELD],
  ['return setmetatable({}, { __index = function() return photo:getRawMetadata("uuid") end }).x', YIELD],
  ['string.gsub("a", "a", function() import("LrTasks").yield() end)', YIELD],
  ['pcall(function() ok, e = import("LrTasks").pcall(import("LrTasks").sleep, 0) end) error(e)', YIELD],
  ['require("Yields")', YIELD],
  ...["LrFileUtils.writeFile", "LrFileUtils.isDirectory", "LrFileUtils.extension", "LrStringUtils.split"]
    .concat("LrPasswords.delete", "LrApplicationView.getActiveModule")
    .map((name) => [`import("${name.replace(".", '").')}()`, MISSING]),
  ...["createVirtualCopy", "resetDevelopSettings"].map((name) => [`photo:${name}()`, MISSING]),
  ...["setName", "delete"].map((name) => [`catalog:getKeywords()[1]:${name}("x")`, MISSING]),
  ['photo:setRawMetadata("rating", 1)', /within withWriteAccessDo/],
  ["photo:applyDevelopSettings({})", /within withWriteAccessDo/],
  ['catalog:withPrivateWriteAccessDo(function() photo:setRawMetadata("rating", 1) end)', /within withWriteAccessDo/],
  ["gate(function() gate(function() end, { timeout = 1 }) end)", /nested/],
  ['gate(function() catalog:createCollection("New"):getName() end)', /Can't get collection information/],
  ['gate(function() catalog:createKeyword("B", {}, true, catalog:createKeyword("A", {}, true)) end)', /'format'/],
  ['gate(function() catalog:createKeyword("A", {}, true) catalog:createKeyword("a", {}, true) end)', /assertion/],
  ['gate(function() catalog:createKeyword("a, b") end)', /Invalid keyword/],
  ['photo:getRawMetadata("title")', /Unknown key: "title"/],
  ['catalog:batchGetFormattedMetadata({ photo }, { "fileName", "uuid" })', /Unknown key: "uuid"/],
  ['gate(function() photo:setRawMetadata("keywords", {}) end)', /Unknown key/],
  ['gate(function() photo:setRawMetadata("rating", 0) end)', /Invalid rating: 0/],
  ['gate(function() photo:addKeyword("Rome") end)', /Expected an LrKeyword/],
  [
    'gate(function() catalog:createSmartCollection("S", { criteria = "pick", operation = "==", value = 1 }):addPhotos({ photo }) end)',
    /smart collection/,
  ],
  ['gate(function() photo:applyDevelopSettings({ ToneCurvePV2012 = "0, 0" }) end)', /table expected/],
  ["catalog:setSelectedPhotos(nil, {})", /assertion/],
  [search('{ criteria = "captureTime", operation = ">=", value = "2026-01-01" }'), /would hang/],
  [search('{ criteria = "captureTime", operation = "==", value = "2026-02-30" }'), /would hang/],
  [search("{}"), /would hang/],
  [search('{ criteria = "title", operation = "empty" }'), /has no value/],
  ['assert(io.open(_PLUGIN.path .. "/Zoë.txt", "w"))', /No such file/],
  ['dofile(_PLUGIN.path .. "/Zoë.lua")', /cannot open/],
  ["catalog:withReadAccessDo(function() catalog:getTargetPhotos() end)", /would hang/],
  [exporting('LR_export_destinationType = "tempFolder"'), /tempFolder/],
  [
    `import("LrFunctionContext").callWithContext("x", function(context) ended = context end)
     import("LrProgressScope")({ title = "x", functionContext = ended })`,
    /context has ended/,
  ],
  [
    `import("LrFunctionContext").callWithContext("x", function(context)
       socket = import("LrSocket").bind({ functionContext = context, plugin = _PLUGIN, port = 0, mode = "send" })
     end)
     socket:send("late")`,
    /closed/,
  ],
  ['photo:getPropertyForPlugin(_PLUGIN, "undeclared")', /not declared/],
  ['import("LrView").osFactory():edit_text({})', MISSING],
];

const SILENT = [
  ["return select(2, pcall(function() return #catalog:getAllPhotos() end))", 0],
  ["return #catalog:getTargetPhotos()", 9],
  ['return photo:getRawMetadata("colorNameForLabel")', "gray"],
  ["gate(function() photo:applyDevelopSettings({ Bogus = 1 }) end) return photo:getDevelopSettings().Bogus", undefined],
  ["gate(function() photo:applyDevelopSettings({ Texture = 900 }) end) return photo:getDevelopSettings().Texture", 900],
  [
    `catalog:setSelectedPhotos(photo, {}) import("LrApplicationView").switchToModule("develop")
     import("LrTasks").sleep(0.15)
     gate(function() photo:applyDevelopSettings({ Exposure2012 = 9, Dehaze = 900 }) end)
     return { photo:getDevelopSettings().Exposure2012, photo:getDevelopSettings().Dehaze }`,
    [5, 0],
  ],
  ["gate(function() photo:applyDevelopSettings({ Tint = 50 }) end) return photo:getDevelopSettings().Tint", 8],
  [
    'gate(function() photo:setRawMetadata("rating", 2) seen = photo:getRawMetadata("rating") end) return seen',
    undefined,
  ],
  [
    `import("LrTasks").pcall(gate, function() photo:setRawMetadata("rating", 5) error("x") end)
     return photo:getRawMetadata("rating")`,
    2,
  ],
  ['gate(function() taken = catalog:createKeyword("FAMILY", {}, true, nil, false) end) return taken', false],
  ['for _ = 1, 2 do gate(function() saved = photo:createDevelopSnapshot("S", false) end) end return saved', false],
  [search('{ criteria = "captureTime", operation = ">", value = "2026-06-29T00:00:00Z" }'), 0],
  [search('{ criteria = "rating", operation = ">=", value = 0 }'), 5],
  ['local p = import("LrPrefs").prefsForPlugin() p.a = { b = 1 } p.a.b = 2 return { p.a.b, next(p) == nil }', [
    1,
    true,
  ]],
  ['return import("LrHttp").get("http://127.0.0.1:1/", {}, "5")', undefined],
  ['return select(2, import("LrHttp").get("no url")).error.errorCode', "badURL"],
];

Deno.test("the simulator refuses what Lightroom refuses", async () => {
  const files = { "sub/Module.lua": "return {}", "Yields.lua": 'import("LrTasks").yield()' };
  await using lightroom = await bareLightroom(files, { platform: "windows" });
  const { app, run } = lightroom;
  for (const [code, error] of REFUSED) await assert.rejects(async () => await run(code), error, code);
  await assert.rejects(app.evaluate('import("LrTasks").sleep(0)', { task: false }), /only wait from within a task/);

  const original = app.catalog.photos[0].path = `${app.folder}/a.jpg`;
  Deno.writeTextFileSync(original, "");
  const onto =
    `LR_export_destinationPathPrefix = "${app.folder}", LR_export_useSubfolder = false, LR_renamingTokensOn = false`;
  await assert.rejects(run(exporting(onto)), /hang Lightroom on a dialog/);

  app.holdGate();
  await assert.rejects(run("gate(function() end)"), /blocked by another write access call/);
  assert.deepEqual(await run("return { gate(function() ran = true end, { timeout = 0.01 }), ran }"), ["aborted"]);
});

Deno.test("the simulator is silent where Lightroom is", async () => {
  await using lightroom = await bareLightroom();
  for (const [code, expected] of SILENT) assert.deepEqual(await lightroom.run(code), expected, code);
});

Deno.test("the model of cmd.exe breaks what cmd.exe would", () => {
  const argv = (line) => parseWindowsLine(line, { TEMP: "C:\\T" }).argv;
  assert.deepEqual(argv('"start /b "" "C:\\a b.exe" "%temp%""'), ["C:\\a b.exe", "C:\\T"]);
  assert.deepEqual(argv('start /b "C:\\a.exe" serve'), ["serve"]);
  assert.notEqual(argv('"C:\\a b.exe" "x y"')[0], "C:\\a b.exe");
  assert.throws(() => argv("a.exe R&D"), /would break/);
  assert.throws(() => argv('a.exe "C:\\dir\\"'), /backslash/);
});
