import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runningServers } from "../../server/http/run_file.ts";
import { freePort } from "../lightroom/install.ts";
import { startRig, trap } from "../lightroom/rig.ts";
import { eventually } from "../support/eventually.ts";

Deno.test("a stalled Lightroom is named, and the write never runs later", async (t) => {
  await using rig = await startRig({ synthetic: 1, timing: { ping: 300, start: 900 } });
  const { app, agent } = rig;
  const [id] = await eventually(() => rig.ids());
  const staysUnrated = async () =>
    assert.equal((await eventually(() => agent.tool("get_photo_details", { id }))).photos[0].rating, 0);

  await t.step("paused with the write in its hands", async () => {
    app.faults.call = (name) => void (name === "Simulator.enterGate" && app.machine.pause());
    assert.match(await agent.refusal("update_photos", { id, rating: 5 }), /"Set rating" in \d s.*dialog.*not made/);
    app.faults.call = undefined;
    assert.match((await agent.tool("get_status")).note, /busy/);
    assert.match(await agent.refusal("list_collections"), /busy with "Set rating" for \d s/);
    app.machine.resume();
    await staysUnrated();
  });

  await t.step("behind a job, whose number is given", async () => {
    const { reached, release } = trap(app, "LrPhoto.createDevelopSnapshot");
    const slow = fetch(rig.access.url.replace("/mcp", "/v1/commands/snapshot.create"), {
      method: "POST",
      headers: { Authorization: `Bearer ${rig.access.token}`, "Content-Type": "application/json" },
      body: JSON.stringify({ id, name: "Slow" }),
    });
    await reached;
    const [, job] = /busy with ".*" for \d s. Wait for it with get_job, or cancel job (\d+)/
      .exec(await agent.refusal("list_collections"));
    release();
    await (await slow).text();
    assert.equal((await agent.tool("get_job", { id: Number(job) })).state, "done");
  });

  await t.step("behind a gate that stays busy", async () => {
    const release = app.holdGate();
    assert.match(await agent.refusal("update_photos", { id, rating: 5 }), /dialog.*not made/);
    release();
    await staysUnrated();
  });

  await t.step("behind the Plug-in Manager", async () => {
    const panel = app.openManager();
    assert.match(await agent.refusal("update_photos", { id, rating: 5 }), /Plug-in Manager: close it/);
    panel.close();
    await staysUnrated();
  });
  assert.equal(app.calls.get("LrPhoto.setRawMetadata"), undefined);
});

Deno.test("a doorbell that will not serve costs no call", async (t) => {
  const prepare = (app) => void (app.faults.socket = "mute");
  await using rig = await startRig({ synthetic: 1, timing: { ping: 200 }, prepare });
  const { app, agent } = rig;
  const answersWithoutDoorbell = async () => {
    assert.equal((await agent.tool("find_photos_in_catalog")).total, 1);
    assert.equal((await agent.tool("get_status")).doorbell, false);
  };

  await t.step("it reports no port", answersWithoutDoorbell);

  await t.step("it fails to open, and is tried again", async () => {
    app.faults.socket = "busy";
    const tries = app.sockets.length;
    await eventually(() => assert(app.sockets.length > tries));
    await answersWithoutDoorbell();
    app.faults.socket = undefined;
    await rig.doorbellWorks();
  });

  await t.step("a stranger holds it", async () => {
    // The plug-in's registrations are lost until the stranger is in.
    app.faults.http = ({ body }) => body?.includes('"doorbell"') ? "lose request" : undefined;
    const known = app.sockets.length;
    app.reload();
    const socket = await eventually(() => (assert(app.sockets[known]?.port), app.sockets[known]));
    using _stranger = await Deno.connect({ hostname: "127.0.0.1", port: socket.port });
    app.faults.http = undefined;
    await eventually(() => assert(socket.clients.length === 2 || socket.closed));
    const { doorbell } = await agent.tool("get_status");
    assert(!doorbell || socket.closed, "the status claims a doorbell that the stranger holds");
    assert.equal((await agent.tool("find_photos_in_catalog")).total, 1);
    await rig.doorbellWorks();
  });
  rig.assertClean();
});

