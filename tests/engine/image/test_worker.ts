import { serveJobs } from "../../../engine/image/worker_jobs.ts";

const name = crypto.randomUUID();

const jobs = {
  name: () => name,
  log: () => console.log("A library speaks."),
  fail() {
    throw new Error("No good.");
  },
  trap() {
    throw new WebAssembly.RuntimeError("unreachable");
  },
  crash: () =>
    new Promise(() =>
      setTimeout(() => {
        throw new Error("Out of nowhere");
      })
    ),
  block: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  hang: () => new Promise(() => {}),
};

export type TestJobs = typeof jobs;

serveJobs(jobs);
