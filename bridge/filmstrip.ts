import { NEWEST_FIRST } from "../engine/catalog/filter.ts";
import type { Filmstrip, FilmstripSource, FilmstripState } from "../engine/catalog/parts.ts";
import { LABELS } from "../engine/catalog/photo.ts";
import type { Skipped } from "../engine/catalog/plan.ts";
import { showPath } from "../engine/catalog/tree_path.ts";
import type { FilmstripReply } from "./link/protocol.ts";
import { find } from "./reading/search.ts";
import type { Session } from "./session.ts";

export function lightroomFilmstrip(session: () => Session): Filmstrip {
  return {
    async state() {
      const { source, filterBar, selection, active } = await readFilmstrip(session());
      return { source, filterBar, selection, active };
    },
    photos: async (sort = NEWEST_FIRST) => session().seen.note(await find(session(), {}, sort, true)),
    count: () => session().send("count_photos", { view: true }),
    open: (source) => openSource(session(), source),
    select: (ids, active) => select(session(), ids, active),
  };
}

function describeSource({ all, name, folder, collection }: FilmstripReply["sources"][number]): string | undefined {
  if (all) return "All photos";
  if (folder) return `Folder ${folder}`;
  return collection ? `Collection ${showPath(collection)}` : name;
}

const LABEL_SWITCHES = ["label1", "label2", "label3", "label4", "label5", "noLabel"];

/** In words, such as `rating >= 3, flagged`. A criterion that is not in use reads as "<nil>". */
function describeFilterBar(filter: Record<string, unknown>): string {
  const { minRating, ratingOp, pick, searchString } = filter;
  const isUsed = (value: unknown): boolean => Boolean(value) && value !== "<nil>";
  const labels = LABELS.filter((_, index) => filter[LABEL_SWITCHES[index]]);
  const attributes = [
    isUsed(minRating) && `rating ${ratingOp} ${minRating}`,
    isUsed(pick) && pick,
    labels.length > 0 && `label ${labels.join(" or ")}`,
  ];
  const criteria = [
    ...filter.filtersActive ? attributes : [],
    filter.searchStringActive && isUsed(searchString) && `text ${JSON.stringify(searchString)}`,
    filter.columnBrowserActive && "metadata columns",
  ];
  return criteria.filter(Boolean).join(", ") || "on";
}

/** The open sources and the selection, of which at most `limit` are listed. */
export async function readFilmstrip(
  { records, send }: Session,
  limit?: number,
  signal?: AbortSignal,
): Promise<FilmstripState & { selected: number; module: string }> {
  const { sources, selected, selection, active, module, filter } = await send("status", { limit }, { signal });
  return {
    source: sources.map(describeSource).join(", "),
    filterBar: filter && describeFilterBar(filter),
    selected,
    selection: records.ids(selection),
    active: active ? records.ids([active])[0] : undefined,
    module,
  };
}

async function openSource({ send }: Session, { collection, folder, filter, sort }: FilmstripSource): Promise<void> {
  if (filter || sort) {
    throw new Error(
      "Lighthand leaves Lightroom's filter bar and sort order to the user. Search with find_photos_in_catalog, " +
        "then give its set to show_in_lightroom.",
    );
  }
  if (await send("open_source", { collection, folder })) return;
  throw new Error(`Lightroom has no ${folder ? `folder ${folder}` : "such collection"}.`);
}

async function select({ records, send }: Session, ids: number[], active?: number): Promise<Skipped[]> {
  const params = { uuids: records.uuids(ids), active: active ? records.uuids([active])[0] : undefined };
  const selected = new Set(await send("select_photos", params));
  const reason =
    "Lightroom selects only photos that its source and filter bar show. show_in_lightroom brings them into view.";
  return ids.filter((_, index) => !selected.has(params.uuids[index])).map((id) => ({ id, reason }));
}
