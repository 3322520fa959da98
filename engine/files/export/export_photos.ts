import { basename, join } from "node:path";
import type { CatalogWith } from "../../catalog/catalog.ts";
import type { ExportedFile } from "../../catalog/parts.ts";
import type { PhotoDetails, SeqOrder } from "../../catalog/photo.ts";
import type { Skipped } from "../../catalog/plan.ts";
import type { Task } from "../../catalog/task.ts";
import { fold } from "../../catalog/tree_path.ts";
import type { OutputOptions } from "../../develop/output_options.ts";
import type { Rect } from "../../develop/setting_values.ts";
import { RAW_EXTENSIONS } from "../../image/file_info.ts";
import { yieldToServer } from "../../catalog/batches.ts";
import { reasonOf } from "../disk.ts";
import { type Fingerprint, fingerprintOf } from "../fingerprints.ts";
import { extensionOf, FolderNames, isPhotoName, isVideoName } from "../folder_names.ts";
import { KnownFiles } from "../known_files.ts";
import type { Conflict } from "../conflict.ts";
import { outputPlaces, type Place, type SidecarForm } from "../output_file.ts";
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
}

/** Has either host render photos into a scratch folder, and puts each whole file in its place. */
export async function exportPhotos(
  catalog: CatalogWith<"exporter">,
  request: ExportRequest,
  task: Task,
): Promise<ExportReport> {
  const { photos, options, conflict, dryRun } = request;
  const report: ExportReport = { files: [], failed: [], skipped: [], renamed: [], existing: [] };
  const advance = (): void =>
    task.progress(report.files.length + report.failed.length + report.skipped.length, photos.length);
  const skip = (id: number, path: string): void => {
    report.skipped.push({ id, reason: `${path} already exists.` });
    report.existing.push({ id, path });
  };
  advance();

  const chosen = new Map<number, Place>();
  const inOrder = inSeqOrder(photos, "dir" in request.where ? request.where.seqOrder : undefined);
  const seqs = new Map(inOrder.map(({ id }, index) => [id, index + 1]));
  const wanted = photos.map((photo) => wantedPath(request, photo, seqs.get(photo.id)!));
  const places = await outputPlaces(catalog, conflict, wanted, { allowCopies: options.format === "original" });
  const forms = options.format === "original" ? sidecarForms(wanted) : [];
  for (const [index, { id }] of photos.entries()) {
    await yieldToServer();
    task.signal.throwIfAborted();
    await places.choose(wanted[index], forms[index]).then(
      (place) => place ? chosen.set(id, place) : skip(id, wanted[index]),
      (error) => report.failed.push({ id, reason: reasonOf(error) }),
    );
  }
  const wantedNames = new Map(photos.map(({ id }, index) => [id, basename(wanted[index])]));
  const withFiles = (files: ExportReport["files"]): ExportReport => {
    const named = files.map(({ id, path }) => ({ id, wanted: wantedNames.get(id)!, path }));
    return { ...report, files, renamed: named.filter(({ wanted, path }) => fold(wanted) !== fold(basename(path))) };
  };
  if (dryRun) return withFiles([...chosen].map(([id, place]) => ({ id, ...place })));
  if (chosen.size === 0) return report;

  const known = new KnownFiles(await catalog.records());
  const originals = new Map(photos.map(({ id, path }) => [id, path]));
  const fingerprints: Fingerprint[] = [];
  const scratch = await Deno.makeTempDir({ prefix: "lighthand-export-" });
  try {
    for await (const made of makeFiles(catalog, photos.filter(({ id }) => chosen.has(id)), request, scratch, task)) {
      if ("reason" in made) report.failed.push(made);
      else {
        const { id, file, sidecar, width, height } = made;
        try {
          const place = await places.write(
            chosen.get(id)!,
            { copyOf: file },
            sidecar ? { copyOf: sidecar } : undefined,
          );
          if (place) report.files.push({ id, ...place, width, height, bytes: Deno.statSync(file).size });
          else skip(id, chosen.get(id)!.path);
          const fingerprint = place && fingerprintOf(file);
          // An exact copy must not make its original look like an export.
          const isCopy = (options.format === "original" || isVideoName(file)) &&
            fingerprint?.digest === fingerprintOf(originals.get(id)!)?.digest;
          if (fingerprint && !isCopy) fingerprints.push(fingerprint);
        } catch (error) {
          report.failed.push({ id, reason: reasonOf(error) });
        }
        if (file.startsWith(scratch)) await Deno.remove(file);
      }
      advance();
    }
  } finally {
    await Deno.remove(scratch, { recursive: true }).catch(() => {});
    await known.noteExports(fingerprints);
  }
  task.signal.throwIfAborted();
  const order = new Map(photos.map(({ id }, index) => [id, index]));
  for (const list of Object.values(report) as Skipped[][]) list.sort((a, b) => order.get(a.id)! - order.get(b.id)!);
  return withFiles(report.files);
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
    return alone || RAW_EXTENSIONS.includes(extensionOf(path)) ? "short" : "long";
  });
}
