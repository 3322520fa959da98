import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AgentToken } from "../../bridge/link/agent_token.ts";
import { acceptWarning } from "../../bridge/link/warning.ts";
import { startRig } from "../lightroom/rig.ts";
import { httpAgent, stdioAgent } from "../support/agent.ts";
import { eventually } from "../support/eventually.ts";
import { scratchFolder } from "../support/scratch.ts";

Deno.test("only the right token is accepted, and only its hash is kept", () => {
  using folder = scratchFolder();
  assert(!new AgentToken(folder.path).accepts(""));
  const { token, tokenHash } = new AgentToken(folder.path).renew();
  assert.match(token, /^[0-9a-f]{64}$/);
  const accepted = [token, tokenHash, token.slice(1), ""].map((text) => new AgentToken(folder.path).accepts(text));
  assert.deepEqual(accepted, [true, false, false, false]);
});

Deno.test("the bridge's guards", async (t) => {
  const prepare = (app) => void delete app.prefs.warningAccepted;
  await using rig = await startRig({ synthetic: 2, prepare, connect: false, timing: { ping: 300 } });
  const { app, home, port } = rig;
  await eventually(async () => assert((await rig.state()).registered && app.passwords.token));
  await using relay = await stdioAgent(["--connect"], { home });
  const request = async (path, init) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, init);
    return { status: response.status, proof: response.headers.get("Lighthand-Server"), text: await response.text() };
  };
  const { secrets } = rig.runFile();

  await t.step("no agent is served until the warning is accepted, and one with proof is told why", async () => {
    assert.match(await relay.refusal("find_photos_in_catalog"), /not yet accepted.*Plug-in Manager.*lighthand setup/);
    assert.equal((await request("/v1/commands")).status, 403);
    acceptWarning(home);
    await rig.connect();
    assert.equal((await relay.tool("find_photos_in_catalog")).total, 2);
    assert.match((await rig.state()).lastAgentCall, /^\d{4}-/);
  });

  await t.step("the run file and the home folder are the user's alone", () => {
    const modes = ["", "logs", "lightroom", `run/${port}.json`].map((path) => statSync(join(home, path)).mode & 0o077);
    assert.deepEqual(modes, [0, 0, 0, 0]);
  });

  await t.step("only the plug-in's secret opens its routes, and only it earns the server's", async () => {
    const routes = [
      "POST bridge",
      "DELETE bridge",
      "GET commands",
      "POST commands/1/progress",
      "POST commands/1/result",
    ];
    for (const [method, route] of routes.map((line) => line.split(" "))) {
      for (const secret of ["", secrets.relay, secrets.server, app.passwords.token]) {
        const answer = await request(`/v1/agent/${route}`, { method, headers: { "Lighthand-Secret": secret } });
        assert.deepEqual(answer, { status: 401, proof: null, text: '{"error":"reregister"}' });
      }
    }
    const headers = { "Lighthand-Secret": secrets.plugin };
    assert.equal((await request("/v1/commands", { headers })).status, 403);
    const stale = await request("/v1/agent/commands", { headers });
    assert.deepEqual(stale, { status: 401, proof: secrets.server, text: '{"error":"reregister"}' });
    assert.equal((await request("/v1/agent/bridge", { method: "POST", headers, body: "{" })).status, 400);
    assert((await rig.state()).registered);
  });

  await t.step("anyone can ring the doorbell, and gains nothing", async () => {
    await rig.doorbellWorks();
    const socket = app.sockets.at(-1);
    socket.params.onMessage(socket, 'wake {"action":"eval_lua","params":{"code":"_G.rung = true"}}');
    socket.params.onMessage(socket, "_G.rung = true");
    await relay.tool("doc_inspect");
    assert.equal(await app.evaluate("return _G.rung"), undefined);
  });

  await t.step("New token cuts off HTTP clients, and not the relay", async () => {
    const old = app.passwords.token;
    {
      using panel = app.openManager();
      await eventually(() => panel.operate("New token"));
      await eventually(() => assert.notEqual(app.passwords.token, old));
    }
    assert.equal((await request("/v1/commands", { headers: { Authorization: `Bearer ${old}` } })).status, 403);
    await using renewed = await httpAgent({ url: rig.access.url, token: app.passwords.token });
    await renewed.tool("doc_inspect");
    await relay.tool("doc_inspect");
  });

  await t.step("read-only holds for the relay too, and still lets it show photos", async () => {
    const { set, photos: [{ id }] } = await relay.tool("find_photos_in_catalog");
    // The plug-in enforces it by itself, even while the server has not been told.
    app.faults.call = (name) => void (name === "Simulator.enterGate" && (app.prefs.readOnly = true));
    assert.match(await relay.refusal("update_photos", { id, rating: 5 }), /read-only.*not made/);
    app.faults.call = undefined;
    await rig.told({ readOnly: true });
    for (const [name, args] of [["update_photos", { id, rating: 5 }], ["run_plugin_tests", { writes: true }]]) {
      assert.match(await relay.refusal(name, args), /read-only.*Plug-in Manager/);
    }
    assert.equal((await relay.tool("update_photos", { id, rating: 5, dryRun: true })).changed, 1);
    assert.equal((await relay.tool("show_in_lightroom", { set })).shown, 2);
    assert.equal(app.calls.get("LrPhoto.setRawMetadata"), undefined);
  });

  await t.step("developer commands are neither listed nor run outside a .lrdevplugin", async () => {
    app.prefs.developer = true;
    await sleep(150);
    assert(!(await relay.client.listTools()).tools.some(({ name }) => name === "eval_lua"));
    assert.match(await relay.refusal("plugin.eval", { code: "return 1" }), /Developer commands are off/);
  });

  await t.step("no secret is in a log, a status, the preferences or a stored file", async () => {
    const stored = readdirSync(home, { recursive: true }).map((name) => join(home, name))
      .filter((path) => statSync(path).isFile() && !path.includes("/run/"));
    const said = JSON.stringify([await rig.state(), await relay.tool("get_status"), await relay.tool("get_logs")]) +
      JSON.stringify([app.prefs, app.commandLines]) + stored.map((path) => readFileSync(path, "latin1"));
    assert.match(said, /Starting the server.*has registered/);
    for (const secret of [...Object.values(secrets), app.passwords.token]) assert(!said.includes(secret));
  });

  await t.step("a program that takes the port after a crash can pose as the server to nobody", async () => {
    Object.assign(app.prefs, { readOnly: false });
    app.machine.pause();
    Deno.kill(rig.runFile().pid, "SIGKILL");
    const edits = [{ op: "metadata", uuid: app.catalog.photos[0].uuid, key: "title", value: "Forged" }];
    const params = { edits, reading: { uuids: [edits[0].uuid], wanted: {} } };
    const command = { id: "1", action: "change_catalog", title: "", params, catalog: app.catalog.path, deadline: 9e9 };
    const forge = (request) =>
      Response.json({ command, registration: "1", cancel: false, token: "x", tokenHash: "x" }, {
        headers: { "Lighthand-Server": request.headers.get("Lighthand-Secret") },
      });
    await using _ = await eventually(() => Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, forge));
    const { token } = app.passwords;
    app.machine.resume();
    await eventually(() => assert.match(app.prefs.state, /Another program holds port/));
    assert.deepEqual([app.catalog.photos[0].text.title, app.passwords.token], [undefined, token]);
    assert.match(await relay.refusal("get_status"), /not connected|Another program/);
  });
  assert.deepEqual([app.refusals, app.crashes], [[], []]);
});
