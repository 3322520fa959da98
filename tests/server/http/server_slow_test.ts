import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OlderTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { httpAgent } from "../../support/agent.ts";
import { lighthand, serveLibrary } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";

/** `fetch` will not send a Host of our choosing. */
function statusOf(url: string, headers: Record<string, string>): Promise<number> {
  return new Promise((resolve, reject) =>
    request(url, { headers, agent: false }, (response) => resolve(response.resume().statusCode!)).on("error", reject)
      .end()
  );
}

Deno.test("a served library", async (t) => {
  using home = scratchFolder();
  await using server = await serveLibrary(["--demo"], { home: home.path });
  const authorized = { Authorization: `Bearer ${server.token}` };
  const post = (route: string, body: string) =>
    fetch(server.origin + route, { method: "POST", headers: authorized, body });

  await t.step("every route refuses a foreign Host or Origin, and a wrong token is 403", async () => {
    const table = { "Lighthand-Table": new URL(server.table).hash.slice(1) };
    for (const route of ["/mcp", "/v1/commands", "/v1/openapi.json", "/v1/relay/tools", "/table/api/place"]) {
      const url = server.origin + route;
      const proof = route.startsWith("/table") ? table : authorized;
      assert.notEqual(await statusOf(url, proof), 403, route);
      assert.equal(await statusOf(url, { ...proof, Host: "photos.example" }), 403, route);
      assert.equal(await statusOf(url, { ...proof, Origin: "http://localhost:1" }), 403, route);
      assert.equal(await statusOf(url, { ...proof, Origin: server.origin }), proof === table ? 200 : 403, route);
      assert.equal(await statusOf(url, proof === table ? authorized : table), 403, route);
      assert.equal(await statusOf(url, { Authorization: "Bearer wrong", "Lighthand-Table": "wrong" }), 403, route);
    }
  });

  await t.step("the run file is for the user alone", () => {
    if (Deno.build.os === "windows") return;
    assert.equal(statSync(join(home.path, "run", `${server.port}.json`)).mode & 0o077, 0);
  });

  await t.step("REST runs commands, answers pictures as bytes, and describes itself", async () => {
    assert.equal((await (await post("/v1/commands/photo.rate", '{"id": 2, "rating": 3}')).json()).changed, 1);
    const picture = await post("/v1/commands/photo.render", '{"id": 2, "size": 64, "format": "jpeg"}');
    assert.deepEqual([...(await picture.bytes()).subarray(0, 2)], [0xff, 0xd8]);
    for (
      const [route, body, status] of [["photo.rate", "{", 400], ["photo.rate", '{"id": 2}', 400], [
        "no.such",
        "",
        404,
      ]] as const
    ) {
      const response = await post(`/v1/commands/${route}`, body);
      assert.deepEqual([response.status, typeof (await response.json()).error], [status, "string"]);
    }
    const { paths } = await (await fetch(`${server.origin}/v1/openapi.json`, { headers: authorized })).json();
    const { commands } = await (await fetch(`${server.origin}/v1/commands`, { headers: authorized })).json();
    assert.deepEqual(commands.filter(({ id }: { id: string }) => !paths[`/v1/commands/${id}`]), []);
  });

  await t.step("?compact leaves out the cmd_ tools", async () => {
    for (const [query, expected] of [["", true], ["?compact", false]] as const) {
      await using agent = await httpAgent({ ...server, url: server.url + query }, true);
      assert.equal((await agent.client.listTools()).tools.some(({ name }) => name === "cmd_photo_rate"), expected);
    }
  });

  await t.step("both generations of the SDK's client can call, hear progress and cancel", async () => {
    const older = new OlderClient({ name: "older", version: "1" });
    await older.connect(new OlderTransport(new URL(server.url), { requestInit: { headers: authorized } }));
    await using modern = await httpAgent(server, true);
    const calls = {
      older: (params: never, options: object) => older.callTool(params, undefined, options),
      modern: (params: never, options: object) => modern.client.callTool(params, options),
    };
    for (const [name, call] of Object.entries(calls)) {
      const cancel = new AbortController();
      const dir = join(home.path, name);
      const params = { name: "export", arguments: { set: "all", dir, longEdge: 0, format: "webp" } };
      const onprogress = ({ progress }: { progress: number }) => progress > 0 && cancel.abort();
      await assert.rejects(call(params as never, { signal: cancel.signal, onprogress }));
      const [job] = (await modern.tool("get_job", { wait: true })).jobs;
      assert.equal(job.state, "cancelled", name);
      assert(readdirSync(dir).length < job.total);
    }
    await older.close();
  });

  await t.step("a port in use is named, with the fix", async () => {
    const second = await lighthand(["serve", "--library", join(home.path, "other"), "--port", String(server.port)], {
      home: home.path,
    });
    assert.equal(second.code, 1);
    assert.match(second.stderr, /holds port \d+.*--port/);
  });

  await t.step("stopping removes the run file", async () => {
    await server.stop();
    assert.deepEqual(readdirSync(join(home.path, "run")), []);
  });
});
