import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import type { Catalog } from "../catalog/catalog.ts";
import { beforeClosing } from "../catalog/closing.ts";
import { WorkerPool } from "../image/worker_pool.ts";
import type { ModelShelf } from "../vision/models.ts";
import type { IndexJobs } from "./kernels/index_worker.ts";
import { openIndexDatabase } from "./schema.ts";

const FILE = "index.db";
const WORKER = new URL("./kernels/index_worker.ts", import.meta.url);
/** A worker that has loaded a model holds hundreds of megabytes, so it does not wait for work longer than this. */
const IDLE_MS = 120_000;

/** One catalog's index: its database and its workers. */
export class PhotoIndex {
  readonly db: DatabaseSync;
  readonly photoWorkers = new WorkerPool<IndexJobs>(WORKER);
  /** Apart from the others, so that a search does not queue behind an analysis. */
  readonly textWorker = new WorkerPool<IndexJobs>(WORKER, 1);
  /** Remembers which model files have been checked. */
  shelf?: ModelShelf;
  #users = 0;
  #idle?: ReturnType<typeof setTimeout>;

  constructor(readonly catalog: Catalog, readonly folder: string) {
    this.db = openIndexDatabase(join(folder, FILE));
  }

  /** Runs work that uses the workers. */
  async working<T>(work: () => Promise<T>): Promise<T> {
    this.#users++;
    clearTimeout(this.#idle);
    try {
      return await work();
    } finally {
      if (--this.#users === 0) Deno.unrefTimer(+(this.#idle = setTimeout(() => this.#dismissWorkers(), IDLE_MS)));
    }
  }

  /** Lightroom can open another catalog during long work, and there the same ids mean other photos. */
  async requireSameCatalog(): Promise<void> {
    if ((await this.catalog.records()).folder === this.folder) return;
    throw new Error("Another catalog has been opened. What was analysed is kept; ask again in the first catalog.");
  }

  close(): void {
    clearTimeout(this.#idle);
    this.#dismissWorkers();
    this.db.close();
  }

  #dismissWorkers(): void {
    this.photoWorkers.close();
    this.textWorker.close();
  }
}

const opened = new WeakMap<Catalog, Map<string, PhotoIndex>>();

/** The open catalog's index, which is created if need be. */
export async function openIndex(catalog: Catalog): Promise<PhotoIndex> {
  const { folder } = await catalog.records();
  const indexes = opened.get(catalog) ?? new Map<string, PhotoIndex>();
  opened.set(catalog, indexes);
  if (!indexes.has(folder)) {
    const index = new PhotoIndex(catalog, folder);
    indexes.set(folder, index);
    beforeClosing(catalog, () => {
      indexes.delete(folder);
      index.close();
    });
  }
  return indexes.get(folder)!;
}

/** The open catalog's index, unless nothing has ever been analysed. */
export async function existingIndex(catalog: Catalog): Promise<PhotoIndex | undefined> {
  return existsSync(join((await catalog.records()).folder, FILE)) ? await openIndex(catalog) : undefined;
}
