import type { Skipped } from "../catalog/plan.ts";
import type { Store } from "./store.ts";

/** Oldest first. */
export function snapshotNames(store: Store, photo: number): string[] {
  return store.column("SELECT name FROM snapshots WHERE photo = ? ORDER BY rowid", photo);
}

export function hasSnapshot(store: Store, photo: number, name: string): boolean {
  return store.value("SELECT 1 FROM snapshots WHERE photo = ? AND name = ?", photo, name) === 1;
}

export function writeSnapshot(store: Store, photo: number, name: string, exists: boolean): void {
  const sql = exists
    ? "INSERT OR IGNORE INTO snapshots SELECT id, ?2, settings FROM photos WHERE id = ?1"
    : "DELETE FROM snapshots WHERE photo = ? AND name = ?";
  store.run(sql, photo, name);
}

export function restoreSnapshot(store: Store, ids: number[], name: string): Skipped[] {
  const sql = `UPDATE photos SET settings = saved.settings, edited_at = ?
    FROM snapshots AS saved WHERE id = ? AND saved.photo = id AND saved.name = ? RETURNING id`;
  return store.transaction(() => ids.filter((id) => store.column(sql, Date.now(), id, name).length === 0))
    .map((id) => ({ id, reason: `It has no snapshot "${name}".` }));
}
