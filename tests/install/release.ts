// Uses a release's files for macOS as a user would. The executable in them must be one that runs here:
//   deno task release FOLDER macos-apple=dist/lighthand
//   deno test -A --no-check tests/install/release.ts -- FOLDER
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { WARNING_VERSION } from "../../bridge/link/warning.ts";
import { VERSION } from "../../engine/version.ts";
import { connection } from "../lightroom/install.ts";
import { agentFrom, assertFirstEdit, newUser, openLightroom } from "./installed.ts";

function unpack(kind, folder) {
  execFileSync("unzip", ["-q", join(Deno.args[0], `lighthand-${VERSION}-macos-apple${kind}`), "-d", folder]);
  return folder;
}

Deno.test("the executable unpacks ready to run, beside its notices", () => {
  using user = newUser();
  unpack(".zip", user.at());
  assert.equal(execFileSync(user.at("lighthand"), ["--version"], { encoding: "utf8" }).trim(), VERSION);
  const notices = readFileSync(user.at("THIRD-PARTY-NOTICES.md"), "utf8");
  for (const name of ["wasm-vips", "libraw-wasm", "libheif-js", "dejavu-fonts-ttf", "onnxruntime-web", "LGPL-2.1"]) {
    assert(notices.includes(`\n## ${name}`), name);
  }
  assert(!notices.includes("playwright"));
});

Deno.test("the zipped plug-in and the bundle work together without setup, even with the run bit lost", async () => {
  using user = newUser();
  const plugin = join(unpack("-plugin.zip", user.at("Plug-ins")), "Lighthand.lrplugin");
  const bundle = unpack(".mcpb", user.at("Extension"));
  const { version, server } = JSON.parse(readFileSync(join(bundle, "manifest.json"), "utf8"));
  assert.equal(version, VERSION);
  for (const path of [join(plugin, "bin", "lighthand"), join(bundle, server.entry_point)]) chmodSync(path, 0o644);

  await using app = await openLightroom(plugin, user, { warningAccepted: WARNING_VERSION });
  await connection(app);
  const args = server.mcp_config.args.map((arg) => arg.replace("${__dirname}", bundle));
  // The simulator keeps its home folder where a Mac does.
  await using agent = await agentFrom({ ...server.mcp_config, args, env: { LIGHTHAND_HOME: user.launch.home } }, user);
  await assertFirstEdit(agent, app);
});
