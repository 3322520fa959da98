import { serveJobs } from "../image/worker_jobs.ts";
import { align } from "./alignment.ts";
import { findKeypoints } from "./keypoints.ts";

const jobs = { align, findKeypoints };

export type AlignmentJobs = typeof jobs;

serveJobs(jobs);
