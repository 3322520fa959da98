import { yieldToServer } from "../catalog/batches.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { chunksOf } from "../catalog/chunks.ts";
import { NEWEST_FIRST } from "../catalog/filter.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Task } from "../catalog/task.ts";
import { fold } from "../catalog/tree_path.ts";
import type { Vision } from "../vision/vision.ts";
import type { PhotoIndex } from "./photo_index.ts";
import { workCounter } from "./progress.ts";
import { queryVectors } from "./query_vectors.ts";
import { bestFirst, type Hit, topHits } from "./ranking.ts";
import { dot, hasVectors, vectorsOf, type VectorTable } from "./vectors.ts";

const FILLERS = new Set("a an the of on in at with and by to from photo photos picture pictures".split(" "));
/** How many photos' text is read for each place in the answer, before giving up on finding whole words. */
const READ_PER_HIT = 20;

interface Search {
  query: string;
  /** The photos to search among. They are found while the model reads the query. */
  among(): Promise<number[]>;
  top: number;
  /** In place of the model's own threshold for a match. */
  minScore?: number;
}

export interface Found {
  hits: Hit[];
  notIndexed: number;
  /** Absent if no photo was compared by content. */
  model?: string;
}

function wordsOf(query: string): string[] {
  const words = fold(query).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLERS.has(word));
}

/** The catalog's own search finds "cat" in "vacation". */
function mentions(photo: PhotoDetails, words: string[]): boolean {
  const { fileName, title, caption, location, city, state, country, keywords } = photo;
  const text = fold([fileName, title, caption, location, city, state, country, ...keywords].join(" "));
  return words.every((word) => new RegExp(`(?<![a-z])${word}(e?s)?(?![a-z])`, "u").test(text));
}

/** The first `top` of the candidates whose text has every word. */
async function confirmed(catalog: Catalog, candidates: Hit[], words: string[], top: number): Promise<Hit[]> {
  const hits: Hit[] = [];
  for (const chunk of chunksOf(candidates.slice(0, READ_PER_HIT * top), Math.min(top, 500))) {
    const details = await catalog.details(chunk.map(({ id }) => id));
    hits.push(...chunk.filter((_, at) => mentions(details[at], words)));
    if (hits.length >= top) break;
  }
  return hits;
}

/** Each photo's highest dot product with any of the vectors. */
async function scoresOf(
  table: VectorTable,
  [first, ...others]: Float32Array[],
  photos: number[],
): Promise<Float32Array> {
  const scores = await table.cosines(first, photos);
  for (const vector of others) {
    (await table.cosines(vector, photos)).forEach((score, at) => scores[at] = Math.max(scores[at], score));
  }
  return scores;
}

/** Ranks the photos that match by their likeness to the query, plus 1 where their keywords or text have all its words. */
export async function search(
  catalog: Catalog,
  index: PhotoIndex | undefined,
  vision: Vision,
  { query, among, top, minScore }: Search,
  task: Task,
): Promise<Found> {
  const words = wordsOf(query);
  const isIndexed = index && hasVectors(index, await vision.searchModelName());
  const model = isIndexed ? await vision.searchModel(workCounter(task, 0)) : undefined;
  const lookUp = async (): Promise<{ table?: VectorTable; photos: number[]; mentioned: number[] }> => {
    // These are read on this thread, so the query has to reach the worker first.
    await yieldToServer();
    return {
      photos: await among(),
      mentioned: words.length > 0 ? await catalog.find({ text: words.join(" ") }, NEWEST_FIRST) : [],
      table: model && await vectorsOf(index!, model.name),
    };
  };
  const [vectors, { table, photos, mentioned }] = await Promise.all([
    model && queryVectors(vision, model, query),
    lookUp(),
  ]);
  const indexed = vectors ? photos.filter((id) => table!.has(id)) : [];
  const nearest = vectors ? topHits(indexed, await index!.working(() => scoresOf(table!, vectors, indexed)), top) : [];
  const byContent = nearest.filter(({ score }) => score >= (minScore ?? model!.minScore));

  const wanted = new Set(mentioned);
  const contentScore = (id: number): number =>
    vectors && table!.has(id) ? Math.max(...vectors.map((vector) => dot(vector, table!.get(id)!))) : 0;
  const candidates = (wanted.size > 0 ? photos.filter((id) => wanted.has(id)) : [])
    .map((id) => ({ id, score: 1 + Math.max(0, contentScore(id)) }));
  const byText = await confirmed(catalog, bestFirst(candidates), words, top);
  const listed = new Set(byText.map(({ id }) => id));
  return {
    hits: [...byText, ...byContent.filter(({ id }) => !listed.has(id))].slice(0, top),
    notIndexed: photos.length - indexed.length,
    model: indexed.length > 0 ? table!.model : undefined,
  };
}
