import { existsSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { privateFolder, userPath } from "../home.ts";
import { download, type HubFile, hubUrl, isIntact, sizeOf } from "./download.ts";
import { MODEL_FILES, type ModelName, placeOf } from "./model_files.ts";

/** How a caller follows downloads, which are counted in megabytes. */
export interface Downloading {
  signal: AbortSignal;
  expect(megabytes: number): void;
  /** `message` says what is being downloaded, and how large it is. */
  advance(megabytes: number, message?: string): void;
  /** The caller can do without, and would rather not wait for a download that has just failed to fail again. */
  isOptional?: boolean;
}

const RETRY_MS = 5 * 60_000;

const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6);

/** The folder that `LIGHTHAND_MODELS` names, if it is set. */
export function userModelFolder(): string | undefined {
  const named = Deno.env.get("LIGHTHAND_MODELS");
  if (!named) return undefined;
  if (existsSync(userPath(named))) return userPath(named);
  throw new Error(`LIGHTHAND_MODELS names ${named}, which does not exist. Correct it, or unset it to download models.`);
}

/** Finds models' files: in the user's folder, else in the cache, else on Hugging Face. */
export class ModelStore {
  readonly #checked = new Map<ModelName, string>();

  #failure?: { at: number; error: Error };

  constructor(readonly home: string) {}

  /** The paths of these files, which are downloaded if need be. */
  async obtain<Name extends ModelName>(names: Name[], downloading: Downloading): Promise<Record<Name, string>> {
    const missing = await this.missing(names);
    if (missing.length > 0) {
      if (downloading.isOptional && Date.now() - (this.#failure?.at ?? 0) < RETRY_MS) throw this.#failure!.error;
      await this.#download(missing, downloading);
    }
    return Object.fromEntries(names.map((name) => [name, this.#checked.get(name)])) as Record<Name, string>;
  }

  /** Those of which no intact copy is at hand. */
  async missing(names: ModelName[]): Promise<ModelName[]> {
    const missing: ModelName[] = [];
    for (const name of names) if (!await this.#find(name)) missing.push(name);
    return missing;
  }

  /** A damaged file in the cache is downloaded again; the user's is left alone. */
  async #find(name: ModelName): Promise<boolean> {
    if (existsSync(this.#checked.get(name) ?? "")) return true;
    const file = MODEL_FILES[name];
    const folder = userModelFolder();
    const own = folder && existsSync(join(folder, placeOf(file))) ? join(folder, placeOf(file)) : undefined;
    const path = own ?? this.#cachePath(file);
    if (await isIntact(path, file)) {
      this.#checked.set(name, path);
      return true;
    }
    if (!own) return false;
    throw new Error(`${own} is damaged, or is another model. Replace it with ${hubUrl(file)}, or remove it.`);
  }

  #cachePath(file: HubFile): string {
    return join(this.home, "models", placeOf(file));
  }

  async #download(names: ModelName[], { signal, expect, advance }: Downloading): Promise<void> {
    const files: HubFile[] = names.map((name) => MODEL_FILES[name]);
    const total = files.reduce((sum, { bytes }) => sum + megabytes(bytes), 0);
    const repositories = [...new Set(files.map(({ repository }) => repository))];
    const message = `Downloading ${total} MB, once: ${repositories.join(", ")}`;
    this.#requireRoom(files);
    console.error(`lighthand: ${message}.`);
    expect(total + 1);
    // Progress is heard only when its count rises, so the announcement counts as one.
    advance(1, message);
    for (const [index, file] of files.entries()) {
      let counted = 0;
      const onBytes = (bytes: number): void => {
        const more = Math.max(0, megabytes(bytes) - counted);
        counted += more;
        advance(more, message);
      };
      const target = this.#cachePath(file);
      privateFolder(dirname(target));
      await download(file, target, { signal, onBytes }).catch((cause) => {
        signal.throwIfAborted();
        this.#failure = { at: Date.now(), error: downloadFailure(file, target, cause) };
        throw this.#failure.error;
      });
      onBytes(file.bytes);
      this.#checked.set(names[index], target);
    }
  }

  #requireRoom(files: HubFile[]): void {
    const folder = privateFolder(this.home, "models");
    const needed = files.reduce((sum, file) => sum + file.bytes - sizeOf(`${this.#cachePath(file)}.part`), 0);
    const { bavail, bsize } = statfsSync(folder);
    if (needed <= bavail * bsize) return;
    throw new Error(
      `The models need ${megabytes(needed)} MB in ${folder}, and its disk has ${Math.floor(bavail * bsize / 1e6)} MB ` +
        "free. Make room, or put them on another disk and name that folder in LIGHTHAND_MODELS.",
    );
  }
}

function downloadFailure(file: HubFile, target: string, cause: Error & { code?: string }): Error {
  const advice = cause.code === "ENOSPC"
    ? `the disk of ${target} is full. Make room and ask again, and it goes on from where it stopped.`
    : `${cause.message}. Try again when online, set HF_ENDPOINT to a mirror, or save the file as ` +
      `${placeOf(file)} in a folder and name that in LIGHTHAND_MODELS.`;
  return new Error(`Cannot download ${hubUrl(file)} (${megabytes(file.bytes)} MB): ${advice}`, { cause });
}
