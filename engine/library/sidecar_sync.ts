import { inBatches, yieldToServer } from "../catalog/batches.ts";
import { type Assignment, photoOf } from "../catalog/cell.ts";
import { changesFor } from "../catalog/editor.ts";
import type { SavedSidecars, SidecarReadingPlan } from "../catalog/parts.ts";
import { captureTimeOf } from "../catalog/photo.ts";
import type { Skipped } from "../catalog/plan.ts";
import type { Task } from "../catalog/task.ts";
import { pathKey } from "../catalog/tree_path.ts";
import { reasonOf } from "../files/disk.ts";
import { FolderNames } from "../files/folder_names.ts";
import { type PhotoFile, readPhotoFile } from "../files/photo_file.ts";
import type { StatedValues } from "../files/photo_xmp.ts";
import { sidecarUpdates, statedValuesOf, writeSidecars } from "../files/sidecars.ts";
import { withRankedKeywords } from "./keyword_order.ts";
import { isUpToDate, refreshPhotos } from "./photo_writes.ts";
import { mergeForSaving, planReading } from "./sidecar_merge.ts";
import type { StoredCatalog } from "./store.ts";
import { type Baseline, baselineOf, noteBaseline, noteSaving } from "./sync_baseline.ts";

const BATCH_SIZE = 50;

interface SyncReport {
  failed: Skipped[];
  skipped: Skipped[];
  warnings: string[];
}

/** One photo as the library has it, as its files have it, and as both had it when they were last in step. */
interface Comparison {
  id: number;
  file: PhotoFile;
  ours: StatedValues;
  baseline: Baseline;
}

/** Writes the photos' sidecars. `changed` counts the photos whose sidecar was not already up to date. */
export async function saveMetadata(
  library: StoredCatalog,
  photos: number[],
  task: Task,
  dryRun: boolean,
): Promise<SavedSidecars> {
  const { store } = library;
  const result = { ...emptyReport(), changed: 0, files: [] as { id: number; path: string }[] };
  const names = new FolderNames();
  for await (const batch of comparisons(library, photos, names, task, result)) {
    const planned = batch.flatMap((comparison) => {
      const { id, file, ours, baseline } = comparison;
      const merged = mergeForSaving(baseline, ours, file.metadata);
      try {
        return { ...comparison, ...merged, updates: sidecarUpdates(file, merged.stated, names) };
      } catch (error) {
        result.failed.push({ id, reason: reasonOf(error) });
        return [];
      }
    });
    try {
      // If the library cannot take this note, as on a full disk, no sidecar is written.
      const writing = dryRun ? [] : planned.filter(({ updates }) => updates.some(({ differs }) => differs));
      await store.whenWritable(() => writing.forEach((it) => noteSaving(store, it.id, it.baseline, it.ours, it.file)));
    } catch (error) {
      result.failed.push(...planned.map(({ id }) => ({ id, reason: reasonOf(error) })));
      continue;
    }

    const saved: typeof planned = [];
    for (const photo of planned) {
      if (task.signal.aborted) break;
      const { id, updates, unread, replaced } = photo;
      try {
        if (!dryRun) await writeSidecars(updates);
      } catch (error) {
        result.failed.push({ id, reason: reasonOf(error) });
        continue;
      }
      saved.push(photo);
      result.files.push(...updates.map(({ path }) => ({ id, path })));
      if (updates.some(({ differs }) => differs)) result.changed++;
      result.warnings.push(
        ...warningAbout(
          unread,
          `Photo ${id}: another program's values were kept`,
          " photo.readMetadata brings them in.",
        ),
        ...warningAbout(replaced, `Photo ${id}: the library's values replace another program's`),
        ...new Set(updates.flatMap(({ warning }) => warning ? `Photo ${id}: ${warning}` : [])),
      );
    }
    try {
      await store.whenWritable(() => {
        for (const { id, ours, file, updates } of dryRun ? [] : saved) {
          noteBaseline(store, id, ours, { sidecars: updates.map(({ path }) => path), takeout: file.takeout });
        }
      });
    } catch {
      // The sidecars are written, and the note from before them leads to the same baseline.
    }
    task.signal.throwIfAborted();
  }
  return result;
}

