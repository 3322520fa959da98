import { z } from "zod";
import type { Task } from "../catalog/task.ts";
import type { Call } from "./scheduler.ts";
import type { CommandRunner } from "./runner.ts";

export const commandParams = z.record(z.string(), z.unknown());

export const batchSchema = z.strictObject({
  steps: z.array(z.strictObject({ id: z.string(), params: commandParams.optional() })).min(1).max(1000),
  stop_on_error: z.boolean().default(true),
});

/** `activate` makes the photo named by the `id` among its `params` the active one. */
export type BatchStep = { id: string; params?: Record<string, unknown>; activate?: boolean };

type StepResult = { id: string; ok: boolean; result?: object; error?: string };

export class BatchResult {
  readonly completed: number;
  readonly failed: number;

  constructor(readonly results: StepResult[]) {
    this.completed = results.filter(({ ok }) => ok).length;
    this.failed = results.length - this.completed;
  }
}

/** Runs commands one after another as one call. Each edit is its own step in the journal. */
export function runBatch(runner: CommandRunner, steps: BatchStep[], stopOnError: boolean, call: Call): Promise<object> {
  return runner.scheduler.perform(`Batch of ${steps.length} commands`, call, async ({ signal, progress }) => {
    const results: StepResult[] = [];
    // Each step's count goes on from where the one before it ended, so the batch's count always rises.
    let counted = 0;
    for (const { id, params, activate } of steps) {
      signal.throwIfAborted();
      const before = counted;
      const task: Task = {
        signal,
        progress: (done, total) => {
          counted = Math.max(counted, before + done);
          progress(before + done, before + total);
        },
      };
      try {
        results.push({ id, ok: true, result: await runner.execute(id, params, task, { ...call, activate }) });
      } catch (error) {
        results.push({ id, ok: false, error: (error as Error).message });
        if (stopOnError) break;
      }
    }
    return new BatchResult(results);
  });
}
