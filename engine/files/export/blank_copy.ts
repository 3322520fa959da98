import { WorkerPool } from "../../image/worker_pool.ts";
import type { Removal } from "../../metadata/private/private_data.ts";
import { keepDate } from "../disk.ts";
import type { CopyJobs } from "./copy_worker.ts";

export const copyPool = new WorkerPool<CopyJobs>(new URL("./copy_worker.ts", import.meta.url), 2);

/**
 * A file's bytes without its private data or its position; none, if it can leave as it is. A caller who has allowed
 * the location to leave is not refused for a position that cannot be removed, but warned.
 */
export async function blankCopy(path: string, removal?: Removal): Promise<{ bytes?: Uint8Array; warning?: string }> {
  try {
    return { bytes: removal && await copyPool.run("blank", path, removal) };
  } catch (error) {
    if (removal === "private") throw error;
    return {
      warning: "The copy still has the position that was changed or cleared, which this kind of file cannot lose.",
    };
  }
}

/** Writes a blanked copy with the date of the file that it was made from, as any copy of an original has. */
export async function writeDated(path: string, bytes: Uint8Array, source: string): Promise<void> {
  await Deno.writeFile(path, bytes);
  await keepDate(path, source);
}
