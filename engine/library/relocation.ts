import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { folderKey } from "./originals.ts";
import { repoint } from "./photo_rows.ts";
import type { Store } from "./store.ts";

/** After a library's folder was moved or copied, points its photos at the originals that came along inside it. */
export function followFolder(store: Store, folder: string): void {
  const previous = store.recall<string>("folder");
  if (previous === folder) return;
  store.transaction(() => {
    const sql = "SELECT DISTINCT path FROM photos WHERE folder_key >= ?1 AND folder_key < ?1 || char(1114111)";
    let followed = false;
    for (const path of previous ? store.column<string>(sql, folderKey(previous)) : []) {
      const moved = join(folder, relative(previous!, path));
      if (!existsSync(moved)) continue;
      repoint(store, path, moved);
      followed = true;
    }
    if (followed) followInJournal(store, previous!, folder);
    store.remember("folder", folder);
  });
}

/** Undoing a rename needs the paths as they are now. */
function followInJournal(store: Store, from: string, to: string): void {
  const sql = `UPDATE journal_changes SET changes = replace(changes, ?, ?) WHERE instr(changes, '"kind":"file"')`;
  store.run(sql, ...[from, to].map((folder) => JSON.stringify(join(folder, sep)).slice(0, -1)));
}
