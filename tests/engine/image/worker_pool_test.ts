import assert from "node:assert/strict";
import { WorkerPool } from "../../../engine/image/worker_pool.ts";
import type { TestJobs } from "./test_worker.ts";

const OPTIONS = { sanitizeOps: false, sanitizeResources: false };
const poolOfOne = () => new WorkerPool<TestJobs>(new URL("./test_worker.ts", import.meta.url), 1);

Deno.test("a worker that crashes fails only its own job, and is replaced", OPTIONS, async () => {
  const pool = poolOfOne();
  const names = [await pool.run("name")];
  for (
    const [job, message] of [["fail", /^No good\.$/], ["crash", /worker crashed/], ["trap", /unreachable/]] as const
  ) {
    const [failing, next] = [pool.run(job), pool.run("name")];
    await assert.rejects(failing, { message });
    names.push(await next);
  }
  assert.deepEqual(names.map((name) => names.indexOf(name)), [0, 0, 2, 3]);
  pool.close();
});

Deno.test("a worker that is stuck fails its job, and is replaced", OPTIONS, async () => {
  const pool = new WorkerPool<TestJobs>(new URL("./test_worker.ts", import.meta.url), 1, 300);
  await assert.rejects(pool.run("block"), /stopped answering/);
  Object.assign(pool, { stuckMs: 60_000 });
  assert.match(await pool.run("name"), /-/);
  pool.close();
});

Deno.test("closing fails running and waiting jobs", OPTIONS, async () => {
  const pool = poolOfOne();
  const jobs = Promise.allSettled([pool.run("hang"), pool.run("name")]);
  pool.close();
  assert.deepEqual((await jobs).map(({ status }) => status), ["rejected", "rejected"]);
});

Deno.test("what a library logs in a worker stays off standard output", async () => {
  const [pool, worker] = ["../../../engine/image/worker_pool.ts", "./test_worker.ts"]
    .map((path) => JSON.stringify(import.meta.resolve(path)));
  const script = `import { WorkerPool } from ${pool}; await new WorkerPool(new URL(${worker}), 1).run("log");`;
  const { stdout, stderr } = await new Deno.Command(Deno.execPath(), { args: ["eval", script] }).output();
  assert.equal(stdout.length, 0);
  assert.match(new TextDecoder().decode(stderr), /A library speaks/);
});
