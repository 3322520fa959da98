import assert from "node:assert/strict";
import { writePhoto } from "../../lightroom/rig.ts";
import { httpAgent, stdioAgent } from "../../support/agent.ts";
import { testOnBothHosts } from "../../support/both_hosts.ts";
import { serveLibrary } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";

Deno.test("the history names the client of each step, over HTTP and through the relay", async () => {
  using home = scratchFolder();
  const photo = await writePhoto(`${home.path}/shoot/a.jpg`);
  await using server = await serveLibrary(["--library", `${home.path}/library`, photo], { home: home.path });
  const clients = {
    "old http é": (name) => httpAgent(server, false, { name }),
    "new http": (name) => httpAgent(server, true, { name }),
    "old relay": (name) => stdioAgent(["--connect"], { home: home.path }, false, { name }),
    "new relay": (name) => stdioAgent(["--connect"], { home: home.path }, true, { name }),
  };
  for (const [name, connect] of Object.entries(clients)) {
    await using agent = await connect(name);
    await agent.tool("command_batch", { steps: [{ id: "update_photos", params: { id: 1, title: name } }] });
    const { steps } = await agent.run("edit.history", { client: name });
    assert.deepEqual(steps.map(({ client, firstPhoto }) => [client, firstPhoto]), [[name, 1]]);
  }
});

testOnBothHosts("names sort naturally; a path, an undo and an export are told in full", async (agent, at) => {
  for (const [seed, name] of ["a10", "A2", "a003", "b1"].entries()) await writePhoto(at(`shoot/${name}.jpg`), seed);
  await agent.tool("import", { paths: [at("shoot")] });
  const { photos } = await agent.run("catalog.query", { filter: {}, sort: { key: "fileName", ascending: true } });
  assert.deepEqual(photos.map(({ fileName }) => fileName), ["A2.jpg", "a003.jpg", "a10.jpg", "b1.jpg"]);

  const { id } = photos[0];
  await agent.tool("update_photos", { id, addKeywords: ["Trips > Rome"], rating: 2 });
  assert.equal((await agent.run("catalog.query", { filter: { text: "Trips > Rome" } })).total, 1);

  const [{ step, client }] = (await agent.run("edit.history")).steps;
  await agent.tool("update_photos", { id, rating: 3 });
  await agent.tool("undo", { step });
  const undone = (await agent.run("edit.history")).steps.find((it) => it.step === step);
  assert.deepEqual([client, undone.left.some(({ what }) => what === "rating")], ["lighthand-tests", true]);

  const exported = () => agent.tool("export", { id, dir: at("out") });
  assert.equal((await exported()).renamed, undefined);
  const { files, renamed } = await exported();
  assert.deepEqual(renamed, [{ id, wanted: "A2.jpg", path: files[0].path }]);
});
