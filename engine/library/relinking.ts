import type { Assignment } from "../catalog/cell.ts";
import { Journal } from "../catalog/journal.ts";
import { photosWorkedOn } from "../catalog/later_work.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Plan, Skipped } from "../catalog/plan.ts";
import type { Task } from "../catalog/task.ts";
import { fold } from "../catalog/tree_path.ts";
import { scan } from "../files/import/scan.ts";
import { KnownFiles } from "../files/known_files.ts";
import { canBeFileOf, FileSearch } from "../files/missing_files.ts";
import { masterAt } from "./originals.ts";
import type { StoredCatalog } from "./store.ts";

/** Points one photo at a file, or finds the missing ones among several in a folder. Never guesses between files. */
export async function planRelinking(library: StoredCatalog, ids: number[], path: string, task: Task): Promise<Plan> {
  const { files, failed } = await scan([path], task.signal);
  if (files.length === 0) throw new Error(`No photos were found at ${path}. ${failed[0]?.reason ?? ""}`.trim());
  const details = await library.details(ids);
  // A virtual copy's file is its master's.
  const photos = await library.details([...new Set(details.map(({ id, master }) => master ?? id))]);

  if (!Deno.statSync(path).isDirectory) {
    if (photos.length > 1) throw new Error(`One file cannot be ${photos.length} photos. Give a folder, or one id.`);
    if (await canBeFileOf(photos[0], files[0])) return planLinks(library, new Map([[files[0].path, photos[0]]]), []);
    throw new Error(
      `${path} is not photo ${ids[0]}: its kind, its size in pixels or its capture time differs. Import it instead.`,
    );
  }

  const missing = photos.filter((photo) => photo.missing);
  if (missing.length === 0) return { assignments: [], warnings: ["None of these photos is missing."] };
  const taken = new Set(await library.originalsAmong(files.map((file) => file.path)));
  // The catalog ignores case and Unicode form, but the disk may not.
  const vacant = new Set(missing.map((photo) => fold(photo.path)));
  const search = new FileSearch(missing, new KnownFiles(await library.records()), task);
  await search.findLikely(files.filter(({ path }) => !taken.has(path) || vacant.has(fold(path))));
  // A moved file may have been imported again, as another photo.
  await search.findCertain(files.filter(({ path }) => taken.has(path)));
  const why = (paths?: string[]): string =>
    paths
      ? `It could be ${paths.slice(0, 5).join(" or ")}. Relink it by itself, to its file.`
      : `It was not found in ${path}.`;
  return planLinks(library, search.found, [...search.unsure].map(([{ id }, paths]) => ({ id, reason: why(paths) })));
}

/** A photo that was made of a missing photo's file gives it back, unless someone has worked on it. */
async function planLinks(library: StoredCatalog, found: Map<string, PhotoDetails>, skipped: Skipped[]): Promise<Plan> {
  const journal = new Journal(await library.records());
  const twins = new Map([...found].map(([path, { id }]) => [path, masterAt(library.store, path, id)]));
  const worked = await photosWorkedOn(library, journal, [...twins.values()].some(Boolean) ? journal.doneAfter(0) : []);
  const assignments: Assignment[] = [];
  const replaced: number[] = [];
  for (const [path, { id, missing }] of found) {
    const twin = twins.get(path);
    if (twin && (worked.has(twin) || !missing)) {
      const reason = `${path} is in the library already, as photo ${twin}. Remove one of the two photos first.`;
      skipped.push({ id, reason });
      continue;
    }
    if (twin) {
      assignments.push({ cell: { kind: "presence", photo: twin }, value: false });
      replaced.push(twin);
    }
    assignments.push({ cell: { kind: "link", photo: id }, value: path });
  }
  const warning =
    `Photos that had been imported anew from these files, and not worked on, make way: ${replaced.length}.`;
  return { assignments, skipped, warnings: replaced.length > 0 ? [warning] : [] };
}
