import { z } from "zod";
import { LISTED } from "../catalog/answer_budget.ts";
import type { Assignment } from "../catalog/cell.ts";
import { callerPath } from "../files/caller_path.ts";
import { CONFLICTS } from "../files/conflict.ts";
import { parseNaming, TOKENS } from "../files/templates.ts";
import { command } from "../runtime/command.ts";
import { pageOf } from "../runtime/page.ts";
import { paging, photoId, photoIds, seqOrder } from "../runtime/params.ts";

const text = z.string().min(1).max(4096);

function presence(photos: number[], value: boolean): Assignment[] {
  return [...new Set(photos)].map((photo) => ({ cell: { kind: "presence", photo }, value }));
}

const rename = command({
  id: "photo.rename",
  title: "Rename files",
  description: "Rename the photos' files on disk from a template (see photo.renameTokens). All the files of a shot " +
    "follow: a raw's JPEG, sidecars, a Live Photo's video. The extension stays. A name that is taken gets a number: " +
    "nothing is overwritten.",
  effect: "write",
  needs: ["files"],
  targets: "photos",
  params: {
    template: text.describe("Such as {date}_{seq:3}"),
    start: z.int().min(0).default(1).describe("The first {seq}"),
    seqOrder,
  },
  run: async ({ photos, template, start, seqOrder }, { catalog, write, dryRun }) => {
    const naming = parseNaming(template, { folders: false });
    const result = await write(
      `Rename to ${template}`,
      () => catalog.files.planRenaming(photos, { naming, start, order: seqOrder }),
    );
    if (dryRun) return result;
    const named = await catalog.summaries(photos.slice(0, LISTED));
    return { ...result, photos: named.map(({ id, fileName }) => ({ id, fileName })) };
  },
});

const renameTokens = command({
  id: "photo.renameTokens",
  title: "List template tokens",
  description: "The tokens for the name and folder templates of import, rename and export.",
  effect: "read",
  needs: ["files"],
  params: {},
  run: () => ({ tokens: Object.entries(TOKENS).map(([token, description]) => ({ token, description })) }),
});

const remove = command({
  id: "photo.remove",
  title: "Remove photos",
  description: "Take photos, and their virtual copies, out of the library. Files are never deleted, and " +
    "photo.restore brings a photo back with everything it had.",
  effect: "write",
  needs: ["files"],
  targets: "photos",
  params: {},
  run: ({ photos }, { catalog, write }) =>
    write("Remove from the library", async () => ({
      assignments: presence(photos.concat(await catalog.files.copiesOf(photos)), false),
    })),
});

const restore = command({
  id: "photo.restore",
  title: "Restore photos",
  description: "Bring removed photos back into the library. Without ids, lists those that can be restored.",
  effect: "write",
  needs: ["files"],
  params: { id: photoId.optional(), ids: photoIds.min(1).optional(), offset: paging.offset },
  run: async ({ id, ids, offset }, { catalog, write }) => {
    if (id && ids) throw new Error("Name the photos with id or ids, not with both.");
    const removed = await catalog.files.removed();
    const photos = id ? [id] : ids;
    if (!photos) {
      const { items, ...page } = pageOf(removed, { offset, limit: LISTED });
      return { changed: 0, ...page, removed: await catalog.summaries(items) };
    }
    const never = new Set(await catalog.unknown(photos)).difference(new Set(removed));
    if (never.size > 0) throw new Error(`no such photo ${[...never].slice(0, 10).join(", ")}`);
    const masters = (await catalog.details(photos)).flatMap(({ master }) => master ?? []);
    return write("Restore to the library", { assignments: presence(masters.concat(photos), true) });
  },
});

const relink = command({
  id: "photo.relink",
  title: "Relink missing files",
  description: "Tell the library where moved files are now: give one photo its file, or give a folder to search for " +
    'the missing ones among the photos (set "all" covers the library). No file is moved.',
  effect: "write",
  needs: ["files"],
  targets: "photos",
  params: { path: text.describe("A file or a folder") },
  run: async ({ photos, path }, { catalog, task, write }) => {
    return write("Relink", await catalog.files.planRelinking(photos, callerPath(path), task));
  },
});

const backup = command({
  id: "library.backup",
  title: "Back up the library",
  description: "Copy the library's database, with all edits and history but not the photos' files.",
  effect: "file",
  needs: ["files"],
  accumulates: true,
  params: {
    path: text.optional().describe("A file, or an existing folder; default: the library's Backups"),
    conflict: z.enum(CONFLICTS).default("unique"),
  },
  run: async ({ path, conflict }, { catalog }) => {
    const written = await (await import("../library/backup.ts")).backUp(catalog, path, conflict);
    if (!written) return { warnings: [`${path} already exists, so no backup was made.`] };
    return { path: written, bytes: Deno.statSync(written).size, photos: await catalog.count() };
  },
});

export const commands = [rename, renameTokens, remove, restore, relink, backup];
