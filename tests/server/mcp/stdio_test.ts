import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { MAX_MESSAGE_BYTES } from "../../../engine/runtime/bounded_json.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { rawMcp, toolCall } from "../../support/wire.ts";

Deno.test("each revision is spoken, and the library stays shut until it is needed", async () => {
  using home = scratchFolder();
  const library = join(home.path, "library");
  await Promise.all(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"].map(async (revision) => {
    await using wire = rawMcp(["--library", library], { home: home.path });
    assert.equal((await wire.initialize(revision)).protocolVersion, revision);
    assert((await wire.ask("tools/list")).result.tools.length > 40);
  }));
  assert(!existsSync(library));
});

Deno.test("a request that declares 2026-07-28 gets resultType, cache hints and ping, whatever came before", async () => {
  using home = scratchFolder();
  await using wire = rawMcp([], { home: home.path });
  await wire.initialize();
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": { name: "raw", version: "1" },
  };
  const { result } = await wire.ask("resources/read", { uri: "lighthand://library", _meta });
  assert.deepEqual([result.resultType, result.ttlMs], ["complete", 0]);
  assert.equal((await wire.ask("resources/read", { uri: "lighthand://nothing", _meta })).error.code, -32602);
  assert.deepEqual((await wire.ask("ping", { _meta })).result, { resultType: "complete" });
  assert.equal((await wire.ask("resources/list")).result.resultType, undefined);
});

Deno.test("over stdio", async (t) => {
  using home = scratchFolder();
  await using wire = rawMcp(["--demo"], { home: home.path });
  await wire.initialize();
  const out = (name: string) => join(home.path, name);

  await t.step("what cannot be read gets its error, and the server carries on", async () => {
    const codeFor = async (line: string) => (await wire.write(`${line}\n`), await wire.next()).error.code;
    assert.equal(await codeFor('{"jsonrpc": '), -32700);
    assert.equal(await codeFor('{"jsonrpc": "2.0", "id": 1}'), -32600);
    assert.equal(await codeFor("[]"), -32600);
    assert.equal(await codeFor(" ".repeat(MAX_MESSAGE_BYTES + 1)), -32600);
    assert.equal((await wire.ask("photos/polish")).error.code, -32601);
    assert.equal((await wire.ask("resources/read", { uri: "lighthand://nothing" })).error.code, -32002);
    assert.deepEqual((await wire.ask("ping")).result, {});
  });

  await t.step("an unknown tool or argument is -32602, and a bad value is a result", async () => {
    const call = (name: string, args: object) => wire.ask("tools/call", { name, arguments: args });
    const { error } = await call("query_photos", { limt: 3 });
    assert.equal(error.code, -32602);
    assert.match(error.message, /"limt".*filter, sort, onePer, offset, limit/);
    assert.match((await call("render_previev", {})).error.message, /Did you mean "render_preview"/);
    const bad = await call("command_run", { id: "photo.rate", params: { id: 1, stars: 3, rating: 3 } });
    assert(bad.result.isError);
    assert.match((await call("render_preview", { max_side: -1 })).result.content[0].text, /^max_side must be/);
  });

  await t.step("a batch of requests gets one batch of replies", async () => {
    await wire.write(`${JSON.stringify([1, 2].map((id) => ({ jsonrpc: "2.0", id, method: "ping" })))}\r\n`);
    assert.deepEqual((await wire.next()).map(({ id }: { id: number }) => id), [1, 2]);
  });

  await t.step("calls take effect in the order they were sent", async () => {
    const calls = [1, 2, 3, 4].flatMap((rating) => [
      toolCall(`set ${rating}`, "update_photos", { id: 1, rating }),
      toolCall(`get ${rating}`, "get_photo_details", { id: 1 }),
    ]);
    await wire.send(...calls);
    const replies = (await wire.until(({ id }) => id === "get 4")).filter(({ id }) => id.startsWith("get"));
    assert.deepEqual(replies.map(({ result }) => result.structuredContent.photos[0].rating), [1, 2, 3, 4]);
  });

  await t.step("progress rises with a token, inside a batch too, and is silent without one", async () => {
    const step = (name: string) => ({ id: "app.export", params: { ids: [1, 2, 3], dir: out(name), longEdge: 200 } });
    await wire.send(toolCall("loud", "command_batch", { steps: [step("a"), step("b")] }, 0));
    const reports = (await wire.until(({ id }) => id === "loud")).slice(0, -1).map(({ params }) => params);
    assert(
      reports.every(({ progressToken, progress }, at) =>
        progressToken === 0 && progress > (reports[at - 1]?.progress ?? -1)
      ),
    );
    assert.equal(reports.at(-1).progress, 6);
    await wire.send(toolCall("quiet", "export", step("c").params));
    assert.equal((await wire.until(({ id }) => id === "quiet")).length, 1);
  });

  await t.step("cancelling stops the work, suppresses the reply and leaves whole files", async () => {
    await wire.send(
      toolCall("long", "export", { set: "all", dir: out("cancelled"), longEdge: 0, format: "webp" }, "p"),
    );
    await wire.until(({ params }) => params?.progress > 0);
    await wire.send(
      ...["unknown", "long"].map((requestId) => ({ method: "notifications/cancelled", params: { requestId } })),
    );
    await wire.send(toolCall("job", "get_job", { wait: true }));
    const messages = await wire.until(({ id }) => id === "job");
    const [job] = messages.at(-1).result.structuredContent.jobs;
    assert.equal(job.state, "cancelled");
    assert(!messages.some(({ id }) => id === "long"));
    const files = readdirSync(out("cancelled"));
    assert(files.length < job.total && files.every((name) => /^[^.].*\.webp$/.test(name)), String(files));
  });

  await t.step("when stdin closes, requests already received are answered", async () => {
    await wire.send(toolCall("last", "export", { id: 1, path: out("last.jpg") }));
    assert.deepEqual((await wire.finish()).map(({ id, result }) => [id, result.structuredContent.files.length]), [[
      "last",
      1,
    ]]);
    assert.equal((await wire.child.status).code, 0);
  });
});
