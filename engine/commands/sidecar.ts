import { z } from "zod";
import type { LocalLibrary } from "../library/local_library.ts";
import { command, photoTargets } from "./command.ts";
import { shortLists } from "./short_lists.ts";

const save = command({
  id: "photo.saveMetadata",
  title: "Save sidecars",
  description: "Write ratings, labels, keywords, captions and develop settings to XMP sidecars, where Lightroom and " +
    "others can read them. What other programs put there is kept. Originals are not touched. Undo does not cover it.",
  effect: "file",
  needs: "library",
  params: { ...photoTargets, dryRun: z.boolean().optional() },
  run: async ({ photos }, { catalog, task, dryRun }) => {
    const { saveMetadata } = await import("../library/sidecar_sync.ts");
    const { changed, files, failed, skipped, warnings } = await saveMetadata(
      catalog as LocalLibrary,
      photos,
      task,
      dryRun,
    );
    const problems = { ...(failed.length > 0 && { failed }), ...(skipped.length > 0 && { skipped }) };
    return { changed, ...(dryRun && { dryRun }), ...shortLists({ files, ...problems }, warnings) };
  },
});

const read = command({
  id: "photo.readMetadata",
  title: "Read sidecars",
  description: "Take ratings, labels, keywords, captions and develop settings from the photos' files and XMP " +
    "sidecars, after another program has changed them. Warns of settings that Lighthand cannot render.",
  effect: "write",
  needs: "library",
  params: photoTargets,
  run: async ({ photos }, { catalog, task, dryRun, write }) => {
    const library = catalog as LocalLibrary;
    const plan = await (await import("../library/sidecar_sync.ts")).planReadMetadata(library, photos, task);
    const result = await write("Read metadata from files", plan);
    if (!dryRun) plan.finish();
    return { ...result, ...(plan.failed.length > 0 && shortLists({ failed: plan.failed })) };
  },
});

export const commands = [save, read];
