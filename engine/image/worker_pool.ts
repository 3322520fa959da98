import { Worker } from "node:worker_threads";
import { seal, unseal } from "../workarounds/sealed_message.ts";
import { allEnded } from "./all_ended.ts";
import type { FromWorker, ToWorker } from "./worker_jobs.ts";

/** The functions that a worker's entry file passes to `serveJobs`. */
type Jobs = Record<string, (...args: never[]) => unknown>;

/** Left to itself, V8 lets each thread's short-lived garbage grow to about 100 MB. */
const SMALL_HEAP = { resourceLimits: { maxYoungGenerationSizeMb: 6 } };

/** Far longer than any job takes, even a 500 MP export on one slow core. */
const STUCK_MS = 20 * 60_000;

interface Task {
  name: string;
  args: unknown[];
  resolve(result: never): void;
  reject(error: Error): void;
}

interface PoolWorker {
  worker: Worker;
  /** Threads that libraries in the worker have asked us to start. */
  threads: Map<number, Worker>;
  task?: Task;
  /** Ends the worker if its task never does. */
  watchdog?: ReturnType<typeof setTimeout>;
}

/**
 * Runs jobs on worker threads, one at a time each. Workers start when they are first needed, and do not keep the
 * process alive while idle. One that crashes or is stuck fails its own job and is replaced.
 */
export class WorkerPool<J extends Jobs> {
  readonly size: number;
  readonly #entry: URL;
  readonly #workers: PoolWorker[] = [];
  readonly #waiting: Task[] = [];

  constructor(entry: URL, size = Math.min(navigator.hardwareConcurrency, 6), readonly stuckMs = STUCK_MS) {
    this.#entry = entry;
    this.size = size;
  }

  /** Runs a job on the first free worker. Arguments and results are cloned; shared buffers are shared. */
  run<N extends keyof J & string>(name: N, ...args: Parameters<J[N]>): Promise<Awaited<ReturnType<J[N]>>> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ name, args, resolve, reject });
      this.#dispatch();
    });
  }

  /** Runs a job `count` times at once. */
  runTogether<N extends keyof J & string>(
    count: number,
    name: N,
    ...args: Parameters<J[N]>
  ): Promise<Awaited<ReturnType<J[N]>>[]> {
    return allEnded(Array.from({ length: Math.min(count, this.size) }, () => this.run(name, ...args)));
  }

  /** Ends every worker and fails unfinished jobs. A later job starts workers afresh. */
  close(): void {
    const error = new Error("The work was stopped because its workers were closed.");
    for (const task of this.#waiting.splice(0)) task.reject(error);
    for (const member of [...this.#workers]) this.#endWorker(member, error);
  }

  #dispatch(): void {
    while (this.#waiting.length > 0) {
      const member = this.#workers.find(({ task }) => !task) ?? this.#startWorker();
      if (!member) return;
      const task = member.task = this.#waiting.shift()!;
      member.worker.ref();
      member.watchdog = setTimeout(() => this.#crashed(member, "it stopped answering"), this.stuckMs);
      try {
        member.worker.postMessage({ name: task.name, args: seal(task.args) } satisfies ToWorker);
      } catch (error) {
        this.#release(member)?.reject(error as Error);
      }
    }
  }

  #startWorker(): PoolWorker | undefined {
    if (this.#workers.length >= this.size) return undefined;
    const member: PoolWorker = { worker: new Worker(this.#entry, SMALL_HEAP), threads: new Map() };
    member.worker.on("message", (message: FromWorker) => this.#receive(member, message));
    member.worker.on("error", (error: Error) => this.#crashed(member, error.message));
    member.worker.on("exit", () => this.#crashed(member, "it exited"));
    this.#workers.push(member);
    return member;
  }

  #receive(member: PoolWorker, message: FromWorker): void {
    if (!this.#workers.includes(member)) return;
    if ("start" in message) {
      const thread = new Worker(new URL(message.start), { ...message.options, ...SMALL_HEAP });
      thread.on("message", (data) => member.worker.postMessage({ thread: message.thread, data } satisfies ToWorker));
      thread.on("error", (error: Error) => this.#crashed(member, error.message));
      thread.unref();
      member.threads.set(message.thread, thread);
    } else if ("thread" in message) member.threads.get(message.thread)?.postMessage(message.data);
    else if ("error" in message && message.fatal) this.#endWorker(member, new Error(message.error));
    else if ("error" in message) this.#release(member)?.reject(new Error(message.error));
    else this.#release(member)?.resolve(unseal(message.result) as never);
    this.#dispatch();
  }

  #release(member: PoolWorker): Task | undefined {
    const { task } = member;
    member.task = undefined;
    clearTimeout(member.watchdog);
    member.worker.unref();
    return task;
  }

  #crashed(member: PoolWorker, cause: string): void {
    this.#endWorker(member, new Error(`The worker crashed (${cause}).`));
    this.#dispatch();
  }

  #endWorker(member: PoolWorker, error: Error): void {
    if (!this.#workers.includes(member)) return;
    this.#workers.splice(this.#workers.indexOf(member), 1);
    this.#release(member)?.reject(error);
    for (const thread of [member.worker, ...member.threads.values()]) thread.terminate();
  }
}
