import { setTimeout as sleep } from "node:timers/promises";

/** Finished jobs are kept for their results until this many newer ones have finished. */
const KEPT_JOBS = 100;

export interface Job {
  readonly id: number;
  readonly title: string;
  readonly startedAt: number;
  state: "running" | "done" | "failed" | "cancelled";
  done: number;
  total: number;
  /** What it is doing, if that is more than working through photos. */
  message?: string;
  result?: object;
  error?: string;
  /** Resolves when the job ends, however it does. */
  readonly ended: Promise<void>;
  cancel(): void;
}

/** The long work of one host: what is running, and what finished lately. */
export class Jobs {
  readonly #jobs = new Map<number, Job>();
  #lastId = 0;

  track(title: string, work: Promise<object>, controller: AbortController): Job {
    const job: Job = {
      id: ++this.#lastId,
      title,
      startedAt: Date.now(),
      state: "running",
      done: 0,
      total: 0,
      cancel: () => controller.abort(new Error(`Job ${job.id} was cancelled.`)),
      ended: work
        .then((result) => Object.assign(job, { state: "done", result }))
        .catch((error) => Object.assign(job, { state: "failed", error: (error as Error).message }))
        .then(() => {
          if (controller.signal.aborted) job.state = "cancelled";
          this.#forgetOld();
        }),
    };
    this.#jobs.set(job.id, job);
    return job;
  }

  get(id: number): Job {
    const job = this.#jobs.get(id);
    if (!job) throw new Error(`There is no job ${id}. get_job without an id lists the recent ones.`);
    return job;
  }

  /** Newest first. */
  list(): Job[] {
    return [...this.#jobs.values()].reverse();
  }

  running(): Job[] {
    return this.list().filter((job) => job.state === "running");
  }

  #forgetOld(): void {
    for (const { id } of this.list().filter((job) => job.state !== "running").slice(KEPT_JOBS)) this.#jobs.delete(id);
  }
}

/** Whether `work` ends, well or badly, within the time. Leaves no timer behind. */
export async function endsWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  const timer = new AbortController();
  try {
    return await Promise.race([work.then(() => true, () => true), sleep(ms, false, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
