import { readdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { fold } from "../catalog/tree_path.ts";
import { PHOTO_EXTENSIONS } from "../image/file_info.ts";
import { PARTIAL_FILE } from "./whole_file.ts";

const DAY_MS = 86_400_000;

/** Lower case, without the dot. */
export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

export function isPhotoName(path: string): boolean {
  return PHOTO_EXTENSIONS.includes(extensionOf(path));
}

/** XMP, and the files in which Camera Raw, RawTherapee, DxO, ON1 and Apple's Photos keep a photo's edits. */
export function isSidecarName(path: string): boolean {
  return ["xmp", "acr", "pp3", "dop", "on1", "aae"].includes(extensionOf(path));
}

/** What `IMG.CR2`, `IMG.JPG`, `IMG.xmp` and `IMG.CR2.xmp` share: `IMG`. */
export function stemOf(path: string): string {
  const name = basename(path, extname(path));
  return isSidecarName(path) && isPhotoName(name) ? basename(name, extname(name)) : name;
}

/** Equal for the files of one shot. */
export function shotKey(path: string): string {
  return join(dirname(path), fold(stemOf(path)));
}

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

  /** The paths in the same folder with the same stem, `path` itself included if it exists. */
  sharingStem(path: string): string[] {
    this.inFolder(dirname(path));
    return this.#shots.get(shotKey(path)) ?? [];
  }

  /** The file of this name as the disk spells it. */
  find(path: string): string | undefined {
    const paths = this.sharingStem(path);
    return paths.includes(path) ? path : paths.find((other) => fold(other) === fold(path));
  }

  /** Notes a file that has been written, or is about to be. */
  add(path: string): void {
    const paths = this.sharingStem(path);
    if (!paths.includes(path)) this.#shots.set(shotKey(path), [...paths, path]);
  }

  delete(path: string): void {
    this.#shots.set(shotKey(path), this.sharingStem(path).filter((other) => other !== path));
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
      const paths = namesIn(folder).map((name) => join(folder, name));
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
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A folder that is not there yet has no names, and writing to one that is unusable gives the reason.
    return [];
  }
}
