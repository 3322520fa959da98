import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runningServers } from "../../server/http/run_file.ts";
import { addSynthetic } from "../lightroom/fill.ts";
import { startRig, trap } from "../lightroom/rig.ts";
import { newCatalog } from "../lightroom/sdk/catalog.ts";
import { addPreset } from "../lightroom/sdk/develop.ts";
import { stdioAgent } from "../support/agent.ts";
import { eventually } from "../support/eventually.ts";

const WORKER_POLL_SECONDS = 0.02;

const rate = (agent, id, rating) => agent.tool("update_photos", { id, rating });

Deno.test("the bridge recovers", async (t) => {
  await using rig = await startRig({ synthetic: 4, timing: { ping: 250, quiet: 300 } });
  const { app, agent } = rig;
  const [photo] = app.catalog.photos;
  const [id] = await rig.ids();

  await t.step("the loop outlives init, and registers before it binds its socket", async () => {
    const order = [...app.calls.keys()];
    assert(order.indexOf("LrHttp.post") < order.indexOf("Simulator.bindSocket"));
    await rig.doorbellWorks();
  });

  await t.step("a ring starts the work by itself, while the worker sleeps", async () => {
    const woken = Promise.withResolvers();
    let asleep = false;
    app.faults.call = (name, [seconds]) => {
      if (name !== "Simulator.sleep" || seconds !== WORKER_POLL_SECONDS) return;
      asleep = true;
      return woken.promise;
    };
    await eventually(() => assert(asleep));
    assert.equal((await agent.tool("get_photo_details", { id })).photos[0].id, id);
    app.faults.call = undefined;
    woken.resolve();
  });

  await t.step("two relays interleave their calls on one server", async () => {
    const [one, other] = await Promise.all([1, 2].map(() => stdioAgent(["--connect"], { home: rig.home })));
    await using _one = one, _other = other;
    const ids = await rig.ids();
    const answers = await Promise.all(
      [...ids, ...ids.toReversed()].map((id, at) => [one, other][at % 2].tool("get_photo_details", { id })),
    );
    assert.deepEqual(answers.map(({ photos }) => photos[0].id), [...ids, ...ids.toReversed()]);
    assert.equal(runningServers(rig.home).length, 1);
  });

  await t.step("a killed server is started again, with onClosed withheld; token and undo survive", async () => {
    await agent.tool("update_photos", { id, rating: 4, title: "Agent", city: "Pisa" });
    photo.text.title = "The user's own";
    app.faults.withholdOnClosed = true;
    await rig.killServer();
    const { left } = await agent.tool("undo");
    assert.deepEqual([photo.raw.rating, photo.text.city, photo.text.title], [undefined, "", "The user's own"]);
    assert.deepEqual(left.map(({ what }) => what), ["title"]);
    await rig.doorbellWorks();
    app.faults.withholdOnClosed = false;
  });

  await t.step("a write whose answer died with the server is settled at the next registration", async () => {
    const { reached, release } = trap(app, "LrPhoto.setRawMetadata");
    await using relay = await stdioAgent(["--connect"], { home: rig.home });
    const call = relay.refusal("update_photos", { id, rating: 2 });
    await reached;
    await rig.killServer();
    release();
    assert.match(await call, /may or may not have been made/);
    await eventually(async () => assert.equal((await agent.tool("doc_inspect")).undo, "Set rating"));
    await agent.tool("undo");
    assert.equal(photo.raw.rating, undefined);
  });

  await t.step("long polling takes over from a deaf doorbell, which is replaced with growing pauses", async () => {
    await rig.doorbellWorks();
    // The plug-in's own count of failures and reading of the clock, from which it decided on each new socket.
    const bound = [];
    const noteBell = async () => {
      bound.push(await app.evaluate('local bell = require("Bridge").bell return { bell.failures, bell.since }'));
    };
    app.faults.call = (name) => void (name === "Simulator.bindSocket" && queueMicrotask(noteBell));
    app.faults.socket = "deaf";
    await eventually(async () => assert(!(await rig.state()).doorbell));
    assert.equal((await rate(agent, id, 3)).changed, 1);
    await eventually(() => assert(bound.length >= 3));
    app.faults.socket = undefined;
    const [failures, seconds] = [0, 1].map((part) => bound.slice(0, 3).map((bell) => bell[part]));
    assert.deepEqual(failures, [1, 2, 3]);
    assert(seconds[1] - seconds[0] >= 4 * 0.25 && seconds[2] - seconds[1] >= 6 * 0.25, `${seconds}`);
    await rig.doorbellWorks();
  });

  await t.step("after a reload the newest loop wins, and a change under way is answered", async () => {
    const { reached, release } = trap(app, "LrPhoto.setRawMetadata");
    const call = rate(agent, id, 5);
    await reached;
    app.reload({ shutdown: false });
    await sleep(200);
    release();
    assert.equal((await call).changed, 1);
    await rig.doorbellWorks();
    assert.equal(app.sockets.filter(({ closed }) => !closed).length, 1);
  });

  await t.step("an older loop that registers is told that it is superseded", async () => {
    const facts = { version: rig.runFile().version, lightroom: "14", startedAt: 1, readOnly: false, developer: false };
    const response = await fetch(`http://127.0.0.1:${rig.port}/v1/agent/bridge`, {
      method: "POST",
      headers: { "Lighthand-Secret": rig.runFile().secrets.plugin },
      body: JSON.stringify(facts),
    });
    assert.deepEqual([response.status, await response.json()], [409, { error: "superseded" }]);
    assert.equal((await rate(agent, id, 1)).changed, 1);
  });

  await t.step("opening the Plug-in Manager three times leaves the registration and the command", async () => {
    const registrations = new Set();
    app.faults.http = ({ headers }) => void registrations.add(headers.get("Lighthand-Registration"));
    const { reached, release } = trap(app, "LrPhoto.setRawMetadata");
    const call = rate(agent, id, 2);
    await reached;
    for (let time = 0; time < 3; time++) {
      using _ = app.openManager();
      await sleep(70);
    }
    release();
    assert.equal((await call).changed, 1);
    assert.equal(registrations.size, 1);
  });

  await t.step("a cancelled call leaves the queue, and its write never runs", async () => {
    const release = app.holdGate();
    const [cancel, gates] = [new AbortController(), app.calls.get("Simulator.enterGate")];
    const request = { name: "update_photos", arguments: { id, rating: 4 } };
    const call = agent.client.callTool(request, { signal: cancel.signal }).catch(() => {});
    await eventually(() => assert(app.calls.get("Simulator.enterGate") > gates));
    cancel.abort();
    await call;
    await eventually(async () => assert.equal((await rig.state()).waiting, 0));
    release();
    assert.equal((await agent.tool("get_photo_details", { id })).photos[0].rating, 2);
  });

  await t.step("a cancelled read leaves the queue; the read-back of a cancelled change does not", async () => {
    const cancelling = async (name, params, meanwhile) => {
      const cancel = new AbortController();
      const call = agent.client.callTool({ name, arguments: params }, { signal: cancel.signal }).catch(() => {});
      await meanwhile();
      cancel.abort();
      await call;
    };
    const waiting = (count) => eventually(async () => assert.equal((await rig.state()).waiting, count));
    {
      using _ = app.openManager();
      await cancelling("list_collections", {}, () => waiting(1));
      await waiting(0);
    }
    addPreset(app, "Film", "Soft", { Texture: -20 });
    const { reached, release } = trap(app, "LrPhoto.applyDevelopPreset");
    await cancelling("apply_preset", { id, preset: "Soft" }, () => reached);
    await sleep(50);
    release();
    await eventually(async () => assert.equal((await agent.tool("doc_inspect")).undo, "Preset Soft"));
  });

  await t.step("the activity bar says what is done, and goes after the quiet time", async () => {
    await eventually(() => assert(app.progressBars.every(({ done }) => done)));
    await rate(agent, id, 3);
    const { title, caption, cancelable } = app.progressBars.at(-1);
    assert.deepEqual([title, caption, cancelable], ["Lighthand is working for an agent", "Set rating", true]);
  });

  await t.step("cancelling the bar turns the bridge off until the user turns it on", async () => {
    const { reached, release } = trap(app, "Simulator.enterGate");
    const call = agent.refusal("update_photos", { id, rating: 5 });
    await reached;
    app.progressBars.at(-1).canceled = true;
    release();
    assert.match(await call, /The user stopped Lighthand.*not made/);
    assert.match(await agent.refusal("get_status"), /The user stopped Lighthand/);
    app.reload();
    await sleep(200);
    assert.deepEqual([(await rig.state()).registered, photo.raw.rating], [false, 3]);
    {
      using panel = app.openManager();
      panel.operate("Let agents connect", true);
    }
    await eventually(() => rate(agent, id, 5));
  });

  await t.step("disabling the plug-in ends the loop, and enabling starts one", async () => {
    app.setEnabled(false);
    await eventually(async () => assert.match(await agent.refusal("get_status"), /not connected/));
    app.setEnabled(true);
    await eventually(() => rate(agent, id, 4));
  });

  await t.step("another catalog has other ids, sets and history", async () => {
    const { set } = await agent.tool("find_photos_in_catalog");
    const first = app.catalog;
    const reopen = async (catalog) => {
      await app.quit();
      app.catalog = catalog;
      await app.launch();
      await eventually(async () => assert.equal((await agent.tool("get_status")).catalog, catalog.path));
    };
    const second = newCatalog(join(app.folder, "Other.lrcat"));
    addSynthetic(second, 4);
    // As in a catalog that was copied from the first.
    second.byUuid.set(second.photos[0].uuid = photo.uuid, second.photos[0]);
    await reopen(second);
    assert(!(await rig.ids()).includes(id));
    assert.match(await agent.refusal("update_photos", { id, rating: 1 }), /no such photo/);
    assert.match(await agent.refusal("get_set", { set }), /no set/);
    assert.match(await agent.refusal("undo"), /nothing to undo/);
    await reopen(first);
    await agent.tool("undo");
    assert.equal(photo.raw.rating, 5);
  });
  rig.assertClean();
});
