import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { VERSION } from "../../../engine/version.ts";
import { writeRunFile } from "../../../server/http/run_file.ts";
import { stdioAgent } from "../../support/agent.ts";
import { lighthand, serveLibrary } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { rawMcp, toolCall } from "../../support/wire.ts";

Deno.test("with nothing running, the relay lists Lightroom's tools and says what to do", async () => {
  using home = scratchFolder();
  await using agent = await stdioAgent(["--connect"], { home: home.path });
  assert((await agent.client.listTools()).tools.some(({ name }) => name === "get_status"));
  assert.match(await agent.refusal("get_status"), /Lightroom is not connected/);
  assert.equal((await lighthand(["call", "--connect", "get_status"], { home: home.path })).code, 2);
});

Deno.test("a relay to a library", async (t) => {
  using home = scratchFolder();
  const launch = { home: home.path };
  const serve = () => serveLibrary(["--demo", "--library", join(home.path, "library")], launch);
  await using first = await serve();
  await using wire = rawMcp(["--connect"], launch);
  await wire.initialize();
  const slowExport = (id: string) =>
    toolCall(id, "export", { set: "all", dir: join(home.path, id), longEdge: 0, format: "webp" }, id);

  await t.step("keeps order, and the error rules", async () => {
    const ratings = [1, 2, 3, 4, 5];
    await wire.send(
      ...ratings.flatMap((
        n,
      ) => [toolCall(-n, "update_photos", { id: 1, rating: n }), toolCall(n, "get_photo_details", { id: 1 })]),
    );
    const replies = (await wire.until(({ id }) => id === 5)).filter(({ id }) => id > 0);
    assert.deepEqual(replies.map(({ result }) => result.structuredContent.photos[0].rating), ratings);
    assert.equal((await wire.ask("tools/call", { name: "undo", arguments: { stps: 1 } })).error.code, -32602);
  });

  await t.step("passes on progress and cancelling", async () => {
    await wire.send(slowExport("cancelled"));
    await wire.until(({ params }) => params?.progress > 0);
    await wire.send({ method: "notifications/cancelled", params: { requestId: "cancelled" } });
    const { result } = await wire.ask("tools/call", { name: "get_job", arguments: { wait: true } });
    assert.equal(result.structuredContent.jobs[0].state, "cancelled");
  });

  await t.step("a relative path starts in the caller's folder, not the server's", async () => {
    using cwd = scratchFolder();
    const steps = ["app.export", "id=1", "dir=web", "longEdge=64", "library.import", 'paths=["web"]', "dryRun=true"];
    const [exported, imported] = (await lighthand(["run", "--connect", ...steps], { ...launch, cwd: cwd.path })).lines;
    assert.equal(dirname(exported.result.files[0].path), join(cwd.path, "web"));
    assert.equal(imported.result.imported, 1);
  });

  await t.step("survives cancellations that cross their answers", async () => {
    for (let round = 0; round < 150; round++) {
      await wire.send(toolCall(`crossed ${round}`, "get_set"));
      await new Promise((resolve) => setTimeout(resolve, round % 5));
      await wire.send({ method: "notifications/cancelled", params: { requestId: `crossed ${round}` } });
    }
    assert((await wire.ask("tools/call", { name: "doc_inspect" })).result.structuredContent);
  });

  await t.step("works with a token where there is no run file", async () => {
    using elsewhere = scratchFolder();
    const args = ["run", "--connect", `127.0.0.1:${first.port}`, "library.state"];
    assert.equal((await lighthand(args, { home: elsewhere.path, env: { LIGHTHAND_TOKEN: first.token } })).code, 0);
    assert.equal((await lighthand(args, { home: elsewhere.path, env: { LIGHTHAND_TOKEN: "wrong" } })).code, 2);
  });

  await t.step("does not resend a call that a crash cut short, and finds the server again", async () => {
    await wire.send(slowExport("lost"));
    await wire.until(({ params }) => params?.progressToken === "lost");
    await first.stop("SIGKILL");
    const { result } = (await wire.until(({ id }) => id === "lost")).at(-1);
    assert.match(result.content[0].text, /not sent again/);
    await using second = await serve();
    assert.equal(second.token, first.token);
    const after = await wire.ask("tools/call", { name: "get_job" });
    assert.deepEqual(after.result.structuredContent.jobs, []);
  });
});

Deno.test("the relay ignores a program that has taken the port", async () => {
  using home = scratchFolder();
  const stranger = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => Response.json({ result: { content: [] } }),
  );
  const { port } = stranger.addr;
  const secrets = { plugin: "p", relay: "r", server: "s" };
  writeRunFile(home.path, { pid: Deno.pid, port, version: VERSION, host: "lightroom", secrets });
  await using agent = await stdioAgent(["--connect"], { home: home.path });
  assert.match(await agent.refusal("get_status"), /Another program holds port/);
  await stranger.shutdown();
});
