import { existsSync } from "node:fs";
import type { Catalog } from "../../catalog/catalog.ts";
import type { FileSize, OriginalFile } from "../../catalog/photo.ts";
import type { Task } from "../../catalog/task.ts";
import { mapInBatches } from "../../catalog/batches.ts";
import type { KnownFiles } from "../known_files.ts";
import { FileSearch, nameOf, nearInSize } from "../missing_files.ts";

/** Looks among `files` for those of the originals that are no longer where the catalog has them. */
export async function findMovedPhotos(
  catalog: Catalog,
  known: KnownFiles,
  originals: OriginalFile[],
  files: FileSize[],
  { signal }: Task,
): Promise<FileSearch> {
  const [sizes, byName] = [new Set(files.map(({ bytes }) => bytes)), Map.groupBy(files, nameOf)];
  const fitsAFile = (original: OriginalFile): boolean =>
    sizes.has(original.bytes) || (byName.get(nameOf(original)) ?? []).some((file) => nearInSize(file, original));
  const gone = await mapInBatches(originals, (it) => fitsAFile(it) && !existsSync(it.path) ? [it] : []);
  // Where two photos were made of one file, the one in the catalog comes first, and then the older.
  const claimants = gone.flat().sort((a, b) => Number(a.removed ?? false) - Number(b.removed ?? false) || a.id - b.id);
  const photos = await catalog.details(claimants.map(({ id }) => id));
  const search = new FileSearch(photos, known, { signal, progress: () => {} });
  await search.findCertain(files);
  return search;
}
