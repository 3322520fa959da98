import assert from "node:assert/strict";
import { StageCache } from "../../../engine/develop/stage_cache.ts";

Deno.test("the stage cache keeps to its budget, reuses memory, and never takes what is in use", async () => {
  const cache = new StageCache(1 << 20);
  const buffers = new Set<SharedArrayBuffer>();
  using held = cache.lease(true);
  const kept = await held.stage("kept", (take) => Promise.resolve(take(300_000)));
  for (let i = 0; i < 100; i++) {
    using lease = cache.lease(true);
    buffers.add(await lease.stage(`${i}`, (take) => Promise.resolve(take(300_000))));
  }
  assert(buffers.size <= 3 && !buffers.has(kept));
  await assert.rejects(held.stage("fails", () => Promise.reject(new Error("once"))));
  assert.equal(await held.stage("fails", () => Promise.resolve(1)), 1);
  using passing = cache.lease(false);
  const fresh = () => Promise.resolve("fresh");
  assert.deepEqual([await passing.stage("kept", fresh), await passing.stage("kept", fresh, "readOnly")], [
    "fresh",
    kept,
  ]);
});
