// What a host may be able to do besides reading. A host leaves out the parts that it does not have.
import type { OutputOptions } from "../develop/output_options.ts";
import type { Matte, Mattes } from "../develop/mattes.ts";
import type { Picture } from "../develop/picture.ts";
import type { Settings } from "../develop/settings.ts";
import type { Rect } from "../develop/setting_values.ts";
import type { CatalogReport, CatalogRequest } from "./catalog_report.ts";
import type { Cell, Change, Value } from "./cell.ts";
import type { Filter, Sort } from "./filter.ts";
import type { PhotoDetails, SeqOrder } from "./photo.ts";
import type { Plan, Skipped } from "./plan.ts";
import type { Task } from "./task.ts";
import type { TreePath } from "./tree_path.ts";
import type { Author } from "./journal.ts";

/** Every part, by the name that a command's `needs` uses. The bridge adds two that only Lightroom has. */
export interface Parts {
  writer: Writer;
  filmstrip: Filmstrip;
  renderer: Renderer;
  developEngine: DevelopEngine;
  importer: Importer;
  exporter: Exporter;
  snapshots: Snapshots;
  presets: HostPresets;
  hostDevelop: HostDevelop;
  virtualCopies: VirtualCopies;
  people: NamedPeople;
  files: ManagedFiles;
  sidecars: Sidecars;
}

/** What became of one change. */
export interface Written {
  /** What the cell holds now, read back. */
  value: Value;
  /** What it held just before, if someone changed it after it was read. */
  before?: Value;
  /** Why it does not hold what was asked for, where the host knows. */
  reason?: string;
  /** What the caller should know about a change that was made. */
  warning?: string;
  /** Other cells that the host changed along with this one. They join the step, so that undo takes them back too. */
  sideEffects?: Change[];
}

/** Reads and changes cells. Commands change things only through the journal, which calls this. */
export interface Writer {
  read(cells: Cell[]): Promise<Value[]>;
  /**
   * Applies changes as if in the order given: a parent comes before its children, and is removed after them. A
   * keyword, collection or set that still holds anything is not removed, and a name that is taken is not given.
   * Failing or being cancelled part-way is told change by change. It throws when nothing happened or the outcome is
   * unknown; the journal then finds out by reading. `step` is the journal's step that is being made, undone or redone.
   */
  write(label: string, changes: Change[], task: Task, step?: number): Promise<Written[]>;
  /** Why the host could not take this change back, in words that do not name the photo; undefined if it could. */
  irreversible(change: Change): string | undefined;
  /** Why the host would not make this change, where it can tell beforehand. The change is then skipped. */
  whyRefused?(change: Change): string | undefined;
  /** The keywords, at any depth, that have one of these names. */
  keywordsNamed(names: string[]): Promise<TreePath[]>;
  /** Why the host can never write cells of this kind, and how a person can do it there. */
  whyUnwritable?(kind: Cell["kind"]): string | undefined;
  /** Why nothing may be changed for now. Dry runs still work. */
  whyReadOnly?(): string | undefined;
}

export interface FilmstripState {
  /** In words: `All photos`, `Collection Trips > Rome`, `Folder /photos/2026`. */
  source: string;
  /** In a library, the open collection or folder, as `library.source` takes it. */
  collection?: string;
  folder?: string;
  filter?: Filter;
  sort?: Sort;
  /** Lightroom's filter bar in words, while it is on. The set `"view"` does not pass through it. */
  filterBar?: string;
  selection: number[];
  active?: number;
}

/** A collection, a folder, or with neither, all photos. */
export interface FilmstripSource {
  collection?: TreePath;
  folder?: string;
  filter?: Filter;
  sort?: Sort;
}

/** The photos that the user has in front of them (the set `"view"`), and which of those are selected. */
export interface Filmstrip {
  state(): Promise<FilmstripState>;
  /** The photos of the open source; in a library, through its filter. In `sort` order if given, else its own. */
  photos(sort?: Sort): Promise<number[]>;
  count(): Promise<number>;
  open(source: FilmstripSource): Promise<void>;
  /** Replaces the selection. `active` is one of `ids`. Returns those that the host would not select. */
  select(ids: number[], active?: number): Promise<Skipped[]>;
}

/** `note` is what the caller should be told about how the picture was got. */
export type ShownPicture = Picture & { note?: string };

export interface Thumbnail {
  id: number;
  path: string;
  note?: string;
}

export interface Renderer {
  /** Something to render that shows each photo with its current edits, good for `size` pixels on the long edge. */
  pictures(ids: number[], size: number, task: Task): Promise<(ShownPicture | Skipped)[]>;
  /** Upright sRGB JPEGs of at least `size` pixels, cached and so quick the second time. Read the files at once. */
  thumbnails(ids: number[], size: number, task: Task): Promise<(Thumbnail | Skipped)[]>;
  /** The photo without its edits but with its crop. A host with a `developEngine` does not need this. */
  unedited?(id: number): Promise<ShownPicture | Skipped>;
}

/** A host has this if Lighthand's own engine develops its photos. */
export interface DevelopEngine {
  /** Each original with its settings, so that other settings can be tried on it. */
  originals(ids: number[]): Promise<(Picture | Skipped)[]>;
  /** The mattes that are kept for a photo, of those that these settings ask for. */
  mattes(id: number, settings: Settings): Promise<Mattes>;
  saveMatte(id: number, key: string, matte: Matte): Promise<void>;
}

