import { statSync } from "node:fs";
import type { Cell, Change, Value } from "../catalog/cell.ts";
import type { CollectionKind } from "../catalog/collection.ts";
import type { PhotoFields } from "../catalog/photo.ts";
import { showPath, type TreePath } from "../catalog/tree_path.ts";
import { applyPatch, PROCESS_VERSION, type SettingValue } from "../develop/settings.ts";
import { masterAt, photosAt } from "./originals.ts";
import { indexWords, NO_FIELDS, photoRow, repoint, SEARCHED } from "./photo_rows.ts";
import { hasSnapshot, writeSnapshot } from "./snapshots.ts";
import type { Store } from "./store.ts";
import { collectionTree, keywordTree, type Tree } from "./tree.ts";

type NameCell = Extract<Cell, { names: unknown }>;

const hasColumn = (field: string): boolean => field === "rating" || field === "flag" || field === "label";
const jsonPath = (key: string): string => `$.${JSON.stringify(key)}`;

/** What the cell holds; a removed photo's cells keep their values. */
export function readCell(store: Store, cell: Cell): Value {
  switch (cell.kind) {
    case "field":
      return readField(store, cell.photo, cell.field);
    case "develop":
      return readJson(store, "SELECT settings -> ? FROM photos WHERE id = ?", jsonPath(cell.key), cell.photo);
    case "tag":
      return keywordTree(store).holds(cell.path, cell.photo);
    case "member":
      return collectionTree(store).holds(cell.path, cell.photo);
    case "snapshot":
      return hasSnapshot(store, cell.photo, cell.name);
    case "presence":
      return store.value("SELECT present FROM photos WHERE id = ?", cell.photo) === 1;
    case "file":
    case "link":
      return store.value("SELECT path FROM photos WHERE id = ?", cell.photo) ?? null;
    case "keyword":
      return keywordTree(store).at(cell.path) !== undefined;
    case "collection":
      return collectionTree(store).at(cell.path)?.kind ?? null;
    case "keywordName":
    case "collectionName":
      return namedPath(store, cell, cell.names)?.at(-1) ?? null;
  }
}

/** Changes the database alone, so a "file" cell is not for here. Returns the reason for each change that it refuses. */
export function writeCells(store: Store, changes: Change[], step?: number): (string | undefined)[] {
  return store.transaction(() => {
    const reasons = changes.map(({ cell, after }) => writeCell(store, cell, after, step));
    const reworded = changes.flatMap(({ cell }, index) =>
      cell.kind === "field" && SEARCHED.includes(cell.field) && !reasons[index] ? cell.photo : []
    );
    // FTS5 writes out its buffer whenever the ids do not rise.
    for (const photo of Uint32Array.from(new Set(reworded)).sort()) indexWords(store, photo);
    return reasons;
  });
}

function writeCell(store: Store, cell: Cell, value: Value, step?: number): string | undefined {
  if ("photo" in cell && store.value("SELECT 1 FROM photos WHERE id = ?", cell.photo) === undefined) {
    return `no such photo ${cell.photo}`;
  }
  switch (cell.kind) {
    case "field":
      return void writeField(store, cell.photo, cell.field, value);
    case "develop":
      return void writeSetting(store, cell.photo, cell.key, value as SettingValue | null);
    case "tag":
      store.run("UPDATE photos SET edited_at = ? WHERE id = ?", Date.now(), cell.photo);
      return keywordTree(store).link(cell.path, cell.photo, value === true);
    case "member":
      return writeMember(store, cell.path, cell.photo, value === true);
    case "snapshot":
      return void writeSnapshot(store, cell.photo, cell.name, value === true);
    case "presence":
      return writePresence(store, cell.photo, value === true);
    case "file":
    case "link":
      return writeLink(store, cell.photo, value as string);
    case "keyword":
      return value ? keywordTree(store).put(cell.path, true, step) : keywordTree(store).remove(cell.path, step);
    case "collection":
      return writeCollection(store, cell.path, value as CollectionKind | null, step);
    case "keywordName":
    case "collectionName": {
      const path = namedPath(store, cell, cell.names.filter((name) => name !== value)) ??
        namedPath(store, cell, cell.names);
      return path ? treeOf(store, cell).rename(path, value as string) : `There is no "${cell.names[0]}" to rename.`;
    }
  }
}

function readJson(store: Store, sql: string, ...values: (string | number)[]): Value {
  return JSON.parse(store.value<string>(sql, ...values) ?? "null");
}

function readField(store: Store, photo: number, field: keyof PhotoFields): Value {
  if (hasColumn(field)) return store.value(`SELECT ${field} FROM photos WHERE id = ?`, photo) ?? null;
  if (field === "gps") return readJson(store, "SELECT gps FROM photos WHERE id = ?", photo);
  return readJson(store, "SELECT texts -> ? FROM photos WHERE id = ?", jsonPath(field), photo) ?? NO_FIELDS[field];
}

function writeField(store: Store, photo: number, field: keyof PhotoFields, value: Value): void {
  if (hasColumn(field) || field === "gps") {
    const stored = field === "gps" && value ? JSON.stringify(value) : value as string | number | null;
    store.run(`UPDATE photos SET ${field} = ?, edited_at = ? WHERE id = ?`, stored, Date.now(), photo);
    return;
  }
  const patch = JSON.stringify({ [field]: value || null });
  store.run("UPDATE photos SET texts = json_patch(texts, ?), edited_at = ? WHERE id = ?", patch, Date.now(), photo);
}

function writeSetting(store: Store, photo: number, key: string, value: SettingValue | null): void {
  store.run(
    "UPDATE photos SET settings = json_patch(settings, ?), process_version = ?, edited_at = ? WHERE id = ?",
    JSON.stringify({ [key]: null, ...applyPatch({}, { [key]: value }) }),
    ...[PROCESS_VERSION, Date.now(), photo],
  );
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

function writeLink(store: Store, photo: number, to: string): string | undefined {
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

function treeOf(store: Store, { kind }: NameCell): Tree<true> | Tree<CollectionKind> {
  return kind === "keywordName" ? keywordTree(store) : collectionTree(store);
}

function namedPath(store: Store, cell: NameCell, names: readonly string[]): TreePath | undefined {
  return names.map((name) => treeOf(store, cell).at([...cell.parent, name])).find(Boolean)?.path;
}
