import type { Actor } from "../catalog/journal.ts";
import { currentCaller, type Task } from "../catalog/task.ts";
import { endsWithin, type Job, Jobs } from "./jobs.ts";
import { pacedProgress, type ProgressListener } from "./progress.ts";
import { CallQueues } from "./call_queues.ts";

/** Clients give up on a silent call after about a minute, so a call that takes this long answers with a job. */
const JOB_AFTER_MS = 45_000;
/** Work that reports progress but ends this soon keeps its place, so a query sent after a small import sees it. */
const SHORT_WORK_MS = 1000;

/** Why the calls that are running fail when the program is told to end. */
export const STOPPING = "Lighthand is stopping.";

/** Who is calling, and how they want to hear back. */
export interface Call {
  /** Calls with the same client take effect in the order they arrive. */
  client?: string;
  /** What the client calls itself, for the history. */
  clientName?: string;
  actor?: Actor;
  signal?: AbortSignal;
  /** A caller that hears progress waits for the result, however long it takes. */
  onProgress?: ProgressListener;
}

/** Runs work in each client's order, with progress and cancelling, and turns work that outlasts its caller into a job. */
export class Scheduler {
  readonly jobs = new Jobs();
  readonly #queues = new CallQueues();
  readonly #unfinished = new Map<Promise<object>, AbortController>();

  constructor(readonly jobAfterMs: number = JOB_AFTER_MS) {}

  /** The call joins its queue before this first waits, so the order of calling is the order of effect. */
  async perform(title: string, call: Call, work: (task: Task) => Promise<object>): Promise<object> {
    const place = this.#queues.join(call.client ?? "");
    const controller = new AbortController();
    const cancel = (): void => controller.abort(new Error("The call was cancelled."));
    if (call.signal?.aborted) cancel();
    call.signal?.addEventListener("abort", cancel);

    const paced = call.onProgress && pacedProgress(call.onProgress);
    let job: Job | undefined;
    let releasing: ReturnType<typeof setTimeout> | undefined;
    const asJob = (): Job => job ??= this.jobs.track(title, result, controller);
    const progress: ProgressListener = (done, total, message) => {
      Object.assign(asJob(), { done, total, message });
      releasing ??= setTimeout(place.release, SHORT_WORK_MS);
      if (!controller.signal.aborted) paced?.report(done, total, message);
    };
    const { signal } = controller;
    const caller = { signal, job: () => signal.aborted || !this.#unfinished.has(result) ? undefined : asJob().id };
    const result: Promise<object> = place.ready.then(() => {
      signal.throwIfAborted();
      return currentCaller.run(caller, work, { signal, progress });
    }).finally(() => {
      clearTimeout(releasing);
      place.release();
      this.#unfinished.delete(result);
      if (!controller.signal.aborted) paced?.flush();
    });
    this.#unfinished.set(result, controller);

    try {
      if (paced || await endsWithin(result, this.jobAfterMs)) return await result;
      const { id, done, total, message } = asJob();
      place.release();
      return { job: id, done, total, ...(message && { message }) };
    } finally {
      call.signal?.removeEventListener("abort", cancel);
    }
  }

  /** Resolves when no call or job is left. */
  async idle(): Promise<void> {
    while (this.#unfinished.size > 0) await Promise.allSettled(this.#unfinished.keys());
  }

  cancelAll(): void {
    for (const controller of this.#unfinished.values()) controller.abort(new Error(STOPPING));
  }
}
