// The part of `library.import` that takes Lightroom catalogs.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { CatalogReport } from "../../catalog/catalog_report.ts";
import { requireWritable } from "../../catalog/editor.ts";
import { saveSet } from "../../catalog/result_sets.ts";
import { callerPath } from "../../files/caller_path.ts";
import type { WriteContext } from "../../runtime/context.ts";
import { shortLists } from "../../runtime/short_lists.ts";

export const isCatalogName = (path: string): boolean => /\.lrcat$/i.test(path);

/** Imports each catalog, and makes one step of them all, even if it stops part-way. */
export async function importCatalogs(
  paths: string[],
  roots: Record<string, string>,
  { catalog, task, dryRun, record }: WriteContext<"importer">,
): Promise<Record<string, unknown>> {
  requireWritable(catalog.writer, "catalogImport");
  if (!catalog.importer.addCatalog) throw new Error("This host cannot import a Lightroom catalog.");
  const folders = Object.fromEntries(Object.entries(roots).map(([old, here]) => [old, existingFolder(here)]));
  const report = new CatalogReport();
  try {
    for (const path of paths) {
      await catalog.importer.addCatalog({ path: callerPath(path), roots: folders, dryRun }, report, task);
    }
  } finally {
    if (report.changes.length > 0) {
      await record(`Import ${paths.map((path) => basename(path)).join(", ")}`, report.changes);
    }
  }

  const { came, photos, kept, unfollowed, warnings } = report;
  const missingFolders = [...report.missing].map(([folder, photos]) => ({ folder, photos }));
  const missing = missingFolders.reduce((sum, { photos }) => sum + photos, 0);
  if (missing > 0) {
    warnings.push(
      "Some files are not there. Connect their drive, or import again with roots to say where their folders are.",
    );
  }
  const notImported = [...report.notBrought].map(([what, count]) => ({ what, count })).sort((a, b) =>
    b.count - a.count
  );
  const lists = Object.entries({
    missingFolders,
    smartCollectionsNotImported: unfollowed,
    notImported,
    keptHere: kept,
  });
  const imported = came.photos + came.virtualCopies;
  return {
    ...(dryRun ? { dryRun } : { set: (await saveSet(await catalog.records(), "import", photos)).name }),
    changed: imported + came.updated,
    imported,
    duplicates: came.unchanged,
    missing,
    failed: [],
    catalog: Object.fromEntries(Object.entries(came).filter(([, count]) => count > 0)),
    ...shortLists(Object.fromEntries(lists.filter(([, items]) => items.length > 0)), warnings),
  };
}

/** A mistyped folder would bring every photo in as missing, under a path that never existed. */
function existingFolder(typed: string): string {
  const path = callerPath(typed);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new Error(`roots leads to ${path}, which is not a folder. Connect its drive, or correct the name.`);
}
