import { z } from "zod";
import type { Assignment } from "../catalog/cell.ts";
import { findCollection, matchCollections } from "../catalog/collection.ts";
import {
  checkedPath,
  plainCollection,
  planAddToCollection,
  planCreation,
  planDeletion,
  planMembers,
  planRenaming,
} from "../catalog/collection_plans.ts";
import { storedFilterSchema } from "../catalog/filter.ts";
import { showPath } from "../catalog/tree_path.ts";
import { command } from "../runtime/command.ts";
import { pageOf } from "../runtime/page.ts";
import { fittedPaging, photoParams } from "../runtime/params.ts";
import { resolvePhotos } from "../runtime/targets.ts";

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
