// How each kind of cell is read from Lightroom and written to it.
import type { Cell, CellOf, CellValues, Change, NameCell, Value } from "../../engine/catalog/cell.ts";
import type { CollectionKind } from "../../engine/catalog/collection.ts";
import type { Filter } from "../../engine/catalog/filter.ts";
import { fold, pathKey, type TreePath } from "../../engine/catalog/tree_path.ts";
import type { Settings } from "../../engine/develop/settings.ts";
import { whyKeyUnwritable } from "../develop/patch.ts";
import { DEVELOP_KEYS } from "../develop/state.ts";
import { capturedOf, FIELDS, metadataFor } from "../reading/fields.ts";
import type { Edit, FoundCollection, Step } from "../link/protocol.ts";
import type { LightroomRecords } from "../records.ts";
import type { Key, Row } from "../reading/rows.ts";
import { type Rule, smartRules } from "../reading/search_rules.ts";

/** What the plug-in has read for a batch of cells. */
export interface Found {
  records: LightroomRecords;
  /** Undefined for a photo that has left the catalog. */
  row(photo: number): Row | undefined;
  settings(photo: number): Settings | undefined;
  /** The keyword's name as the catalog spells it. */
  keyword(path: TreePath): string | undefined;
  collection(path: TreePath): FoundCollection | undefined;
}

/** What a read must ask for. */
interface Needed {
  keys?: Key[];
  keywords?: TreePath[];
  collections?: TreePath[];
}

type Values<Held> = Record<"before" | "after", Held>;

/** `Held` is the type of the cell's value. */
interface CellKind<Kind extends Cell["kind"], Held = CellValues[Kind]> {
  needs(cell: CellOf<Kind>): Needed;
  read(cell: CellOf<Kind>, found: Found): Value;
  /** `uuid` is the cell's photo. Develop cells have no edit of their own: a photo's settings go together. */
  edit?(cell: CellOf<Kind>, values: Values<Held>, uuid: string, records: LightroomRecords): Edit;
  /** In place of an edit, where Lightroom makes the change only to the photo that is open. */
  step?(cell: CellOf<Kind>, values: Values<Held>, uuid: string): Step | undefined;
  /** Why the change cannot be made in this version of Lightroom. */
  whyImpossible?(cell: CellOf<Kind>, values: Values<Held>, version: string): string | undefined;
  /** Why it has no way to make any change of this kind. A call that asks for one is refused whole. */
  unwritable?: string;
}

const bothPaths = ({ parent, names }: NameCell): TreePath[] => names.map((name) => [...parent, name]);
const includesPath = (paths: TreePath[] = [], path: TreePath): boolean =>
  paths.some((other) => pathKey(other) === pathKey(path));

const FILE_PATH: CellKind<"file" | "link"> = {
  needs: () => ({ keys: ["path"] }),
  read: ({ photo }, { row }) => row(photo)?.path ?? null,
  whyImpossible: () => "Lightroom's SDK cannot move or relink files.",
};

