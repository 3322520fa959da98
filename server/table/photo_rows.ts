import { hash } from "node:crypto";
import type { Catalog } from "../../engine/catalog/catalog.ts";
import { stillPresent } from "../../engine/runtime/targets.ts";
import { developedSize, effectiveCrop, turnedSize } from "../../engine/develop/crop.ts";
import type { PhotoRow } from "./messages.ts";

export async function photoRows(catalog: Catalog, wanted: number[]): Promise<PhotoRow[]> {
  const ids = await stillPresent(catalog, wanted);
  const [summaries, states] = await Promise.all([catalog.summaries(ids), catalog.developStates(ids)]);
  return summaries.map(({ id, fileName, rating, flag, label, edited }, index) => {
    const state = states[index];
    return {
      id,
      fileName,
      rating,
      flag,
      label,
      edited,
      look: hash("sha1", JSON.stringify(state.settings)).slice(0, 12),
      size: developedSize(state, state.settings),
      frame: turnedSize(state, state.settings),
      crop: effectiveCrop(state, state.settings),
    };
  });
}
