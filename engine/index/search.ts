import { setImmediate } from "node:timers/promises";
import type { Catalog } from "../catalog/catalog.ts";
import { NEWEST_FIRST } from "../catalog/filter.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Task } from "../catalog/task.ts";
import { fold } from "../catalog/tree_path.ts";
import type { ModelShelf } from "../vision/models.ts";
import type { PhotoIndex } from "./photo_index.ts";
import { workCounter } from "./progress.ts";
import { chunksOf } from "../catalog/chunks.ts";
import { bestFirst, type Hit, topHits } from "./ranking.ts";
import { dot, vectorsOf } from "./vectors.ts";

const FILLERS = new Set("a an the of on in at with and by to from photo photos picture pictures".split(" "));
/** How many photos' text is read for each place in the answer, before giving up on finding whole words. */
const READ_PER_HIT = 20;

export interface Search {
  query: string;
  /** The photos to search among. They are found while the model reads the query. */
  among(): Promise<number[]>;
  top: number;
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

/** Ranks photos by the cosine between them and the query, plus 1 where their keywords or text have all its words. */
export async function search(
  catalog: Catalog,
  index: PhotoIndex | undefined,
  shelf: ModelShelf,
  { query, among, top }: Search,
  task: Task,
): Promise<Found> {
  const table = index && await vectorsOf(index, await shelf.searchModelName());
  const words = wordsOf(query);
  const embed = async (): Promise<Float32Array> =>
    index!.textWorker.run("embedPhrase", query, await shelf.searchModel(workCounter(task, 0)));
  const lookUp = async (): Promise<number[][]> => {
    // A library answers on this thread, so the query has to reach the worker first.
    await setImmediate();
    return [await among(), words.length > 0 ? await catalog.find({ text: words.join(" ") }, NEWEST_FIRST) : []];
  };
  const [vector, [photos, mentioned]] = await Promise.all([table?.size ? index!.working(embed) : undefined, lookUp()]);
  const indexed = vector ? photos.filter((id) => table!.has(id)) : [];
  const byContent = vector ? topHits(indexed, await table!.cosines(vector, indexed), top) : [];

  const wanted = new Set(mentioned);
  const candidates = (wanted.size > 0 ? photos.filter((id) => wanted.has(id)) : [])
    .map((id) => ({ id, score: 1 + (vector && table!.has(id) ? dot(vector, table!.get(id)!) : 0) }));
  const byText = await confirmed(catalog, bestFirst(candidates), words, top);
  const listed = new Set(byText.map(({ id }) => id));
  return {
    hits: [...byText, ...byContent.filter(({ id }) => !listed.has(id))].slice(0, top),
    notIndexed: photos.length - indexed.length,
    model: indexed.length > 0 ? table!.model : undefined,
  };
}
