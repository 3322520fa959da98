import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Task } from "../../../engine/catalog/task.ts";
import { Scheduler } from "../../../engine/runtime/scheduler.ts";

/** Work that reports one of two, and then waits to be let go or cancelled. */
function heldWork() {
  const { promise, resolve, reject } = Promise.withResolvers<object>();
  const work = ({ progress, signal }: Task) => {
    progress(1, 2);
    signal.addEventListener("abort", () => reject(signal.reason));
    return promise;
  };
  return { work, finish: resolve };
}

Deno.test("one client's calls take effect in order, and other clients do not wait", async () => {
  const scheduler = new Scheduler();
  const order: string[] = [];
  const call = (client: string, name: string, wait?: Promise<unknown>) =>
    scheduler.perform(name, { client }, async () => (await wait, { place: order.push(name) }));
  const held = Promise.withResolvers<void>();
  const ofOneClient = [call("a", "slow", held.promise), call("a", "after")];
  await call("b", "other");
  held.resolve();
  await Promise.all(ofOneClient);
  assert.deepEqual(order, ["other", "slow", "after"]);
});

Deno.test("long work lets its client's next call through", async () => {
  const scheduler = new Scheduler();
  const { work, finish } = heldWork();
  const long = scheduler.perform("Export", {}, work);
  assert.deepEqual(await scheduler.perform("Query", {}, () => Promise.resolve({ quick: true })), { quick: true });
  finish({ files: 2 });
  assert.deepEqual(await long, { files: 2 });
});

Deno.test("work that outlasts a silent caller becomes a job, which the call's end does not cancel", async () => {
  const scheduler = new Scheduler(20);
  const { work, finish } = heldWork();
  const request = new AbortController();
  assert.deepEqual(await scheduler.perform("Export", { signal: request.signal }, work), { job: 1, done: 1, total: 2 });
  request.abort();
  finish({ files: 2 });
  const job = scheduler.jobs.get(1);
  await job.ended;
  assert.deepEqual([job.state, job.result], ["done", { files: 2 }]);
});

Deno.test("a cancelled call that was waiting never runs, and a cancelled job says so", async () => {
  const scheduler = new Scheduler(20);
  const first = scheduler.perform("Export", {}, heldWork().work);
  const request = new AbortController();
  const second = scheduler.perform("Rate", { signal: request.signal, onProgress() {} }, () => assert.fail("it ran"));
  request.abort();
  await assert.rejects(second, /cancelled/);
  await first;
  scheduler.jobs.get(1).cancel();
  await scheduler.jobs.get(1).ended;
  assert.equal(scheduler.jobs.get(1).state, "cancelled");
});

Deno.test("progress always rises, is paced, and ends on the last count", async () => {
  const reports: { done: number; at: number }[] = [];
  const onProgress = (done: number) => reports.push({ done, at: performance.now() });
  await new Scheduler(20).perform("Export", { onProgress }, async ({ progress }) => {
    for (let done = 0; done <= 60; done++) {
      for (const count of [done, done, done - 1]) progress(count, 60);
      await sleep(5);
    }
    return {};
  });
  assert.equal(reports.at(-1)!.done, 60);
  reports.slice(1).forEach(({ done, at }, index) => {
    assert(done > reports[index].done);
    assert(done === 60 || at - reports[index].at >= 100);
  });
});
