// What `library.import` does.
import pLimit from "p-limit";
import type { Catalog, CatalogWith } from "../../catalog/catalog.ts";
import { arrival, type Change, photoOf } from "../../catalog/cell.ts";
import { planAddToCollection } from "../../catalog/collection_plans.ts";
import { changesFor, whatWasMade, withJournal } from "../../catalog/editor.ts";
import { saveSet } from "../../catalog/result_sets.ts";
import { UNWATCHED } from "../../catalog/task.ts";
import { callerPath } from "../../files/caller_path.ts";
import { requireDestination } from "../../files/drives.ts";
import { importFiles } from "../../files/import/import_files.ts";
import { ImportReport } from "../../files/import/report.ts";
import type { Filing } from "../../files/import/transfer.ts";
import { parseNaming, parseTemplate } from "../../files/templates.ts";
import type { WriteContext } from "../../runtime/context.ts";
import { counted } from "../../runtime/page.ts";
import { shortLists } from "../../runtime/short_lists.ts";
import { importCatalogs, isCatalogName } from "./import_catalog.ts";

const LAYOUTS = new Map([["date", "{date:%Y}/{date:%Y-%m-%d}"], ["month", "{date:%Y}/{date:%Y-%m}"], ["flat", "."]]);

/** Two imports of one card at once would each take the other's files for new. */
const oneAtATime = pLimit(1);

interface ImportArguments {
  paths: string[];
  album?: string;
  mode: "add" | "copy" | "move";
  destination?: string;
  organize?: string;
  rename?: string;
  roots?: Record<string, string>;
  skipRemoved?: boolean;
}

async function planFiling(catalog: Catalog, args: ImportArguments): Promise<Filing | undefined> {
  const { mode, destination, organize = "date", rename = "{name}" } = args;
  if (mode === "add") {
    const unused = (["destination", "organize", "rename"] as const).filter((key) => args[key] !== undefined);
    if (unused.length === 0) return undefined;
    throw new Error(
      `Mode add leaves files where they are, so ${unused.join(", ")} cannot apply. Use mode copy or move.`,
    );
  }
  if (!LAYOUTS.has(organize) && !/[{/\\]/.test(organize)) {
    throw new Error(
      `organize must be date, month, flat or a template such as {date:%Y}/{camera}, but is "${organize}".`,
    );
  }
  const { originalsFolder: originals, named } = catalog.files ?? {};
  if (!destination && !originals) throw new Error(`Mode ${mode} needs a destination: the folder to put the files in.`);
  if (!destination && mode === "move" && !named) {
    throw new Error(
      "Mode move needs a destination here: this library was not named with --library, so its folder is hidden or " +
        "temporary and no place for your only copies.",
    );
  }
  const filing = {
    destination: callerPath(destination ?? originals!),
    folders: parseTemplate(LAYOUTS.get(organize) ?? organize),
    name: parseNaming(rename, { folders: false }),
    numbered: `${organize}${rename}`.includes("{seq"),
  };
  await requireDestination(catalog, filing.destination);
  return filing;
}

function addToAlbum(catalog: CatalogWith<"writer">, album: string, photos: number[]): Promise<Change[]> {
  return withJournal(catalog, async () => {
    const changes = await changesFor(catalog, await planAddToCollection(catalog, album, photos));
    return whatWasMade(changes, await catalog.writer.write("Import", changes, UNWATCHED));
  });
}

function requireCatalogArguments({ paths, mode, ...others }: ImportArguments): void {
  if (!paths.every(isCatalogName)) throw new Error("Import a Lightroom catalog in one call, and files in another.");
  const unused = (["album", "destination", "organize", "rename"] as const).filter((key) => others[key] !== undefined);
  if (mode === "add" && unused.length === 0) return;
  const refused = mode === "add" ? unused.join(", ") : `mode ${mode}`;
  throw new Error(`A catalog's photos come in where they are, with its own collections, so ${refused} cannot apply.`);
}

/** Makes the new photos, their album and the relinked photos one step. Returns what went wrong with the album. */
async function recordImport(
  { catalog, record }: WriteContext,
  report: ImportReport,
  album?: string,
): Promise<string[]> {
  const { photos, links } = report;
  const relinks = links.filter(({ before, after }) => before !== after);
  if (photos.length === 0) {
    if (relinks.length > 0) await record(`Relink ${counted(relinks.length, "photo")}`, relinks);
    return [];
  }
  const warnings: string[] = [];
  const filed = !album ? [] : await addToAlbum(catalog, album, photos).catch((error) => {
    warnings.push(`The photos were imported, but not added to "${album}": ${error.message}`);
    return [];
  });
  await record(
    `Import ${counted(photos.length, "photo")}`,
    photos.map(arrival).concat(filed, relinks),
  );
  // The selection in Lightroom moves only when that is what was asked for.
  if (catalog.files) await catalog.filmstrip?.select([photos[0]], photos[0]);
  return warnings;
}

/** Runs `work`, which imports and records its step, when it is its turn. */
function runImport<Result>(context: WriteContext<"importer">, work: () => Promise<Result>): Promise<Result> {
  const { catalog: { importer }, actor, client, dryRun } = context;
  return oneAtATime(() => importer.guard && !dryRun ? importer.guard({ actor, client }, work) : work());
}

export async function importPhotos(
  args: ImportArguments,
  context: WriteContext<"importer">,
): Promise<Record<string, unknown>> {
  const { catalog, task, dryRun } = context;
  const { paths, mode, album, skipRemoved } = args;
  if (paths.some(isCatalogName)) {
    requireCatalogArguments(args);
    return runImport(context, () => importCatalogs(paths, args.roots ?? {}, context));
  }
  if (args.roots) throw new Error("roots goes with a Lightroom catalog (.lrcat).");
  const filing = await planFiling(catalog, args);
  if (album) await planAddToCollection(catalog, album, []);
  const report = new ImportReport();
  const { photos, links, planned, failed, moved, kept, warnings } = report;
  await runImport(context, async () => {
    try {
      await importFiles(catalog, { paths, mode, filing, skipRemoved, dryRun }, report, task);
    } catch (cause) {
      if (!dryRun) await recordImport(context, report, album).catch(() => {});
      if (photos.length === 0) throw cause;
      throw new Error(
        `The import stopped after ${photos.length} photos, which are in the catalog: ${(cause as Error).message}`,
        { cause },
      );
    }
    if (!dryRun) warnings.unshift(...await recordImport(context, report, album));
  });

  const imported = dryRun ? planned.length : photos.length;
  const duplicateFiles = [...report.copies, ...report.inPlace];
  const relinkedFiles = links.map(({ cell, before, after }) => ({ id: photoOf(cell), from: before, to: after }));
  const lists = {
    failed,
    ...(duplicateFiles.length > 0 && { duplicateFiles }),
    ...(relinkedFiles.length > 0 && { relinkedFiles }),
    ...(dryRun && { files: planned }),
    ...(mode === "move" && { moved, kept }),
  };
  const irreversible = imported > 0 ? catalog.writer.irreversible(arrival(photos[0] ?? 0)) : undefined;
  return {
    ...(dryRun ? { dryRun } : { set: (await saveSet(await catalog.records(), "import", photos)).name }),
    changed: imported + links.length,
    imported,
    relinked: links.length || undefined,
    duplicates: duplicateFiles.length,
    cannotUndo: irreversible && [irreversible],
    ...shortLists(lists, warnings),
  };
}
