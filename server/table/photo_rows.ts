import { hash } from "node:crypto";
import type { Catalog } from "../../engine/catalog/catalog.ts";
import { shotsOf } from "../../engine/catalog/grouping.ts";
import { developedSize, turnedSize } from "../../engine/develop/crop.ts";
import { TEXT_FIELDS } from "../../engine/metadata/description.ts";
import { stillPresent } from "../../engine/runtime/targets.ts";
import type { PhotoRow, SharedDescription } from "./messages.ts";

/** Of more photos than this, nothing is said to be shared. */
const MOST_COMPARED = 1000;

export async function photoRows(catalog: Catalog, wanted: number[]): Promise<PhotoRow[]> {
  const ids = await stillPresent(catalog, wanted);
  const [summaries, states, shots] = await Promise.all([
    catalog.summaries(ids),
    catalog.developStates(ids),
    shotsOf(catalog, ids),
  ]);
  return summaries.map(({ id, fileName, rating, flag, label, edited, stack }, index) => {
    const state = states[index];
    return {
      ...{ id, fileName, rating, flag, label, edited, stack },
      shot: shots[index],
      locked: state.locked,
      look: hash("sha1", JSON.stringify(state.settings)).slice(0, 12),
      size: developedSize(state, state.settings),
      frame: turnedSize(state, state.settings),
    };
  });
}

export async function sharedDescription(catalog: Catalog, ids: number[]): Promise<SharedDescription> {
  const photos = await catalog.details(await stillPresent(catalog, ids.slice(0, MOST_COMPARED)));
  const sawAll = ids.length <= MOST_COMPARED;
  const texts = TEXT_FIELDS.map((field) => {
    const values = new Set(photos.map((photo) => photo[field]));
    return [field, sawAll && values.size === 1 ? photos[0][field] : null];
  });
  const heldByAll = (list: "keywords" | "collections"): Record<string, boolean> => {
    const byName = Map.groupBy(photos.flatMap((photo) => photo[list]), (name) => name);
    return Object.fromEntries([...byName].map(([name, { length }]) => [name, sawAll && length === photos.length]));
  };
  return { texts: Object.fromEntries(texts), keywords: heldByAll("keywords"), collections: heldByAll("collections") };
}
