import { z } from "zod";
import { GROUPS } from "../develop/settings.ts";
import { command } from "../runtime/command.ts";
import { paging, photoId } from "../runtime/params.ts";

const title = z.string().trim().min(1).max(100);
const storing = {
  group: title.optional(),
  overwrite: z.boolean().optional().describe("Replace a preset of the same group and name"),
  dryRun: z.boolean().optional(),
};

const list = command({
  id: "presets.list",
  title: "List presets",
  description: "The develop presets: built in, made or imported by the user, and Lightroom's own.",
  effect: "read",
  params: { filter: z.string().optional().describe("Words in the name, group or description"), ...paging },
  run: async (args, context) => (await import("./handlers/preset.ts")).listPresets(args, context),
});

const apply = command({
  id: "preset.apply",
  title: "Apply a preset",
  description: 'Apply a develop preset, such as "natural", "vivid-landscape" or "classic-mono" (presets.list has ' +
    "all). It sets only its own sliders, and names what an imported preset has that cannot be applied.",
  effect: "write",
  online: true,
  accumulates: true,
  targets: "photos",
  params: {
    preset: z.string().min(1).describe("Id or name"),
    amount: z.number().min(0).max(200).default(100).describe("Percent; sliders stop at their ends"),
  },
  run: async (args, context) => (await import("./handlers/preset.ts")).applyPreset(args, context),
});

const create = command({
  id: "preset.create",
  title: "Create a preset",
  description:
    "Save a photo's edits, or the given settings, as a preset for every catalog. Leaves out crop, geometry, " +
    "masks and spots unless groups names them. Undo does not remove it.",
  effect: "file",
  params: {
    name: title,
    id: photoId.optional().describe("Default: the active photo"),
    groups: z.array(z.enum(GROUPS)).min(1).optional(),
    settings: z.record(z.string(), z.unknown()).optional().describe("Instead of a photo's"),
    ...storing,
  },
  run: async (args, context) => (await import("./handlers/preset.ts")).createPreset(args, context),
});

const importing = command({
  id: "preset.import",
  title: "Import presets",
  description: "Import Lightroom's develop presets (.xmp, .lrtemplate) from files or folders, and name what in them " +
    "cannot be rendered. Undo does not remove them.",
  effect: "file",
  params: { paths: z.array(z.string().min(1)).min(1).max(1000), ...storing },
  run: async (args, context) => (await import("./handlers/preset.ts")).importPresets(args, context),
});

export const commands = [list, apply, create, importing];
