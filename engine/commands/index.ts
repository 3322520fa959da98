import { z } from "zod";
import type { Catalog } from "../catalog/catalog.ts";
import { filterSchema, NEWEST_FIRST } from "../catalog/filter.ts";
import type { Skipped } from "../catalog/plan.ts";
import { saveSet } from "../catalog/result_sets.ts";
import { speciesOf } from "../index/knowledge.ts";
import { existingIndex, openIndex, type PhotoIndex } from "../index/photo_index.ts";
import type { Hit } from "../index/ranking.ts";
import { type IndexTask, notAnalysed, TASKS } from "../index/schema.ts";
import { command } from "../runtime/command.ts";
import { counted, type Paging, type SetPage, setPage } from "../runtime/page.ts";
import { paging } from "../runtime/params.ts";
import { resolveSet } from "../runtime/targets.ts";
import type { Vision } from "../vision/vision.ts";
import { findPhotos } from "./query.ts";

/** The lists of one answer share about 10,000 tokens. */
const LISTED = { failures: 20, species: 30 };

export const shortPaging = { offset: paging.offset, limit: z.int().min(0).max(100).default(25) };
const ranked = { top: z.int().min(1).max(10_000).default(100).describe("How many the set keeps"), ...shortPaging };

/** Loaded on first use, which keeps the server's start quick. */
export async function visionOf(home: string): Promise<Vision> {
  return (await import("../vision/vision.ts")).visionAt(home);
}

export function failures(failed: Skipped[]): { failed?: Skipped[] } {
  return failed.length > 0 ? { failed: failed.slice(0, LISTED.failures) } : {};
}

async function rankedPage(catalog: Catalog, origin: string, hits: Hit[], page: Paging): Promise<SetPage> {
  const scores = hits.map(({ score }) => Math.round(score * 1000) / 1000);
  return await setPage(catalog, await saveSet(await catalog.records(), origin, hits.map(({ id }) => id), scores), page);
}

/** How many photos each species was suggested for, with a few of them. */
function speciesTally(index: PhotoIndex, photos: number[]): object[] {
  const byName = Map.groupBy(speciesOf(index.db, photos), ([, { name }]) => name);
  return [...byName].sort(([, a], [, b]) => b.length - a.length).slice(0, LISTED.species).map(([name, found]) => ({
    name,
    photos: found.length,
    surest: found.sort(([, a], [, b]) => b.confidence - a.confidence).slice(0, 5)
      .map(([id, { confidence }]) => ({ id, confidence })),
  }));
}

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
  async run({ photos, tasks, species }, { catalog, home, task }) {
    if (species && !tasks.includes("species")) throw new Error('species needs "species" among the tasks.');
    const [index, { analyse }] = [await openIndex(catalog), await import("../index/analysis.ts")];
    const request = { photos, tasks, species, vision: await visionOf(home) };
    const { analysed, upToDate, failed, models, unavailable } = await analyse(index, request, task);
    const undone = Object.keys(unavailable) as IndexTask[];
    const lacking = [failed.map(({ id }) => id), ...undone.map((it) => notAnalysed(index.db, it, photos))];
    return {
      analysed,
      upToDate,
      notIndexed: new Set(lacking.flat()).size,
      models,
      unavailable: undone.length > 0 ? unavailable : undefined,
      species: models.species && speciesTally(index, photos),
      ...failures(failed),
    };
  },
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
  async run({ query, filter, top, minScore, ...page }, context) {
    const { catalog, home, task } = context;
    const [index, { search }] = [await existingIndex(catalog), await import("../index/search.ts")];
    const among = (): Promise<number[]> => findPhotos(context, filter, NEWEST_FIRST);
    const { hits, ...how } = await search(catalog, index, await visionOf(home), { query, among, top, minScore }, task);
    const note = [
      hits.length === 0 && how.model && `No photo matches "${query}". Try other words; minScore -1 shows the nearest.`,
      how.notIndexed > 0 &&
      `${counted(how.notIndexed, "photo")} could only be matched by text. analyze_photos adds their content.`,
    ].filter(Boolean).join(" ");
    return { ...await rankedPage(catalog, `search: ${query}`, hits, page), ...how, ...note && { note } };
  },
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
  async run({ photo, by, set = "all", top, offset, limit }, { catalog, home, task }) {
    const [index, { findSimilar }] = [await openIndex(catalog), await import("../index/similar.ts")];
    const asked = { photo, among: await resolveSet(catalog, set), top, by };
    const { hits, failed, ...how } = await findSimilar(index, await visionOf(home), asked, task);
    return {
      ...await rankedPage(catalog, `like photo ${photo}`, hits, { offset, limit }),
      ...how,
      ...failures(failed),
    };
  },
});

export const commands = [analyze, search, similar];
