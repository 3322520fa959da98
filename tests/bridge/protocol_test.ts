import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ACTIONS } from "../../bridge/protocol.ts";
import { bareLightroom } from "../lightroom/bare.ts";
import { PLUGIN } from "../lightroom/install.ts";
import { PROJECT } from "../support/shared.ts";

Deno.test("the server and the plug-in name the same actions and edits", async () => {
  await using lightroom = await bareLightroom({}, { plugin: PLUGIN, enabled: false });
  const changing = await lightroom.run(`local marks = {}
    for name, action in pairs(require("Actions")) do marks[name] = action.changes or action.writes or false end
    return marks`);
  const expected = Object.entries(ACTIONS).map(([name, { changes = false }]) => [name, changes]);
  assert.deepEqual(changing, Object.fromEntries(expected));

  const source = readFileSync(join(PROJECT, "bridge", "protocol.ts"), "utf8");
  const [declaration] = /interface EditArguments \{.*?\n\}/s.exec(source);
  const declared = [...declaration.matchAll(/^ {2}(\w+):/gm)].map(([, name]) => name);
  const handled = await lightroom.run(`local names = {}
    for name in pairs(require("Edits").OPERATIONS) do names[#names + 1] = name end
    return names`);
  assert.deepEqual(handled.sort(), declared.sort());
});