const CELL_KINDS: { [Kind in Cell["kind"]]: CellKind<Kind> } = {
  field: {
    needs: ({ field }) => ({ keys: FIELDS[field].keys }),
    read: ({ photo, field }, { row }) => FIELDS[field].read(row(photo) ?? { uuid: "" }),
    edit: ({ field }, { after }, uuid) => ({ op: "metadata", uuid, ...metadataFor(field, after) }),
  },
  captureTime: {
    needs: () => ({ keys: ["dateTimeOriginalISO8601"] }),
    read({ photo }, { row }): Value {
      const time = capturedOf(row(photo) ?? { uuid: "" });
      return time.captured ? time : null;
    },
    unwritable: "Lightroom's SDK cannot change a capture time. Select the photos (select_photos), and have the user " +
      "choose Metadata > Edit Capture Time in Lightroom's Library module; it shifts them all by the same amount.",
  },
  stack: {
    needs: () => ({ keys: ["isInStackInFolder", "topOfStackInFolderContainingPhoto"] }),
    read({ photo }, { row, records }): Value {
      const { isInStackInFolder, topOfStackInFolderContainingPhoto: top } = row(photo) ?? {};
      return isInStackInFolder && top ? records.ids([top])[0] : null;
    },
    unwritable: "Lightroom's SDK cannot stack or unstack photos. Select them (select_photos), and have the user " +
      "choose Photo > Stacking in Lightroom.",
  },
  catalogImport: {
    needs: () => ({}),
    read: () => false,
    unwritable: "In Lightroom, a catalog is imported with File > Import from Another Catalog.",
  },
  develop: {
    needs: () => ({ keys: DEVELOP_KEYS }),
    read: ({ photo, key }, { settings }) => settings(photo)?.[key] ?? null,
    whyImpossible: ({ key }, { before, after }, version) => whyKeyUnwritable(key, before, after, version),
  },
  tag: {
    needs: () => ({ keys: ["keywords"] }),
    read: ({ photo, path }, { row }) => includesPath(row(photo)?.keywords, path),
    edit: ({ path }, { after }, uuid) => ({ op: "tag", uuid, path, on: after }),
  },
  member: {
    needs: () => ({ keys: ["collections"] }),
    read: ({ photo, path }, { row }) => includesPath(row(photo)?.collections, path),
    edit: ({ path }, { after }, uuid) => ({ op: "member", uuid, path, on: after }),
  },
  snapshot: {
    needs: () => ({ keys: ["snapshots"] }),
    read: ({ photo, name }, { row }) => row(photo)?.snapshots?.includes(name) ?? false,
    edit: ({ name }, _, uuid) => ({ op: "createSnapshot", uuid, name }),
    step: ({ name }, { after }, uuid) => after ? undefined : { op: "deleteSnapshot", uuid, name },
  },
  presence: {
    needs: () => ({}),
    read: ({ photo }, { row }) => row(photo) !== undefined,
    whyImpossible: () => "Undo cannot remove a photo or copy from Lightroom. The user can.",
  },
  file: FILE_PATH,
  link: FILE_PATH,
  keyword: {
    needs: ({ path }) => ({ keywords: [path] }),
    read: ({ path }, { keyword }) => keyword(path) !== undefined,
    edit: ({ path }) => ({ op: "createKeyword", path }),
    whyImpossible: (_, { after }) =>
      after ? undefined : "Lightroom's SDK cannot remove a keyword from the list. It stays there, unused.",
  },
  keywordName: {
    needs: (cell) => ({ keywords: bothPaths(cell) }),
    read: (cell, { keyword }) => bothPaths(cell).map(keyword).find(Boolean) ?? null,
    edit: ({ parent }, { before, after }) => keywordRenaming(parent, `${before}`, `${after}`),
  },
  collection: {
    needs: ({ path }) => ({ collections: [path] }),
    read: ({ path }, { collection, records }) => kindOfCollection(records, collection(path)),
    edit: ({ path }, { after }, _, records) =>
      after ? collectionCreation(records, path, after) : { op: "deleteCollection", path },
  },
  collectionName: {
    needs: (cell) => ({ collections: bothPaths(cell) }),
    read: (cell, { collection }) => bothPaths(cell).map(collection).find(Boolean)?.name ?? null,
    edit: ({ parent }, { before, after }) => ({
      op: "renameCollection",
      path: [...parent, `${before}`],
      name: `${after}`,
    }),
  },
};

export function kindOf(cell: Cell): CellKind<Cell["kind"], Value> {
  return CELL_KINDS[cell.kind];
}

export function whyUnwritable(kind: Cell["kind"]): string | undefined {
  return CELL_KINDS[kind].unwritable;
}

/** Why the change cannot be made in this version of Lightroom. */
export function whyImpossible(change: Change, version: string): string | undefined {
  return whyUnwritable(change.cell.kind) ?? kindOf(change.cell).whyImpossible?.(change.cell, change, version);
}

/** Lightroom ignores a new name that differs only in case, so that goes by way of another. */
function keywordRenaming(parent: TreePath, from: string, to: string): Edit {
  const path = [...parent, from];
  if (fold(from) !== fold(to)) return { op: "renameKeyword", path, name: to };
  const interim = `${to} (being renamed)`;
  return {
    op: "renameKeyword",
    path,
    name: interim,
    next: { op: "renameKeyword", path: [...parent, interim], name: to },
  };
}

/** Lightroom keeps a smart collection's rules, so the filter that we made them from is looked up in our notes. */
function kindOfCollection(records: LightroomRecords, found?: FoundCollection): CollectionKind | null {
  if (!found) return null;
  const { type, rules } = found;
  if (!rules) return { type };
  const filter = records.recall<Filter>("smart", rules);
  return filter ? { type: "smart", filter } : { type: "smart", rules };
}

function collectionCreation(records: LightroomRecords, path: TreePath, kind: CollectionKind): Edit {
  if (kind.type !== "smart") return { op: "createCollection", path, isSet: kind.type === "set" };
  if (!kind.filter) return { op: "createCollection", path, rules: kind.rules as Rule };
  const rules = smartRules(kind.filter);
  records.note(kind.filter, "smart", rules);
  return { op: "createCollection", path, rules };
}
