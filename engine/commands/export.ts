import { z } from "zod";
import { checkOutput, outputParams } from "../develop/output_options.ts";
import { callerPath } from "../files/caller_path.ts";
import { sizeWarnings } from "../files/export/size_warnings.ts";
import { formatOfPath } from "../files/export/extensions.ts";
import { CONFLICTS } from "../files/output_file.ts";
import { parseNaming } from "../files/templates.ts";
import { command } from "../runtime/command.ts";
import { seqOrder } from "../runtime/params.ts";
import { shortLists } from "../runtime/short_lists.ts";

const text = z.string().min(1).max(4096).optional();

const exportPhotos = command({
  id: "app.export",
  title: "Export photos",
  description:
    "Write photos to files with their edits: one to path, or any number into dir. By default sRGB JPEGs of " +
    "3000 px without location, under a new name if theirs is taken. Format original copies the file with an XMP " +
    "sidecar; dng embeds a raw's edits. Originals are never overwritten.",
  effect: "file",
  needs: ["exporter"],
  accumulates: true,
  targets: "photos",
  params: {
    path: text.describe("For one photo; the extension gives the format"),
    dir: text,
    naming: text.describe("With dir: a template such as {date}_{seq:3}; default {name}"),
    seqOrder,
    ...outputParams,
    conflict: z.enum(CONFLICTS).default("unique"),
    dryRun: z.boolean().optional(),
  },
  run: async (args, { catalog, task, dryRun }) => {
    const { path, dir, naming, conflict, watermark } = args;
    if (!path === !dir) throw new Error("Say where the files go with either path (one photo) or dir.");
    if (path && naming) throw new Error("naming goes with dir; path is the whole name.");
    if (path && args.photos.length > 1) {
      throw new Error(`path takes one photo, but there are ${args.photos.length}. Use dir.`);
    }
    const where = path
      ? { path: callerPath(path) }
      : { dir: callerPath(dir!), naming: parseNaming(naming ?? "{name}", { folders: true }), seqOrder: args.seqOrder };
    const photos = await catalog.details(args.photos);
    const options = checkOutput({
      ...args,
      format: path ? formatOfPath(path, args.format, photos[0].path) : args.format,
      watermark: watermark?.image ? { ...watermark, image: callerPath(watermark.image) } : watermark,
    });
    catalog.exporter.check(options);

    const { exportPhotos } = await import("../files/export/export_photos.ts");
    const { files, failed, skipped } = await exportPhotos(catalog, { photos, where, options, conflict, dryRun }, task);
    const lists = { files, failed, ...(skipped.length > 0 && { skipped }) };
    return { ...(dryRun && { dryRun }), ...shortLists(lists, sizeWarnings(files, args)) };
  },
});

export const commands = [exportPhotos];
