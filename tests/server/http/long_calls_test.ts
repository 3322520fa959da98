import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { command } from "../../../engine/runtime/command.ts";
import { ENGINE_COMMANDS } from "../../../engine/commands/registry.ts";
import { CommandRunner } from "../../../engine/runtime/runner.ts";
import { startServer } from "../../../server/http/server.ts";
import { textOf } from "../../../server/mcp/tool_service.ts";
import { scratchLibrary } from "../../engine/library/scratch_library.ts";
import { type Agent, httpAgent, stdioAgent } from "../../support/agent.ts";
import { eventually } from "../../support/eventually.ts";

Deno.test("long calls and changing tools, on each way in", async (t) => {
  await using lib = await scratchLibrary();
  const home = lib.at("home");
  let release = () => {};
  const slow = command({
    id: "test.slow",
    title: "Wait",
    description: "Ends when the test says so.",
    effect: "read",
    params: {},
    async run(_, { task }) {
      task.progress(1, 2);
      await Promise.race([new Promise<void>((resolve) => release = resolve), once(task.signal, "abort")]);
      task.signal.throwIfAborted();
      return { answer: 42 };
    },
  });
  const serve = (commands = [...ENGINE_COMMANDS, slow]) => {
    const open = () => Promise.resolve({ catalog: lib.catalog, darkroom: undefined as never, home });
    const runner = new CommandRunner({ host: "library", commands, open, jobAfterMs: 200 });
    const server = startServer({ port: 0, home, runner, library: lib.at(), door: { acceptsToken: () => true } });
    return { ...server, url: `${server.origin}/mcp`, token: "any" };
  };
  let server = serve();
  await using oldRelay = await stdioAgent(["--connect"], { home });
  await using newRelay = await stdioAgent(["--connect"], { home }, true);
  await using oldHttp = await httpAgent(server);
  await using newHttp = await httpAgent(server, true);
  const call = { name: "command_run", arguments: { id: "test.slow" } };

  await t.step("before 2026, hanging up does not cancel a call", async () => {
    const response = await fetch(server.url, {
      method: "POST",
      headers: {
        "Authorization": "Bearer any",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { ...call, _meta: { progressToken: 1 } },
      }),
    });
    for await (const _progress of response.body!) break;
    await sleep(100);
    release();
    assert.equal((await newHttp.tool("get_job", { wait: true })).jobs[0].state, "done");
  });

  await t.step("only a lasting connection promises to announce a changed tool list", () => {
    const promises = (agent: Agent) => agent.client.getServerCapabilities()!.tools!.listChanged;
    assert.deepEqual([oldRelay, newRelay, oldHttp, newHttp].map(promises), [true, true, false, false]);
  });

  for (const [way, agent] of Object.entries({ oldRelay, newRelay, oldHttp, newHttp })) {
    await t.step(`${way}: a silent call becomes a job, and one with progress can be cancelled`, async () => {
      const { job, ...counts } = JSON.parse(textOf(await agent.client.callTool(call)));
      assert.deepEqual(counts, { done: 1, total: 2 });
      assert.equal((await agent.tool("get_job", { id: job })).state, "running");
      release();
      assert.deepEqual((await agent.tool("get_job", { id: job, wait: true })).result, { answer: 42 });

      const stop = new AbortController();
      await assert.rejects(agent.client.callTool(call, { signal: stop.signal, onprogress: () => stop.abort() }));
      assert.equal((await agent.tool("get_job", { id: job + 1, wait: 10 })).state, "cancelled");
    });
  }

  await t.step("ping is answered under 2026-07-28 too", async () => {
    const response = await fetch(server.url, {
      method: "POST",
      headers: { "Authorization": "Bearer any", "Mcp-Method": "ping", "MCP-Protocol-Version": "2026-07-28" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 7, method: "ping" }),
    });
    assert.deepEqual(await response.json(), { jsonrpc: "2.0", id: 7, result: { resultType: "complete" } });
  });

  await t.step("the relay announces a changed tool list", async () => {
    const told = new Set<Agent>();
    const hasCrop = async (agent: Agent) => (await agent.client.listTools()).tools.some(({ name }) => name === "crop");
    const subscription = await newRelay.client.listen({ toolsListChanged: true });
    for (const agent of [oldRelay, newRelay]) {
      agent.client.setNotificationHandler("notifications/tools/list_changed", () => void told.add(agent));
      assert(await hasCrop(agent));
      await agent.tool("doc_inspect");
    }
    assert.equal(told.size, 0);
    await server.close();
    server = serve(ENGINE_COMMANDS.filter(({ id }) => id !== "crop.set"));
    for (const agent of [oldRelay, newRelay]) {
      await agent.tool("doc_inspect");
      await eventually(() => assert(told.has(agent)), 5000);
      assert(!await hasCrop(agent));
    }
    await subscription.close();
  });
  await server.close();
});
