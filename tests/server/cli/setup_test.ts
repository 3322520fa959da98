import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { parse as parseToml } from "smol-toml";
import { isWarningAccepted, WARNING_TEXT } from "../../../bridge/link/warning.ts";
import { VERSION } from "../../../engine/version.ts";
import { SOURCE } from "../../../server/cli/setup/program.ts";
import { writeRunFile } from "../../../server/http/run_file.ts";
import { lighthand } from "../../support/lighthand.ts";
import { PROJECT } from "../../support/shared.ts";
import { isolatedEnv, scratchComputer, SUPPORT } from "./setup/scratch_computer.ts";

for (const os of ["darwin", "windows", "linux"]) {
  Deno.test(`on ${os}, every client is registered in its own file and form, once`, () => {
    using pc = scratchComputer(os);
    const [desktop, code] = [`${SUPPORT[os]}/Claude`, `${SUPPORT[os]}/Code/User`];
    for (const folder of [desktop, code, ".claude", ".cursor", ".lmstudio", ".codex"]) pc.folder(folder);
    const options = os === "linux" ? { library: pc.at("Photos") } : {};
    assert.equal(pc.setup(options).status, 0);

    const command = os === "linux" ? join(pc.computer.home, "program", "bin", "lighthand") : pc.program;
    assert.deepEqual(readFileSync(command), readFileSync(pc.computer.executable));
    const host = os === "linux" ? ["--library", pc.at("Photos")] : ["--connect"];
    const entry = { command, args: ["mcp", ...host, "--compact"] };
    const json = (path) => JSON.parse(pc.read(path));
    assert.deepEqual(json(`${desktop}/claude_desktop_config.json`), { mcpServers: { lighthand: entry } });
    assert.deepEqual(json(".claude.json"), { mcpServers: { lighthand: { type: "stdio", ...entry } } });
    assert.deepEqual(json(".cursor/mcp.json"), { mcpServers: { lighthand: { type: "stdio", ...entry } } });
    assert.deepEqual(json(`${code}/mcp.json`), { servers: { lighthand: { type: "stdio", ...entry } } });
    assert.deepEqual(json(".lmstudio/mcp.json"), { mcpServers: { lighthand: entry } });
    assert.deepEqual(structuredClone(parseToml(pc.read(".codex/config.toml"))), { mcp_servers: { lighthand: entry } });

    const before = pc.files();
    const again = pc.setup({ ...options, answer: () => assert.fail("asked again") });
    assert.deepEqual([again.status, again.said, pc.files()], [0, "There is nothing to change.", before]);

    const kept = pc.write(`${SUPPORT[os]}/Lighthand/libraries/one/library.db`, "mine");
    assert.equal(pc.setup({ remove: true }).status, 0);
    assert.deepEqual([existsSync(command), existsSync(pc.plugin), existsSync(kept)], [false, false, true]);
    assert.deepEqual(json(".cursor/mcp.json"), { mcpServers: {} });
    assert.equal(pc.read(".codex/config.toml"), "");
  });
}

Deno.test("clients are found where they were moved to, and told of a home that was moved", () => {
  using pc = scratchComputer("windows");
  const packaged = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude";
  for (const folder of [packaged, "a", "b", "c", "d/Code/User"]) pc.folder(folder);
  pc.write(".lmstudio-home-pointer", `${pc.at("c")}\n`);
  const moved = { CLAUDE_CONFIG_DIR: pc.at("a"), CODEX_HOME: pc.at("b"), APPDATA: pc.at("d") };
  Object.assign(pc.computer.env, moved, { LIGHTHAND_HOME: pc.computer.home });
  assert.equal(pc.setup().status, 0);
  for (
    const file of [`${packaged}/claude_desktop_config.json`, "a/.claude.json", "c/mcp.json", "d/Code/User/mcp.json"]
  ) {
    assert.deepEqual(Object.values(JSON.parse(pc.read(file)))[0].lighthand.env, { LIGHTHAND_HOME: pc.computer.home });
  }
  assert.match(pc.read("b/config.toml"), /LIGHTHAND_HOME/);
  assert.equal(JSON.parse(pc.read("d/Adobe/Lightroom/Modules/Lighthand.lrplugin/server.json")).home, pc.computer.home);
});

Deno.test("setup shows the warning and the changes first, and neither no nor --print changes anything", () => {
  using mac = scratchComputer();
  mac.folder(".cursor");
  let shown;
  assert.equal(mac.setup({ answer: (text) => (shown = text, false) }).status, 1);
  for (const part of [WARNING_TEXT, mac.plugin, mac.at(".cursor/mcp.json")]) assert(shown.includes(part), part);
  assert.equal(JSON.parse(mac.setup({ print: true }).printed).mcpServers.lighthand.command, mac.program);
  assert.equal(
    parseToml(mac.setup({ print: true, client: "codex" }).printed).mcp_servers.lighthand.command,
    mac.program,
  );
  assert.deepEqual(mac.files(), {});
  assert.equal(mac.setup({ answer: () => true }).status, 0);
  assert(isWarningAccepted(mac.computer.home));
});

