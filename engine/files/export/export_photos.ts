import { basename, join } from "node:path";
import { yieldToServer } from "../../catalog/batches.ts";
import type { CatalogWith } from "../../catalog/catalog.ts";
import type { ExportedFile } from "../../catalog/parts.ts";
import type { PhotoDetails, SeqOrder } from "../../catalog/photo.ts";
import type { Skipped } from "../../catalog/plan.ts";
import type { Task } from "../../catalog/task.ts";
import { fold } from "../../catalog/tree_path.ts";
import type { OutputOptions } from "../../develop/output_options.ts";
import type { Rect } from "../../develop/setting_values.ts";
import { extensionOf, isPhotoName, isRawName, isVideoName } from "../../image/file_names.ts";
import type { Conflict } from "../conflict.ts";
import { reasonOf } from "../disk.ts";
import { type Fingerprint, fingerprintOf } from "../fingerprints.ts";
import { FolderNames } from "../folder_names.ts";
import { KnownFiles } from "../known_files.ts";
import { type OutputPlaces, outputPlaces, type Place, type SidecarForm } from "../output_file.ts";
import { inSeqOrder } from "../seq_order.ts";
import { shotKey } from "../shot_names.ts";
import { type Template, withoutExtension } from "../templates.ts";
import { extensionFor, suitsFormat } from "./extensions.ts";
import { copyVideo } from "./video_copy.ts";

export interface ExportRequest {
  photos: PhotoDetails[];
  where: { path: string } | { dir: string; naming: Template; seqOrder?: SeqOrder };
  options: OutputOptions;
  /** The part of each developed picture to keep, where the options crop it. */
  frames?: Map<number, Rect>;
  conflict: Conflict;
  dryRun: boolean;
}

export interface ExportReport {
  files: (Place & { id: number; width?: number; height?: number; bytes?: number })[];
  failed: Skipped[];
  skipped: Skipped[];
  /** The files that got another name, because the `wanted` one was taken. */
  renamed: { id: number; wanted: string; path: string }[];
  /** The files for whose sake photos were skipped. */
  existing: { id: number; path: string }[];
  /** What a file that was written lacks, or still holds. */
  warnings: string[];
}

/** Has either host render photos into a scratch folder, and puts each whole file in its place. */
export async function exportPhotos(
  catalog: CatalogWith<"exporter">,
  request: ExportRequest,
  task: Task,
): Promise<ExportReport> {
  const { photos, options, conflict, dryRun } = request;
  const report: ExportReport = { files: [], failed: [], skipped: [], renamed: [], existing: [], warnings: [] };
  task.progress(0, photos.length);
  const wanted = wantedPaths(request);
  const places = await outputPlaces(catalog, conflict, [...wanted.values()], {
    allowCopies: options.format === "original",
  });
  const run = { catalog, request, task, places, report };
  const chosen = await choosePlaces(run, wanted);
  if (dryRun) report.files = [...chosen].map(([id, place]) => ({ id, ...place }));
  else if (chosen.size > 0) await writeFiles(run, chosen);

  const order = new Map(photos.map(({ id }, index) => [id, index]));
  for (const list of [report.files, report.failed, report.skipped, report.existing]) {
    list.sort((a, b) => order.get(a.id)! - order.get(b.id)!);
  }
  report.renamed = report.files.map(({ id, path }) => ({ id, wanted: basename(wanted.get(id)!), path }))
    .filter(({ wanted, path }) => fold(wanted) !== fold(basename(path)));
  return report;
}

/** What each stage of an export works with. */
interface ExportRun {
  catalog: CatalogWith<"exporter">;
  request: ExportRequest;
  task: Task;
  places: OutputPlaces;
  report: ExportReport;
}

function skip(report: ExportReport, id: number, path: string): void {
  report.skipped.push({ id, reason: `${path} already exists.` });
  report.existing.push({ id, path });
}

/** A place for each photo that is neither skipped nor refused. */
async function choosePlaces(
  { request, task, places, report }: ExportRun,
  wanted: Map<number, string>,
): Promise<Map<number, Place>> {
  const chosen = new Map<number, Place>();
  const forms = request.options.format === "original" ? sidecarForms([...wanted.values()]) : [];
  for (const [index, [id, path]] of [...wanted].entries()) {
    await yieldToServer();
    task.signal.throwIfAborted();
    try {
      const place = await places.choose(path, forms[index]);
      if (place) chosen.set(id, place);
      else skip(report, id, path);
    } catch (error) {
      report.failed.push({ id, reason: reasonOf(error) });
    }
  }
  return chosen;
}

