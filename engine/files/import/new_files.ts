import { dirname } from "node:path";
import { mapInBatches, yieldToServer } from "../../catalog/batches.ts";
import { type Catalog, whyLacking } from "../../catalog/catalog.ts";
import type { OriginalFile } from "../../catalog/photo.ts";
import type { Task } from "../../catalog/task.ts";
import { extensionOf } from "../../image/file_names.ts";
import type { Fingerprint } from "../fingerprints.ts";
import { FolderNames } from "../folder_names.ts";
import { KnownFiles } from "../known_files.ts";
import { Duplicates } from "./duplicates.ts";
import { findMovedPhotos } from "./moved_photos.ts";
import type { ImportReport } from "./report.ts";
import { checkSamePicture } from "./same_picture.ts";
import type { FoundFile } from "./scan.ts";

/** A file that the catalog lacks. With `missing`, it is that photo's file, found again. */
export type NewFile = FoundFile & { missing?: { id: number; path: string } };

interface NewFilesOptions {
  mode: "add" | "copy" | "move";
  skipRemoved?: boolean;
  dryRun: boolean;
}

/** What each stage of the screening works with. */
interface Screening extends NewFilesOptions {
  catalog: Catalog;
  known: KnownFiles;
  report: ImportReport;
  task: Task;
  /** Call it for each file that has been dealt with for good. */
  advance(): void;
}

/** The files that the catalog does not have yet, in their order. The others go into the report. */
export async function newFiles(
  catalog: Catalog,
  files: FoundFile[],
  options: NewFilesOptions,
  report: ImportReport,
  task: Task,
): Promise<NewFile[]> {
  let done = 0;
  const advance = (): void => task.progress(++done, files.length);
  const screening = { ...options, catalog, known: new KnownFiles(await catalog.records()), report, task, advance };
  const lookalikes = files.length > 0 ? await catalog.lookalikes(files) : [];
  const originals = lookalikes.filter(({ removed }) => !removed);
  const elsewhere = await withoutCatalogued(screening, files, originals);
  const identified = await withMissingPhotos(screening, elsewhere, options.skipRemoved ? lookalikes : originals);
  const sizes = new Map(files.map(({ path, bytes }) => [path, bytes]));
  const present = originals.map((original) => ({ ...original, bytes: sizes.get(original.path) ?? original.bytes }));
  const unique = await withoutDuplicates(screening, identified, present);
  const wanted = withoutRemoved(screening, unique, lookalikes.filter(({ removed }) => removed));
  return options.mode === "add" ? await withoutExports(screening, wanted, files) : wanted;
}

/** Leaves out the files that the catalog uses where they are. */
async function withoutCatalogued(
  screening: Screening,
  files: FoundFile[],
  originals: OriginalFile[],
): Promise<FoundFile[]> {
  const { catalog, known, report, mode } = screening;
  const catalogued = new Map(originals.map((original) => [original.path, original]));
  const fingerprints = new Map<number, Fingerprint>();
  const inPlace = files.filter(({ path }) => catalogued.has(path));
  await eachFile(screening, inPlace, async (file) => {
    const original = catalogued.get(file.path)!;
    const outcome = await checkSamePicture(catalog, known, original, file, mode === "add");
    if (outcome === "unsure") {
      report.warnings.push(
        `${file.path} was not taken when photo ${original.id} was. If it is a new picture, rename it.`,
      );
    } else if (outcome) fingerprints.set(original.id, outcome);
    report.inPlace.push({ path: file.path, id: original.id });
    if (mode === "move") report.kept.push({ path: file.path, reason: "It is already in the catalog." });
    screening.advance();
  });
  if (!screening.dryRun) await known.noteOriginals(fingerprints);
  if (mode === "copy" && report.inPlace.length > 0) {
    report.warnings.push(
      `No copy was made of ${report.inPlace.length} of the files, because the catalog uses them where they are. ` +
        "Before their disk is erased, copy them and relink their photos to the copies.",
    );
  }
  return files.filter(({ path }) => !catalogued.has(path));
}

