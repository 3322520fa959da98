import type { Catalog } from "./catalog.ts";
import { WORK_KINDS } from "./cell.ts";
import type { Journal } from "./journal.ts";

/**
 * The photos that these steps worked on: marked, described, developed, collected, renamed or made virtual copies of.
 * Taking such a photo out of the catalog would take that work with it.
 */
export async function photosWorkedOn(catalog: Catalog, journal: Journal, steps: number[]): Promise<Set<number>> {
  const worked = journal.photosChangedBy(steps, WORK_KINDS);
  const arrived = new Set<number>();
  const wanted = new Set(steps);
  for (const step of journal.stepsChanging(["presence"]).filter((step) => wanted.has(step))) {
    for (const { cell, after } of journal.contents(step).changes) {
      if (cell.kind !== "presence") continue;
      if (after) arrived.add(cell.photo);
      else arrived.delete(cell.photo);
    }
  }
  for (const { master } of await catalog.details([...arrived])) if (master) worked.add(master);
  return worked;
}
