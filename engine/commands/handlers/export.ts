// What `app.export` and `export.presets` do.
import { basename } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import { onePerShot } from "../../catalog/grouping.ts";
import type { PhotoDetails, SeqOrder } from "../../catalog/photo.ts";
import { checkOutput, type OutputOptions } from "../../develop/output_options.ts";
import { callerPath } from "../../files/caller_path.ts";
import type { Conflict } from "../../files/conflict.ts";
import { exportPhotos, type ExportReport } from "../../files/export/export_photos.ts";
import {
  type ExportPreset,
  listExportPresets,
  removeExportPreset,
  saveExportPreset,
  withPreset,
} from "../../files/export/export_presets.ts";
import { formatOfPath } from "../../files/export/extensions.ts";
import type { PresetOptions } from "../../files/export/preset_options.ts";
import { sizeWarnings } from "../../files/export/size_warnings.ts";
import { isVideoName } from "../../image/file_names.ts";
import { parseNaming } from "../../files/templates.ts";
import type { Context } from "../../runtime/context.ts";
import { type ShortLists, shortLists } from "../../runtime/short_lists.ts";
import { findPendingMasks } from "./content_masks.ts";
import { framesFor } from "./export_frames.ts";

const MAX_GALLERY = 5000;

/** The photos that give a file each. A raw and its JPEG give one picture, but an archive needs both their files. */
async function photosToExport(
  catalog: Catalog,
  ids: number[],
  format: OutputOptions["format"] | undefined,
): Promise<{ photos: PhotoDetails[]; warnings: string[] }> {
  const all = await catalog.details(ids);
  if (format === "original") return { photos: all, warnings: [] };
  const present = all.filter(({ missing }) => !missing).map(({ id }) => id);
  const passedOver = new Set(present).difference(new Set(await onePerShot(catalog, present)));
  const edited = all.filter(({ id, edited }) => edited && passedOver.has(id)).map(({ id }) => id);
  const warnings = [
    passedOver.size > 0 && `Each raw and its JPEG gave one picture, from the raw (${passedOver.size} in all).`,
    edited.length > 0 && `These JPEGs have edits of their own; export them without their raws: ${edited.slice(0, 20)}.`,
  ];
  return { photos: all.filter(({ id }) => !passedOver.has(id)), warnings: warnings.filter((it) => it !== false) };
}

function checkGallery(dir: string | undefined, { format }: OutputOptions, photos: number): void {
  if (!dir) throw new Error("gallery goes with dir.");
  if (!["jpeg", "png", "webp", "avif"].includes(format)) {
    throw new Error(`A browser cannot show format ${format}, so a gallery needs jpeg, png, webp or avif.`);
  }
  if (photos > MAX_GALLERY) throw new Error(`A gallery may hold ${MAX_GALLERY} photos, but there are ${photos}.`);
}

interface ExportArguments extends PresetOptions {
  photos: number[];
  path?: string;
  dir?: string;
  seqOrder?: SeqOrder;
  preset?: string;
  gallery?: boolean | string;
  conflict: Conflict;
}

type ExportAnswer =
  & ShortLists<Pick<ExportReport, "files" | "failed"> & Partial<Pick<ExportReport, "skipped" | "renamed">>>
  & { dryRun?: boolean; gallery?: string };

interface PresetArguments {
  save?: string;
  options?: PresetOptions;
  overwrite: boolean;
  remove?: string;
}

export async function exportFiles(given: ExportArguments, context: Context<"exporter">): Promise<ExportAnswer> {
  const { catalog, home, task, dryRun } = context;
  const args = given.preset ? withPreset(home, given.preset, given) : given;
  const { path, dir, naming, conflict, watermark, gallery } = args;
  if (!path === !dir) throw new Error("Say where the files go with either path (one photo) or dir.");
  if (path && given.naming) throw new Error("naming goes with dir; path is the whole name.");
  const { photos, warnings } = await photosToExport(catalog, args.photos, args.format);
  if (path && photos.length > 1) throw new Error(`path takes one photo, but there are ${photos.length}. Use dir.`);
  const where = path
    ? { path: callerPath(path) }
    : { dir: callerPath(dir!), naming: parseNaming(naming ?? "{name}", { folders: true }), seqOrder: args.seqOrder };
  const options = checkOutput({
    ...args,
    format: path ? formatOfPath(path, given.format, photos[0].path) : args.format,
    watermark: watermark?.image ? { ...watermark, image: callerPath(watermark.image) } : watermark,
  });
  const stills = photos.filter(({ fileType }) => fileType !== "video").map(({ id }) => id);
  if (stills.length > 0) await catalog.exporter.check(options);
  if (gallery) checkGallery(dir, options, photos.length);

  const isRendered = options.format !== "original" && options.format !== "dng";
  if (isRendered) warnings.push(...await findPendingMasks(context, stills));
  const { frames, warnings: ofFraming } = await framesFor(context, stills, options);
  const request = { photos, where, options, frames, conflict, dryRun };
  const report = await exportPhotos(catalog, request, task);
  const { files, failed, skipped, renamed, existing } = report;
  let page: string | undefined;
  if (gallery && !dryRun && files.length + existing.length > 0) {
    const { writeGallery } = await import("../../files/export/write_gallery.ts");
    const folder = callerPath(dir!);
    page = await writeGallery(catalog, request, report, {
      folder,
      title: gallery === true ? basename(folder) : gallery,
    });
    if (!page) warnings.push("index.html already exists, so no gallery page was written.");
  }
  const asked = args.print ? options : args;
  const small = sizeWarnings(files.filter(({ path }) => !isVideoName(path)), asked);
  const lists = { files, failed, ...(skipped.length > 0 && { skipped }), ...(renamed.length > 0 && { renamed }) };
  return {
    ...(dryRun && { dryRun }),
    gallery: page,
    ...shortLists(lists, [...warnings, ...report.warnings, ...ofFraming, ...small]),
  };
}

export async function managePresets(
  { save, options, overwrite, remove }: PresetArguments,
  { home, dryRun }: Context,
): Promise<{ dryRun?: boolean; presets: ExportPreset[] }> {
  if (!save !== !options) throw new Error("save (the name) and options go together.");
  if (save && remove) throw new Error("Give either save or remove.");
  if (options?.watermark?.image) options.watermark.image = callerPath(options.watermark.image);
  if (options) checkOutput(options);
  if (options?.naming) parseNaming(options.naming, { folders: true });
  if (save) await saveExportPreset(home, { name: save, options: options! }, { overwrite, dryRun });
  if (remove) removeExportPreset(home, remove, dryRun);
  const { presets, warnings } = listExportPresets(home);
  return { ...(dryRun && { dryRun }), ...shortLists({ presets }, warnings) };
}