/** Tells each moved file its photo. Leaves out those that can be neither relinked nor taken for new. */
async function withMissingPhotos(
  screening: Screening,
  files: FoundFile[],
  originals: OriginalFile[],
): Promise<NewFile[]> {
  const { catalog, known, report, task } = screening;
  const { found, unsure } = await findMovedPhotos(catalog, known, originals, files, task);
  const doubtful = new Map([...unsure].flatMap(([{ id }, paths = []]) => paths.map((path) => [path, id])));
  const cannotRelink = whyLacking(catalog, ["files"]);
  return files.flatMap((file): NewFile[] => {
    const { path } = file;
    const photo = found.get(path);
    if (photo && !cannotRelink) return [{ ...file, missing: { id: photo.id, path: photo.path } }];
    if (!photo && !doubtful.has(path)) return [file];
    const claim = photo ? `It is the file of photo ${photo.id}` : `It may be the file of photo ${doubtful.get(path)}`;
    const advice = cannotRelink ? "Locate or remove that photo in Lightroom" : "Relink or remove that photo";
    report.fail(path, `${claim}, which is missing. ${advice}, and import again.`);
    return [];
  });
}

async function withoutDuplicates(
  screening: Screening,
  files: NewFile[],
  originals: OriginalFile[],
): Promise<NewFile[]> {
  const { report, mode } = screening;
  const found = files.filter(({ missing }) => missing);
  const duplicates = new Duplicates([...originals, ...found]);
  const ids = new Map(originals.map(({ path, id }) => [path, id]));
  // Of identical files the first is imported, and that should be the one that has edits.
  const names = new FolderNames();
  const hasXmp = ({ path }: NewFile): boolean => names.sharingStem(path).some((other) => extensionOf(other) === "xmp");
  const unknown = files.filter(({ missing }) => !missing);
  const unique = new Set(found);
  await eachFile(screening, [...new Set([...unknown.filter(hasXmp), ...unknown])], async (file) => {
    const twin = await duplicates.twinOf(file);
    if (!twin) return void unique.add(file);
    report.copies.push({ path: file.path, of: twin, id: ids.get(twin) });
    if (mode === "move") report.kept.push({ path: file.path, reason: `It is a duplicate of ${twin}.` });
    screening.advance();
  });
  return files.filter((file) => unique.has(file));
}

/** With `skipRemoved`, leaves out the files of removed photos, wherever they have moved. */
function withoutRemoved(screening: Screening, files: NewFile[], removed: OriginalFile[]): NewFile[] {
  const { report, skipRemoved } = screening;
  const [paths, ids] = [new Set(removed.map(({ path }) => path)), new Set(removed.map(({ id }) => id))];
  const theirs = new Set(files.filter(({ path, missing }) => missing ? ids.has(missing.id) : paths.has(path)));
  if (theirs.size === 0) return files;
  report.warnings.push(
    skipRemoved
      ? `Files of removed photos were left out: ${theirs.size}.`
      : `Files of removed photos come in as new photos: ${theirs.size}. photo.restore brings the old ones back instead, ` +
        "with their marks and edits.",
  );
  return skipRemoved ? files.filter((file) => !theirs.has(file)) : files;
}

/** Leaves out exports that lie among originals. A file or folder that was named and holds nothing else is meant. */
async function withoutExports({ known, report }: Screening, files: NewFile[], all: FoundFile[]): Promise<NewFile[]> {
  const exports = (await mapInBatches(files, (file) => !file.missing && known.isExport(file) ? [file] : [])).flat();
  const byNamedPath = Map.groupBy(exports.length > 0 ? all : [], ({ namedPath }) => namedPath);
  const passed = new Set(
    [...Map.groupBy(exports, ({ namedPath }) => namedPath)]
      .flatMap(([namedPath, group]) => byNamedPath.get(namedPath)!.every((it) => known.isExport(it)) ? [] : group),
  );
  if (passed.size === 0) return files;
  const folders = [...new Set([...passed].map(({ path }) => dirname(path)))].slice(0, 20).join(", ");
  report.warnings.push(`Exports were passed over: ${passed.size}, in ${folders}. Name them to import them.`);
  return files.filter((file) => !passed.has(file));
}

/** A file that fails is reported, and the others go on. */
async function eachFile<File extends FoundFile>(
  { report, task }: Screening,
  files: File[],
  work: (file: File) => Promise<void>,
): Promise<void> {
  for (const file of files) {
    await yieldToServer();
    task.signal.throwIfAborted();
    if (file.bytes === 0) report.fail(file.path, "The file is empty.");
    else await work(file).catch((error) => report.fail(file.path, error));
  }
}
