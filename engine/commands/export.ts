import { z } from "zod";
import { outputParams } from "../develop/output_options.ts";
import { CONFLICTS } from "../files/conflict.ts";
import { presetOptions } from "../files/export/preset_options.ts";
import { command } from "../runtime/command.ts";
import { seqOrder, userText } from "../runtime/params.ts";

const text = z.string().min(1).max(4096).optional();

const exportPhotos = command({
  id: "app.export",
  title: "Export photos",
  description:
    "Write photos to files with their edits: one to path, or any number into dir. By default sRGB JPEGs of " +
    "3000 px without location, under a new name if theirs is taken. Format original copies the file with an XMP " +
    "sidecar; dng embeds a raw's edits. Videos are copied. Originals are never overwritten.",
  effect: "file",
  online: true,
  needs: ["exporter"],
  accumulates: true,
  targets: "photos",
  params: {
    path: text.describe("For one photo; the extension gives the format"),
    dir: text,
    naming: text.describe("With dir: a template such as {date}_{seq:3}; default {name}"),
    seqOrder,
    preset: text.describe("web, email, social, print, print-8x10, or another from export.presets"),
    gallery: z.union([z.boolean(), userText]).optional()
      .describe("Also write index.html, where a client marks favourites. Text is its title"),
    ...outputParams,
    conflict: z.enum(CONFLICTS).default("unique"),
    dryRun: z.boolean().optional(),
  },
  run: async (args, context) => (await import("./handlers/export.ts")).exportFiles(args, context),
});

const presets = command({
  id: "export.presets",
  title: "List or save export presets",
  description: "List the presets that export takes: for the web, social media and print, and the user's own. With " +
    "save and options, keep export options under a name; remove deletes one. Undo does not cover them.",
  effect: "file",
  params: {
    save: z.string().trim().min(1).max(100).optional().describe("The name for options"),
    options: presetOptions.optional(),
    overwrite: z.boolean().default(false),
    remove: z.string().trim().min(1).max(100).optional(),
    dryRun: z.boolean().optional(),
  },
  run: async (args, context) => (await import("./handlers/export.ts")).managePresets(args, context),
});

export const commands = [exportPhotos, presets];
