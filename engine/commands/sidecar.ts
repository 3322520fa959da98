import { z } from "zod";
import { command } from "../runtime/command.ts";
import { shortLists } from "../runtime/short_lists.ts";

const save = command({
  id: "photo.saveMetadata",
  title: "Save sidecars",
  description: "Write ratings, labels, keywords, captions and develop settings to XMP sidecars, where Lightroom and " +
    "others can read them. What other programs put there is kept. Originals are not touched. Undo does not cover it.",
  effect: "file",
  needs: ["sidecars"],
  targets: "photos",
  params: { dryRun: z.boolean().optional() },
  run: async ({ photos }, { catalog, task, dryRun }) => {
    const { changed, files, failed, skipped, warnings } = await catalog.sidecars.save(photos, task, dryRun);
    const problems = { ...(failed.length > 0 && { failed }), ...(skipped.length > 0 && { skipped }) };
    return { changed, ...(dryRun && { dryRun }), ...shortLists({ files, ...problems }, warnings) };
  },
});

const read = command({
  id: "photo.readMetadata",
  title: "Read sidecars",
  description: "Take what other programs have changed in the photos' files and sidecars: ratings, labels, keywords, " +
    "captions and develop settings. What only the library changed stays. Also reads capture times, camera data and " +
    "people's names afresh, which undo does not cover.",
  effect: "write",
  needs: ["sidecars"],
  targets: "photos",
  params: {
    revert: z.boolean().default(false).describe("Also discard the library's unsaved changes, to match the files"),
  },
  run: async ({ photos, revert }, { catalog, task, dryRun, write }) => {
    const plan = await catalog.sidecars.planReading(photos, revert, task);
    const result = await write(revert ? "Revert to the files' metadata" : "Read metadata from files", plan);
    if (!dryRun) await plan.finish();
    const { refreshed, unsaved, failed } = plan;
    const counts = { refreshed: refreshed || undefined, unsaved: unsaved || undefined };
    return { ...result, ...counts, ...(failed.length > 0 && shortLists({ failed })) };
  },
});

export const commands = [save, read];