Deno.test("a named client is the only one that is added or removed", () => {
  using mac = scratchComputer();
  mac.folder(".cursor");
  mac.folder(".lmstudio");
  mac.setup({ client: "LM Studio" });
  assert.deepEqual([".cursor", ".lmstudio"].map((it) => existsSync(mac.at(`${it}/mcp.json`))), [false, true]);
  mac.setup({ client: "lm-studio", remove: true });
  assert.deepEqual([/lighthand/.test(mac.read(".lmstudio/mcp.json")), existsSync(mac.program)], [false, true]);
});

Deno.test("an upgrade replaces what differs and deletes what is left over", () => {
  using pc = scratchComputer("windows");
  pc.setup();
  const fresh = Object.keys(pc.files()).sort();
  for (const name of ["Info.lua", "Retired.lua", "bin/lighthand.exe"]) writeFileSync(join(pc.plugin, name), "old");
  assert.match(pc.setup().said, /Done: Update the Lightroom plug-in/);
  assert.deepEqual(Object.keys(pc.files()).sort(), fresh);
  assert.match(readFileSync(join(pc.plugin, "Info.lua"), "utf8"), /LrSdkVersion/);
  assert.deepEqual(readFileSync(pc.program), readFileSync(pc.computer.executable));

  rmSync(pc.plugin, { recursive: true });
  const work = pc.write("checkout/Mine.lua", "mine");
  symlinkSync(pc.at("checkout"), pc.plugin, "junction");
  assert.throws(() => pc.setup(), /is a link\. Remove it/);
  assert.equal(pc.setup({ remove: true }).status, 0);
  assert(existsSync(work));
});

Deno.test("a user's own `program` folder and a checkout's plug-in are neither overwritten nor deleted", () => {
  using mac = scratchComputer();
  mac.write(`${SUPPORT.darwin}/Lighthand/program/wedding.pdf`, "mine");
  mac.write("checkout/plugin/Lighthand.lrplugin/Unfinished.lua", "mine");
  for (const name of SOURCE) mac.folder(`checkout/${name}`);
  const [before, modules] = [mac.files(), mac.at("checkout/plugin")];
  assert.throws(() => mac.setup({ library: mac.at("Photos") }), /did not put there.*LIGHTHAND_HOME/);
  assert.throws(() => mac.setup({ modules }), /did not put there.*--modules/);
  assert.equal(mac.setup({ modules, remove: true }).said, "There is nothing to change.");
  assert.deepEqual(mac.files(), before);
});

Deno.test("each obstacle gets a message with its fix", () => {
  using linux = scratchComputer("linux");
  assert.throws(() => linux.setup(), /macOS and Windows only.*setup --library/);
  assert.throws(() => linux.setup({ library: linux.write("a.jpg", "") }), /is a file/);

  using mac = scratchComputer();
  assert.throws(() => mac.setup({ client: "cursor" }), /Cursor was not found.*open it once/);
  assert.throws(() => mac.setup({ client: "emacs" }), /Unknown client "emacs".*codex/);
  assert.deepEqual(mac.files(), {});
  assert.match(mac.setup({ print: true }).said, /No MCP client was found[^]*Lightroom Classic has not been used/);

  mac.folder(".cursor");
  const inTheWay = mac.write(relative(mac.computer.userFolder, join(mac.plugin, "..")), "");
  const blocked = mac.setup();
  assert.equal(blocked.status, 1);
  assert.match(blocked.said, /Failed: Install the Lightroom plug-in[^]*See that you may write to/);
  assert(!existsSync(mac.at(".cursor/mcp.json")), "no client is pointed at a program that is not there");
  rmSync(inTheWay);

  using _holder = Deno.listen({ hostname: "127.0.0.1", port: mac.port });
  assert.match(mac.setup().said, new RegExp(`holds port ${mac.port}.*choose another port`));
  writeRunFile(mac.computer.home, { pid: Deno.pid, port: mac.port, version: "0.0.1", host: "lightroom" });
  assert.match(mac.setup().said, /0\.0\.1 is still running.*restart Lightroom/);
});

Deno.test("without a terminal, setup changes nothing unless given --yes", async () => {
  using pc = scratchComputer();
  const launch = { home: pc.computer.home, env: isolatedEnv(pc.computer.userFolder) };
  const { code, stderr } = await lighthand(["setup", "--library", pc.at("Photos")], launch);
  assert.deepEqual([code, pc.files()], [2, {}]);
  assert.match(stderr, /Add --yes/);
});

Deno.test("the plug-in and the npm package have the executable's version, and the package its source", () => {
  const read = (path) => readFileSync(join(PROJECT, path), "utf8");
  const [major, minor, revision] = VERSION.split(".");
  assert(
    read("plugin/Lighthand.lrplugin/Info.lua").includes(`major = ${major}, minor = ${minor}, revision = ${revision} }`),
  );
  const { version, files } = JSON.parse(read("package.json"));
  assert.deepEqual([version, files], [VERSION, SOURCE]);
});
