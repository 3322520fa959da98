import type { Skipped } from "../catalog/plan.ts";
import type { Settings } from "../develop/settings.ts";
import type { Store } from "./store.ts";

/** Oldest first. */
export function snapshotNames(store: Store, photo: number): string[] {
  return store.column("SELECT name FROM snapshots WHERE photo = ? ORDER BY rowid", photo);
}

export function hasSnapshot(store: Store, photo: number, name: string): boolean {
  return store.value("SELECT 1 FROM snapshots WHERE photo = ? AND name = ?", photo, name) === 1;
}

/** A new snapshot saves the photo's present settings. One that the journal's `step` took away comes back as it was. */
export function writeSnapshot(store: Store, photo: number, name: string, exists: boolean, step?: number): void {
  const note = `step ${step} snapshot of ${photo} ${name}`;
  if (exists) {
    const present = store.value<string>("SELECT settings FROM photos WHERE id = ?", photo)!;
    addSnapshot(store, photo, name, store.recall<Settings>(note) ?? JSON.parse(present));
    return store.forget(note);
  }
  const sql = "DELETE FROM snapshots WHERE photo = ? AND name = ? RETURNING settings";
  const [settings] = store.column<string>(sql, photo, name);
  if (settings && step !== undefined) store.remember(note, JSON.parse(settings));
}

export function addSnapshot(store: Store, photo: number, name: string, settings: Settings): void {
  store.run("INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?)", photo, name, JSON.stringify(settings));
}

export async function restoreSnapshot(store: Store, ids: number[], name: string): Promise<Skipped[]> {
  const sql = `UPDATE photos SET settings = saved.settings, edited_at = ?
    FROM snapshots AS saved WHERE id = ? AND saved.photo = id AND saved.name = ? RETURNING id`;
  const restored = await store.writeEach(ids, (store, id) => store.column(sql, Date.now(), id, name).length > 0);
  return ids.filter((_, index) => !restored[index]).map((id) => ({ id, reason: `It has no snapshot "${name}".` }));
}
