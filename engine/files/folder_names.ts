import { basename, dirname, join } from "node:path";
import { fold } from "../catalog/tree_path.ts";
import { shotKey, shotNames } from "./shot_names.ts";
import { PARTIAL_FILE } from "./whole_file.ts";

const DAY_MS = 86_400_000;

/** `IMG_2` comes before `IMG_10`. */
export const NAME_ORDER = new Intl.Collator("en", { numeric: true });

/** `IMG`, `IMG-2`, `IMG-3`... */
function numbered(stem: string, attempt: number): string {
  return attempt === 1 ? stem : `${stem}-${attempt}`;
}

/**
 * The names in folders, each folder read once, for the length of one command. Names are compared without case or
 * Unicode form on every system, since the disk may be used on one that does so.
 */
export class FolderNames {
  readonly #shots = new Map<string, string[]>();
  readonly #read = new Map<string, string[]>();
  readonly #swept = new Set<string>();
  readonly #attempts = new Map<string, number>();

  /** Names that are not `wanted` count as absent, which is much quicker in a folder of thousands. */
  constructor(readonly wanted: (name: string) => boolean = () => true) {}

  /** The paths in the same folder with the same stem, `path` itself included if it exists. */
  sharingStem(path: string): string[] {
    const stem = fold(shotNames(path)[0].stem);
    return this.#filedWith(path).filter((other) => {
      const { versionUnless } = shotNames(other).find((name) => fold(name.stem) === stem)!;
      return !versionUnless || !this.find(join(dirname(path), versionUnless));
    });
  }

  /** The file of this name as the disk spells it. */
  find(path: string): string | undefined {
    const paths = this.#filedWith(path);
    return paths.includes(path) ? path : paths.find((other) => fold(other) === fold(path));
  }

  /** Notes a file that has been written, or is about to be. */
  add(path: string): void {
    this.inFolder(dirname(path));
    for (const key of shotKeys(path)) {
      const paths = this.#shots.get(key) ?? [];
      if (!paths.includes(path)) this.#shots.set(key, [...paths, path]);
    }
  }

  delete(path: string): void {
    this.inFolder(dirname(path));
    for (const key of shotKeys(path)) this.#shots.set(key, this.#shots.get(key)?.filter((it) => it !== path) ?? []);
  }

  /** `stem`, then numbered forms of it, going on from the last one tried so that a long series stays quick. */
  *candidates(folder: string, stem: string): Generator<string, never> {
    yield stem;
    const key = join(folder, fold(stem));
    while (true) {
      this.#attempts.set(key, (this.#attempts.get(key) ?? 1) + 1);
      yield numbered(stem, this.#attempts.get(key)!);
    }
  }

  /** The paths that the folder held when it was read. */
  inFolder(folder: string): string[] {
    if (!this.#read.has(folder)) {
      const paths = namesIn(folder).filter(this.wanted).sort().map((name) => join(folder, name));
      this.#read.set(folder, paths);
      for (const path of paths) this.add(path);
    }
    return this.#read.get(folder)!;
  }

  /** Deletes what a crash left in a folder that we are about to write to. */
  sweep(folder: string): void {
    if (this.#swept.has(folder)) return;
    this.#swept.add(folder);
    for (const path of this.inFolder(folder).filter((path) => PARTIAL_FILE.test(basename(path)))) {
      try {
        if (Date.now() - Number(Deno.statSync(path).ctime) > DAY_MS) Deno.removeSync(path);
      } catch {
        // Its writer has finished with it.
      }
    }
  }

  #filedWith(path: string): string[] {
    this.inFolder(dirname(path));
    return this.#shots.get(shotKey(path)) ?? [];
  }
}

/** A name that can be read in two ways is filed under both. */
function shotKeys(path: string): string[] {
  return shotNames(path).map(({ stem }) => join(dirname(path), fold(stem)));
}

function namesIn(folder: string): string[] {
  try {
    return Array.from(Deno.readDirSync(folder), ({ name }) => name);
  } catch {
    // A folder that is not there yet has no names, and writing to one that is unusable gives the reason.
    return [];
  }
}
