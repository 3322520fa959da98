import { yieldToServer } from "../catalog/batches.ts";
import { arrival } from "../catalog/cell.ts";
import type { AddedFile } from "../catalog/parts.ts";
import type { Task } from "../catalog/task.ts";
import { reasonOf } from "../files/disk.ts";
import { FolderNames } from "../files/folder_names.ts";
import { type PhotoFile, readPhotoFile } from "../files/photo_file.ts";
import { masterAt } from "./originals.ts";
import { insertPhoto } from "./photo_writes.ts";
import type { Store } from "./store.ts";
import { noteImported } from "./unrecorded_import.ts";

/** Reads the files' headers and sidecars, and adds those that can be read in one transaction. */
export async function addFiles(store: Store, paths: string[], task: Task): Promise<AddedFile[]> {
  const names = new FolderNames();
  const files: (PhotoFile | string)[] = [];
  for (const path of paths) {
    await yieldToServer();
    files.push(task.signal.aborted ? "The import was cancelled." : await readPhotoFile(path, names).catch(reasonOf));
    task.progress(files.length, paths.length);
  }
  const now = Date.now();
  return await store.whenWritable(() => {
    const outcomes = files.map((file): AddedFile => {
      if (typeof file === "string") return { reason: file };
      const twin = masterAt(store, file.path);
      if (twin) return { reason: `It is already in the library, as photo ${twin}.` };
      const warnings = [...file.faults, ...file.warnings];
      return { id: insertPhoto(store, file, now), ...(warnings.length > 0 && { warnings }) };
    });
    noteImported(store, outcomes.flatMap((outcome) => "id" in outcome ? arrival(outcome.id) : []));
    return outcomes;
  });
}
