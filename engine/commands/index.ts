import { z } from "zod";
import { filterSchema } from "../catalog/filter.ts";
import { TASKS } from "../index/schema.ts";
import { command } from "../runtime/command.ts";
import { shortPaging } from "../runtime/params.ts";

const ranked = { top: z.int().min(1).max(10_000).default(100).describe("How many the set keeps"), ...shortPaging };

const analyze = command({
  id: "index.analyze",
  title: "Analyse photos",
  description: "Index photos on this computer: embeddings (for search_photos), cull, species, and faces only if the " +
    "user asks. Skips what is up to date. The first use downloads models: 816 MB for embeddings and species, 12 MB for faces.",
  effect: "view",
  needs: ["renderer"],
  online: true,
  targets: "photos",
  params: {
    tasks: z.array(z.enum(TASKS)).min(1).default(["embeddings", "cull"]),
    species: z.array(z.string().trim().min(1).max(100)).min(2).max(1000).optional().describe("Names to choose among"),
  },
  run: async (args, context) => (await import("./handlers/index.ts")).analyzePhotos(args, context),
});

const search = command({
  id: "index.search",
  title: "Search by meaning",
  description: 'Rank photos by an English description, "dog on a beach". Those whose keywords or text have the words ' +
    "come first (score 1 or more). Photos that do not match are left out. Needs analyze_photos.",
  effect: "read",
  online: true,
  params: {
    query: z.string().trim().min(1).max(300),
    filter: filterSchema.default({}),
    minScore: z.number().min(-1).max(1).optional().describe("-1 keeps poor matches too"),
    ...ranked,
  },
  run: async (args, context) => (await import("./handlers/index.ts")).searchPhotos(args, context),
});

const similar = command({
  id: "index.similar",
  title: "Find similar photos",
  description: "Rank photos by likeness to one: by content if it has embeddings, else by look (shapes and colours), " +
    "which needs no model and measures the photos itself.",
  effect: "read",
  needs: ["renderer"],
  targets: "photo",
  params: {
    by: z.enum(["content", "look"]).optional(),
    set: z.string().optional().describe('Where to look. Default "all"'),
    ...ranked,
  },
  run: async (args, context) => (await import("./handlers/index.ts")).findSimilarPhotos(args, context),
});

export const commands = [analyze, search, similar];
