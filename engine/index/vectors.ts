import type { DatabaseSync } from "node:sqlite";
import { yieldToServer } from "../catalog/batches.ts";
import { scanPages } from "./kernels/scan.ts";
import type { PhotoIndex } from "./photo_index.ts";

const ROWS_AT_ONCE = 4096;

/** A direction in a byte per dimension: a quarter of the memory, and cosines within about 0.002. */
export function packVector(vector: Float32Array): Uint8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return new Uint8Array(Int8Array.from(vector, (value) => Math.round(127 * value / largest)).buffer);
}

export function unpackVector(packed: Uint8Array, values: Float32Array = new Float32Array(packed.length)): Float32Array {
  values.set(new Int8Array(packed.buffer, packed.byteOffset, packed.length));
  const scale = 1 / Math.sqrt(dot(values, values));
  for (let at = 0; at < values.length; at++) values[at] *= scale;
  return values;
}

/** Two running sums, because one would have the processor wait for each addition. */
export function dot(a: Float32Array, b: Float32Array): number {
  let even = 0, odd = 0, at = 1;
  for (; at < a.length; at += 2) {
    even += a[at - 1] * b[at - 1];
    odd += a[at] * b[at];
  }
  return even + odd + (at === a.length ? a[at - 1] * b[at - 1] : 0);
}

/** One model's vectors in memory, so that a search reads nothing from disk. */
export class VectorTable {
  readonly loaded: Promise<void>;
  /** Each photo's row, plus one. Ids are small and dense, and a Map would take as long as the scan. */
  #rowOf = new Int32Array(0);
  readonly #pages: Float32Array[] = [];
  #rows = 0;
  #width = 0;

  /** `worker` shares the memory, and takes half of a long scan. */
  constructor(db: DatabaseSync, readonly model: string, readonly worker: PhotoIndex["workers"]) {
    this.loaded = this.#load(db);
  }

  async #load(db: DatabaseSync): Promise<void> {
    const page = db.prepare("SELECT photo, vector FROM vectors WHERE photo > ? AND model = ? ORDER BY photo LIMIT ?");
    for (let after = 0;; await yieldToServer()) {
      const rows = page.all(after, this.model, ROWS_AT_ONCE) as { photo: number; vector: Uint8Array }[];
      for (const { photo, vector } of rows) this.set(after = photo, vector);
      if (rows.length < ROWS_AT_ONCE) return;
    }
  }

  set(photo: number, packed: Uint8Array): void {
    if (photo >= this.#rowOf.length) {
      const known = this.#rowOf;
      (this.#rowOf = new Int32Array(2 * photo + 1)).set(known);
    }
    this.#width = packed.length;
    const row = (this.#rowOf[photo] ||= ++this.#rows) - 1;
    this.#pages[Math.floor(row / ROWS_AT_ONCE)] ??= new Float32Array(
      new SharedArrayBuffer(4 * ROWS_AT_ONCE * this.#width),
    );
    unpackVector(packed, this.get(photo));
  }

  has(photo: number): boolean {
    return photo < this.#rowOf.length && this.#rowOf[photo] > 0;
  }

  get(photo: number): Float32Array | undefined {
    if (!this.has(photo)) return undefined;
    const row = this.#rowOf[photo] - 1, start = row % ROWS_AT_ONCE * this.#width;
    return this.#pages[Math.floor(row / ROWS_AT_ONCE)].subarray(start, start + this.#width);
  }

  /** The cosine between `query` and each of the photos, which must all be in the table. */
  async cosines(query: Float32Array, photos: number[]): Promise<Float32Array> {
    if (query.length !== this.#width) {
      throw new Error(
        `${this.model} gives ${query.length} numbers for text but ${this.#width} for photos. Replace it.`,
      );
    }
    // Reading memory in order is so much quicker that it pays to scan rows that are not wanted.
    if (photos.length < Math.max(ROWS_AT_ONCE, this.#rows / 4)) {
      return Float32Array.from(photos, (photo) => dot(query, this.get(photo)!));
    }
    const [pages, half] = [this.#pages, this.#pages.length >> 1];
    const theirs = this.worker.run("scanPages", query, pages.slice(half));
    const byPage = [...scanPages(query, pages.slice(0, half)), ...await theirs];
    const cosines = new Float32Array(photos.length);
    for (let at = 0; at < photos.length; at++) {
      const row = this.#rowOf[photos[at]] - 1;
      cosines[at] = byPage[Math.floor(row / ROWS_AT_ONCE)][row % ROWS_AT_ONCE];
    }
    return cosines;
  }
}

const tables = new WeakMap<PhotoIndex, VectorTable>();

/** Has the vectors read from the database again at their next use. */
export function forgetVectors(index: PhotoIndex): void {
  tables.delete(index);
}

export function hasVectors(index: PhotoIndex, model: string): boolean {
  return index.db.prepare("SELECT 1 FROM vectors WHERE model = ? LIMIT 1").get(model) !== undefined;
}

/** The vectors that `model` made, and no others. */
export async function vectorsOf(index: PhotoIndex, model: string): Promise<VectorTable> {
  if (tables.get(index)?.model !== model) tables.set(index, new VectorTable(index.db, model, index.workers));
  const table = tables.get(index)!;
  await table.loaded;
  return table;
}

export function saveVector(index: PhotoIndex, photo: number, model: string, vector: Float32Array): void {
  const packed = packVector(vector);
  index.db.prepare("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)").run(photo, model, packed);
  if (tables.get(index)?.model === model) tables.get(index)!.set(photo, packed);
}
