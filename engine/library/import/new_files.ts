import type { Catalog, Original } from "../../catalog/catalog.ts";
import type { Task } from "../../catalog/task.ts";
import { readPhotoInfo } from "../../metadata/photo_info.ts";
import { giveWay } from "../batches.ts";
import { extensionOf, FolderNames } from "../folder_names.ts";
import { Duplicates } from "./duplicates.ts";
import type { ImportReport } from "./report.ts";
import type { FoundFile } from "./scan.ts";

/** The files that the catalog does not have yet, in their order. The others go into the report. */
export async function newFiles(
  catalog: Catalog,
  files: FoundFile[],
  { mode, skipRemoved }: { mode: string; skipRemoved?: boolean },
  report: ImportReport,
  task: Task,
): Promise<FoundFile[]> {
  const originals = (files.length > 0 ? await catalog.lookalikes(files) : []).filter(({ removed }) => !removed);
  const catalogued = new Map(originals.map((original) => [original.path, original]));
  const sizes = new Map(files.map(({ path, bytes }) => [path, bytes]));
  const duplicates = new Duplicates(originals.map(({ path, bytes }) => ({ path, bytes: sizes.get(path) ?? bytes })));
  // Of identical files the first is imported, and that should be the one that has edits.
  const names = new FolderNames();
  const accompanied = new Set(files.filter(({ path }) => !catalogued.has(path) && hasXmpBeside(path, names)));
  const fresh = new Set<FoundFile>();
  let inPlace = 0;
  for (const [index, file] of [...accompanied.union(new Set(files))].entries()) {
    await giveWay();
    task.signal.throwIfAborted();
    task.progress(index - fresh.size, files.length);
    try {
      if (file.bytes === 0) throw new Error("The file is empty.");
      const original = catalogued.get(file.path);
      if (original && (mode !== "add" || original.bytes !== file.bytes)) {
        await checkSamePicture(catalog, original, file);
      }
      const twin = original?.path ?? await duplicates.twinOf(file);
      if (original) inPlace++;
      if (!twin) fresh.add(file);
      else report.duplicates++;
      const reason = original ? "It is already in the catalog." : `It is a duplicate of ${twin}.`;
      if (twin && mode === "move") report.kept.push({ path: file.path, reason });
    } catch (error) {
      report.fail(file.path, error);
    }
  }
  if (mode === "copy" && inPlace > 0) {
    report.warnings.push(
      `No copy was made of ${inPlace} of the files, because the catalog uses them where they are. Before their ` +
        "disk is erased, export them as original and relink them, or remove their photos and import again.",
    );
  }
  // The files of photos in the catalog went as duplicates, so an original that is left is a removed photo's.
  const removed = new Set(skipRemoved ? await catalog.originalsAmong([...fresh].map(({ path }) => path)) : []);
  if (removed.size > 0) report.warnings.push(`Files of removed photos were left out: ${removed.size}.`);
  return files.filter((file) => fresh.has(file) && !removed.has(file.path));
}

function hasXmpBeside(path: string, names: FolderNames): boolean {
  return names.sharingStem(path).some((other) => extensionOf(other) === "xmp");
}

/** A formatted card hands out its names again. Lightroom's capture times can be edited, so they prove nothing. */
async function checkSamePicture(catalog: Catalog, { id, path, bytes }: Original, found: FoundFile): Promise<void> {
  if (catalog.lacks("library")) return;
  const [[photo], file] = await Promise.all([catalog.details([id]), readPhotoInfo(path)]);
  const known = photo.cameraTime ?? photo.captured;
  // Version 0.1 read no date from some files that have one.
  if (!file.cameraTime || (known ? file.cameraTime === known : bytes === found.bytes)) return;
  throw new Error(
    `Photo ${id} has this path, but was taken at another time. If this is a new picture, relink or remove photo ` +
      `${id} and import again; if only its clock was corrected, use photo.readMetadata.`,
  );
}
