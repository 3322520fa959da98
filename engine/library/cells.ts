import { statSync } from "node:fs";
import {
  type Cell,
  type CellOf,
  type CellValues,
  type Change,
  type NameCell,
  photoOf,
  type Value,
} from "../catalog/cell.ts";
import type { CollectionKind } from "../catalog/collection.ts";
import type { PhotoFields } from "../catalog/photo.ts";
import { showPath, type TreePath } from "../catalog/tree_path.ts";
import { applyPatch, type SettingValue } from "../develop/settings.ts";
import { tagPhoto, untagPhoto } from "./keyword_order.ts";
import { masterAt, photosAt } from "./originals.ts";
import { NO_FIELDS, photoRow, readCaptureTime } from "./photo_rows.ts";
import { indexWords, repoint, SEARCHED, writeCaptureTime } from "./photo_writes.ts";
import { hasSnapshot, writeSnapshot } from "./snapshots.ts";
import type { Store } from "./store.ts";
import { collectionTree, keywordTree, type Tree } from "./tree.ts";

const hasColumn = (field: string): boolean => field === "rating" || field === "flag" || field === "label";
const jsonPath = (key: string): string => `$.${JSON.stringify(key)}`;

/** How a library stores one kind of cell. */
interface CellStorage<Kind extends Cell["kind"]> {
  read(store: Store, cell: CellOf<Kind>): Value;
  /** Returns its reason if it refuses the value. `step` is the journal's. */
  write(store: Store, cell: CellOf<Kind>, value: CellValues[Kind], step?: number): string | void;
}

const CELLS: { [Kind in Cell["kind"]]: CellStorage<Kind> } = {
  field: {
    read: (store, { photo, field }) => readField(store, photo, field),
    write: (store, { photo, field }, value) => writeField(store, photo, field, value),
  },
  captureTime: {
    read: (store, { photo }) => readCaptureTime(store, photo),
    write: (store, { photo }, time) => writeCaptureTime(store, photo, time),
  },
  stack: {
    read: (store, { photo }) => store.value("SELECT stack FROM photos WHERE id = ?", photo) ?? null,
    write: (store, { photo }, top) => void store.run("UPDATE photos SET stack = ? WHERE id = ?", top, photo),
  },
  catalogImport: {
    read: (store, { number }) => store.value("SELECT in_effect FROM catalog_imports WHERE id = ?", number) === 1,
    write: (store, { number }, inEffect) =>
      void store.run("UPDATE catalog_imports SET in_effect = ? WHERE id = ?", Number(inEffect), number),
  },
  develop: {
    read: (store, { photo, key }) =>
      readJson(store, "SELECT settings -> ? FROM photos WHERE id = ?", jsonPath(key), photo),
    write: (store, { photo, key }, value) => writeSetting(store, photo, key, value),
  },
  tag: {
    read: (store, { photo, path }) => keywordTree(store).holds(path, photo),
    write: writeTag,
  },
  member: {
    read: (store, { photo, path }) => collectionTree(store).holds(path, photo),
    write: (store, { photo, path }, value) => writeMember(store, path, photo, value),
  },
  snapshot: {
    read: (store, { photo, name }) => hasSnapshot(store, photo, name),
    write: (store, { photo, name }, value, step) => writeSnapshot(store, photo, name, value, step),
  },
  presence: {
    read: (store, { photo }) => store.value("SELECT present FROM photos WHERE id = ?", photo) === 1,
    write: (store, { photo }, value) => writePresence(store, photo, value),
  },
  // `applyChanges` moves the files of a "file" cell, so it never reaches this `write`.
  file: { read: readPath, write: writeLink },
  link: { read: readPath, write: writeLink },
  keyword: {
    read: (store, { path }) => keywordTree(store).at(path) !== undefined,
    write: (store, { path }, exists, step) =>
      exists ? keywordTree(store).put(path, true, step) : keywordTree(store).remove(path, step),
  },
  collection: {
    read: (store, { path }) => collectionTree(store).at(path)?.kind ?? null,
    write: (store, { path }, value, step) => writeCollection(store, path, value, step),
  },
  keywordName: { read: readName, write: writeName },
  collectionName: { read: readName, write: writeName },
};

/** What the cell holds; a removed photo's cells keep their values. */
export function readCell<Kind extends Cell["kind"]>(store: Store, cell: CellOf<Kind>): Value {
  return CELLS[cell.kind as Kind].read(store, cell);
}

/** Changes the database alone, so a "file" cell is not for here. Returns the reason for each change that it refuses. */
export function writeCells(store: Store, changes: Change[]): (string | undefined)[] {
  return store.transaction(() => writesOf(changes).map((write) => write(store))).slice(0, changes.length);
}

/** `writeCells` for any number of changes, as the journal's `step`. */
export async function writeManyCells(store: Store, changes: Change[], step?: number): Promise<(string | undefined)[]> {
  const reasons = await store.writeEach(writesOf(changes, step), (store, write) => write(store));
  return reasons.slice(0, changes.length);
}

type Write = (store: Store) => string | undefined;

/** A write for each change, and after them one for the search index of each photo whose words change. */
function writesOf(changes: Change[], step?: number): Write[] {
  const reworded = new Set<number>();
  const writes = changes.map(({ cell, after }): Write => {
    if (cell.kind === "field" && SEARCHED.includes(cell.field)) reworded.add(cell.photo);
    return (store) => writeCell(store, cell, after, step);
  });
  // FTS5 writes out its buffer whenever the ids do not rise.
  for (const photo of Uint32Array.from(reworded).sort()) {
    writes.push((store) => void (hasRow(store, photo) && indexWords(store, photo)));
  }
  return writes;
}

