import { existsSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import type { Capability, Catalog, ExportedFile, HostPreset, IncomingFile } from "../catalog/catalog.ts";
import type { NamedPerson, Original, Skipped, Source, Tally, View, Written } from "../catalog/catalog.ts";
import type { Cell, Change, Value } from "../catalog/cell.ts";
import type { Collection } from "../catalog/collection.ts";
import { openDatabase } from "../catalog/database.ts";
import type { Filter, Sort } from "../catalog/filter.ts";
import type { DevelopState, PhotoDetails, PhotoSummary } from "../catalog/photo.ts";
import type { Records } from "../catalog/records.ts";
import type { Task } from "../catalog/task.ts";
import type { TreePath } from "../catalog/tree_path.ts";
import type { Darkroom } from "../develop/darkroom.ts";
import type { OutputOptions } from "../develop/output_options.ts";
import type { Picture } from "../develop/picture.ts";
import { userPath } from "../home.ts";
import { mapInBatches } from "../files/batches.ts";
import { readCell } from "./cells.ts";
import { applyChanges } from "./changes.ts";
import { makeFolder, reasonOf } from "../files/disk.ts";
import { takeBackUnfinishedMoves } from "./file_moves.ts";
import { lockLibrary } from "./lock.ts";
import { namedPeople } from "./named_people.ts";
import { isOriginal, lookalikes } from "./originals.ts";
import { copyPhoto, developState, photoDetails, photoRow, photoSummary, tallyPhotos } from "./photo_rows.ts";
import { PreviewCache } from "./previews.ts";
import { followFolder } from "./relocation.ts";
import { MIGRATIONS } from "./schema.ts";
import { countPhotos, findPhotos } from "./search.ts";
import { restoreSnapshot, snapshotNames } from "./snapshots.ts";
import { Store } from "./store.ts";
import { collectionTree, keywordTree } from "./tree.ts";
import { currentView, openSource, photosInView, saveSelection, showsEverything, unknownPhotos } from "./view_state.ts";

export interface LibraryOptions {
  darkroom: Darkroom;
  /** The user chose this folder, so it is a fit place to move originals to. */
  named: boolean;
  /** The folder is deleted when the library closes. */
  throwaway?: boolean;
}

/** Lighthand's own catalog: a folder with a SQLite database, rendered by our engine. */
export class LocalLibrary implements Catalog {
  readonly host = "library";
  readonly folder: string;
  readonly store: Store;
  readonly #lock: Deno.FsFile;
  readonly #options: LibraryOptions;
  readonly #previews: PreviewCache;

  private constructor(folder: string, store: Store, lock: Deno.FsFile, options: LibraryOptions) {
    this.folder = folder;
    this.store = store;
    this.#lock = lock;
    this.#options = options;
    this.#previews = new PreviewCache(join(folder, "previews.lhdata"), options.darkroom);
  }

  /** Opens the library in a folder, creating both if need be, and owns it until `close`. */
  static async open(given: string, options: LibraryOptions): Promise<LocalLibrary> {
    let lock: Deno.FsFile | undefined, store: Store | undefined;
    try {
      makeFolder(userPath(given));
      const folder = await Deno.realPath(userPath(given));
      lock = lockLibrary(folder);
      store = new Store(openDatabase(join(folder, "library.db"), MIGRATIONS));
      store.db.exec("PRAGMA cache_size = -65536; PRAGMA temp_store = MEMORY");
      takeBackUnfinishedMoves(store);
      followFolder(store, folder);
      return new LocalLibrary(folder, store, lock, options);
    } catch (cause) {
      store?.db.close();
      lock?.close();
      if (!(cause as { code?: string }).code) throw cause;
      throw new Error(`Cannot open the library ${userPath(given)}: ${reasonOf(cause)}`, { cause });
    }
  }

  lacks(capability: Capability): string | undefined {
    if (capability !== "plugin" && capability !== "developer") return undefined;
    return "This is Lighthand's own library, and the command needs Lightroom.";
  }

  records(): Promise<Records> {
    return Promise.resolve({ db: this.store.db, catalog: "library", folder: this.folder });
  }

  status(): Promise<Record<string, unknown>> {
    const { folder } = this;
    const { named, throwaway = false } = this.#options;
    const originals = join(folder, "Originals");
    return Promise.resolve({ library: folder, originals, named, throwaway, format: MIGRATIONS.length });
  }

  count(): Promise<number> {
    // Rows are never deleted, so the highest id counts them without a scan.
    const sql = "SELECT coalesce((SELECT max(id) FROM photos), 0) - (SELECT count(*) FROM photos WHERE NOT present)";
    return Promise.try(() => this.store.value<number>(sql)!);
  }

  view(): Promise<View> {
    return Promise.try(currentView, this.store);
  }

  photosInView(sort?: Sort): Promise<number[]> {
    return Promise.try(photosInView, this.store, sort);
  }

  /** How many `photosInView` would give, without listing a whole library to find out. */
  async countInView(): Promise<number> {
    return showsEverything(this.store) ? await this.count() : (await this.photosInView()).length;
  }

  open(source: Source): Promise<void> {
    return Promise.try(openSource, this.store, source);
  }

  select(ids: number[], active?: number): Promise<Skipped[]> {
    return Promise.try(saveSelection, this.store, ids, active).then(() => []);
  }

  unknown(ids: number[]): Promise<number[]> {
    return Promise.try(unknownPhotos, this.store, ids);
  }

  find(filter: Filter, sort: Sort): Promise<number[]> {
    return Promise.try(() => findPhotos(this.store, [filter], sort));
  }

  /** The photos that have been removed and can be restored, the latest imported first. */
  removed(): Promise<number[]> {
    return Promise.try(() => this.store.column<number>("SELECT id FROM photos WHERE NOT present ORDER BY id DESC"));
  }

  /** The virtual copies of these photos that are in the library. */
  copiesOf(ids: number[]): Promise<number[]> {
    const sql = "SELECT id FROM photos WHERE +present AND master IN (SELECT value FROM json_each(?))";
    return Promise.try(() => this.store.column<number>(sql, JSON.stringify(ids)));
  }

  summaries(ids: number[]): Promise<PhotoSummary[]> {
    return mapInBatches(ids, (id) => photoSummary(this.store, id));
  }

  tally(ids?: number[]): Promise<Tally[]> {
    return Promise.try(tallyPhotos, this.store, ids);
  }

  details(ids: number[]): Promise<PhotoDetails[]> {
    return mapInBatches(ids, (id) => photoDetails(this.store, id));
  }

  developStates(ids: number[]): Promise<DevelopState[]> {
    return mapInBatches(ids, (id) => developState(this.store, id));
  }

  keywords(): Promise<{ path: TreePath; count: number }[]> {
    const tree = keywordTree(this.store);
    return mapInBatches(tree.all(), ({ id, path }) => ({ path, count: tree.count(id) }));
  }

  keywordsNamed(names: string[]): Promise<TreePath[]> {
    return Promise.try(() => keywordTree(this.store).named(names));
  }

  collections({ counts } = { counts: false }): Promise<Collection[]> {
    const tree = collectionTree(this.store);
    return mapInBatches(tree.all(), (node) => {
      const { id, path, kind: { type } } = node;
      if (type === "set" || !counts) return { path, type };
      return { path, type, count: type === "smart" ? countPhotos(this.store, node) : tree.count(id) };
    });
  }

  snapshots(id: number): Promise<string[]> {
    return Promise.try(snapshotNames, this.store, id);
  }

  namedPeople(name?: string): Promise<NamedPerson[]> {
    return Promise.try(namedPeople, this.store, name);
  }

  read(cells: Cell[]): Promise<Value[]> {
    return mapInBatches(cells, (cell) => readCell(this.store, cell));
  }

  write(_label: string, changes: Change[], task: Task, step?: number): Promise<Written[]> {
    return applyChanges(this.store, changes, task, step);
  }

  irreversible({ cell, after }: Change): string | undefined {
    return cell.kind === "snapshot" && !after ? "A deleted snapshot cannot be brought back." : undefined;
  }

  restoreSnapshot(ids: number[], name: string): Promise<Skipped[]> {
    return Promise.try(restoreSnapshot, this.store, ids, name);
  }

  presets(): Promise<HostPreset[]> {
    return Promise.resolve([]);
  }

  applyPreset(_ids: number[], { name }: HostPreset): Promise<Skipped[]> {
    return Promise.reject(new Error(`The preset "${name}" is Lightroom's. preset.import brings its file in.`));
  }

  createVirtualCopies(ids: number[], name: string | undefined): Promise<number[]> {
    return Promise.try(() => this.store.transaction(() => ids.map((id) => copyPhoto(this.store, id, name))));
  }

  lookalikes(files: IncomingFile[]): Promise<Original[]> {
    return lookalikes(this.store, files);
  }

  async addFiles(paths: string[], task: Task): Promise<({ id: number; warnings?: string[] } | { reason: string })[]> {
    return await (await import("./add_files.ts")).addFiles(this.store, paths, task);
  }

  originalsAmong(paths: string[]): Promise<string[]> {
    return Promise.try(() => paths.filter((path) => isOriginal(this.store, path)));
  }

  pictures(ids: number[]): Promise<(Picture | Skipped)[]> {
    return mapInBatches(ids, (id) => {
      const { path, settings } = photoRow(this.store, id);
      if (existsSync(path)) return { path, settings: JSON.parse(settings) };
      return { id, reason: `${path} is missing. Connect its disk, or find it again with photo.relink.` };
    });
  }

  async thumbnails(ids: number[], size: number, task: Task): Promise<({ id: number; path: string } | Skipped)[]> {
    return await pLimit(navigator.hardwareConcurrency + 1).map(await this.pictures(ids), async (picture, index) => {
      task.signal.throwIfAborted();
      if ("reason" in picture) return picture;
      try {
        // A virtual copy shares its master's thumbnails until it is edited.
        const master = photoRow(this.store, ids[index]).master ?? ids[index];
        return { id: ids[index], path: await this.#previews.thumbnail(master, picture, size) };
      } catch (error) {
        return { id: ids[index], reason: reasonOf(error) };
      }
    });
  }

  checkExport({ watermark }: OutputOptions): void {
    if (watermark?.image && !existsSync(watermark.image)) throw new Error(`There is no watermark ${watermark.image}.`);
  }

  async *exportFiles(
    ids: number[],
    options: OutputOptions,
    folder: string,
    task: Task,
  ): AsyncIterable<ExportedFile | Skipped> {
    const { renderFiles } = await import("./render_files.ts");
    const [details, pictures] = await Promise.all([this.details(ids), this.pictures(ids)]);
    yield* renderFiles(this.store, this.#options.darkroom, details, pictures, options, folder, task);
  }

  close(): Promise<void> {
    if (this.store.db.isOpen) {
      this.store.db.close();
      // A child process that is just starting shares the open file, and would keep it locked.
      this.#lock.unlockSync();
      this.#lock.close();
    }
    return Promise.resolve();
  }
}
