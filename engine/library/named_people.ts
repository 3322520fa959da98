// The people whom photos' files name. Faces that a model has found are the index's affair.
import type { NamedPerson } from "../catalog/parts.ts";
import { fold } from "../catalog/tree_path.ts";
import type { Store } from "./store.ts";

export function peopleIn(store: Store, photo: number): string[] {
  return store.column<string>("SELECT name FROM photo_people WHERE photo = ?", photo);
}

export function setPeople(store: Store, photo: number, names: string[]): void {
  store.run("DELETE FROM photo_people WHERE photo = ?", photo);
  for (const name of names) store.run("INSERT OR IGNORE INTO photo_people VALUES (?, ?, ?)", photo, name, fold(name));
}

/** Everyone, or only the person of this name. Their photos may include removed ones. */
export function namedPeople(store: Store, name?: string): NamedPerson[] {
  const [which, values] = name === undefined ? ["true", []] : ["name_key = ?", [fold(name)]];
  const sql = `SELECT min(name) AS name, json_group_array(photo) AS photos FROM photo_people WHERE ${which}
    GROUP BY name_key`;
  const rows = store.rows<{ name: string; photos: string }>(sql, ...values);
  return rows.map(({ name, photos }) => ({ name, photos: JSON.parse(photos) }));
}
