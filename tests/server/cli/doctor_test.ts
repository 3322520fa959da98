import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../../engine/version.ts";
import { diagnose } from "../../../server/cli/doctor.ts";
import { writeRunFile } from "../../../server/http/run_file.ts";
import { connection } from "../../lightroom/install.ts";
import { Lightroom } from "../../lightroom/lightroom.ts";
import { stdioAgent } from "../../support/agent.ts";
import { eventually } from "../../support/eventually.ts";
import { lighthand } from "../../support/lighthand.ts";
import { isolatedEnv, scratchComputer } from "./setup/scratch_computer.ts";

/** The scratch computer's executable is a shell script. */
const test = (name, work) => Deno.test(name, { ignore: Deno.build.os === "windows" }, work);
const check = (pc) => diagnose(pc.computer, { port: pc.port });
const link = (report, name) => report.links.find((it) => it.link === name);

async function assertFirstBroken(pc, name, pattern) {
  const report = await check(pc);
  assert.deepEqual([report.ok, report.links.find(({ state }) => state === "broken")?.link], [false, name]);
  assert.match(`${report.summary} Fix: ${report.fix}`, pattern);
}

test("setup in an empty home, then doctor with no client", async () => {
  using mac = scratchComputer();
  const { home, userFolder } = mac.computer;
  assert.equal(mac.setup().status, 0);
  const foreign = Object.keys(mac.files()).map(mac.at).filter((it) =>
    !it.startsWith(mac.plugin) && !it.startsWith(home)
  );
  assert.deepEqual(foreign, []);
  await assertFirstBroken(mac, "server", /not running.*Open Lightroom Classic/);

  await using app = new Lightroom({ folder: userFolder });
  app.prefs.port = mac.port;
  await app.launch(mac.plugin);
  const { token } = await connection(app);
  const report = await eventually(async () => {
    const report = await check(mac);
    assert.equal(link(report, "doorbell").state, "ok");
    return report;
  });
  assert.deepEqual(report.links.map(({ link, state }) => `${link} ${state}`), [
    ...["executable", "plug-in", "server", "port", "registration", "doorbell", "permissions"].map((it) => `${it} ok`),
    "clients note",
    "models note",
  ]);
  assert.match(report.summary, /side works, and no client has called/);

  mac.write(".cursor/mcp.json", '{"mcpServers": {"lighthand": {"env": {"KEY": "s3cret"}}}}');
  mac.setup();
  await using agent = await stdioAgent(["--connect"], { home });
  await agent.tool("get_status");
  const called = await check(mac);
  assert.match(link(called, "clients").says, /Registered with Cursor; the last call was at/);
  assert.equal(called.summary, "Lighthand's side works.");
  const { secrets } = JSON.parse(readFileSync(join(home, "run", `${mac.port}.json`), "utf8"));
  for (const secret of [token, ...Object.values(secrets), "s3cret", "O'Neil"]) {
    assert(!JSON.stringify(called).includes(secret));
  }

  rmSync(join(home, "warning-accepted.json"));
  await assertFirstBroken(mac, "permissions", /has not been accepted.*lighthand setup/);
  app.setEnabled(false);
  await eventually(() => assertFirstBroken(mac, "registration", /not registered.*Plug-in Manager/));
});

test("a missing, outdated or damaged plug-in is named", async () => {
  using pc = scratchComputer("windows");
  await assertFirstBroken(pc, "plug-in", /not in ~\/AppData\/Roaming\/Adobe\/Lightroom\/Modules.*lighthand setup/);
  const damage = [
    ["Info.lua", "VERSION = { major = 0, minor = 0, revision = 1 }", /version is 0\.0\.1/],
    ["bin/lighthand.exe", "#!/bin/sh\necho 0.0.2", /server is version 0\.0\.2/],
    ["server.json", '{"command": ["/nowhere/lighthand"]}', /cannot be started/],
    ["server.json", '{"home": "/elsewhere"}', /uses \/elsewhere/],
  ];
  for (const [file, text, pattern] of damage) {
    pc.setup();
    writeFileSync(join(pc.plugin, file), text);
    await assertFirstBroken(pc, "plug-in", pattern);
  }
});

test("a port in use, an older server and a stranger behind a stale run file are told apart", async () => {
  using mac = scratchComputer();
  mac.setup();
  const secrets = { plugin: "p", relay: "r", server: "s" };
  const leave = (version) =>
    writeRunFile(mac.computer.home, { pid: Deno.pid, port: mac.port, version, host: "lightroom", secrets });
  const remove = leave(VERSION);
  await assertFirstBroken(mac, "server", /not running/);
  const options = { hostname: "127.0.0.1", port: mac.port, onListen() {} };
  await using _stranger = Deno.serve(options, () => Response.json({ registered: true }));
  await assertFirstBroken(mac, "port", /Another program holds port.*choose another port/);
  leave("0.0.1");
  await assertFirstBroken(mac, "server", /0\.0\.1 is still running.*restart Lightroom/);
  remove();
  await assertFirstBroken(mac, "port", /Another program holds port/);
});

test("with a library, Lightroom's links are skipped and the others are still checked", async () => {
  using mac = scratchComputer();
  mac.folder(".cursor");
  mac.setup({ library: mac.at("Photos") });
  const report = await check(mac);
  assert.deepEqual([report.ok, report.host, link(report, "server").state], [true, "library", "skipped"]);
  mac.write(".codex/config.toml", 'key = "s3cret');
  await assertFirstBroken(mac, "clients", /^(?!.*s3cret).*line 1 is not valid TOML/);
  rmSync(mac.computer.home, { recursive: true });
  await assertFirstBroken(mac, "clients", /Cursor would start .* which is missing.*setup --library DIR cursor/);
  writeFileSync(mac.computer.home, "");
  await assertFirstBroken(mac, "executable", /cannot write to its home folder/);
});

test("the command line gives the report as JSON, and status 1 for a broken link", async () => {
  using pc = scratchComputer();
  const env = { ...isolatedEnv(pc.computer.userFolder), LIGHTHAND_MODELS: pc.at("gone") };
  const { code, stdout } = await lighthand(["doctor", "--json", "--port", `${pc.port}`], {
    home: pc.computer.home,
    env,
  });
  assert.equal(code, 1);
  assert.match(link(JSON.parse(stdout), "models").fix, /LIGHTHAND_MODELS names ~\/gone/);
  assert.deepEqual(pc.files(), {});
});
