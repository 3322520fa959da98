import { encode } from "../../../engine/image/encode.ts";
import { blankRaster } from "../../../engine/image/raster.ts";
import { startVipsThreads } from "../../../engine/image/vips.ts";
import { serveJobs } from "../../../engine/image/worker_jobs.ts";
import { threadCounts } from "../../../engine/workarounds/nested_workers.ts";

async function threadsAfterEncoding(early: boolean) {
  if (early) startVipsThreads();
  await encode(blankRaster({ width: 64, height: 64 }, 128), { format: "jpeg", quality: 90 });
  return threadCounts();
}

serveJobs({ threadsAfterEncoding });
