// The people whom photos' files name. Faces that a model has found are the index's affair.
import type { NamedPerson } from "../catalog/parts.ts";
import { fold } from "../catalog/tree_path.ts";
import type { Store } from "./store.ts";

export function peopleIn(store: Store, photo: number): string[] {
  return store.column<string>("SELECT min(name) FROM photo_people WHERE photo = ? GROUP BY name_key", photo);
}

export function peopleInFiles(store: Store, photo: number): string[] {
  return store.column<string>("SELECT name FROM photo_people WHERE photo = ? AND in_files", photo);
}

/** Replaces the names that came from the same place. */
export function setPeople(store: Store, photo: number, names: string[], from: "files" | "catalog" = "files"): void {
  const inFiles = Number(from === "files");
  store.run("DELETE FROM photo_people WHERE photo = ? AND in_files = ?", photo, inFiles);
  for (const name of names) {
    store.run("INSERT OR IGNORE INTO photo_people VALUES (?, ?, ?, ?)", photo, name, fold(name), inFiles);
  }
}

/** Everyone, or only the person of this name. Their photos may include removed ones. */
export function namedPeople(store: Store, name?: string): NamedPerson[] {
  const [which, values] = name === undefined ? ["true", []] : ["name_key = ?", [fold(name)]];
  const sql = `SELECT min(name) AS name, json_group_array(DISTINCT photo) AS photos FROM photo_people WHERE ${which}
    GROUP BY name_key`;
  const rows = store.rows<{ name: string; photos: string }>(sql, ...values);
  return rows.map(({ name, photos }) => ({ name, photos: JSON.parse(photos) }));
}
