// What the commands for people do.
import { NEWEST_FIRST } from "../../catalog/filter.ts";
import { saveSet } from "../../catalog/result_sets.ts";
import { eraseFaces, listPeople, namePerson, photosOf, portraitOf, requireFaces } from "../../index/people.ts";
import { existingIndex } from "../../index/photo_index.ts";
import { notAnalysed } from "../../index/schema.ts";
import type { Context } from "../../runtime/context.ts";
import { pageOf, type Paging, type SetPage, setPage } from "../../runtime/page.ts";
import { requireKnown, resolvePhotos, resolveSet, type Targets } from "../../runtime/targets.ts";

const LISTED_GROUPS = 10;

export async function listKnownPeople(
  { set, ...page }: Paging & { set: string },
  { catalog }: Context,
): Promise<Record<string, unknown>> {
  const [photos, index] = [await resolveSet(catalog, set), await existingIndex(catalog)];
  const named = await catalog.people?.named() ?? [];
  const { items, total, nextOffset } = pageOf(listPeople(index?.db, named, new Set(photos)), page);
  const people = items.map((it) => ({
    name: it.name,
    groups: it.groups.slice(0, LISTED_GROUPS),
    photos: it.photos.size,
    face: portraitOf(index?.db, it),
  }));
  return { total, nextOffset, people, notIndexed: notAnalysed(index?.db, "faces", photos).length };
}

export async function findPhotosOfPeople(
  { people, match, ...page }: Paging & { people: string[]; match: "all" | "any" },
  { catalog }: Context,
): Promise<SetPage & { notIndexed: number }> {
  const db = (await existingIndex(catalog))?.db;
  const theirs = await Promise.all(people.map((it) => photosOf(catalog, it)));
  const all = await catalog.find({}, NEWEST_FIRST);
  const photos = all.filter((id) => theirs[match === "all" ? "every" : "some"]((it) => it.has(id)));
  // A set outlasts people.erase, so it does not record the names.
  const set = await saveSet(await catalog.records(), "photos of people", photos);
  return { ...await setPage(catalog, set, page), notIndexed: notAnalysed(db, "faces", all).length };
}

export async function nameFaces(
  { person, name, ids }: { person: string; name: string; ids?: number[] },
  { catalog }: Context,
): Promise<ReturnType<typeof namePerson>> {
  if (/^\d+$|\p{Cc}/u.test(name)) {
    throw new Error("name must be words, and not a number (which means a group) or text with control characters.");
  }
  const index = await requireFaces(catalog, person);
  const named = namePerson(index, person, name, ids && await requireKnown(catalog, ids));
  return { ...named, groups: named.groups.slice(0, LISTED_GROUPS) };
}

export async function erasePeople(
  targets: Targets,
  { catalog, dryRun }: Context,
): Promise<{ erased: number; dryRun?: true }> {
  // "all" takes in the faces of photos that have since left the catalog.
  const everything = targets.set === "all" && (targets.id ?? targets.ids) === undefined;
  const photos = everything ? undefined : await resolvePhotos(catalog, targets);
  const index = await existingIndex(catalog);
  return { erased: index ? eraseFaces(index, photos, dryRun) : 0, dryRun: dryRun || undefined };
}
