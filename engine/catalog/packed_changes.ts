import { BATCH_SIZE, inBatches, yieldToServer } from "./batches.ts";
import { type Cell, type Change, photoOf } from "./cell.ts";

/** A step's changes, in the forms that the journal stores. */
export interface PackedChanges {
  json: string;
  /** Photo 0 stands for keywords and collections. */
  photosByKind: Map<Cell["kind"], Set<number>>;
  changed: number;
}

/** How many photos the changes touch; if none, how many other things. */
export function countChanged(changes: Change[]): number {
  const photos = new Set(changes.map(({ cell }) => photoOf(cell)));
  photos.delete(undefined);
  return photos.size || changes.length;
}

export async function packChanges(changes: Change[]): Promise<PackedChanges> {
  const parts: string[] = [];
  const photosByKind: PackedChanges["photosByKind"] = new Map();
  for await (const batch of inBatches(changes, BATCH_SIZE)) {
    parts.push(JSON.stringify(batch).slice(1, -1));
    for (const { cell } of batch) {
      photosByKind.set(cell.kind, (photosByKind.get(cell.kind) ?? new Set<number>()).add(photoOf(cell) ?? 0));
    }
  }
  const packed = { json: `[${parts.join(",")}]`, photosByKind, changed: countChanged(changes) };
  await yieldToServer();
  return packed;
}
