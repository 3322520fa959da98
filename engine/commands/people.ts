import { z } from "zod";
import { command } from "../runtime/command.ts";
import { photoIds, photoParams, shortPaging } from "../runtime/params.ts";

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
  run: async (args, context) => (await import("./handlers/people.ts")).listKnownPeople(args, context),
});

const find = command({
  id: "people.find",
  title: "Find photos of people",
  description: "Photos with all or any of these people, each a name or a group's number from list_people.",
  effect: "read",
  params: { people: z.array(person).min(1).max(50), match: z.enum(["all", "any"]).default("all"), ...shortPaging },
  run: async (args, context) => (await import("./handlers/people.ts")).findPhotosOfPeople(args, context),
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
  run: async (args, context) => (await import("./handlers/people.ts")).nameFaces(args, context),
});

const erase = command({
  id: "people.erase",
  title: "Erase faces",
  description: 'Erase the face data of photos for good; with set "all", every face and name. The photos and the ' +
    "catalog are untouched, names in their metadata included. Undo does not bring the names back.",
  // Destructive, and yet allowed when the catalog is read-only.
  effect: "file",
  params: { ...photoParams, dryRun: z.boolean().optional() },
  run: async (args, context) => (await import("./handlers/people.ts")).erasePeople(args, context),
});

export const commands = [list, find, name, erase];
