import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MAX_MESSAGE_BYTES, parseBounded } from "../../engine/runtime/bounded_json.ts";
import { unparsed } from "../../server/mcp/refusal.ts";
import { httpAgent, stdioAgent } from "../support/agent.ts";
import { serveLibrary } from "../support/lighthand.ts";
import { restCaller } from "../support/rest.ts";
import { scratchFolder } from "../support/scratch.ts";

Deno.test("a call past a limit is refused by name, on each way in, and the next call is served", async () => {
  using home = scratchFolder();
  await using server = await serveLibrary(["--library", `${home.path}/library`], { home: home.path });
  await using relayed = await stdioAgent(["--connect"], { home: home.path });
  await using older = await httpAgent(server);
  await using modern = await httpAgent(server, true);
  const ids = Array(1_000_001).fill(1);
  const cases = [
    [{ ids }, /at most 1000000 values/],
    [{ ids: JSON.stringify(ids) }, /at most 1000000 values/],
    [{ ids: JSON.parse("[".repeat(40) + "]".repeat(40)) }, /at most 32 levels/],
  ];
  for (const way of [relayed, older, modern, { run: restCaller(server) }]) {
    for (const [params, reason] of cases) await assert.rejects(way.run("photo.inspect", params), reason);
    assert.equal((await way.run("catalog.query", {})).total, 0);
  }
  await assert.rejects(relayed.run("photo.inspect", { set: "s".repeat(MAX_MESSAGE_BYTES) }), /at most \d+ bytes/);
});

Deno.test("punctuation inside text is not counted as values", () => {
  const caption = '\\",[{'.repeat(400_000);
  assert.deepEqual(parseBounded(JSON.stringify({ caption })), { caption });
});

Deno.test("the refusal of an unparsed message has its id or none, and never an argument's", async () => {
  const ids = fc.oneof(fc.nat(), fc.uuid());
  const property = fc.property(ids, fc.jsonValue(), fc.constantFrom(0, 1, 2), (id, value, place) => {
    const params = { id: "photo.rate", value, more: { id: -1 }, last: [{ id: "other" }] };
    const entries = [["params", params], ["_meta", { id: "other" }]].toSpliced(place, 0, ["id", id]);
    const text = JSON.stringify({ jsonrpc: "2.0", ...Object.fromEntries(entries), method: "tools/call" });
    assert.equal(unparsed(new RangeError("Too much."), text).id, place === 1 ? null : id);
  });
  await fc.assert(property, { seed: 7 });
});
