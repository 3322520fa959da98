// The cells that make, fill, rename and delete collections.
import type { Catalog } from "./catalog.ts";
import type { Assignment } from "./cell.ts";
import { type Collection, type CollectionKind, findCollection, matchCollections } from "./collection.ts";
import { NEWEST_FIRST } from "./filter.ts";
import { isWithin, lineage, parsePath, pathKey, showPath, type TreePath } from "./tree_path.ts";

const MAX_NAME = 255;
const MAX_DEPTH = 20;

export function checkedPath(name: string): string[] {
  const path = parsePath(name);
  if (path.length > MAX_DEPTH || path.some((part) => part === "" || part.length > MAX_NAME || /\p{Cc}/u.test(part))) {
    throw new Error(
      `A collection's name has 1 to ${MAX_NAME} characters on one line, with " > " between at most ${MAX_DEPTH} levels.`,
    );
  }
  return path;
}

/** Makes a collection and the sets above it that are missing. */
export function planCreation(all: Collection[], wanted: TreePath, kind: CollectionKind): [TreePath, Assignment[]] {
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

export function planMembers(path: TreePath, photos: number[], value: boolean): Assignment[] {
  return photos.map((photo) => ({ cell: { kind: "member", photo, path }, value }));
}

export function plainCollection(all: Collection[], name: string): TreePath {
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
export async function planDeletion(catalog: Catalog, all: Collection[], name: string): Promise<Assignment[]> {
  const { path, type } = findCollection(all, name);
  if (all.some((other) => other.path.length > path.length && isWithin(other.path, path))) {
    throw new Error(`The set "${showPath(path)}" is not empty. Delete what it holds first.`);
  }
  const photos = type === "collection" ? await catalog.find({ collection: showPath(path) }, NEWEST_FIRST) : [];
  return [...planMembers(path, photos, false), { cell: { kind: "collection", path }, value: null }];
}

export function planRenaming(all: Collection[], name: string, newName: string): Assignment[] {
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
