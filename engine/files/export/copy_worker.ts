import { convertToDng } from "../../image/dng/convert.ts";
import { type DngChanges, rewriteDng } from "../../image/dng/rewrite.ts";
import type { FileInfo } from "../../image/file_info.ts";
import { readContainer } from "../../image/header/read_container.ts";
import { unreadable } from "../../image/unreadable.ts";
import { serveJobs } from "../../image/worker_jobs.ts";
import { type ExifPolicy, exportExif } from "../../metadata/export/export_exif.ts";
import { blankedFile } from "../../metadata/private/blank_file.ts";
import { CannotBlank, type Removal } from "../../metadata/private/private_data.ts";

/** A file is blanked in memory, which takes three times its size. */
const MAX_BLANKED_BYTES = 2 ** 31;

/** A file's bytes with these data removed. Nothing, if it has none. */
async function blank(path: string, removal: Removal): Promise<Uint8Array | undefined> {
  if (Deno.statSync(path).size > MAX_BLANKED_BYTES) throw new CannotBlank("it is over 2 GB");
  const original = await Deno.readFile(path);
  const blanked = blankedFile(original, path, removal);
  return blanked.equals(original) ? undefined : blanked;
}

/** A DNG keeps its own data, less what is to be removed. Any other raw is converted, with the EXIF that `policy` gives. */
async function makeDng(path: string, info: FileInfo, policy: ExifPolicy, changes: DngChanges): Promise<Uint8Array> {
  const blanked = info.fileType === "dng" && policy.removal ? await blank(path, policy.removal) : undefined;
  try {
    if (info.fileType === "dng") return rewriteDng(blanked ?? await Deno.readFile(path), changes);
    return rewriteDng(await convertToDng(path, info, exportExif(readContainer(path).exif, policy)), changes);
  } catch (error) {
    throw unreadable(path, error);
  }
}

const jobs = { blank, makeDng };
export type CopyJobs = typeof jobs;
serveJobs(jobs);
