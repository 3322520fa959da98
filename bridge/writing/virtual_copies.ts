import type { Task } from "../../engine/catalog/task.ts";
import { rowsOf } from "../reading/rows.ts";
import type { Session } from "../session.ts";

/** One command, so that either all the copies are made or none. */
export async function createVirtualCopies(
  { records, send }: Session,
  ids: number[],
  name: string | undefined,
  { signal }: Task,
): Promise<number[]> {
  const params = { uuids: records.uuids(ids), name };
  const columns = await send("copy_photos", params, { signal });
  if (columns.uuid.length === 0) {
    throw new Error("Lightroom made no copies: the selection changed meanwhile. Ask again.");
  }
  const place = new Map(params.uuids.map((uuid, index) => [uuid, index]));
  const placeOf = (master?: string): number => place.get(master!) ?? ids.length;
  const copies = rowsOf(columns).sort((a, b) => placeOf(a.masterPhoto) - placeOf(b.masterPhoto));
  return records.ids(copies.map(({ uuid }) => uuid));
}
