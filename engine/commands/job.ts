import { z } from "zod";
import { command, ImageResult } from "../runtime/command.ts";
import { endsWithin, type Job } from "../runtime/jobs.ts";

/** Below the minute after which clients give up. */
const LONGEST_WAIT_S = 40;

type JobReport = Pick<Job, "title" | "state" | "done" | "total" | "message"> & { job: number; seconds?: number };

export function describeJob({ id, title, state, done, total, message, startedAt }: Job): JobReport {
  const seconds = state === "running" ? Math.round((Date.now() - startedAt) / 1000) : undefined;
  return { job: id, title, state, done, total, ...(message && { message }), seconds };
}

const get = command({
  id: "job.get",
  title: "Check on a job",
  description: "Progress or result of long work that answered with a job number. Without an id, lists recent jobs.",
  effect: "read",
  immediate: true,
  params: {
    id: z.int().min(1).optional(),
    wait: z.union([z.boolean(), z.number().min(0).max(LONGEST_WAIT_S)]).default(false)
      .describe(`Seconds to wait for it to end; true is ${LONGEST_WAIT_S}`),
  },
  async run({ id, wait }, { jobs }) {
    const ms = 1000 * (wait === true ? LONGEST_WAIT_S : Number(wait));
    if (id === undefined) {
      await endsWithin(Promise.all(jobs.running().map(({ ended }) => ended)), ms);
      return { jobs: jobs.list().slice(0, 20).map(describeJob) };
    }
    const job = jobs.get(id);
    await endsWithin(job.ended, ms);
    return job.result instanceof ImageResult
      ? job.result
      : { ...describeJob(job), result: job.result, error: job.error };
  },
});

const cancel = command({
  id: "job.cancel",
  title: "Cancel a job",
  description: "Stop a job before its next photo. What it has finished stays.",
  effect: "view",
  immediate: true,
  params: { id: z.int().min(1) },
  async run({ id }, { jobs }) {
    const job = jobs.get(id);
    if (job.state === "running") job.cancel();
    await endsWithin(job.ended, 5000);
    return describeJob(job);
  },
});

export const commands = [get, cancel];
