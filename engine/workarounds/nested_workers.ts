// Deno 2.9 holds a worker that another worker starts for up to a second, in case a debugger wants it, and libvips starts
// three. So inside a pool's worker the global `Worker` is replaced by a stand-in, which has the pool start the thread
// and relay its messages.
import { EventEmitter } from "node:events";
import { parentPort, type WorkerOptions } from "node:worker_threads";

/** A message to or from a thread, by its number in the worker that asked for it. */
export interface ThreadMessage {
  thread: number;
  data: unknown;
}

/** A worker's request for a thread. */
export interface ThreadRequest {
  thread: number;
  start: string;
  options: WorkerOptions;
}

/** What Emscripten passes to `Worker` for each of its threads. These options are private to it. */
const EMSCRIPTEN_THREAD = { type: "module", workerData: "em-pthread", name: "em-pthread" };

const threads: RelayedThread[] = [];
/** Threads that were started before a library asked for them, by what it will ask for. */
const startedEarly = new Map<string, RelayedThread[]>();
let relaying = false;

class RelayedThread extends EventEmitter {
  readonly #id = threads.length;

  constructor(entry: URL, options: WorkerOptions) {
    super();
    const ready = startedEarly.get(JSON.stringify([entry, options]))?.pop();
    if (ready) return ready;
    threads.push(this);
    parentPort!.postMessage({ thread: this.#id, start: entry.href, options } satisfies ThreadRequest);
  }

  postMessage(data: unknown): void {
    parentPort!.postMessage({ thread: this.#id, data } satisfies ThreadMessage);
  }

  // The pool decides how long the thread lives.
  ref(): void {}
  unref(): void {}
  terminate(): void {}
}

/** Declares that this thread's parent relays for it. Returns the function that takes the relayed messages. */
export function acceptRelay(): (message: ThreadMessage) => void {
  relaying = true;
  return ({ thread, data }) => void threads[thread].emit("message", data);
}

/** Puts the stand-in in place. Emscripten sets the global `Worker` as it loads, so call this after that. */
export function replaceGlobalWorker(): void {
  if (relaying) Object.assign(globalThis, { Worker: RelayedThread });
}

/** Starts threads for an Emscripten module while it loads, since each takes about 50 ms. */
export function startThreadsEarly(count: number, entry: URL): void {
  const started = Array.from({ length: count }, () => new RelayedThread(entry, EMSCRIPTEN_THREAD));
  startedEarly.set(JSON.stringify([entry, EMSCRIPTEN_THREAD]), started);
}

/** How many threads this worker has asked for, and how many of the early ones no library has taken. */
export function threadCounts(): { started: number; unused: number } {
  return { started: threads.length, unused: [...startedEarly.values()].flat().length };
}
