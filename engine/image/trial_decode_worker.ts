import { decode } from "./decode.ts";
import { rasterBytes } from "./raster.ts";
import { serveJobs } from "./worker_jobs.ts";

/** The pixels are thrown away, so they are scaled down to this on the way. */
const SIZE = { width: 64, height: 64 };

function decodes(path: string): Promise<boolean> {
  const room = new ArrayBuffer(rasterBytes(SIZE, 16));
  // Shrinking in the codec would leave the last rows unread.
  const wanted = { layer: "color", shrink: 1, size: SIZE } as const;
  return decode(path, { orientation: 1 }, wanted, room).then(() => true, () => false);
}

const jobs = { decodes };
export type TrialJobs = typeof jobs;
serveJobs(jobs);
