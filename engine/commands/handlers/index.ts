// What `index.analyze`, `index.search` and `index.similar` do.
import type { Catalog } from "../../catalog/catalog.ts";
import { NEWEST_FIRST, type PhotoFilter } from "../../catalog/filter.ts";
import type { Skipped } from "../../catalog/plan.ts";
import { saveSet } from "../../catalog/result_sets.ts";
import { analyse } from "../../index/analysis.ts";
import { speciesOf } from "../../index/knowledge.ts";
import { existingIndex, openIndex, type PhotoIndex } from "../../index/photo_index.ts";
import type { Hit } from "../../index/ranking.ts";
import { type IndexTask, notAnalysed } from "../../index/schema.ts";
import { type Found, search } from "../../index/search.ts";
import { findSimilar, type Similar, type Similarity } from "../../index/similar.ts";
import type { Context } from "../../runtime/context.ts";
import { counted, type Paging, type SetPage, setPage } from "../../runtime/page.ts";
import { resolveSet } from "../../runtime/targets.ts";
import { visionAt } from "../../vision/vision.ts";
import { findPhotos } from "./find_photos.ts";

/** The lists of one answer share about 10,000 tokens. */
const LISTED = { failures: 20, species: 30 };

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

interface AnalysisArguments {
  photos: number[];
  tasks: IndexTask[];
  species?: string[];
}

export async function analyzePhotos(
  { photos, tasks, species }: AnalysisArguments,
  { catalog, home, task }: Context,
): Promise<Record<string, unknown>> {
  if (species && !tasks.includes("species")) throw new Error('species needs "species" among the tasks.');
  const index = await openIndex(catalog);
  const request = { photos, tasks, species, vision: visionAt(home) };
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
}

interface SearchArguments extends Paging {
  query: string;
  filter: PhotoFilter;
  top: number;
  minScore?: number;
}

export async function searchPhotos(
  { query, filter, top, minScore, ...page }: SearchArguments,
  context: Context,
): Promise<SetPage & Omit<Found, "hits"> & { note?: string }> {
  const { catalog, home, task } = context;
  const index = await existingIndex(catalog);
  const among = (): Promise<number[]> => findPhotos(context, filter, NEWEST_FIRST);
  const { hits, ...how } = await search(catalog, index, visionAt(home), { query, among, top, minScore }, task);
  const note = [
    hits.length === 0 && how.model && `No photo matches "${query}". Try other words; minScore -1 shows the nearest.`,
    how.notIndexed > 0 &&
    `${counted(how.notIndexed, "photo")} could only be matched by text. analyze_photos adds their content.`,
  ].filter(Boolean).join(" ");
  return { ...await rankedPage(catalog, `search: ${query}`, hits, page), ...how, ...note && { note } };
}

interface SimilarArguments extends Paging, Omit<Similarity, "among"> {
  set?: string;
}

export async function findSimilarPhotos(
  { photo, by, set = "all", top, offset, limit }: SimilarArguments,
  { catalog, home, task }: Context,
): Promise<SetPage & Omit<Similar, "hits" | "failed">> {
  const index = await openIndex(catalog);
  const asked = { photo, among: await resolveSet(catalog, set), top, by };
  const { hits, failed, ...how } = await findSimilar(index, visionAt(home), asked, task);
  return {
    ...await rankedPage(catalog, `like photo ${photo}`, hits, { offset, limit }),
    ...how,
    ...failures(failed),
  };
}
