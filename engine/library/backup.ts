import { statSync } from "node:fs";
import { join } from "node:path";
import type { Catalog } from "../catalog/catalog.ts";
import { type Conflict, outputPlaces } from "./output_file.ts";

/**
 * Writes a consistent copy of the database to a file, or into a new dated folder that opens as a library. Returns
 * its path; undefined if it was skipped.
 */
export async function backUp(
  catalog: Catalog,
  given: string | undefined,
  conflict: Conflict,
): Promise<string | undefined> {
  const { db, folder } = await catalog.records();
  const isFolder = !given || statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const stamp = new Date().toISOString().replaceAll(":", "");
  const wanted = isFolder ? join(given ?? join(folder, "Backups"), stamp, "library.db") : given;
  const places = await outputPlaces(catalog, conflict, [wanted]);
  const place = await places.choose(wanted);
  const copy = (path: string): Promise<void> => Promise.try(() => void db.prepare("VACUUM INTO ?").run(path));
  return place && (await places.write(place, copy))?.path;
}
