import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import type { Catalog } from "../catalog/catalog.ts";
import { beforeClosing } from "../catalog/closing.ts";
import { WorkerPool } from "../image/worker_pool.ts";
import type { IndexJobs } from "./kernels/index_worker.ts";
import { openIndexDatabase } from "./schema.ts";

const FILE = "index.db";
const WORKER = new URL("./kernels/index_worker.ts", import.meta.url);
/** A worker holds tens of megabytes, so it does not wait for work longer than this. */
const IDLE_MS = 120_000;

/** One catalog's index: its database and its workers. */
export class PhotoIndex {
  readonly db: DatabaseSync;
  readonly workers = new WorkerPool<IndexJobs>(WORKER);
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
      if (--this.#users === 0) {
        this.#idle = setTimeout(() => this.workers.close(), IDLE_MS);
        Deno.unrefTimer(Number(this.#idle));
      }
    }
  }

  /** Lightroom can open another catalog during long work, and there the same ids mean other photos. */
  async requireSameCatalog(): Promise<void> {
    if ((await this.catalog.records()).folder === this.folder) return;
    throw new Error("Another catalog has been opened. What was analysed is kept; ask again in the first catalog.");
  }

  close(): void {
    clearTimeout(this.#idle);
    this.workers.close();
    this.db.close();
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