/** Plans reading the photos' files and sidecars again. */
export async function planReadMetadata(
  library: StoredCatalog,
  photos: number[],
  revert: boolean,
  task: Task,
): Promise<SidecarReadingPlan> {
  const { store } = library;
  const plan = { ...emptyReport(), assignments: [] as Assignment[], unsaved: 0 };
  const read = new Map<number, PhotoFile>();
  const outdated = new Set<number>();
  const keywords = new Set<string>();
  for await (const batch of comparisons(library, photos, new FolderNames(), task, plan)) {
    for (const { id, file, ours, baseline } of batch) {
      if (file.faults.length > 0) {
        plan.failed.push({ id, reason: file.faults.join(" ") });
        continue;
      }
      const { assignments, time, unsaved, replaced, kept } = planReading(id, baseline, ours, file.metadata, revert);
      for (const assignment of assignments) {
        const { cell } = assignment;
        if (cell.kind === "keyword" && keywords.has(pathKey(cell.path))) continue;
        if (cell.kind === "keyword") keywords.add(pathKey(cell.path));
        plan.assignments.push(assignment);
      }
      const { xmp: _, captured: _captured, subSecond: _subSecond, utcOffset: _utcOffset, ...info } = file.info;
      read.set(id, { ...file, info: { ...info, ...time } });
      if (!isUpToDate(store, id, read.get(id)!)) outdated.add(id);
      if (unsaved) plan.unsaved++;
      plan.warnings.push(
        ...file.warnings,
        ...warningAbout(replaced, `Photo ${id}: another program's values replace the library's unsaved ones`),
        ...warningAbout(kept, `Photo ${id}: the library's values were kept, though its files have others`),
      );
    }
  }
  const finish = async (): Promise<void> => {
    // A photo whose changes were cut short must not count as read, or they would never arrive.
    const behind = new Set((await changesFor(library, plan.assignments)).map(({ cell }) => photoOf(cell)));
    for await (const batch of inBatches([...read].filter(([id]) => !behind.has(id)), BATCH_SIZE)) {
      await store.whenWritable(() => {
        for (const [id, file] of batch) {
          noteBaseline(store, id, file.metadata, file);
          if (outdated.has(id)) refreshPhotos(store, file);
        }
      });
    }
  };
  return { ...plan, refreshed: outdated.size, finish };
}

function emptyReport(): SyncReport {
  return { failed: [], skipped: [], warnings: [] };
}

/** A warning about these values, if there are any. */
function warningAbout(values: string[], sentence: string, advice = ""): string[] {
  return values.length > 0 ? [`${sentence} (${values.join(", ")}).${advice}`] : [];
}

/** Reads the photos' files, a batch at a time. Those that are left out go into `report`. */
async function* comparisons(
  library: StoredCatalog,
  photos: number[],
  names: FolderNames,
  task: Task,
  report: SyncReport,
): AsyncGenerator<Comparison[]> {
  let done = 0;
  task.progress(done, photos.length);
  for await (const batch of inBatches(photos, BATCH_SIZE)) {
    const [details, states] = await Promise.all([library.details(batch), library.developStates(batch)]);
    const compared: Comparison[] = [];
    for (const [index, photo] of details.entries()) {
      await yieldToServer();
      task.signal.throwIfAborted();
      const { id, master, path } = photo;
      if (master) {
        report.skipped.push({ id, reason: `It is a virtual copy; the file's sidecar belongs to photo ${master}.` });
        continue;
      }
      try {
        const file = await readPhotoFile(path, names);
        const ours = {
          ...statedValuesOf(withRankedKeywords(library.store, photo, file), states[index].settings),
          time: captureTimeOf(photo),
        };
        compared.push({ id, file, ours, baseline: baselineOf(library.store, photo, file) });
      } catch (error) {
        report.failed.push({ id, reason: reasonOf(error) });
      }
    }
    yield compared;
    task.progress(done += batch.length, photos.length);
  }
}
