import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ACTIONS } from "../../bridge/link/protocol.ts";
import { VERSION } from "../../engine/version.ts";
import { DEFAULT_PORTS } from "../../server/http/run_file.ts";
import { bareLightroom } from "../lightroom/bare.ts";
import { PLUGIN } from "../lightroom/install.ts";
import { PROJECT } from "../support/shared.ts";

Deno.test("the server and the plug-in name the same actions, edits and steps", async () => {
  await using lightroom = await bareLightroom({}, { plugin: PLUGIN, enabled: false });
  const changing = await lightroom.run(`local marks = {}
    for name, action in pairs(require("Actions")) do marks[name] = action.changes or action.writes or false end
    return marks`);
  const expected = Object.entries(ACTIONS).map(([name, { changes = false }]) => [name, changes]);
  assert.deepEqual(changing, Object.fromEntries(expected));

  const source = readFileSync(join(PROJECT, "bridge", "link", "protocol.ts"), "utf8");
  for (const [type, module] of [["EditArguments", "Edits"], ["StepArguments", "Steps"]]) {
    const [declaration] = new RegExp(`interface ${type} \\{.*?\\n\\}`, "s").exec(source);
    const declared = [...declaration.matchAll(/^ {2}(\w+):/gm)].map(([, name]) => name);
    const handled = await lightroom.run(`local names = {}
      for name in pairs(require("${module}").OPERATIONS) do names[#names + 1] = name end
      return names`);
    assert.deepEqual(handled.sort(), declared.sort());
  }
});

Deno.test("the plug-in has the server's version and port, and the port is not LrGeniusAI's", async () => {
  await using lightroom = await bareLightroom({}, { plugin: PLUGIN, enabled: false });
  const { major, minor, revision } = lightroom.app.info.VERSION;
  const [version, port] = await lightroom.run('local it = require("Settings") return { it.VERSION, it.DEFAULT_PORT }');
  assert.deepEqual([version, `${major}.${minor}.${revision}`, port], [VERSION, VERSION, DEFAULT_PORTS.lightroom]);
  assert.notEqual(port, 19819);
});
