interface Entry {
  value: Promise<unknown>;
  buffers: SharedArrayBuffer[];
  users: number;
}

/** Gives a shared buffer of at least so many bytes, with any content. */
export type Take = (bytes: number) => SharedArrayBuffer;

/** One job's hold on the cache. What it has been given stays valid until it is disposed. */
export interface Lease extends Disposable {
  /** Whether this job's stages are kept for later ones. If not, they are its own to overwrite. */
  keeps: boolean;
  take: Take;
  /**
   * The result of a stage, made now unless the cache has it. What `make` takes belongs to the result. A job that keeps
   * nothing is given a cached result only if it promises to leave it as it is.
   */
  stage<T>(key: string, make: (take: Take) => Promise<T>, promise?: "unchanged"): Promise<T>;
}

/** Sizes come in steps, so that photos of similar sizes reuse each other's buffers. */
const sizeClass = (bytes: number): number =>
  8 * Math.ceil(2 ** (Math.ceil(2 * Math.log2(Math.max(bytes, 65536))) / 2) / 8);

/**
 * Keeps stage results within a byte budget, and lends out all shared memory. V8 does not count shared buffers when it
 * decides to collect garbage, so they would pile up without end if they were not reused.
 */
export class StageCache {
  readonly #entries = new Map<string, Entry>();
  #spare: SharedArrayBuffer[] = [];

  constructor(private readonly budget: number) {}

  lease(keeps: boolean): Lease {
    const [own, held]: [SharedArrayBuffer[], Entry[]] = [[], []];
    const take: Take = (bytes) => this.#take(bytes, own);
    return {
      keeps,
      take,
      stage: <T>(key: string, make: (take: Take) => Promise<T>, promise?: "unchanged"): Promise<T> => {
        if (!keeps && !(promise && this.#entries.has(key))) return make(take);
        const entry = this.#entries.get(key) ?? this.#start(key, make);
        this.#entries.delete(key);
        this.#entries.set(key, entry);
        entry.users++;
        held.push(entry);
        return entry.value as Promise<T>;
      },
      [Symbol.dispose]: (): void => {
        this.#spare.push(...own.splice(0));
        if (keeps) this.#trim();
        for (const entry of held.splice(0)) entry.users--;
      },
    };
  }

  /** The bytes that are held for reuse and hold nothing. */
  get spareBytes(): number {
    return this.#spare.reduce((sum, { byteLength }) => sum + byteLength, 0);
  }

  /** Lets go of everything. */
  clear(): void {
    this.#entries.clear();
    this.#spare = [];
  }

  #take(bytes: number, owner: SharedArrayBuffer[]): SharedArrayBuffer {
    const size = sizeClass(bytes);
    const [fit] = this.#spare.filter(({ byteLength }) => byteLength >= size && byteLength <= 2 * size)
      .sort((a, b) => a.byteLength - b.byteLength);
    this.#spare = this.#spare.filter((buffer) => buffer !== fit);
    owner.push(fit ?? new SharedArrayBuffer(size));
    return owner.at(-1)!;
  }

  #start(key: string, make: (take: Take) => Promise<unknown>): Entry {
    const buffers: SharedArrayBuffer[] = [];
    const value = make((bytes) => this.#take(bytes, buffers)).catch((error) => {
      this.#entries.delete(key);
      this.#spare.push(...buffers.splice(0));
      throw error;
    });
    return { value, buffers, users: 0 };
  }

  /** Drops the least recently used results. The job that has just ended still holds its own, so they stay. */
  #trim(): void {
    const bytesOf = ({ buffers }: Entry): number => buffers.reduce((sum, { byteLength }) => sum + byteLength, 1024);
    let total = [...this.#entries.values()].reduce((sum, entry) => sum + bytesOf(entry), 0);
    for (const [key, entry] of this.#entries) {
      if (total <= this.budget) return;
      if (entry.users > 0) continue;
      total -= bytesOf(entry);
      this.#entries.delete(key);
      this.#spare.push(...entry.buffers);
    }
  }
}
