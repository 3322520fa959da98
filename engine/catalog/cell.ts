import type { SettingValue } from "../develop/settings.ts";
import type { CaptureTime } from "../metadata/capture_time.ts";
import type { CollectionKind } from "./collection.ts";
import type { PhotoFields } from "./photo.ts";
import { showPath, type TreePath } from "./tree_path.ts";

/**
 * The address of one value in a catalog. Every change is a cell going from one value to another, so dry runs, undo,
 * redo and recovery after a crash are written once, over `Catalog.read` and `Catalog.write`. Paths ignore case.
 *
 * A new kind goes here, and the compiler then asks for its rows in `CellValues` and `CELL_KINDS` below, in
 * `engine/library/cells.ts` and in `bridge/writing/cell_kinds.ts`.
 */
export type Cell =
  /** The value has the type given in `PhotoFields`. */
  | { kind: "field"; photo: number; field: keyof PhotoFields }
  /** A `CaptureTime`, or null if the photo has none. */
  | { kind: "captureTime"; photo: number }
  /** The top photo of the photo's stack, or null if it is in none. */
  | { kind: "stack"; photo: number }
  /** One key of `Settings`; null at its default. */
  | { kind: "develop"; photo: number; key: string }
  /** Whether the photo has the keyword. False if there is no such keyword. */
  | { kind: "tag"; photo: number; path: TreePath }
  /** Whether the photo is in the collection. False if there is no such collection. */
  | { kind: "member"; photo: number; path: TreePath }
  /** Whether the snapshot exists. Writing true saves the photo's present settings under the name. */
  | { kind: "snapshot"; photo: number; name: string }
  /** Whether the photo is in the catalog. A library keeps all it knows of a photo that is not. */
  | { kind: "presence"; photo: number }
  /** The original's path. Writing "file" moves the file and its sidecars; writing "link" only points elsewhere. */
  | { kind: "file" | "link"; photo: number }
  /** Whether this import of a Lightroom catalog counts, when the next one works out what is new. */
  | { kind: "catalogImport"; number: number }
  /** Whether the keyword exists. */
  | { kind: "keyword"; path: TreePath }
  /** A `CollectionKind`, or null if there is none. */
  | { kind: "collection"; path: TreePath }
  /** Which of the two names the item under `parent` has now, spelt as the catalog has it; null if neither. */
  | { kind: "keywordName" | "collectionName"; parent: TreePath; names: readonly [string, string] };

/** The cells of one kind. */
export type CellOf<Kind extends Cell["kind"]> = Cell & { kind: Kind };

/** A cell that holds the name of a keyword or a collection. */
export type NameCell = CellOf<"keywordName" | "collectionName">;

/** JSON data. Cells are compared by value. */
export type Value = unknown;

/** What each kind of cell holds. */
export interface CellValues {
  field: PhotoFields[keyof PhotoFields];
  captureTime: CaptureTime | null;
  stack: number | null;
  develop: SettingValue | null;
  tag: boolean;
  member: boolean;
  snapshot: boolean;
  presence: boolean;
  file: string | null;
  link: string | null;
  catalogImport: boolean;
  keyword: boolean;
  collection: CollectionKind | null;
  keywordName: string | null;
  collectionName: string | null;
}

/** A value that a command wants a cell to have. */
export interface Assignment {
  cell: Cell;
  value: Value;
}

export interface Change {
  cell: Cell;
  before: Value;
  after: Value;
}

export function photoOf(cell: Cell): number | undefined {
  return "photo" in cell ? cell.photo : undefined;
}

/** What is true of a kind of cell on every host. */
interface CellKind<Kind extends Cell["kind"]> {
  /** What a person would call the cell, leaving out its photo. */
  name(cell: CellOf<Kind>): string;
  /** The names by which `undo` is told to take back only such changes, the widest first. */
  groups(cell: CellOf<Kind>): string[];
  /** Changing it is work on the photo, which undoing the photo's import must not take away. */
  isWork?: true;
  /** A host that refuses the value does so only for the moment, so an undo can be tried again. */
  canRetry?: true;
}

const keywordName = ({ path }: { path: TreePath }): string => `keyword "${showPath(path)}"`;
const collectionName = ({ path }: { path: TreePath }): string => `collection "${showPath(path)}"`;
const renamedItem = ({ parent, names }: NameCell): string => `name of "${showPath([...parent, names[0]])}"`;

function fieldGroups({ field }: CellOf<"field">): string[] {
  if (field === "gps") return [field];
  return [["rating", "flag", "label"].includes(field) ? "marks" : "text", field];
}

export const CELL_KINDS: { [Kind in Cell["kind"]]: CellKind<Kind> } = {
  field: { name: ({ field }) => field, groups: fieldGroups, isWork: true, canRetry: true },
  captureTime: { name: () => "capture time", groups: () => ["captured"], isWork: true },
  stack: { name: () => "stack", groups: () => ["stacks"], isWork: true },
  develop: {
    name: ({ key }) => key,
    groups: ({ key }) => ["develop", key.split(".")[0], key],
    isWork: true,
    canRetry: true,
  },
  tag: { name: keywordName, groups: () => ["keywords"], isWork: true, canRetry: true },
  member: { name: collectionName, groups: () => ["collections"], isWork: true },
  snapshot: { name: ({ name }) => `snapshot "${name}"`, groups: () => ["snapshots"], isWork: true },
  presence: { name: () => "in the catalog", groups: () => ["photos"] },
  file: { name: () => "path", groups: () => ["files"], isWork: true },
  link: { name: () => "path", groups: () => ["files"] },
  catalogImport: { name: () => "imported catalog", groups: () => ["photos"] },
  keyword: { name: keywordName, groups: () => ["keywords"] },
  collection: { name: collectionName, groups: () => ["collections"] },
  keywordName: { name: renamedItem, groups: () => ["keywords"] },
  collectionName: { name: renamedItem, groups: () => ["collections"] },
};

export const WORK_KINDS = (Object.keys(CELL_KINDS) as Cell["kind"][]).filter((kind) => CELL_KINDS[kind].isWork);

export function cellName<Kind extends Cell["kind"]>(cell: CellOf<Kind>): string {
  return CELL_KINDS[cell.kind as Kind].name(cell);
}

export function cellGroups<Kind extends Cell["kind"]>(cell: CellOf<Kind>): string[] {
  return CELL_KINDS[cell.kind as Kind].groups(cell);
}

/** The change that brings a new photo into the catalog. */
export function arrival(photo: number): Change {
  return { cell: { kind: "presence", photo }, before: false, after: true };
}
