import type { Catalog } from "../../catalog/catalog.ts";
import { type Task, UNWATCHED } from "../../catalog/task.ts";
import { readFileInfo } from "../../image/read_file_info.ts";
import { giveWay } from "../batches.ts";
import { extensionOf, FolderNames } from "../folder_names.ts";
import { companionsOf, groupShots } from "../shots.ts";
import { newFiles } from "./new_files.ts";
import type { ImportReport } from "./report.ts";
import { type FoundFile, scan } from "./scan.ts";
import { deleteSources, discardCopies, type Filing, type Transfer, TransferPlanner } from "./transfer.ts";

/** Shots in the first commit and in the largest. Each commit lists its folders afresh, so they grow as work goes on. */
const [FIRST_BATCH, LARGEST_BATCH] = [25, 3200];

export interface ImportRequest {
  paths: string[];
  mode: "add" | "copy" | "move";
  /** Absent when files stay where they are. */
  filing?: Filing;
  /** Leave out files whose photos were removed from the catalog. */
  skipRemoved?: boolean;
  dryRun: boolean;
}

/** Brings files into either host's catalog. A source is deleted only after its verified copy is committed. */
export async function importFiles(
  catalog: Catalog,
  request: ImportRequest,
  report: ImportReport,
  task: Task,
): Promise<void> {
  const { mode, filing, dryRun } = request;
  const { files, failed, others, libraries } = await scan(request.paths, task.signal);
  task.progress(0, files.length);
  for (const failure of failed) report.failed.push(failure);
  if (libraries.length > 0) {
    report.warnings.push(`Other programs' libraries were passed over: ${libraries.slice(0, 20).join(", ")}.`);
  }
  if (files.length + failed.length === 0) report.warnings.push("No photos were found there.");

  const fresh = await newFiles(catalog, files, request, report, task);
  let done = 0;
  const advance = (count: number): void => task.progress(done += count, files.length);
  advance(files.length - fresh.length);
  warnOfOthers(others, filing ? fresh : files, report);
  const planner = filing && new TransferPlanner(filing, (paths) => catalog.originalsAmong(paths));
  const waiting = groupShots(fresh);
  const batchTask: Task = { signal: task.signal, progress: (count) => task.progress(done + count, files.length) };
  for (let size = FIRST_BATCH; waiting.length > 0; size = Math.min(2 * size, LARGEST_BATCH)) {
    const shots = waiting.splice(0, size);
    task.signal.throwIfAborted();
    if (!planner) {
      const paths = shots.flat().map(({ path }) => path);
      await (dryRun ? checkReadable(paths, report, batchTask) : add(catalog, paths, paths, report, batchTask));
      advance(paths.length);
      continue;
    }
    const copied: Transfer[] = [];
    for (const shot of shots) {
      await giveWay();
      if (task.signal.aborted) break;
      const transfers = await planner.plan(shot, report).catch((error) => {
        for (const { path } of shot) report.fail(path, error);
        return [];
      });
      for (const transfer of transfers) {
        const [{ from, to }] = transfer.files;
        if (dryRun) report.planned.push({ path: from, to });
        else await planner.copy(transfer).then(() => copied.push(transfer), (error) => report.fail(from, error));
      }
      advance(shot.length);
    }
    if (copied.length > 0) await commit(catalog, copied, mode, report);
  }
  task.signal.throwIfAborted();
}

/** Counts the files that are no photos and go with none of these. */
function warnOfOthers(others: string[], photos: FoundFile[], report: ImportReport): void {
  if (others.length === 0) return;
  const names = new FolderNames();
  const companions = new Set(photos.flatMap(({ path }) => companionsOf(path, names)));
  const kinds = [...Map.groupBy(others.filter((path) => !companions.has(path)), extensionOf)].slice(0, 20)
    .map(([extension, paths]) => `${paths.length} ${extension ? `.${extension}` : "without extension"}`);
  if (kinds.length > 0) {
    report.warnings.push(`Files that are not photos were left where they are: ${kinds.join(", ")}.`);
  }
}

/** Copies that were made are committed even after a cancel, so that none is left unaccounted for. */
async function commit(
  catalog: Catalog,
  copied: Transfer[],
  mode: ImportRequest["mode"],
  report: ImportReport,
): Promise<void> {
  const sources = copied.map(({ source }) => source.path);
  const added = await add(catalog, copied.map(({ files }) => files[0].to), sources, report, UNWATCHED).catch(
    async (error) => {
      // Only our own library's failure is sure to have added nothing.
      if (!catalog.lacks("library")) await Promise.all(copied.map(discardCopies));
      throw error;
    },
  );
  for (const [index, transfer] of copied.entries()) {
    const [{ from, to }] = transfer.files;
    if (!added[index]) await discardCopies(transfer);
    else if (mode === "move") {
      const reason = await deleteSources(transfer);
      if (reason) report.kept.push({ path: from, reason });
      else report.moved.push({ from, to });
    }
  }
}

async function add(
  catalog: Catalog,
  paths: string[],
  sources: string[],
  report: ImportReport,
  task: Task,
): Promise<boolean[]> {
  return (await catalog.addFiles(paths, task)).map((outcome, index) => {
    if ("reason" in outcome) report.failed.push({ path: sources[index], reason: outcome.reason });
    else {
      report.photos.push(outcome.id);
      report.warnings.push(...outcome.warnings ?? []);
    }
    return !("reason" in outcome);
  });
}

async function checkReadable(paths: string[], report: ImportReport, task: Task): Promise<void> {
  for (const [index, path] of paths.entries()) {
    await giveWay();
    task.signal.throwIfAborted();
    task.progress(index, paths.length);
    await readFileInfo(path).then(() => report.planned.push({ path }), (error) => report.fail(path, error));
  }
}
