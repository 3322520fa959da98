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
   * nothing is given a cached result only with `readOnly`, since it may overwrite the others.
   */
  stage<T>(key: string, make: (take: Take) => Promise<T>, access?: "readOnly"): Promise<T>;
}

/** A stage's result, and the key that stands for everything that it was made from. */
export interface Keyed<T> {
  key: string;
  value: T;
}

/**
 * Runs a stage on the result of the one before, unless the cache has its result. `inputs` is all else that `make` may
 * read. The key is made from both, so a changed input can never be answered with old pixels.
 */
export async function runStage<Before, Inputs, T>(
  lease: Lease,
  name: string,
  before: Keyed<Before>,
  inputs: Inputs,
  make: (before: Before, inputs: Inputs, take: Take) => Promise<T>,
): Promise<Keyed<T>> {
  const key = `${before.key} ${name} ${JSON.stringify(inputs)}`;
  return { key, value: await lease.stage(key, (take) => make(before.value, inputs, take)) };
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
      stage: <T>(key: string, make: (take: Take) => Promise<T>, access?: "readOnly"): Promise<T> => {
        if (!keeps && !(access && this.#entries.has(key))) return make(take);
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
