import { z } from "zod";
import { NEWEST_FIRST } from "../catalog/filter.ts";
import { saveSet } from "../catalog/result_sets.ts";
import { eraseFaces, listPeople, namePerson, photosOf, portraitOf, requireFaces } from "../index/people.ts";
import { existingIndex } from "../index/photo_index.ts";
import { notAnalysed } from "../index/schema.ts";
import { command } from "../runtime/command.ts";
import { pageOf, setPage } from "../runtime/page.ts";
import { photoIds, photoParams } from "../runtime/params.ts";
import { requireKnown, resolvePhotos, resolveSet } from "../runtime/targets.ts";
import { shortPaging } from "./index.ts";

const LISTED_GROUPS = 10;

/** A name, or a group's number. */
const person = z.preprocess((value) => typeof value === "number" ? String(value) : value, z.string().trim().min(1));
const within = z.string().default("all").describe("Where to look");

const list = command({
  id: "people.list",
  title: "List people",
  description:
    `The people named in the photos' metadata or found by analyze_photos with the task "faces", each with a face to ` +
    "pass to render_preview. Name and merge groups of faces with the command people.name.",
  effect: "read",
  params: { set: within, ...shortPaging },
  async run({ set, ...page }, { catalog }) {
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
  },
});

const find = command({
  id: "people.find",
  title: "Find photos of people",
  description: "Photos with all or any of these people, each a name or a group's number from list_people.",
  effect: "read",
  params: { people: z.array(person).min(1).max(50), match: z.enum(["all", "any"]).default("all"), ...shortPaging },
  async run({ people, match, ...page }, { catalog }) {
    const db = (await existingIndex(catalog))?.db;
    const theirs = await Promise.all(people.map((it) => photosOf(catalog, it)));
    const all = await catalog.find({}, NEWEST_FIRST);
    const photos = all.filter((id) => theirs[match === "all" ? "every" : "some"]((it) => it.has(id)));
    // A set outlasts people.erase, so it does not record the names.
    const set = await saveSet(await catalog.records(), "photos of people", photos);
    return { ...await setPage(catalog, set, page), notIndexed: notAnalysed(db, "faces", all).length };
  },
});

const name = command({
  id: "people.name",
  title: "Name a person",
  description:
    "Name a group of faces from list_people, or rename a person. Giving a name that is in use merges them; " +
    'naming the group again, or "", takes that back (undo does not). With ids, only the faces in those photos.',
  effect: "view",
  params: {
    person: person.describe("A group's number, or a name"),
    name: z.string().trim().max(100),
    ids: photoIds.min(1).optional(),
  },
  async run({ person, name, ids }, { catalog }) {
    if (/^\d+$|\p{Cc}/u.test(name)) {
      throw new Error("name must be words, and not a number (which means a group) or text with control characters.");
    }
    const index = await requireFaces(catalog, person);
    const named = namePerson(index, person, name, ids && await requireKnown(catalog, ids));
    return { ...named, groups: named.groups.slice(0, LISTED_GROUPS) };
  },
});

const erase = command({
  id: "people.erase",
  title: "Erase faces",
  description: 'Erase the face data of photos for good; with set "all", every face and name. The photos and the ' +
    "catalog are untouched, names in their metadata included. Undo does not bring the names back.",
  // Destructive, and yet allowed when the catalog is read-only.
  effect: "file",
  params: { ...photoParams, dryRun: z.boolean().optional() },
  async run({ dryRun = false, ...targets }, { catalog }) {
    // "all" takes in the faces of photos that have since left the catalog.
    const everything = targets.set === "all" && (targets.id ?? targets.ids) === undefined;
    const photos = everything ? undefined : await resolvePhotos(catalog, targets);
    const index = await existingIndex(catalog);
    return { erased: index ? eraseFaces(index, photos, dryRun) : 0, dryRun: dryRun || undefined };
  },
});

export const commands = [list, find, name, erase];
