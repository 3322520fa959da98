import { z } from "zod";
import type { Catalog } from "../catalog/catalog.ts";
import type { Assignment } from "../catalog/cell.ts";
import { type Collection, type CollectionKind, findCollection, matchCollections } from "../catalog/collection.ts";
import { NEWEST_FIRST, storedFilterSchema } from "../catalog/filter.ts";
import { isWithin, lineage, parsePath, pathKey, showPath, type TreePath } from "../catalog/tree_path.ts";
import { command } from "../runtime/command.ts";
import { pageOf } from "../runtime/page.ts";
import { fittedPaging, photoParams } from "../runtime/params.ts";
import { resolvePhotos } from "../runtime/targets.ts";

const MAX_NAME = 255;
const MAX_DEPTH = 20;

function checkedPath(name: string): string[] {
  const path = parsePath(name);
  if (path.length > MAX_DEPTH || path.some((part) => part === "" || part.length > MAX_NAME || /\p{Cc}/u.test(part))) {
    throw new Error(
      `A collection's name has 1 to ${MAX_NAME} characters on one line, with " > " between at most ${MAX_DEPTH} levels.`,
    );
  }
  return path;
}

/** Makes a collection and the sets above it that are missing. */
function planCreation(all: Collection[], wanted: TreePath, kind: CollectionKind): [TreePath, Assignment[]] {
  const existing = new Map(all.map((collection) => [pathKey(collection.path), collection]));
  if (existing.has(pathKey(wanted))) throw new Error(`"${showPath(wanted)}" already exists.`);
  const assignments: Assignment[] = [];
  let path: TreePath = [];
  for (const step of lineage(wanted)) {
    const found = existing.get(pathKey(step));
    if (found && found.type !== "set") {
      throw new Error(`"${showPath(step)}" is a collection, and only a set can hold others.`);
    }
    path = found?.path ?? [...path, step.at(-1)!];
    const value = step.length === wanted.length ? kind : { type: "set" };
    if (!found) assignments.push({ cell: { kind: "collection", path }, value });
  }
  return [path, assignments];
}

function planMembers(path: TreePath, photos: number[], value: boolean): Assignment[] {
  return photos.map((photo) => ({ cell: { kind: "member", photo, path }, value }));
}

function plainCollection(all: Collection[], name: string): TreePath {
  const { path, type } = findCollection(all, name);
  if (type === "collection") return path;
  const why = type === "set"
    ? "a set, which holds only collections"
    : "a smart collection, whose filter chooses its photos";
  throw new Error(`"${showPath(path)}" is ${why}. Name a plain collection.`);
}

/** Adds photos to the collection that `name` means, making it and its sets if there is none. */
export async function planAddToCollection(catalog: Catalog, name: string, photos: number[]): Promise<Assignment[]> {
  const all = await catalog.collections();
  if (matchCollections(all, name).length > 0) return planMembers(plainCollection(all, name), photos, true);
  const [path, creation] = planCreation(all, checkedPath(name), { type: "collection" });
  return creation.concat(planMembers(path, photos, true));
}

/** Empties the collection first, so that undo knows what was in it. */
async function planDeletion(catalog: Catalog, all: Collection[], name: string): Promise<Assignment[]> {
  const { path, type } = findCollection(all, name);
  if (all.some((other) => other.path.length > path.length && isWithin(other.path, path))) {
    throw new Error(`The set "${showPath(path)}" is not empty. Delete what it holds first.`);
  }
  const photos = type === "collection" ? await catalog.find({ collection: showPath(path) }, NEWEST_FIRST) : [];
  return [...planMembers(path, photos, false), { cell: { kind: "collection", path }, value: null }];
}

function planRenaming(all: Collection[], name: string, newName: string): Assignment[] {
  const { path } = findCollection(all, name);
  const parent = path.slice(0, -1);
  const [renamed, ...deeper] = checkedPath(newName);
  if (deeper.length > 0) throw new Error("newName is a name, not a path: a collection stays in its set.");
  const key = pathKey([...parent, renamed]);
  if (key !== pathKey(path) && all.some((other) => pathKey(other.path) === key)) {
    throw new Error(`"${showPath([...parent, renamed])}" already exists.`);
  }
  return [{ cell: { kind: "collectionName", parent, names: [path.at(-1)!, renamed] }, value: renamed }];
}

const list = command({
  id: "collection.list",
  title: "List collections",
  description: "The tree of collections, smart collections and sets, parents first, with photo counts.",
  effect: "read",
  params: fittedPaging,
  async run(page, { catalog }) {
    const all = (await catalog.collections({ counts: true })).map(({ path, type, count }) => ({
      name: path.at(-1)!,
      path: showPath(path),
      type,
      count,
    }));
    const { items, ...rest } = pageOf(all, page);
    return { ...rest, collections: items };
  },
});

const manage = command({
  id: "collection.manage",
  title: "Manage a collection",
  description: "Add photos to a collection (creating it and its sets), remove them from it, or create, rename or " +
    "delete one. No photo is ever deleted.",
  effect: "write",
  params: {
    action: z.enum(["add", "remove", "create", "rename", "delete"]),
    name: z.string().describe('A name, or a path through sets: "2026 > Rome"'),
    collection_set: z.string().optional().describe("The set that holds it"),
    newName: z.string().optional().describe("For rename: what name becomes"),
    filter: storedFilterSchema.optional().describe("With create, makes a smart collection"),
    ...photoParams,
  },
  async run({ action: asked, name: own, collection_set, newName, filter, id, ids, set }, { catalog, write }) {
    const named = (id ?? ids ?? set) !== undefined;
    const action = filter && asked === "add" ? "create" : asked;
    if (filter && action !== "create") throw new Error('filter makes a smart collection, so it goes with "create".');
    if (action === "rename" && newName === undefined) {
      throw new Error("rename needs newName, the name to give. name is the one that the collection has now.");
    }
    if (action !== "rename" && newName !== undefined) throw new Error('newName goes with "rename".');
    if (named && (filter || action === "rename" || action === "delete")) {
      throw new Error("Photos go with add, remove, or the creation of a plain collection.");
    }
    const photos = named || action === "add" || action === "remove"
      ? await resolvePhotos(catalog, { id, ids, set })
      : [];

    const plan = async (): Promise<Assignment[]> => {
      const all = await catalog.collections();
      const known = collection_set && matchCollections(all, collection_set).length > 0;
      const holder = known ? showPath(findCollection(all, collection_set).path) : collection_set;
      const name = holder ? `${holder} > ${own}` : own;
      switch (action) {
        case "add":
          return planAddToCollection(catalog, name, photos);
        case "remove":
          return planMembers(plainCollection(all, name), photos, false);
        case "create": {
          if (filter?.collection) findCollection(all, filter.collection);
          const [path, creation] = planCreation(
            all,
            checkedPath(name),
            filter ? { type: "smart", filter } : { type: "collection" },
          );
          return creation.concat(planMembers(path, photos, true));
        }
        case "rename":
          return planRenaming(all, name, newName!);
        case "delete":
          return planDeletion(catalog, all, name);
      }
    };
    const verb = { add: "Add to", remove: "Remove from", create: "Create", rename: "Rename", delete: "Delete" }[action];
    return write(`${verb} collection ${own}`, async () => ({ assignments: await plan() }));
  },
});

export const commands = [list, manage];