Deno.test("quitting is never delayed, and the server notices", async (t) => {
  await using rig = await startRig({ synthetic: 1, timing: { grace: 800, alone: 1500, silence: 6000 } });
  const { app, agent } = rig;
  const [id] = await rig.ids();
  // With no time allowed, any hook that waits would be refused and show a dialog.
  const quit = () => app.quit({ patienceMs: 0 });

  await t.step("with the server up, a call in flight fails as not connected", async () => {
    await rig.doorbellWorks();
    const { reached } = trap(app, "LrPhoto.setRawMetadata");
    const call = agent.refusal("update_photos", { id, rating: 5 });
    await reached;
    await quit();
    assert.match(await call, /not connected.*not known whether/);
    assert.match(await agent.refusal("get_status"), /not connected/);
  });

  await t.step("without a doorbell, the broken long poll tells", async () => {
    app.faults.socket = "mute";
    await app.launch();
    await eventually(() => agent.tool("doc_inspect"));
    assert.match(await agent.refusal("undo"), /nothing to undo/);
    await sleep(100);
    await quit();
    await eventually(async () => assert(!(await rig.state()).registered), 5000);
  });

  await t.step("without a doorbell and in the middle of a change, the broken watch tells", async () => {
    await app.launch();
    await eventually(() => agent.tool("doc_inspect"));
    const { reached } = trap(app, "LrPhoto.setRawMetadata");
    const call = agent.refusal("update_photos", { id, rating: 5 });
    await reached;
    await sleep(100);
    app.crash();
    // Had the server waited out the silence, it would blame a dialog.
    assert.match(await call, /not connected.*not known whether/);
  });

  await t.step("with the server hung", async () => {
    await app.launch();
    await eventually(() => agent.tool("doc_inspect"));
    await sleep(100);
    const { pid } = rig.runFile();
    Deno.kill(pid, "SIGSTOP");
    await quit();
    Deno.kill(pid, "SIGCONT");
  });

  await t.step("the server exits after a while alone; and quitting with it gone", async () => {
    await eventually(() => assert(!existsSync(join(rig.home, "run", `${rig.port}.json`))));
    Deno.writeTextFileSync(join(rig.plugin, "server.json"), JSON.stringify({ home: rig.home }));
    await app.launch();
    await eventually(() => assert.match(app.prefs.state, /The server is missing: .*bin\/lighthand/));
    await quit();
  });
  rig.assertClean();
});

Deno.test("what keeps the bridge from starting is named, with the fix", async (t) => {
  let stranger;
  const heard = [];
  const prepare = (_, { port }) => {
    stranger = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, async (request) => {
      heard.push(`${request.method} ${await request.text()}`);
      return Response.json({ registered: true });
    });
  };
  await using rig = await startRig({ prepare, connect: false });
  const { app } = rig;

  await t.step("another program holds the port", async () => {
    await using _ = stranger;
    using panel = app.openManager();
    await eventually(() => assert.match(panel.text(), new RegExp(`Another program holds port ${rig.port}. Choose`)));
    assert.deepEqual(new Set(heard), new Set(["GET "]), "the stranger learns nothing of the catalog");
    panel.operate("edit_field", String(rig.port = freePort()));
  });

  await t.step("a move to another port leaves no server behind for relays to find", async () => {
    await rig.connect();
    using panel = app.openManager();
    panel.operate("edit_field", String(rig.port = freePort()));
    await eventually(() => assert.deepEqual(runningServers(rig.home).map(({ port }) => port), [rig.port]));
  });

  await t.step("the plug-in and the server differ in version, even after the old server has made way", async () => {
    const agent = await rig.connect();
    const { pid, version } = rig.runFile();
    const file = join(rig.plugin, "Settings.lua");
    Deno.writeTextFileSync(file, Deno.readTextFileSync(file).replace(/VERSION = "\d+/, 'VERSION = "99'));
    app.reload();
    await eventually(async () =>
      assert(rig.runFile().pid !== pid && (await rig.state()).versions.plugin.startsWith("99"))
    );
    const both = new RegExp(`plug-in is version 99.*server is ${version}.*lighthand setup`);
    await eventually(() => assert.match(app.prefs.state, both));
    assert.match(await agent.refusal("get_status"), both);
  });
  rig.assertClean();
});
