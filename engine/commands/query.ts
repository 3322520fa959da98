import { z } from "zod";
import type { Catalog } from "../catalog/catalog.ts";
import { filterSchema, NEWEST_FIRST, sortSchema } from "../catalog/filter.ts";
import { onePerShot, onePerStack } from "../catalog/grouping.ts";
import type { Tally } from "../catalog/photo.ts";
import { listSets, saveSet } from "../catalog/result_sets.ts";
import { command } from "../runtime/command.ts";
import { setPage } from "../runtime/page.ts";
import { paging } from "../runtime/params.ts";
import { namedSet, resolveSet } from "../runtime/targets.ts";
import { findPhotos, matchFilter, withoutFaces } from "./handlers/find_photos.ts";

const KEYWORD_NOTE = "keywords matches whole names, which keyword.list shows. text matches parts of them.";

/** The marks of these photos, or of all, in rows that count each photo once. */
async function tally(catalog: Catalog, ids?: number[]): Promise<Tally[]> {
  if (catalog.tally) return await catalog.tally(ids);
  const summaries = await catalog.summaries(ids ?? await catalog.find({}, NEWEST_FIRST));
  return summaries.map((photo) => ({ ...photo, photos: 1 }));
}

const query = command({
  id: "catalog.query",
  title: "Find photos",
  description: "Find photos by their metadata; without a filter, list the current view. Answers one page, and a " +
    "set name that other tools take in place of ids. Page on with get_set.",
  effect: "read",
  params: {
    filter: filterSchema.optional(),
    sort: sortSchema.optional(),
    onePer: z.enum(["shot", "stack"]).optional().describe("One row for a raw and its JPEG, or also for a stack"),
    ...paging,
  },
  async run({ filter, sort, onePer, ...page }, context) {
    const { catalog } = context;
    const { photos: all, unknownNames } = !filter && catalog.filmstrip
      ? { photos: await catalog.filmstrip.photos(sort) }
      : await matchFilter(context, filter ?? {}, sort ?? NEWEST_FIRST);
    const photos = onePer ? await (onePer === "shot" ? onePerShot : onePerStack)(catalog, all) : all;
    // A set outlasts people.erase, so it does not record a name.
    const brief = { ...filter, person: filter?.person && "someone", names: filter?.names && "a list" };
    const origin = filter ? JSON.stringify(brief) : "view";
    const found = await setPage(catalog, await saveSet(await catalog.records(), origin, photos), page);
    const note = photos.length === 0 && filter?.keywords?.length ? KEYWORD_NOTE : undefined;
    return { ...found, notIndexed: filter && await withoutFaces(context, filter), unknownNames, note };
  },
});

const getSet = command({
  id: "set.get",
  title: "Page through a set",
  description: 'One page of a result set, or of "selection", "view" or "all". Without a set, lists the latest sets.',
  effect: "read",
  params: { set: z.string().optional(), ...paging },
  async run({ set, ...page }, { catalog }) {
    if (set === undefined) return { sets: listSets(await catalog.records(), page.limit) };
    if (set === "all" && catalog.pageOfAll) {
      const { ids, total } = await catalog.pageOfAll(page.offset, page.limit);
      const end = page.offset + page.limit;
      return { set, total, nextOffset: end < total ? end : undefined, photos: await catalog.summaries(ids) };
    }
    return setPage(catalog, await namedSet(catalog, set), page);
  },
});

const combineSets = command({
  id: "set.combine",
  title: "Combine sets",
  description: "Make a new set from others, in the order of the first. subtract takes the rest away from the first.",
  effect: "read",
  params: {
    op: z.enum(["union", "intersect", "subtract"]),
    sets: z.array(z.string()).min(1).max(50),
    ...paging,
  },
  async run({ op, sets, ...page }, { catalog }) {
    const method = ({ union: "union", intersect: "intersection", subtract: "difference" } as const)[op];
    const members: Set<number>[] = [];
    for (const name of sets) members.push(new Set(await resolveSet(catalog, name)));
    const combined = members.reduce((result, next) => result[method](next));
    // Set.intersection takes its order from whichever side is smaller.
    const photos = op === "intersect" ? [...members[0]].filter((id) => combined.has(id)) : [...combined];
    return setPage(catalog, await saveSet(await catalog.records(), `${op} of ${sets.join(", ")}`, photos), page);
  },
});

const stats = command({
  id: "catalog.stats",
  title: "Count photos",
  description: "How many photos there are, in all or for a filter, by rating, flag and label, and how many are edited.",
  effect: "read",
  params: { filter: filterSchema.default({}) },
  async run({ filter }, context) {
    const photos = Object.keys(filter).length > 0 ? await findPhotos(context, filter, NEWEST_FIRST) : undefined;
    const rows = await tally(context.catalog, photos);
    const total = (group: Tally[]): number => group.reduce((sum, { photos }) => sum + photos, 0);
    const by = (mark: "rating" | "flag" | "label"): Record<string, number> =>
      Object.fromEntries(
        [...Map.groupBy(rows, (row) => row[mark])].filter(([value]) => value !== 0 && value !== "none")
          .map(([value, group]) => [value, total(group)]),
      );
    const edited = total(rows.filter(({ edited }) => edited));
    return { total: total(rows), edited, ratings: by("rating"), flags: by("flag"), labels: by("label") };
  },
});

export const commands = [query, getSet, combineSets, stats];
