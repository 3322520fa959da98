import { z } from "zod";
import { command } from "../runtime/command.ts";

const text = z.string().min(1).max(4096);

const importPhotos = command({
  id: "library.import",
  title: "Import photos",
  description:
    "Import photos and videos from files and folders (with sub-folders), with the ratings, keywords and edits in " +
    "their XMP. Duplicates, by content, are left out and named. A missing photo's file is relinked, not imported " +
    "anew. A move deletes a file only once its verified copy is in the catalog. Undo leaves files where they now are.",
  effect: "write",
  needs: ["importer"],
  params: {
    paths: z.array(text).min(1).max(100_000).describe("Files and folders, or a Lightroom catalog (.lrcat)"),
    album: text.optional().describe("A collection to add the new photos to"),
    mode: z.enum(["add", "copy", "move"]).default("add").describe("add leaves files where they are"),
    destination: text.optional().describe("For copy and move; default: the library's Originals"),
    organize: text.optional().describe("date (default), month, flat, or a template such as {date:%Y}/{camera}"),
    rename: text.optional().describe("A template such as {date}_{seq:4}"),
    roots: z.record(text, text).optional().describe(
      'For a catalog from another computer: {"old folder": "new folder"}',
    ),
    skipRemoved: z.boolean().optional().describe("Leave out the files of photos that were removed from the catalog"),
  },
  run: async (args, context) => (await import("./handlers/import.ts")).importPhotos(args, context),
});

export const commands = [importPhotos];
