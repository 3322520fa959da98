import { z } from "zod";
import { command } from "../runtime/command.ts";
import { paging } from "../runtime/params.ts";

const groupPaging = { offset: paging.offset, limit: z.int().min(0).max(50).default(30) };

const cull = command({
  id: "index.cull",
  title: "Cull photos",
  description:
    "Group bursts and choose the best of each by sharp faces, open eyes and exposure; brackets are kept whole. " +
    "Answers a page of groups, and the sets picks, rejects and undecided (choose by eye). Advises only, and downloads nothing.",
  effect: "read",
  needs: ["renderer"],
  targets: "photos",
  params: { faces: z.boolean().optional().describe("false is quicker, and blind to faces"), ...groupPaging },
  run: async (args, context) => (await import("./handlers/cull.ts")).cullPhotos(args, context),
});

const duplicates = command({
  id: "index.duplicates",
  title: "Find duplicate files",
  description:
    "Group files that hold the same picture: exact copies, and resized or re-saved ones. Names the best file " +
    "of each group, and answers the others as the set copies. Frames of a burst are not duplicates. Advises only.",
  effect: "read",
  needs: ["renderer"],
  targets: "photos",
  params: groupPaging,
  run: async (args, context) => (await import("./handlers/cull.ts")).findDuplicateFiles(args, context),
});

export const commands = [cull, duplicates];
