import { statSync } from "node:fs";
import { join } from "node:path";
import type { CatalogWith } from "../catalog/catalog.ts";
import { callerPath } from "../files/caller_path.ts";
import { requireLastingPlace } from "../files/drives.ts";
import type { Conflict } from "../files/conflict.ts";
import { outputPlaces } from "../files/output_file.ts";

/**
 * Writes a consistent copy of the database to a file, or into a new dated folder that opens as a library. Returns
 * its path; undefined if it was skipped.
 */
export async function backUp(
  catalog: CatalogWith<"files">,
  given: string | undefined,
  conflict: Conflict,
): Promise<string | undefined> {
  const { folder, copyDatabase } = catalog.files;
  const path = given ? callerPath(given) : join(folder, "Backups");
  requireLastingPlace(catalog, path);
  const isFolder = !given || /[/\\]$/.test(given) || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const stamp = new Date().toISOString().replaceAll(":", "");
  const wanted = isFolder ? join(path, stamp, "library.db") : path;
  const places = await outputPlaces(catalog, conflict, [wanted]);
  const place = await places.choose(wanted);
  return place && (await places.write(place, copyDatabase))?.path;
}
