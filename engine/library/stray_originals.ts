import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Catalog, IncomingFile } from "../catalog/catalog.ts";
import { fold } from "../catalog/tree_path.ts";
import { mapInBatches } from "./batches.ts";
import { identityOf } from "./disk.ts";
import { FolderNames, isPhotoName } from "./folder_names.ts";

/**
 * The files in the folders of `paths` that are originals, whatever path the catalog has for them: their folder is
 * reached through a link or a second mount, or they have the name and size of a photo that is missing.
 */
export async function strayOriginals(catalog: Catalog, paths: string[]): Promise<Set<string>> {
  const names = new FolderNames();
  const present = [...new Set(paths.map((path) => dirname(path)))].flatMap((folder) => names.inFolder(folder));
  const files = await mapInBatches(
    present.filter(isPhotoName),
    (path) => ({ path, bytes: statSync(path, { throwIfNoEntry: false })?.size ?? 0 }),
  );
  if (files.length === 0) return new Set();
  const marks = new Set(files.map(nameAndSize));
  const alike = (await catalog.lookalikes(files)).filter((original) => marks.has(nameAndSize(original)));
  const known = new Set(await mapInBatches(alike, (original) => identityOf(original.path) ?? nameAndSize(original)));
  const isOriginal = (file: IncomingFile): boolean => known.has(nameAndSize(file)) || known.has(identityOf(file.path)!);
  return new Set(known.size > 0 ? files.filter(isOriginal).map(({ path }) => path) : []);
}

function nameAndSize({ path, bytes }: IncomingFile): string {
  return `${fold(basename(path))}/${bytes}`;
}
