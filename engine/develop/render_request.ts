import type { Layer } from "../image/decode.ts";
import type { FileInfo } from "../image/file_info.ts";
import type { Size } from "../image/orientation.ts";
import type { ColorProfile } from "../image/raw/color_profile.ts";
import type { WorkerPool } from "../image/worker_pool.ts";
import type { DarkroomJobs } from "./darkroom_worker.ts";
import type { Mattes } from "./mattes.ts";
import type { Scene } from "./scene.ts";
import type { Lease, Take } from "./stage_cache.ts";

/** A photo's file as it is now. `key` changes when the file does. */
export interface PhotoFile {
  path: string;
  info: FileInfo;
  key: string;
}

/** One rendering of one photo. */
export interface RenderRequest extends Pick<Scene, "settings" | "layout" | "profile" | "overlay"> {
  original: PhotoFile;
  mattes?: Mattes;
  colorSpace?: Scene["colorSpace"];
  sharpen?: Scene["sharpen"];
  bits?: 8 | 16;
  layer?: Layer;
  /** A user's .dcp, to use in place of a raw's own colour. `key` changes when it does. */
  colorProfile?: { key: string; value: ColorProfile };
  /** What went wrong while the request was made, each as a clause about the photo. */
  warnings?: string[];
  /** Take a raw's embedded JPEG instead: if it is large enough, or else fail. */
  embedded?: boolean | "only";
}

/** The workers and the memory that one job may use. */
export interface Resources {
  pool: WorkerPool<DarkroomJobs>;
  lease: Lease;
  /** Collects what had to be left out or guessed, as sentences. */
  warnings: Set<string>;
}

/** Below this many pixels each, more workers cost more than they save. */
const PIXELS_PER_WORKER = 100_000;

export const workersFor = ({ width, height }: Size): number => Math.ceil(width * height / PIXELS_PER_WORKER);
export const counterIn = (take: Take): Int32Array => new Int32Array(take(4), 0, 1).fill(0);