async function writeFiles(run: ExportRun, chosen: Map<number, Place>): Promise<void> {
  const { catalog, request, task, report } = run;
  const { photos, options } = request;
  const known = new KnownFiles(await catalog.records());
  const originals = new Map(photos.map(({ id, path }) => [id, path]));
  const fingerprints: Fingerprint[] = [];
  const scratch = await Deno.makeTempDir({ prefix: "lighthand-export-" });
  try {
    for await (const made of makeFiles(catalog, photos.filter(({ id }) => chosen.has(id)), request, scratch, task)) {
      if ("reason" in made) report.failed.push(made);
      else {
        const fingerprint = await putInPlace(run, made, chosen.get(made.id)!) && fingerprintOf(made.file);
        // An exact copy must not make its original look like an export.
        const mayBeCopy = options.format === "original" || isVideoName(made.file);
        const original = mayBeCopy ? fingerprintOf(originals.get(made.id)!) : undefined;
        if (fingerprint && fingerprint.digest !== original?.digest) fingerprints.push(fingerprint);
        if (made.file.startsWith(scratch)) await Deno.remove(made.file);
      }
      task.progress(report.files.length + report.failed.length + report.skipped.length, photos.length);
    }
  } finally {
    await Deno.remove(scratch, { recursive: true }).catch(() => {});
    await known.noteExports(fingerprints);
  }
  task.signal.throwIfAborted();
}

/** Returns whether the file was written. */
async function putInPlace({ places, report }: ExportRun, made: ExportedFile, chosen: Place): Promise<boolean> {
  const { id, file, sidecar, width, height, warnings = [] } = made;
  try {
    const place = await places.write(chosen, { copyOf: file }, sidecar ? { copyOf: sidecar } : undefined);
    if (!place) {
      skip(report, id, chosen.path);
      return false;
    }
    report.files.push({ id, ...place, width, height, bytes: Deno.statSync(file).size });
    report.warnings.push(...warnings.map((warning) => `Photo ${id}: ${warning}`));
    return true;
  } catch (error) {
    report.failed.push({ id, reason: reasonOf(error) });
    return false;
  }
}

/** The host renders the photos. Videos are copied, which is the same work on any host. */
async function* makeFiles(
  catalog: CatalogWith<"exporter">,
  all: PhotoDetails[],
  { options, frames }: ExportRequest,
  folder: string,
  task: Task,
): AsyncGenerator<ExportedFile | Skipped> {
  const { videos = [], photos = [] } = Object.groupBy(all, (it) => it.fileType === "video" ? "videos" : "photos");
  if (photos.length > 0) yield* catalog.exporter.exportFiles(photos.map(({ id }) => id), options, folder, task, frames);
  for (const video of videos) {
    if (task.signal.aborted) return;
    yield await copyVideo(video, options, folder).catch((error) => ({ id: video.id, reason: reasonOf(error) }));
  }
}

/** The path that each photo's file is to have if that is free, by the photo's id. */
function wantedPaths(request: ExportRequest): Map<number, string> {
  const { photos, where } = request;
  const inOrder = inSeqOrder(photos, "dir" in where ? where.seqOrder : undefined);
  const seqs = new Map(inOrder.map(({ id }, index) => [id, index + 1]));
  return new Map(photos.map((photo) => [photo.id, wantedPath(request, photo, seqs.get(photo.id)!)]));
}

function wantedPath({ where, options }: ExportRequest, photo: PhotoDetails, seq: number): string {
  if ("path" in where) return where.path;
  const format = photo.fileType === "video" ? "original" : options.format;
  const names = where.naming({ ...photo, seq });
  const stem = withoutExtension(names.pop()!, (extension) => suitsFormat(extension, format, photo.path));
  return join(where.dir, ...names, stem + extensionFor(format, photo.path));
}

/** `IMG.xmp` is the raw's, where a raw and another file share a name. */
function sidecarForms(paths: string[]): SidecarForm[] {
  const names = new FolderNames();
  const shots = Map.groupBy(paths, shotKey);
  return paths.map((path) => {
    const family = [...shots.get(shotKey(path))!.slice(0, 8), ...names.sharingStem(path).filter(isPhotoName)];
    const alone = family.every((other) => extensionOf(other) === extensionOf(path));
    return alone || isRawName(path) ? "short" : "long";
  });
}
