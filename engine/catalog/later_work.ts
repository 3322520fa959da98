import type { Catalog } from "./catalog.ts";
import { photoOf } from "./cell.ts";
import type { Journal } from "./journal.ts";

/**
 * The photos that these steps worked on: marked, described, developed, collected, renamed or made virtual copies of.
 * Taking such a photo out of the catalog would take that work with it.
 */
export async function photosWorkedOn(catalog: Catalog, journal: Journal, steps: number[]): Promise<Set<number>> {
  const [worked, arrived] = [new Set<number>(), new Set<number>()];
  for (const step of steps) {
    for (const { cell, after } of journal.contents(step).changes) {
      const photo = photoOf(cell);
      if (photo === undefined || cell.kind === "link") continue;
      if (cell.kind !== "presence") worked.add(photo);
      else if (after) arrived.add(photo);
      else arrived.delete(photo);
    }
  }
  for (const { master } of await catalog.details([...arrived])) if (master) worked.add(master);
  return worked;
}
