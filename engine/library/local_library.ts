import { join } from "node:path";
import type { Catalog, KeywordCount } from "../catalog/catalog.ts";
import type { Collection } from "../catalog/collection.ts";
import { openDatabase } from "../catalog/database.ts";
import type { Filter, Sort } from "../catalog/filter.ts";
import type {
  DevelopEngine,
  Exporter,
  Filmstrip,
  Importer,
  ManagedFiles,
  NamedPeople,
  Renderer,
  Sidecars,
  Snapshots,
  VirtualCopies,
  Writer,
} from "../catalog/parts.ts";
import type { DevelopState, FileSize, OriginalFile, PhotoDetails, PhotoSummary, Tally } from "../catalog/photo.ts";
import type { Records } from "../catalog/records.ts";
import type { Darkroom } from "../develop/darkroom.ts";
import { makeFolder, reasonOf } from "../files/disk.ts";
import { userPath } from "../home.ts";
import { learnWhiteBalances } from "./as_shot.ts";
import { takeBackUnfinishedMoves } from "./file_moves.ts";
import { lockLibrary } from "./lock.ts";
import { namedPeople } from "./named_people.ts";
import { isOriginal, lookalikes, photoFolders } from "./originals.ts";
import {
  libraryDevelopEngine,
  libraryExporter,
  libraryFilmstrip,
  libraryImporter,
  libraryRenderer,
  librarySnapshots,
  libraryVirtualCopies,
  libraryWriter,
} from "./parts.ts";
import { developState, photoDetails, photoSummary, tallyPhotos, unknownPhotos } from "./photo_rows.ts";
import { PreviewCache } from "./previews.ts";
import { followFolder } from "./relocation.ts";
import { MIGRATIONS } from "./schema.ts";
import { countPhotos, findPhotos } from "./search.ts";
import { shotOf } from "./shots.ts";
import { Store } from "./store.ts";
import { collectionTree, keywordTree } from "./tree.ts";
import { recordKilledImport } from "./unrecorded_import.ts";

interface LibraryOptions {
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
  readonly writer: Writer;
  readonly filmstrip: Filmstrip;
  readonly renderer: Renderer;
  readonly developEngine: DevelopEngine;
  readonly importer: Importer;
  readonly exporter: Exporter;
  readonly snapshots: Snapshots;
  readonly virtualCopies: VirtualCopies;
  readonly people: NamedPeople;
  readonly files: ManagedFiles;
  readonly sidecars: Sidecars;
  readonly #lock: Deno.FsFile;

  private constructor(folder: string, store: Store, lock: Deno.FsFile, options: LibraryOptions) {
    this.folder = folder;
    this.store = store;
    this.#lock = lock;
    this.writer = libraryWriter(store);
    this.filmstrip = libraryFilmstrip(store, () => this.count());
    this.renderer = libraryRenderer(store, new PreviewCache(join(folder, "previews.lhdata"), options.darkroom));
    this.developEngine = libraryDevelopEngine(store);
    this.importer = libraryImporter(store);
    this.exporter = libraryExporter(store, options.darkroom);
    this.snapshots = librarySnapshots(store);
    this.virtualCopies = libraryVirtualCopies(store);
    this.people = { named: (name) => Promise.try(namedPeople, store, name) };
    this.files = this.#managedFiles(options);
    this.sidecars = {
      save: async (ids, task, dryRun) => (await import("./sidecar_sync.ts")).saveMetadata(this, ids, task, dryRun),
      planReading: async (ids, revert, task) =>
        (await import("./sidecar_sync.ts")).planReadMetadata(this, ids, revert, task),
    };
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
      await recordKilledImport(store);
      followFolder(store, folder);
      return new LocalLibrary(folder, store, lock, options);
    } catch (cause) {
      store?.db.close();
      lock?.close();
      if (!(cause as { code?: string }).code) throw cause;
      throw new Error(`Cannot open the library ${userPath(given)}: ${reasonOf(cause)}`, { cause });
    }
  }

  whyMissing(): string {
    return "This is Lighthand's own library, and the command needs Lightroom.";
  }

  records(): Promise<Records> {
    return Promise.resolve({ db: this.store.db, catalog: "library", folder: this.folder });
  }

  status(): Promise<Record<string, unknown>> {
    const { folder, originalsFolder: originals, named, throwaway } = this.files;
    return Promise.resolve({ library: folder, originals, named, throwaway, format: MIGRATIONS.length });
  }

  count(): Promise<number> {
    // Rows are never deleted, so the highest id counts them without a scan.
    const sql = "SELECT coalesce((SELECT max(id) FROM photos), 0) - (SELECT count(*) FROM photos WHERE NOT present)";
    return Promise.try(() => this.store.value<number>(sql)!);
  }

  unknown(ids: number[]): Promise<number[]> {
    return Promise.try(unknownPhotos, this.store, ids);
  }

  find(filter: Filter, sort: Sort): Promise<number[]> {
    return Promise.try(() => findPhotos(this.store, [filter], sort));
  }

  summaries(ids: number[]): Promise<PhotoSummary[]> {
    return this.store.readEach(ids, photoSummary);
  }

  tally(ids?: number[]): Promise<Tally[]> {
    return Promise.try(tallyPhotos, this.store, ids);
  }

  details(ids: number[]): Promise<PhotoDetails[]> {
    return this.store.readEach(ids, photoDetails);
  }

  shots(ids: number[]): Promise<number[][]> {
    return this.store.readEach(ids, shotOf);
  }

  async developStates(ids: number[]): Promise<DevelopState[]> {
    await learnWhiteBalances(this.store, ids);
    return this.store.readEach(ids, developState);
  }

  keywords(): Promise<KeywordCount[]> {
    const nodes = keywordTree(this.store).all();
    return this.store.readEach(nodes, (store, { id, path }) => ({ path, count: keywordTree(store).count(id) }));
  }

  collections({ counts } = { counts: false }): Promise<Collection[]> {
    return this.store.readEach(collectionTree(this.store).all(), (store, node) => {
      const { id, path, kind: { type } } = node;
      if (type === "set" || !counts) return { path, type };
      return { path, type, count: type === "smart" ? countPhotos(store, node) : collectionTree(store).count(id) };
    });
  }

  lookalikes(files: FileSize[]): Promise<OriginalFile[]> {
    return lookalikes(this.store, files);
  }

  originalsAmong(paths: string[]): Promise<string[]> {
    return Promise.try(() => paths.filter((path) => isOriginal(this.store, path)));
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

  #managedFiles({ named, throwaway = false }: LibraryOptions): ManagedFiles {
    const { folder, store } = this;
    const removed = "SELECT id FROM photos WHERE NOT present ORDER BY id DESC";
    const copies = "SELECT id FROM photos WHERE +present AND master IN (SELECT value FROM json_each(?))";
    return {
      folder,
      originalsFolder: join(folder, "Originals"),
      named,
      throwaway,
      folders: () => Promise.try(photoFolders, this.store),
      removed: () => Promise.try(() => store.column<number>(removed)),
      copiesOf: (ids) => Promise.try(() => store.column<number>(copies, JSON.stringify(ids))),
      planRenaming: async (ids, request) => (await import("./renaming.ts")).planRenaming(this, ids, request),
      planRelinking: async (ids, path, task) => (await import("./relinking.ts")).planRelinking(this, ids, path, task),
      copyDatabase: (to) => Promise.try(() => void store.db.prepare("VACUUM INTO ?").run(to)),
    };
  }
}
