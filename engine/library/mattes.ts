// A photo's mattes are never changed or deleted, so undo, snapshots and virtual copies need only name them in their masks.
import { contentShapes, type Matte, type Mattes } from "../develop/mattes.ts";
import type { Settings } from "../develop/settings.ts";
import type { Store } from "./store.ts";

/** A virtual copy shares its master's. */
const OWNER = "(SELECT coalesce(master, id) FROM photos WHERE id = ?)";

/** Those that the settings ask for and that have been looked for. */
export function storedMattes(store: Store, photo: number, settings: Settings): Mattes {
  const sql = `SELECT width, height, packed, digest FROM mattes WHERE photo = ${OWNER} AND key = ?`;
  const entries = contentShapes(settings).map(({ key }) => [key, store.row<Matte>(sql, photo, key)]);
  return Object.fromEntries(entries.filter(([, matte]) => matte));
}

/** Only a finding of nothing is replaced. */
export function saveMatte(store: Store, photo: number, key: string, { width, height, packed, digest }: Matte): void {
  const sql = `INSERT INTO mattes VALUES (${OWNER}, ?, ?, ?, ?, coalesce(?, x'')) ON CONFLICT DO UPDATE
    SET width = excluded.width, height = excluded.height, digest = excluded.digest, packed = excluded.packed WHERE width = 0`;
  store.run(sql, photo, key, width, height, digest, packed);
}
