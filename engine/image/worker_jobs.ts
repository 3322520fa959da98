import { EventEmitter } from "node:events";
import { parentPort, type WorkerOptions } from "node:worker_threads";

export type ToWorker = { name: string; args: unknown[] } | { thread: number; data: unknown };

export type FromWorker =
  | { result: unknown }
  | { error: string; fatal: boolean }
  | { thread: number; start: string; options: WorkerOptions }
  | { thread: number; data: unknown };

const send = (message: FromWorker): void => parentPort!.postMessage(message);
const threads: PoolThread[] = [];
/** Threads that were started before a library asked for them, by what it will ask for. */
const ahead = new Map<string, PoolThread[]>();

/**
 * Stands in for `Worker` inside a pool's worker, and has the pool start the thread. Deno 2.9 holds a worker that
 * another worker starts for up to a second, in case a debugger wants it, and libvips starts three.
 */
export class PoolThread extends EventEmitter {
  readonly #id = threads.length;

  constructor(entry: URL, options: WorkerOptions) {
    super();
    const ready = ahead.get(JSON.stringify([entry, options]))?.pop();
    if (ready) return ready;
    threads.push(this);
    send({ thread: this.#id, start: entry.href, options });
  }

  /** A thread takes about 50 ms to start, which can pass while its library loads. */
  static startAhead(count: number, entry: URL, options: WorkerOptions): void {
    ahead.set(JSON.stringify([entry, options]), Array.from({ length: count }, () => new PoolThread(entry, options)));
  }

  postMessage(data: unknown): void {
    send({ thread: this.#id, data });
  }

  // The pool decides how long the thread lives.
  ref(): void {}
  unref(): void {}
  terminate(): void {}
}

let serving = false;

/** Whether this thread is a pool's worker. */
export const inPool = (): boolean => serving;

/** After a WebAssembly trap a library's memory cannot be trusted, so its worker has to go. */
const isFatal = (error: unknown): boolean =>
  error instanceof WebAssembly.RuntimeError || (error instanceof Error && isFatal(error.cause));

/** A file's bytes are handed over, since cloning them makes two more copies. */
function ownBuffer(result: unknown): ArrayBuffer[] {
  const whole = result instanceof Uint8Array && result.length === result.buffer.byteLength;
  return whole && result.buffer instanceof ArrayBuffer ? [result.buffer] : [];
}

/** Answers a `WorkerPool`'s calls. Call it once, from the worker's entry file. */
export function serveJobs(jobs: Record<string, (...args: never[]) => unknown>): void {
  serving = true;
  // Standard output carries MCP or JSON, and libheif logs to it when a file is damaged.
  console.log = console.error;
  parentPort!.on("message", async (message: ToWorker) => {
    if ("thread" in message) return void threads[message.thread].emit("message", message.data);
    try {
      const result = await jobs[message.name](...message.args as never[]);
      parentPort!.postMessage({ result } satisfies FromWorker, ownBuffer(result));
    } catch (error) {
      send({ error: error instanceof Error ? error.message : String(error), fatal: isFatal(error) });
    }
  });
}
