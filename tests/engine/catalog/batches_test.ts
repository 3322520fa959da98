import assert from "node:assert/strict";
import { yieldToServer } from "../../../engine/catalog/batches.ts";

Deno.test("a request over a socket is answered within a few slices of long work", async () => {
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: () => {} }, () => new Response());
  let answered = false;
  const request = fetch(`http://127.0.0.1:${server.addr.port}`).then((it) => it.text()).then(() => answered = true);
  let slices = 0;
  for (; !answered && slices < 40; slices++) {
    for (const end = performance.now() + 30; performance.now() < end;);
    await yieldToServer();
  }
  await request;
  assert(slices < 40);
});
