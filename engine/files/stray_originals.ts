import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { mapInBatches } from "../catalog/batches.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { FileSize } from "../catalog/photo.ts";
import { fold } from "../catalog/tree_path.ts";
import { isMediaName } from "../image/file_names.ts";
import { inodeOf } from "./disk.ts";
import { mayBeFromCamera } from "./file_origin.ts";
import { FolderNames } from "./folder_names.ts";
import { KnownFiles } from "./known_files.ts";
import { nameAndSize } from "./name_and_size.ts";
import { photosOfShot } from "./shots.ts";

const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

/**
 * A test for the files in the folders of `paths`: whether one is an original that the catalog does not have under that
 * path. It may be reached through a link or a second mount, have been moved, or be the camera's JPEG beside a raw.
 * `allowCopies` lets through those that the system says are other files than their originals.
 */
export async function strayOriginalTest(
  catalog: Catalog,
  paths: string[],
  allowCopies: boolean,
): Promise<(path: string) => Promise<boolean>> {
  const names = new FolderNames();
  const present = [...new Set(paths.map((path) => dirname(path)))].flatMap((folder) => names.inFolder(folder));
  const files = await mapInBatches(present.filter(isMediaName), (path) => ({ path, bytes: sizeOf(path) ?? 0 }));
  const byPath = new Map(files.map((file) => [file.path, file]));
  const known = new KnownFiles(await catalog.records());

  const [sureSigns, namesOfMissing, sizesOfMissing] = [new Set<string>(), new Set<string>(), new Set<number>()];
  await mapInBatches(files.length > 0 ? await catalog.lookalikes(files) : [], (original) => {
    // Its size may have changed since the catalog saw it.
    const bytes = sizeOf(original.path);
    if (bytes === undefined) {
      sureSigns.add(nameAndSize(original));
      namesOfMissing.add(fold(basename(original.path)));
      sizesOfMissing.add(original.bytes);
    } else {
      sureSigns.add(inodeOf(original.path)!);
      if (!allowCopies) sureSigns.add(nameAndSize({ ...original, bytes }));
    }
  });
  const isStray = (file: FileSize): boolean => {
    if (sureSigns.has(nameAndSize(file)) || sureSigns.has(inodeOf(file.path)!)) return true;
    return (namesOfMissing.has(fold(basename(file.path))) || sizesOfMissing.has(file.bytes)) && !known.isExport(file);
  };

  return async (path) => {
    const file = byPath.get(path);
    if (!file) return false;
    if (isStray(file)) return true;
    const siblings = photosOfShot(path, names).slice(1);
    if (siblings.length === 0 || !mayBeFromCamera(path) || known.isExport(file)) return false;
    return siblings.some((it) => isStray(byPath.get(it)!)) || (await catalog.originalsAmong(siblings)).length > 0;
  };
}
