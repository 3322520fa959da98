import type { CatalogWith } from "../../catalog/catalog.ts";
import type { Change } from "../../catalog/cell.ts";
import { withJournal } from "../../catalog/editor.ts";
import type { Task } from "../../catalog/task.ts";
import { mapInBatches } from "../../catalog/batches.ts";
import { type Fingerprint, fingerprintOf } from "../fingerprints.ts";
import { KnownFiles } from "../known_files.ts";
import type { NewFile } from "./new_files.ts";
import type { ImportReport } from "./report.ts";

/** A file, and where the catalog is to find it. */
interface PlacedFile {
  source: NewFile;
  path: string;
}

export function linkOf(missing: { id: number; path: string }, path: string): Change {
  return { cell: { kind: "link", photo: missing.id }, before: missing.path, after: path };
}

/** Makes photos of new files, and points missing photos at their own. Returns whether each is now in the catalog. */
export async function addToCatalog(
  catalog: CatalogWith<"writer" | "importer">,
  placed: PlacedFile[],
  report: ImportReport,
  task: Task,
): Promise<boolean[]> {
  const photos = new Map<PlacedFile, number>();
  const found = placed.filter(({ source }) => source.missing);
  const links = found.map(({ source, path }) => linkOf(source.missing!, path));
  const written = links.length > 0 ? await withJournal(catalog, () => catalog.writer.write("Import", links, task)) : [];
  for (const [index, { reason }] of written.entries()) {
    if (reason) report.fail(found[index].source.path, reason);
    else {
      report.links.push(links[index]);
      photos.set(found[index], found[index].source.missing!.id);
    }
  }

  const fresh = placed.filter(({ source }) => !source.missing);
  for (const [index, outcome] of (await catalog.importer.addFiles(fresh.map(({ path }) => path), task)).entries()) {
    if ("reason" in outcome) report.failed.push({ path: fresh[index].source.path, reason: outcome.reason });
    else {
      report.photos.push(outcome.id);
      report.warnings.push(...outcome.warnings ?? []);
      photos.set(fresh[index], outcome.id);
    }
  }

  const fingerprints = new Map<number, Fingerprint>();
  await mapInBatches([...photos], ([{ path }, id]) => {
    const fingerprint = fingerprintOf(path);
    if (fingerprint) fingerprints.set(id, fingerprint);
  });
  await new KnownFiles(await catalog.records()).noteOriginals(fingerprints);
  return placed.map((file) => photos.has(file));
}
