import { setTimeout as sleep } from "node:timers/promises";
import { chunksOf } from "./chunks.ts";

/** `mapInBatches` goes through a list of up to this many items without a pause. */
export const BATCH_SIZE = 2000;
const SLICE_MS = 25;
let lastYield = 0;

/** Await it between steps of long work: now and then it lets the server answer other calls. Throws if cancelled. */
export async function yieldToServer(signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (performance.now() - lastYield < SLICE_MS) return;
  // Deno runs `setImmediate` again and again without looking at its sockets. A real wait makes it look.
  await sleep(1);
  lastYield = performance.now();
}

/** Hands out `items` a slice at a time, letting the server answer other calls in between. */
export async function* inBatches<Item>(items: readonly Item[], size: number): AsyncGenerator<Item[]> {
  for (const [index, batch] of chunksOf(items, size).entries()) {
    if (index > 0) await yieldToServer();
    yield batch;
  }
}

/** `map`, for a list that may be long enough to hold up the server. */
export async function mapInBatches<Item, Result>(
  items: readonly Item[],
  work: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for await (const batch of inBatches(items, BATCH_SIZE)) {
    for (const item of batch) results.push(work(item, results.length));
  }
  return results;
}
