import type { Skipped, Source, View } from "../engine/catalog/catalog.ts";
import { showPath, type TreePath } from "../engine/catalog/tree_path.ts";
import type { Session } from "./session.ts";

interface Scene {
  sources: { all?: true; name?: string; folder?: string; collection?: TreePath }[];
  selected: number;
  selection: string[];
  active?: string;
  module: string;
}

/** The open sources and the selection, of which at most `limit` are listed. */
export async function readView(
  { records, send }: Session,
  limit?: number,
  signal?: AbortSignal,
): Promise<View & { selected: number; module: string }> {
  const order = { action: "status", title: "Look at the selection", params: { limit }, signal };
  const { sources, selected, selection, active, module } = await send<Scene>(order);
  const source = sources.map(({ all, name, folder, collection }) =>
    all ? "All photos" : folder ? `Folder ${folder}` : collection ? `Collection ${showPath(collection)}` : name
  ).join(", ");
  return {
    source,
    selected,
    selection: records.ids(selection),
    active: active ? records.ids([active])[0] : undefined,
    module,
  };
}

export async function openSource({ send }: Session, { collection, folder, filter, sort }: Source): Promise<void> {
  if (filter || sort) {
    throw new Error(
      "Lightroom's SDK cannot set the filter bar or the sort order. Search with find_photos_in_catalog, then give " +
        "its set to show_in_lightroom.",
    );
  }
  if (await send({ action: "open_source", title: "Open a source", params: { collection, folder } })) return;
  throw new Error(`Lightroom has no ${folder ? `folder ${folder}` : "such collection"}.`);
}

export async function select({ records, send }: Session, ids: number[], active?: number): Promise<Skipped[]> {
  const params = { uuids: records.uuids(ids), active: active && records.uuids([active])[0] };
  const selected = new Set(await send<string[]>({ action: "select_photos", title: "Select photos", params }));
  const reason = "Lightroom selects only photos that are in view. show_in_lightroom brings them into view.";
  return ids.filter((_, index) => !selected.has(params.uuids[index])).map((id) => ({ id, reason }));
}
