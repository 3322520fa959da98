import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Change } from "../catalog/cell.ts";
import { Journal } from "../catalog/journal.ts";
import { folderKey, photosAt } from "./originals.ts";
import { repoint } from "./photo_writes.ts";
import type { Store } from "./store.ts";

/** Where a path is now, if it was inside the library's folder. */
type Relocate = (path: string) => string | undefined;

/** After a library's folder was moved or copied, points all that it knows at the files that came along inside it. */
export function followFolder(store: Store, folder: string): void {
  const previous = store.recall<string>("folder");
  if (previous === folder) return;
  store.transaction(() => {
    store.remember("folder", folder);
    if (!previous) return;
    const inside = folderKey(previous);
    const relocate: Relocate = (path) =>
      folderKey(path).startsWith(inside) ? join(folder, relative(previous, path)) : undefined;
    followInJournal(store, relocate, followPhotos(store, inside, relocate));
    followInFilters(store, relocate);
  });
}

/** Returns the photos whose files came along. A backup, for one, has none. */
function followPhotos(store: Store, inside: string, relocate: Relocate): Set<number> {
  const sql = "SELECT DISTINCT path FROM photos WHERE folder_key >= ?1 AND folder_key < ?1 || char(1114111)";
  const followed = new Set<number>();
  for (const path of store.column<string>(sql, inside)) {
    const moved = relocate(path)!;
    if (!existsSync(moved)) continue;
    for (const { id } of photosAt(store, path)) followed.add(id);
    repoint(store, path, moved);
  }
  return followed;
}

/** Undo and redo need each path as it is now: a rename's, a relink's and that in a smart collection's filter. */
function followInJournal(store: Store, relocate: Relocate, followed: Set<number>): void {
  const follow = ({ cell, before, after }: Change): Change => {
    if (cell.kind !== "file" && cell.kind !== "link") return { cell, before, after };
    const [from, to] = ([before, after] as string[]).map((path) => {
      const moved = relocate(path);
      return moved && (followed.has(cell.photo) || existsSync(moved)) ? moved : path;
    });
    return { cell, before: from, after: to };
  };
  const journal = new Journal({ db: store.db, catalog: "library" });
  for (const step of journal.stepsChanging(["file", "link", "collection"])) {
    const { changes } = journal.contents(step);
    journal.rewriteValues(step, withFoldersFollowed<Change[]>(JSON.stringify(changes), relocate).map(follow));
  }
}

/** The open folder, and the filters of the view and of smart collections. */
function followInFilters(store: Store, relocate: Relocate): void {
  const source = store.value<string>("SELECT value FROM state WHERE name = 'source'");
  if (source) store.remember("source", withFoldersFollowed(source, relocate));
  for (const { id, kind } of store.rows<{ id: number; kind: string }>("SELECT id, kind FROM collections")) {
    store.run("UPDATE collections SET kind = ? WHERE id = ?", JSON.stringify(withFoldersFollowed(kind, relocate)), id);
  }
}

function withFoldersFollowed<Data>(json: string, relocate: Relocate): Data {
  return JSON.parse(json, (key, value) => {
    const moved = key === "folder" && typeof value === "string" && relocate(value);
    return moved && existsSync(moved) ? moved : value;
  });
}
