import type { Skipped } from "../catalog/catalog.ts";
import type { Assignment } from "../catalog/cell.ts";
import type { Plan } from "../catalog/editor.ts";
import type { Task } from "../catalog/task.ts";
import { pathKey } from "../catalog/tree_path.ts";
import type { Statement } from "../develop/xmp/metadata.ts";
import { lastAgreement, noteAgreement } from "./agreement.ts";
import { giveWay, inBatches } from "./batches.ts";
import { reasonOf } from "./disk.ts";
import { FolderNames } from "./folder_names.ts";
import type { LocalLibrary } from "./local_library.ts";
import { type PhotoFile, readPhotoFile } from "./photo_file.ts";
import { refreshPhotos } from "./photo_rows.ts";
import { mergeForSaving, planReading } from "./sidecar_merge.ts";
import { saveSidecars, statementOf } from "./sidecars.ts";

interface Outcome {
  failed: Skipped[];
  skipped: Skipped[];
  warnings: string[];
}

/** One photo as the library has it, as its files have it, and as both had it when they last agreed. */
interface Meeting {
  id: number;
  file: PhotoFile;
  ours: Statement;
  agreed: Statement;
  names: FolderNames;
}

/** Writes the photos' sidecars. `changed` counts the photos whose sidecar was not already up to date. */
export async function saveMetadata(
  library: LocalLibrary,
  photos: number[],
  task: Task,
  dryRun: boolean,
): Promise<Outcome & { changed: number; files: { id: number; path: string }[] }> {
  const files: { id: number; path: string }[] = [];
  const synced = new Map<number, Statement>();
  const warnings: string[] = [];
  let changed = 0;
  try {
    const outcome = await meetFiles(library, photos, task, async ({ id, file, ours, agreed, names }) => {
      const { statement, unread, replaced } = mergeForSaving(agreed, ours, file.metadata);
      const saved = await saveSidecars(file, statement, names, dryRun);
      files.push(...saved.map(({ path }) => ({ id, path })));
      if (saved.some(({ written }) => written)) changed++;
      warnings.push(...saved.flatMap(({ warning }) => warning ? `Photo ${id}: ${warning}` : []));
      if (!dryRun) synced.set(id, ours);
      if (unread.length > 0) {
        warnings.push(
          `Photo ${id}: another program's values were kept (${unread.join(", ")}). photo.readMetadata brings them in.`,
        );
      }
      if (replaced.length > 0) {
        warnings.push(`Photo ${id}: the library's values replace another program's (${replaced.join(", ")}).`);
      }
    });
    return { ...outcome, changed, files, warnings };
  } finally {
    library.store.transaction(() => synced.forEach((ours, id) => noteAgreement(library.store, id, ours, true)));
  }
}

/** Plans reading the photos' files and sidecars again. Call `finish` once the plan is carried out. */
export async function planReadMetadata(
  library: LocalLibrary,
  photos: number[],
  task: Task,
): Promise<Plan & Outcome & { finish(): void }> {
  const assignments: Assignment[] = [];
  const read = new Map<number, PhotoFile>();
  const keywords = new Set<string>();
  const warnings: string[] = [];
  const outcome = await meetFiles(library, photos, task, ({ id, file, ours, agreed }) => {
    if (file.faults.length > 0) throw new Error(file.faults.join(" "));
    for (const assignment of planReading(id, agreed, ours, file.metadata)) {
      const { cell } = assignment;
      if (cell.kind === "keyword" && keywords.has(pathKey(cell.path))) continue;
      if (cell.kind === "keyword") keywords.add(pathKey(cell.path));
      assignments.push(assignment);
    }
    read.set(id, { ...file, info: { ...file.info, xmp: undefined } });
    warnings.push(...file.warnings);
  });
  const finish = (): void =>
    library.store.transaction(() => {
      for (const [id, file] of read) {
        noteAgreement(library.store, id, file.metadata, file.sidecars.length > 0);
        refreshPhotos(library.store, file);
      }
    });
  return { ...outcome, assignments, warnings, finish };
}

async function meetFiles(
  library: LocalLibrary,
  photos: number[],
  task: Task,
  work: (meeting: Meeting) => void | Promise<void>,
): Promise<Omit<Outcome, "warnings">> {
  const [failed, skipped]: Skipped[][] = [[], []];
  const names = new FolderNames();
  let done = 0;
  task.progress(done, photos.length);
  for await (const batch of inBatches(photos, 50)) {
    const [details, states] = await Promise.all([library.details(batch), library.developStates(batch)]);
    for (const [index, photo] of details.entries()) {
      await giveWay();
      task.signal.throwIfAborted();
      const { id, master, path } = photo;
      try {
        if (master) {
          skipped.push({ id, reason: `It is a virtual copy; the file's sidecar belongs to photo ${master}.` });
        } else {
          const file = await readPhotoFile(path, names);
          const ours = statementOf(photo, states[index].settings);
          await work({ id, file, ours, agreed: lastAgreement(library.store, photo, file), names });
        }
      } catch (error) {
        failed.push({ id, reason: reasonOf(error) });
      }
      task.progress(++done, photos.length);
    }
  }
  return { failed, skipped };
}
