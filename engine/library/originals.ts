import { basename, dirname, sep } from "node:path";
import { mapInBatches } from "../catalog/batches.ts";
import type { PhotoFolder } from "../catalog/parts.ts";
import type { FileSize, OriginalFile } from "../catalog/photo.ts";
import { fold } from "../catalog/tree_path.ts";
import type { Store } from "./store.ts";

type AtPath = { id: number; present: number; master: number | null };

/** Ends in a separator, so that it is a prefix of the keys of the folders below it and of no others. */
export function folderKey(folder: string): string {
  return fold(folder.endsWith(sep) ? folder : folder + sep);
}

/** The `folder_key` and `name_key` of a file. */
export function fileKeys(path: string): [string, string] {
  return [folderKey(dirname(path)), fold(basename(path))];
}

/** The photos, removed ones too, whose original is this very path. */
export function photosAt(store: Store, path: string): AtPath[] {
  const sql = "SELECT id, present, master FROM photos WHERE folder_key = ? AND name_key = ? AND path = ?";
  return store.rows(sql, ...fileKeys(path), path);
}

/** The folders that hold the library's photos, with how many each holds itself. */
export function photoFolders(store: Store): PhotoFolder[] {
  const rows = store.rows<PhotoFolder>(
    `SELECT path, count FROM (
       SELECT min(id) AS id, count(*) AS count FROM photos INDEXED BY photos_by_file
       WHERE id NOT IN (SELECT id FROM photos WHERE NOT present) GROUP BY folder_key
     ) JOIN photos USING (id)`,
  );
  return rows.map(({ path, count }) => ({ path: dirname(path), count }));
}

/** The photo in the library, other than `except`, whose own original this is. */
export function masterAt(store: Store, path: string, except?: number): number | undefined {
  return photosAt(store, path).find(({ id, present, master }) => present && master === null && id !== except)?.id;
}

/** In any case or Unicode form. Removed photos count, since they can be restored. */
export function isOriginal(store: Store, path: string): boolean {
  return store.value("SELECT 1 FROM photos WHERE folder_key = ? AND name_key = ?", ...fileKeys(path)) === 1;
}

export async function lookalikes(store: Store, files: FileSize[]): Promise<OriginalFile[]> {
  const masters = "SELECT id, path, bytes, present FROM photos WHERE +master IS NULL";
  const sizes = new Set(files.map(({ bytes }) => bytes));
  const names = new Set(files.map(({ path }) => fold(basename(path))));
  type OriginalRow = OriginalFile & { present: number };
  const bySize = await mapInBatches([...sizes], (bytes) => store.rows<OriginalRow>(`${masters} AND bytes = ?`, bytes));
  const byName = await mapInBatches([...names], (name) => store.rows<OriginalRow>(`${masters} AND name_key = ?`, name));
  return bySize.flat().concat(byName.flat().filter(({ bytes }) => !sizes.has(bytes)))
    .map(({ id, path, bytes, present }) => ({ id, path, bytes, removed: !present }));
}
