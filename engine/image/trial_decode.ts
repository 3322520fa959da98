import { truncated } from "./header/bytes.ts";
import type { TrialJobs } from "./trial_decode_worker.ts";
import { WorkerPool } from "./worker_pool.ts";

const pool = new WorkerPool<TrialJobs>(new URL("./trial_decode_worker.ts", import.meta.url), 1);

/** Refuses a picture that lacks more than its end marker. */
export async function requireAllPixels(path: string): Promise<void> {
  if (!await pool.run("decodes", path)) throw truncated();
}