function hasRow(store: Store, photo: number): boolean {
  return store.value("SELECT 1 FROM photos WHERE id = ?", photo) === 1;
}

function writeCell<Kind extends Cell["kind"]>(
  store: Store,
  cell: CellOf<Kind>,
  value: Value,
  step?: number,
): string | undefined {
  const photo = photoOf(cell);
  if (photo !== undefined && !hasRow(store, photo)) return `no such photo ${photo}`;
  return CELLS[cell.kind as Kind].write(store, cell, value as CellValues[Kind], step) || undefined;
}

function readJson(store: Store, sql: string, ...values: (string | number)[]): Value {
  return JSON.parse(store.value<string>(sql, ...values) ?? "null");
}

function readField(store: Store, photo: number, field: keyof PhotoFields): Value {
  if (hasColumn(field)) return store.value(`SELECT ${field} FROM photos WHERE id = ?`, photo) ?? null;
  if (field === "gps") return readJson(store, "SELECT gps FROM photos WHERE id = ?", photo);
  return readJson(store, "SELECT texts -> ? FROM photos WHERE id = ?", jsonPath(field), photo) ?? NO_FIELDS[field];
}

function writeField(store: Store, photo: number, field: keyof PhotoFields, value: CellValues["field"]): void {
  if (hasColumn(field) || field === "gps") {
    const stored = typeof value === "object" ? value && JSON.stringify(value) : value;
    store.run(`UPDATE photos SET ${field} = ?, edited_at = ? WHERE id = ?`, stored, Date.now(), photo);
    return;
  }
  const patch = JSON.stringify({ [field]: value || null });
  store.run("UPDATE photos SET texts = json_patch(texts, ?), edited_at = ? WHERE id = ?", patch, Date.now(), photo);
}

function writeSetting(store: Store, photo: number, key: string, value: SettingValue | null): void {
  store.run(
    "UPDATE photos SET settings = json_patch(settings, ?), edited_at = ? WHERE id = ?",
    JSON.stringify({ [key]: null, ...applyPatch({}, { [key]: value }) }),
    Date.now(),
    photo,
  );
}

function writeTag(store: Store, { photo, path }: CellOf<"tag">, tagged: boolean, step?: number): string | undefined {
  const keyword = keywordTree(store).at(path)?.id;
  if (keyword === undefined) return tagged ? `There is no "${showPath(path)}".` : undefined;
  store.run("UPDATE photos SET edited_at = ? WHERE id = ?", Date.now(), photo);
  (tagged ? tagPhoto : untagPhoto)(store, photo, keyword, step);
}

function writeMember(store: Store, path: TreePath, photo: number, member: boolean): string | undefined {
  const type = collectionTree(store).at(path)?.kind.type ?? "collection";
  if (member && type !== "collection") {
    return `"${showPath(path)}" is a ${type === "set" ? "set" : "smart collection"}.`;
  }
  return collectionTree(store).link(path, photo, member);
}

function writeCollection(store: Store, path: TreePath, kind: CollectionKind | null, step?: number): string | undefined {
  const tree = collectionTree(store);
  if (!kind) return tree.remove(path, step);
  const parent = tree.at(path.slice(0, -1));
  if (parent && parent.kind.type !== "set") return `"${showPath(parent.path)}" is not a collection set.`;
  if ((tree.at(path)?.kind.type ?? kind.type) !== kind.type) return `The name "${showPath(path)}" is taken.`;
  return tree.put(path, kind, step);
}

function writePresence(store: Store, photo: number, present: boolean): string | undefined {
  const { path, master } = photoRow(store, photo);
  const twin = present && master === null && masterAt(store, path, photo);
  if (twin) return `Its file has been imported again, as photo ${twin}. Remove that one first.`;
  store.run("UPDATE photos SET present = ? WHERE id = ?", Number(present), photo);
}

function readPath(store: Store, { photo }: { photo: number }): Value {
  return store.value("SELECT path FROM photos WHERE id = ?", photo) ?? null;
}

function writeLink(store: Store, { photo }: { photo: number }, to: string | null): string | undefined {
  if (to === null) return "A photo must have a file.";
  const { path, master } = photoRow(store, photo);
  if (path === to) return;
  const twin = masterAt(store, to);
  if (twin) return `${to} is already in the library, as photo ${twin}.`;
  repoint(store, path, to, master ?? photo);
  // Another program may have changed the file's metadata, and with it the size that duplicates are found by.
  const bytes = statSync(to, { throwIfNoEntry: false })?.size;
  for (const { id } of bytes ? photosAt(store, to) : []) {
    store.run("UPDATE photos SET bytes = ? WHERE id = ?", bytes!, id);
  }
}

function readName(store: Store, cell: NameCell): Value {
  return namedPath(store, cell, cell.names)?.at(-1) ?? null;
}

function writeName(store: Store, cell: NameCell, name: string | null): string | undefined {
  if (name === null) return "A name cannot be empty.";
  const otherNames = cell.names.filter((it) => it !== name);
  const path = namedPath(store, cell, otherNames) ?? namedPath(store, cell, cell.names);
  return path ? treeOf(store, cell).rename(path, name) : `There is no "${cell.names[0]}" to rename.`;
}

function treeOf(store: Store, { kind }: NameCell): Tree<true> | Tree<CollectionKind> {
  return kind === "keywordName" ? keywordTree(store) : collectionTree(store);
}

function namedPath(store: Store, cell: NameCell, names: readonly string[]): TreePath | undefined {
  return names.map((name) => treeOf(store, cell).at([...cell.parent, name])).find(Boolean)?.path;
}
