import type { OutputOptions } from "../develop/output_options.ts";
import type { Picture } from "../develop/picture.ts";
import type { Cell, Change, Value } from "./cell.ts";
import type { Collection } from "./collection.ts";
import type { Filter, Sort } from "./filter.ts";
import type { DevelopState, PhotoDetails, PhotoSummary } from "./photo.ts";
import type { Records } from "./records.ts";
import type { Task } from "./task.ts";
import type { TreePath } from "./tree_path.ts";

export type Host = "library" | "lightroom";

/** What a command may need that not every host has. */
export type Capability =
  /** Changing the catalog at all; Lightroom lacks it when the user has chosen read-only. */
  | "write"
  /** Lighthand keeps the catalog itself: renaming, relinking, removing, sidecars, backup. */
  | "library"
  /** Pictures come from our engine: masks, spots, rotation, the unedited picture. */
  | "engine"
  /** Lightroom's plug-in; and its developer switch. */
  | "plugin"
  | "developer";

/** A photo that was left out, and why. */
export interface Skipped {
  id: number;
  reason: string;
}

/** What the user has in front of them. */
export interface View {
  /** In words: `All photos`, `Collection Trips > Rome`, `Folder /photos/2026`. */
  source: string;
  /** In a library, the open collection or folder, as `library.source` takes it. */
  collection?: string;
  folder?: string;
  filter?: Filter;
  sort?: Sort;
  selection: number[];
  active?: number;
}

/** A collection, a folder, or with neither, all photos. */
export interface Source {
  collection?: TreePath;
  folder?: string;
  filter?: Filter;
  sort?: Sort;
}

/** What became of one change. */
export interface Written {
  /** What the cell holds now, read back. */
  value: Value;
  /** What it held just before, if someone changed it after it was read. */
  before?: Value;
  /** Why it does not hold what was asked for, where the host knows. */
  reason?: string;
}

/** A file that is about to be imported. */
export interface IncomingFile {
  path: string;
  bytes: number;
}

/** A photo's original, with the size that the catalog has for it. */
export type Original = IncomingFile & { id: number; removed?: boolean };

/** How many photos have these marks. */
export type Tally = Pick<PhotoSummary, "rating" | "flag" | "label" | "edited"> & { photos: number };

export type ExportedFile = {
  id: number;
  file: string;
  width: number;
  height: number;
  sidecar?: string;
  warnings?: string[];
};

export interface NamedPerson {
  name: string;
  photos: number[];
}

/** A develop preset that belongs to the host and that only the host can apply. */
export interface HostPreset {
  id: string;
  name: string;
  folder: string;
}

/**
 * A photo catalog: Lightroom's, or Lighthand's own library.
 *
 * Methods take and return batches, in the order asked, because each call to Lightroom is a round trip. Callers check
 * ids with `unknown` first, and change things only through the journal.
 */
export interface Catalog {
  readonly host: Host;
  /** Why the host cannot do this now, in words a person can act on; undefined if it can. */
  lacks(capability: Capability): string | undefined;
  records(): Promise<Records>;
  /** The host's own account of itself. Answers at once, even when the host is busy or away. */
  status(): Promise<Record<string, unknown>>;
  count(): Promise<number>;

  view(): Promise<View>;
  /** The photos of the open source; in a library, through its filter. In `sort` order if given, else the view's. */
  photosInView(sort?: Sort): Promise<number[]>;
  countInView(): Promise<number>;
  open(source: Source): Promise<void>;
  /** Replaces the selection. `active` is one of `ids`. Returns those that the host would not select. */
  select(ids: number[], active?: number): Promise<Skipped[]>;

  /** Those of `ids` that are not in the catalog. */
  unknown(ids: number[]): Promise<number[]>;
  find(filter: Filter, sort: Sort): Promise<number[]>;
  summaries(ids: number[]): Promise<PhotoSummary[]>;
  /** The marks of these photos, or of all, in rows that count each photo once. */
  tally(ids?: number[]): Promise<Tally[]>;
  details(ids: number[]): Promise<PhotoDetails[]>;
  developStates(ids: number[]): Promise<DevelopState[]>;
  /** Every keyword, parents first, with the number of photos that have it themselves. */
  keywords(): Promise<{ path: TreePath; count: number }[]>;
  /** The keywords, at any depth, that have one of these names. */
  keywordsNamed(names: string[]): Promise<TreePath[]>;
  /** Every collection and set, parents first. Counting their photos takes a search for each smart one. */
  collections(options?: { counts: boolean }): Promise<Collection[]>;
  snapshots(id: number): Promise<string[]>;
  /** The people whom the photos' own metadata names, or only the one of this name. Not every host reads them. */
  namedPeople?(name?: string): Promise<NamedPerson[]>;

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

  /** These change develop settings in ways known only afterwards, so they run under `observe`. */
  restoreSnapshot(ids: number[], name: string, task: Task): Promise<Skipped[]>;
  presets(): Promise<HostPreset[]>;
  applyPreset(ids: number[], preset: HostPreset, amount: number, task: Task): Promise<Skipped[]>;

  /** These make photos, which the caller then `record`s as "presence" changes. */
  createVirtualCopies(ids: number[], name: string | undefined, task: Task): Promise<number[]>;
  /** The originals that may be one of these files: those with the name of one, or as many bytes. Removed ones too. */
  lookalikes(files: IncomingFile[]): Promise<Original[]>;
  /** Adds files where they are, with what their sidecars say. On disk by the time it returns. */
  addFiles(paths: string[], task: Task): Promise<({ id: number; warnings?: string[] } | { reason: string })[]>;
  /** Those of `paths` that are a photo's original. Nothing may overwrite these. */
  originalsAmong(paths: string[]): Promise<string[]>;

  /** Something to render that shows each photo with its current edits, good for `size` pixels on the long edge. */
  pictures(ids: number[], size: number, task: Task): Promise<(Picture | Skipped)[]>;
  /** Upright sRGB JPEGs of at least `size` pixels, cached and so quick the second time. Read the files at once. */
  thumbnails(ids: number[], size: number, task: Task): Promise<({ id: number; path: string } | Skipped)[]>;
  /** Throws if the host cannot honour the options. */
  checkExport(options: OutputOptions): void;
  /** Renders each photo into a file in `folder`, in any order, for the caller to copy to its place. */
  exportFiles(ids: number[], options: OutputOptions, folder: string, task: Task): AsyncIterable<ExportedFile | Skipped>;

  close(): Promise<void>;
}
