import { basename, dirname, extname, join } from "node:path";
import type { Catalog } from "../catalog/catalog.ts";
import { fold } from "../catalog/tree_path.ts";
import { isMediaName, PHOTO_EXTENSIONS } from "../image/file_names.ts";
import { callerPath } from "./caller_path.ts";
import type { Conflict } from "./conflict.ts";
import { isTaken, realLocation } from "./disk.ts";
import { FolderNames } from "./folder_names.ts";
import { isCompanionName } from "./shot_names.ts";
import { shortSidecar } from "./sidecar_names.ts";
import { strayOriginalTest } from "./stray_originals.ts";
import { type Content, NAME_TAKEN, writeWhole } from "./whole_file.ts";

/** Where an output file goes, with its sidecar if it is to have one. */
export interface Place {
  path: string;
  sidecar?: string;
}

/** `IMG.xmp` or `IMG.jpg.xmp`. */
export type SidecarForm = "short" | "long";

const LIBRARY_FILE = /^(library\.db(-\w+)?|catalog\.(lock|pid))$/i;

/** Writes one file under export's `conflict` rules. Returns the path written, or undefined if it was skipped. */
export async function writeOutputFile(
  catalog: Catalog,
  path: string,
  bytes: Uint8Array,
  conflict: Conflict = "unique",
): Promise<string | undefined> {
  const places = await outputPlaces(catalog, conflict, [callerPath(path)]);
  const place = await places.choose(callerPath(path));
  return place && (await places.write(place, bytes))?.path;
}

/** Places in the folders of `wanted` that also spare the originals which the catalog knows by another path. */
export async function outputPlaces(
  catalog: Catalog,
  conflict: Conflict,
  wanted: string[],
  { allowCopies = false } = {},
): Promise<OutputPlaces> {
  if (conflict !== "overwrite") return new OutputPlaces(catalog, conflict);
  const isStray = await strayOriginalTest(catalog, wanted, allowCopies);
  const originalsAmong = async (paths: string[]): Promise<string[]> => {
    const originals = await catalog.originalsAmong(paths);
    for (const path of paths) if (await isStray(path)) originals.push(path);
    return originals;
  };
  return new OutputPlaces({ originalsAmong }, conflict);
}

/** Finds places for the files of one command. None is an original or its sidecar, and no two are the same. */
export class OutputPlaces {
  readonly #names = new FolderNames();
  readonly #claimed = new Set<string>();

  constructor(readonly catalog: Pick<Catalog, "originalsAmong">, readonly conflict: Conflict) {}

  /** Undefined if the file is to be skipped. */
  async choose(wanted: string, form?: SidecarForm): Promise<Place | undefined> {
    const [folder, extension] = [dirname(wanted), extname(wanted)];
    for (const stem of this.#names.candidates(folder, basename(wanted, extension))) {
      const path = join(folder, stem + extension);
      const sidecar = form && (form === "long" ? `${path}.xmp` : shortSidecar(path));
      const paths = sidecar ? [path, sidecar] : [path];
      if (paths.some((it) => this.#claimed.has(fold(it)))) continue;
      const guarded = await this.#guarded(paths);
      if (guarded && this.conflict === "overwrite") {
        const owner = LIBRARY_FILE.test(basename(guarded)) ? "a library" : "an original photo";
        throw new Error(`${guarded} belongs to ${owner}, and is never overwritten. Choose another name.`);
      }
      const taken = guarded || paths.some((it) => this.#names.find(it));
      if (taken && this.conflict === "unique") continue;
      for (const it of paths) this.#claimed.add(fold(it));
      if (taken && this.conflict === "skip") return undefined;
      return { path: this.#names.find(path) ?? path, sidecar: sidecar && (this.#names.find(sidecar) ?? sidecar) };
    }
  }

  /** Returns where it went: another place, or none, if the name was taken after it was chosen. */
  async write(place: Place, content: Content, sidecarContent?: Content): Promise<Place | undefined> {
    const replace = this.conflict === "overwrite";
    const guarded = replace && await this.#guarded(place.sidecar ? [place.path, place.sidecar] : [place.path]);
    if (guarded) throw new Error(`${guarded} has just been imported, and is never overwritten.`);
    this.#names.sweep(dirname(place.path));
    try {
      await writeWhole(place.path, content, { replace });
    } catch (error) {
      if (replace || !(error as Error).message.endsWith(NAME_TAKEN)) throw error;
      if (this.conflict === "skip") return undefined;
      const form = place.sidecar === undefined ? undefined : place.sidecar === `${place.path}.xmp` ? "long" : "short";
      return await this.write((await this.choose(place.path, form))!, content, sidecarContent);
    }
    if (!place.sidecar || !sidecarContent) return { path: place.path };
    await writeWhole(place.sidecar, sidecarContent, { replace });
    return place;
  }

  /** The first of the paths that is an original, a companion of one, or part of a library. */
  async #guarded(paths: string[]): Promise<string | undefined> {
    for (const path of paths) {
      if (LIBRARY_FILE.test(basename(path)) && isTaken(path)) return path;
      const owners = [path, this.#names.find(path) ?? path, ...isCompanionName(path) ? this.#ownersOf(path) : []];
      const spellings = owners.flatMap((it) => [it, realLocation(it), join(realLocation(dirname(it)), basename(it))]);
      if (spellings.length > 0 && (await this.catalog.originalsAmong([...new Set(spellings)])).length > 0) return path;
    }
  }

  #ownersOf(sidecar: string): string[] {
    const photo = sidecar.slice(0, -extname(sidecar).length);
    if (isMediaName(photo)) return [photo];
    // A sidecar may be all that is left of a missing photo.
    const absent = this.#names.find(sidecar) ? PHOTO_EXTENSIONS.flatMap((it) => [it, it.toUpperCase()]) : [];
    return [...this.#names.sharingStem(sidecar).filter(isMediaName), ...absent.map((it) => `${photo}.${it}`)];
  }
}
