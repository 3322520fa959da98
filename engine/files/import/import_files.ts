import { mapInBatches, yieldToServer } from "../../catalog/batches.ts";
import type { Catalog, CatalogWith } from "../../catalog/catalog.ts";
import { type Task, UNWATCHED } from "../../catalog/task.ts";
import { extensionOf, isMediaName } from "../../image/file_names.ts";
import { readFileInfo } from "../../image/read_file_info.ts";
import { FolderNames } from "../folder_names.ts";
import { isSidecarName } from "../shot_names.ts";
import { companionsOf, filesOfShot, groupShots, photosOfShot } from "../shots.ts";
import { addToCatalog, linkOf } from "./add_to_catalog.ts";
import { type NewFile, newFiles } from "./new_files.ts";
import type { ImportReport } from "./report.ts";
import { type FoundFile, scan } from "./scan.ts";
import { deleteSources, discardCopies, type Filing, type Transfer, TransferPlanner } from "./transfer.ts";

/** Shots in the first commit and in the largest. Each commit lists its folders afresh, so they grow as work goes on. */
const [FIRST_BATCH, LARGEST_BATCH] = [25, 3200];

interface ImportRequest {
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
  catalog: CatalogWith<"writer" | "importer">,
  request: ImportRequest,
  report: ImportReport,
  task: Task,
): Promise<void> {
  const { mode, filing, dryRun } = request;
  const { files, failed, others, libraries } = await scan(request.paths, task.signal, catalog.importer.moreExtensions);
  const restOfMove = mode === "move" ? await restOfShots(files, task) : [];
  for (const file of restOfMove) files.push(file);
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
  await planner?.number(waiting, task.signal);
  const batchTask: Task = { signal: task.signal, progress: (count) => task.progress(done + count, files.length) };
  for (let size = FIRST_BATCH; waiting.length > 0; size = Math.min(2 * size, LARGEST_BATCH)) {
    const shots = waiting.splice(0, size);
    task.signal.throwIfAborted();
    if (!planner) {
      const placed = shots.flat().map((source) => ({ source, path: source.path }));
      await (dryRun
        ? checkReadable(shots.flat(), report, batchTask)
        : addToCatalog(catalog, placed, report, batchTask));
      advance(placed.length);
      continue;
    }
    const copied: Transfer[] = [];
    for (const shot of shots) {
      await yieldToServer();
      if (task.signal.aborted) break;
      const transfers = await planner.plan(shot, report).catch((error) => {
        for (const { path } of shot) report.fail(path, error);
        return [];
      });
      for (const transfer of transfers) {
        const [{ from, to }] = transfer.files;
        const { missing } = transfer.source;
        if (dryRun && missing) report.links.push(linkOf(missing, to));
        else if (dryRun) report.planned.push({ path: from, to });
        else await planner.copy(transfer).then(() => copied.push(transfer), (error) => report.fail(from, error));
      }
      advance(shot.length);
    }
    if (copied.length > 0) await commit(catalog, copied, mode, report);
  }
  task.signal.throwIfAborted();
}

/** The photos that share a shot with one of these, where only a part of it was named. A move must not split it. */
async function restOfShots(files: FoundFile[], task: Task): Promise<FoundFile[]> {
  const [names, found] = [new FolderNames(), new Set(files.map(({ path }) => path))];
  const named = files.filter(({ path, namedPath, linked }) => path === namedPath && !linked);
  const rest = (await mapInBatches(named, ({ path }) => photosOfShot(path, names))).flat();
  return (await scan(rest.filter((path) => !found.has(path)), task.signal)).files.filter(({ linked }) => !linked);
}

/** Counts the files that are no photos and go with none of these. */
function warnOfOthers(others: string[], photos: FoundFile[], report: ImportReport): void {
  if (others.length === 0) return;
  const names = new FolderNames();
  const companions = new Set(photos.flatMap(({ path }) => companionsOf(path, names)));
  const kinds = [...Map.groupBy(others.filter((path) => !companions.has(path)), extensionOf)].slice(0, 20)
    .map(([extension, paths]) => `${paths.length} ${extension ? `.${extension}` : "without extension"}`);
  if (kinds.length > 0) {
    report.warnings.push(`Files that are neither photos nor videos were left where they are: ${kinds.join(", ")}.`);
  }
}

/** Copies that were made are committed even after a cancel, so that none is left unaccounted for. */
async function commit(
  catalog: CatalogWith<"writer" | "importer">,
  copied: Transfer[],
  mode: ImportRequest["mode"],
  report: ImportReport,
): Promise<void> {
  const placed = copied.map(({ source, files }) => ({ source, path: files[0].to }));
  const added = await addToCatalog(catalog, placed, report, UNWATCHED).catch(async (error) => {
    // Only our own library can be asked what it has added after it failed.
    if (!catalog.files) throw error;
    const used = new Set(await catalog.originalsAmong(placed.map(({ path }) => path)));
    await Promise.all(copied.filter(({ files }) => !used.has(files[0].to)).map(discardCopies));
    throw error;
  });
  const siblings = mode === "move" ? await cataloguedSiblings(catalog, copied) : undefined;
  for (const [index, transfer] of copied.entries()) {
    const [{ from, to }] = transfer.files;
    if (!added[index]) await discardCopies(transfer);
    else if (siblings) {
      const sibling = siblings.get(from);
      const reason = sibling
        ? `It was copied and not deleted, since the catalog uses ${sibling} of the same shot where it is.`
        : await deleteSources(transfer);
      if (reason) report.kept.push({ path: from, reason });
      else report.moved.push({ from, to });
    }
  }
}

/** For each source, a file of its shot that is another photo's original. Lightroom catalogues videos too. */
async function cataloguedSiblings(catalog: Catalog, copied: Transfer[]): Promise<Map<string, string | undefined>> {
  const [names, sources] = [new FolderNames(), new Set(copied.map(({ source }) => source.path))];
  const others = await mapInBatches([...sources], (path) => filesOfShot(path, names).filter((it) => !sources.has(it)));
  const originals = new Set(await catalog.originalsAmong(others.flat().filter((path) => !isSidecarName(path))));
  return new Map([...sources].map((path, index) => [path, others[index].find((it) => originals.has(it))]));
}

async function checkReadable(files: NewFile[], report: ImportReport, task: Task): Promise<void> {
  for (const [index, { path, missing }] of files.entries()) {
    await yieldToServer();
    task.signal.throwIfAborted();
    task.progress(index, files.length);
    if (missing) report.links.push(linkOf(missing, path));
    // Only the host can tell whether it reads a file of a kind that we do not.
    else if (!isMediaName(path)) report.planned.push({ path });
    else await readFileInfo(path).then(() => report.planned.push({ path }), (error) => report.fail(path, error));
  }
}