export type AddedFile = { id: number; warnings?: string[] } | { reason: string };

export interface Importer {
  /** The kinds of photo that this host reads and Lighthand's own engine does not. */
  readonly moreExtensions?: readonly string[];
  /** Runs `work`, which imports and records its step, so that it gets a step even if the program is killed. */
  guard?<Result>(author: Author, work: () => Promise<Result>): Promise<Result>;
  /**
   * Adds files where they are, with what their sidecars say. They are on disk by the time it returns, and the caller
   * records them in the journal as "presence" changes.
   */
  addFiles(paths: string[], task: Task): Promise<AddedFile[]>;
  /** Adds the photos of a Lightroom catalog where they are. The caller records the report's changes in the journal. */
  addCatalog?(request: CatalogRequest, report: CatalogReport, task: Task): Promise<void>;
}

export interface ExportedFile {
  id: number;
  file: string;
  width: number;
  height: number;
  sidecar?: string;
  warnings?: string[];
}

export interface Exporter {
  /** Throws if the host cannot honour the options. */
  check(options: OutputOptions): void | Promise<void>;
  /**
   * Renders each photo into a file in `folder`, in any order, for the caller to copy to its place. A photo that is in
   * `frames` is cropped further, to that part of its developed picture.
   */
  exportFiles(
    ids: number[],
    options: OutputOptions,
    folder: string,
    task: Task,
    frames?: Map<number, Rect>,
  ): AsyncIterable<ExportedFile | Skipped>;
}

/** Snapshots are made and deleted as cells. */
export interface Snapshots {
  names(id: number): Promise<string[]>;
  /** The new settings are known only afterwards, so this runs under `observe`. */
  restore(ids: number[], name: string, task: Task): Promise<Skipped[]>;
}

export interface HostPreset {
  id: string;
  name: string;
  folder: string;
}

/** Develop presets that belong to the host, and that only the host can apply. */
export interface HostPresets {
  list(): Promise<HostPreset[]>;
  /** The new settings are known only afterwards, so this runs under `observe`. */
  apply(ids: number[], preset: HostPreset, amount: number, task: Task): Promise<Skipped[]>;
}

/** The host's own Auto and Reset. The new settings are known only afterwards, so these run under `observe`. */
export interface HostDevelop {
  autoTone(ids: number[], task: Task): Promise<Skipped[]>;
  reset(ids: number[], task: Task): Promise<Skipped[]>;
}

export interface VirtualCopies {
  /** Returns the new ids, which the caller records in the journal as "presence" changes. */
  create(ids: number[], name: string | undefined, task: Task): Promise<number[]>;
}

export interface NamedPerson {
  name: string;
  photos: number[];
}

export interface NamedPeople {
  /** The people whom the photos' own metadata names, or only the one of this name. */
  named(name?: string): Promise<NamedPerson[]>;
}

export interface RenamingRequest {
  /** Gives a photo's new name, as a list of one. */
  naming(photo: PhotoDetails & { seq: number }): string[];
  /** The first `seq`. */
  start: number;
  order?: SeqOrder;
}

export interface PhotoFolder {
  path: string;
  count: number;
}

/** A host has this if Lighthand itself keeps the catalog's folder, and so may rename, relink and remove photos. */
export interface ManagedFiles {
  readonly folder: string;
  /** Where an import copies to unless it is told otherwise. */
  readonly originalsFolder: string;
  /** The user chose the folder, so it is a fit place to move originals to. */
  readonly named: boolean;
  /** The folder is deleted when the catalog closes. */
  readonly throwaway: boolean;
  /** The folders that hold photos, with how many each holds itself. */
  folders(): Promise<PhotoFolder[]>;
  /** The photos that have been removed and can be restored, the latest imported first. */
  removed(): Promise<number[]>;
  /** The virtual copies of these photos that are in the catalog. */
  copiesOf(ids: number[]): Promise<number[]>;
  planRenaming(ids: number[], request: RenamingRequest): Promise<Plan>;
  /** `path` is one photo's file, or a folder in which to look for the missing ones. */
  planRelinking(ids: number[], path: string, task: Task): Promise<Plan>;
  /** Writes a consistent copy of the catalog's database. */
  copyDatabase(to: string): Promise<void>;
}

export interface SavedSidecars {
  /** How many photos' sidecars were not already up to date. */
  changed: number;
  files: { id: number; path: string }[];
  failed: Skipped[];
  skipped: Skipped[];
  warnings: string[];
}

export interface SidecarReadingPlan extends Plan {
  failed: Skipped[];
  /** How many photos have a new capture time, camera data, people or size. */
  refreshed: number;
  /** How many keep changes that their files lack. */
  unsaved: number;
  /** Call once the assignments have been written. */
  finish(): Promise<void>;
}

/** Keeps the catalog and the photos' XMP sidecars in step. */
export interface Sidecars {
  save(ids: number[], task: Task, dryRun: boolean): Promise<SavedSidecars>;
  /** With `revert`, the files win over the catalog's unsaved changes too. */
  planReading(ids: number[], revert: boolean, task: Task): Promise<SidecarReadingPlan>;
}
