import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WARNING_TEXT } from "../../bridge/link/warning.ts";
import { startRig } from "../lightroom/rig.ts";
import { eventually } from "../support/eventually.ts";
import { lighthandCommand } from "../support/lighthand.ts";

const userName = "Zoë O'Brien’s R&D (100%) $HOME";

/** Puts a stand-in for the bundled executable in the plug-in's folder. On a Mac it has lost its run bit. */
function bundle(app, { plugin, home }) {
  const { command, args } = lighthandCommand([]);
  const [name, mode] = app.platform === "mac" ? ["lighthand", 0o644] : ["lighthand.exe", 0o755];
  mkdirSync(join(plugin, "bin"));
  writeFileSync(join(plugin, "bin", name), `#!/bin/sh\nexec '${[command, ...args].join("' '")}' "$@"\n`, { mode });
  writeFileSync(join(plugin, "server.json"), JSON.stringify({ home }));
  delete app.prefs.warningAccepted;
}

for (const platform of ["mac", "windows"]) {
  Deno.test(`on ${platform}, the bundled server starts from an awkward path, and the panel works`, async (t) => {
    await using rig = await startRig({ platform, userName, prepare: bundle, connect: false });
    const { app } = rig;
    using panel = app.openManager();
    const copied = async (button) => {
      app.clipboard = "";
      await eventually(() => panel.operate(button));
      return await eventually(() => (assert(app.clipboard), app.clipboard));
    };

    await t.step("it shows the state and a masked token while the Plug-in Manager stays open", async () => {
      await eventually(() => assert.match(panel.text(), /^On\..*accept the warning[^]*•••/));
      assert(!JSON.stringify(panel.controls()).includes(app.passwords.token));
      assert.doesNotMatch(panel.text(), /developer/);
      assert.deepEqual(app.progressBars, []);
    });

    await t.step("copying a set-up brings up the warning until it is accepted", async () => {
      app.answer = "cancel";
      panel.operate("Cursor");
      await eventually(() => assert.equal(app.dialogs[0].text, WARNING_TEXT));
      assert.deepEqual([app.clipboard, app.prefs.warningAccepted], ["", undefined]);
      app.answer = "ok";
      for (const client of ["Cursor", "Claude Desktop", "LM Studio"]) {
        assert.deepEqual(JSON.parse(await copied(client)).mcpServers.lighthand, {
          command: join(rig.plugin, "bin", platform === "mac" ? "lighthand" : "lighthand.exe"),
          args: ["mcp", "--connect", "--compact"],
          env: { LIGHTHAND_HOME: rig.home },
        });
      }
      assert.match(await copied("Claude Code"), /^claude mcp add lighthand .* -- .*Zoë.* mcp --connect --compact$/);
      assert.equal(app.dialogs.length, 2);
      await rig.told({ warningAccepted: true });
    });

    await t.step("the token is copied by way of no command line, and leaves no file", async () => {
      if (platform === "mac") assert.equal(await copied("Copy"), app.passwords.token);
      else {
        // Lua cannot write a file under this user name on Windows.
        panel.operate("Copy");
        await eventually(() => assert.equal(app.dialogs.at(-1).text, app.passwords.token));
      }
      assert(!app.commandLines.join().includes(app.passwords.token));
      await eventually(() =>
        assert.deepEqual(readdirSync(join(rig.home, "logs")).sort(), ["plugin.log", "server.log"])
      );
    });

    await t.step("the switches reach the server, and a bad port is refused", async () => {
      panel.operate("Read-only", true);
      await rig.told({ readOnly: true });
      panel.operate("edit_field", "80a");
      assert.deepEqual([app.prefs.port, app.dialogs.at(-1).title], [rig.port, "Error"]);
      panel.operate("Let agents connect", false);
      await eventually(async () => assert.match((await rig.state()).closedBecause, /user stopped/));
      await eventually(() => assert.match(panel.text(), /^Off\./));
    });
    assert.deepEqual([app.refusals, app.crashes], [[], []]);
  });
}

Deno.test("under a Windows user name with accents, previews, logs and reloading work without Lua's own files", async () => {
  await using rig = await startRig({ platform: "windows", userName: "Zoë", files: 1, dev: true });
  const { app, agent } = rig;
  const [id] = await rig.ids();
  await agent.image("view_photo", { id });
  await agent.tool("update_photos", { id, rating: 3 });
  await eventually(async () => assert.match((await agent.tool("get_logs")).plugin.join(), /Starting.*Set rating/));
  await agent.tool("reload_plugin_modules");
  assert.deepEqual([app.exports, app.prefs.lastAnswer], [[], undefined]);
  rig.assertClean();
});
