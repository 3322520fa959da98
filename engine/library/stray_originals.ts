import { statSync } from "node:fs";
import { dirname } from "node:path";
import type { Catalog, IncomingFile } from "../catalog/catalog.ts";
import { mapInBatches } from "./batches.ts";
import { inodeOf } from "./disk.ts";
import { FolderNames, isPhotoName } from "./folder_names.ts";
import { nameAndSize } from "./originals.ts";

/**
 * The files in the folders of `paths` that have the name and size of an original. The catalog may know them by another
 * path: through a link or a second mount, or from before they were moved. `allowCopies` leaves out those that the
 * system says are other files.
 */
export async function strayOriginals(catalog: Catalog, paths: string[], allowCopies: boolean): Promise<Set<string>> {
  const names = new FolderNames();
  const present = [...new Set(paths.map((path) => dirname(path)))].flatMap((folder) => names.inFolder(folder));
  const files = await mapInBatches(
    present.filter(isPhotoName),
    (path) => ({ path, bytes: statSync(path, { throwIfNoEntry: false })?.size ?? 0 }),
  );
  if (files.length === 0) return new Set();
  const marks = new Set(files.map(nameAndSize));
  const alike = (await catalog.lookalikes(files)).filter((original) => marks.has(nameAndSize(original)));
  const known = new Set(await mapInBatches(alike, (it) => (allowCopies && inodeOf(it.path)) || nameAndSize(it)));
  const isOriginal = (file: IncomingFile): boolean => known.has(nameAndSize(file)) || known.has(inodeOf(file.path)!);
  return new Set(known.size > 0 ? files.filter(isOriginal).map(({ path }) => path) : []);
}
