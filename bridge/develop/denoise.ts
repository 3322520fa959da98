// Adobe's Denoise. Lightroom stores it as an opaque filter and tells its amount only in Develop, so the amount that
// Lighthand asked for is remembered together with the filter that came of it.
import { hash } from "node:crypto";
import type { DevelopState } from "../../engine/catalog/photo.ts";
import { type AdobeTable, tablesIn } from "../../engine/develop/adobe/local/table.ts";
import { canonicalJson, type LightroomRecords } from "../records.ts";
import type { Row } from "../reading/rows.ts";

/** Identifies the photo's Enhance filter, which Raw Details and Super Resolution share. Undefined if it has none. */
function enhanceFilter({ FilterList: list }: Record<string, unknown>): string | undefined {
  const filter = tablesIn((list as AdobeTable | undefined)?.Filters).find(({ Name }) => Name === "Enhance");
  return filter && hash("sha1", canonicalJson(filter));
}

export function readDenoise(records: LightroomRecords, id: number, { develop = {} }: Row): number | undefined {
  const filter = enhanceFilter(develop);
  return filter === undefined ? undefined : records.recall<number>("denoise", id, filter);
}

/** Call it with the photo as it is once Lightroom has finished. */
export function noteDenoise(records: LightroomRecords, id: number, { develop = {} }: Row, amount: number): void {
  const filter = enhanceFilter(develop);
  if (filter && amount > 0) records.note(amount, "denoise", id, filter);
}

export function whyNoDenoise({ raw, settings }: DevelopState, { develop = {} }: Row): string | undefined {
  if (!raw) return "Denoise is for raws. Use detail.nrLuminance.";
  if (settings.denoise || !enhanceFilter(develop)) return undefined;
  return "It was already enhanced in Lightroom, with settings that undo could not bring back.";
}
