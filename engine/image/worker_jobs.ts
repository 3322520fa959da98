import { parentPort } from "node:worker_threads";
import { acceptRelay, type ThreadMessage, type ThreadRequest } from "../workarounds/nested_workers.ts";
import { seal, type Sealed, unseal } from "../workarounds/sealed_message.ts";

export type ToWorker = { name: string; args: Sealed<unknown[]> } | ThreadMessage;
export type FromWorker =
  | { result: Sealed<unknown> }
  | { error: string; fatal: boolean }
  | ThreadRequest
  | ThreadMessage;

const send = (message: FromWorker): void => parentPort!.postMessage(message);

/** After a WebAssembly trap a library's memory cannot be trusted, so its worker has to go. */
const isFatal = (error: unknown): boolean =>
  error instanceof WebAssembly.RuntimeError || (error instanceof Error && isFatal(error.cause));

/** A file's bytes are handed over, since cloning them makes two more copies. */
function ownBuffer(result: unknown): ArrayBuffer[] {
  const whole = result instanceof Uint8Array && result.length === result.buffer.byteLength;
  return whole && result.buffer instanceof ArrayBuffer ? [result.buffer] : [];
}

/** Answers a `WorkerPool`'s calls. Call it once, from the worker's entry file. */
export function serveJobs(jobs: Record<string, (...args: never[]) => unknown>, afterEach?: () => void): void {
  const deliver = acceptRelay();
  // Standard output carries MCP or JSON, and libheif logs to it when a file is damaged.
  console.log = console.error;
  parentPort!.on("message", async (message: ToWorker) => {
    if ("thread" in message) return deliver(message);
    try {
      const result = await jobs[message.name](...unseal(message.args) as never[]);
      parentPort!.postMessage({ result: seal(result) } satisfies FromWorker, ownBuffer(result));
    } catch (error) {
      send({ error: error instanceof Error ? error.message : String(error), fatal: isFatal(error) });
    } finally {
      afterEach?.();
    }
  });
}
