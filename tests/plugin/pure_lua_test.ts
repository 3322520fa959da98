import assert from "node:assert/strict";
import * as fc from "fast-check";
import { WARNING_TEXT, WARNING_VERSION } from "../../bridge/link/warning.ts";
import { bareLightroom } from "../lightroom/bare.ts";
import { PLUGIN } from "../lightroom/install.ts";
import { parseWindowsLine } from "../lightroom/sdk/processes.ts";

Deno.test("the plug-in's pure Lua", async (t) => {
  await using lightroom = await bareLightroom({}, { plugin: PLUGIN, enabled: false });
  const { app } = lightroom;
  const lua = async (code) => {
    const fn = await app.evaluate(`return ${code}`);
    return (...args) => fn(...args)[0];
  };

  await t.step("a disabled plug-in starts nothing", () => assert.equal(app.prefs.startedAt, undefined));

  for (const [name, test] of await app.evaluate('return require("UnitTests").cases')) {
    await t.step(name, () => void test());
  }

  await t.step("it agrees with the server on the warning", async () => {
    const warning = await app.evaluate('return require("Warning")');
    assert.deepEqual([warning.VERSION, warning.TEXT], [WARNING_VERSION, WARNING_TEXT]);
  });

  await t.step("its home is the platform's usual one", async () => {
    const home = (lightroom) => lightroom.app.evaluate('return require("Files").home()');
    await using windows = await bareLightroom({}, { plugin: PLUGIN, enabled: false, platform: "windows" });
    assert.equal(await home(lightroom), `${app.folder}/Library/Application Support/Lighthand`);
    assert.equal(await home(windows), `${windows.app.folder}/AppData/Roaming/Lighthand`);
  });

  await t.step("any JSON without null or {} comes back the same", async () => {
    const echo = await lua('function(text) local Json = require("Json") return Json.encode(Json.decode(text)) end');
    const text = fc.string({ unit: "binary" });
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(text, fc.boolean(), fc.double({ noNaN: true, noDefaultInfinity: true })),
        fc.array(tie("value")),
        fc.dictionary(text, tie("value"), { minKeys: 1 }),
      ),
    }));
    const property = fc.asyncProperty(value, (data) => {
      const json = JSON.stringify(data);
      const escaped = json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
      for (const form of [json, escaped]) assert.deepEqual(JSON.parse(echo(form)), JSON.parse(json));
    });
    await fc.assert(property, { seed: 51, numRuns: 300 });
  });

  await t.step("any path stays one word, for cmd.exe and for sh", async () => {
    const [detached, join] = [await lua('require("Shell").detached'), await lua('require("Shell").join')];
    const word = fc.string({ unit: fc.constantFrom(..." '`$&|<>^%\\;(é写!*A"), minLength: 1 });
    const words = await fc.sample(word, { seed: 52, numRuns: 200 });
    for (const path of words.map((it) => `C:\\${it}`)) {
      assert.deepEqual(parseWindowsLine(detached([path, path], path, true), { A: "expanded" }).argv, [path, path]);
    }
    const { stdout } = await new Deno.Command("sh", { args: ["-c", `printf '%s\\n' ${join(words)}`] }).output();
    assert.equal(new TextDecoder().decode(stdout), words.join("\n") + "\n");
  });
});
