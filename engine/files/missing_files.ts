/** Matches missing photos with the files that have turned up. */
import { basename, sep } from "node:path";
import type { FileSize, PhotoDetails } from "../catalog/photo.ts";
import type { Task } from "../catalog/task.ts";
import { fold } from "../catalog/tree_path.ts";
import { readPhotoInfo } from "../metadata/photo_info.ts";
import { yieldToServer } from "../catalog/batches.ts";
import { fingerprintOf } from "./fingerprints.ts";
import type { KnownFiles } from "./known_files.ts";
import { nameAndSize } from "./name_and_size.ts";

/** Another program that writes metadata into a file changes its size by less than this. Encoding it anew does not. */
const METADATA_BYTES = 64 << 10;

type Sized = { path: string; bytes?: number };
type MatchKey = (file: Sized) => string;
/** What a file and its photo have in common, whatever their names. */
type Traits = Partial<Pick<PhotoDetails, "fileType" | "width" | "height" | "captured" | "bytes">>;
type Candidate = { path: string; key: string };

export const nameOf: MatchKey = ({ path }) => fold(basename(path));
const sizeOf: MatchKey = ({ bytes }) => `${bytes}`;

export function nearInSize(a: Sized, b: Sized): boolean {
  return Math.abs(a.bytes! - b.bytes!) <= METADATA_BYTES;
}

/** A search for some photos' files. Each file and each photo is matched once at most, and never by a guess. */
export class FileSearch {
  /** The photos that were found, by their files' paths. */
  readonly found = new Map<string, PhotoDetails>();
  /** The other photos, with the files that may be theirs if several fit equally well. */
  readonly unsure: Map<PhotoDetails, string[] | undefined>;
  readonly #known: KnownFiles;
  readonly #task: Task;

  constructor(photos: PhotoDetails[], known: KnownFiles, task: Task) {
    this.unsure = new Map(photos.map((photo) => [photo, undefined]));
    this.#known = known;
    this.#task = task;
  }

  /** Finds files that can hardly be anything else: unchanged ones, and those with only their metadata changed. */
  async findCertain(files: FileSize[]): Promise<void> {
    await this.#findUnchanged(files);
    // Without a capture time, a fingerprint that differs is all that there is to go by.
    const photos = this.#waiting().filter((photo) => photo.captured || !this.#known.originalOf(photo.id));
    await this.#findBy(nameAndSize, photos, files);
    await this.#findBy(nameOf, photos, files, (photo, file) => nearInSize(photo, file) && !this.#known.isExport(file));
  }

  /** Goes on to weaker evidence, for files that the user has pointed to. A burst's frames can share a size in bytes. */
  async findLikely(files: FileSize[]): Promise<void> {
    await this.#findUnchanged(files);
    await this.#findBy(nameAndSize, this.#waiting(), files);
    await this.#findBy(sizeOf, this.#waiting().filter(({ id }) => !this.#known.originalOf(id)), files);
    await this.#findBy(nameOf, this.#waiting(), files, (_, file) => !this.#known.isExport(file));
  }

  #waiting(): PhotoDetails[] {
    return [...this.unsure].flatMap(([photo, rivals]) => rivals ? [] : [photo]);
  }

  #match(photo: PhotoDetails, path: string): void {
    this.found.set(path, photo);
    this.unsure.delete(photo);
  }

  async #findUnchanged(files: FileSize[]): Promise<void> {
    const noted = this.#waiting().map((photo) => ({ photo, fingerprint: this.#known.originalOf(photo.id) }));
    const sizes = new Set(noted.map(({ fingerprint }) => fingerprint?.bytes));
    const byDigest = new Map<string | undefined, string[]>();
    for (const { path } of files.filter(({ bytes }) => sizes.has(bytes))) {
      await this.#pause();
      const digest = fingerprintOf(path)?.digest;
      if (digest) byDigest.set(digest, [...byDigest.get(digest) ?? [], path]);
    }
    for (const { photo, fingerprint } of noted) {
      const copies = byDigest.get(fingerprint?.digest)?.filter((path) => !this.found.has(path)) ?? [];
      const [best] = copies.toSorted((a, b) => sharedEnding(b, photo.path) - sharedEnding(a, photo.path));
      if (best) this.#match(photo, best);
    }
  }

  /** Matches a file and a photo that have the same key and the same traits, if each fits no other. */
  async #findBy(
    matchKey: MatchKey,
    photos: PhotoDetails[],
    files: FileSize[],
    allows = (_photo: PhotoDetails, _file: FileSize): boolean => true,
  ): Promise<void> {
    const waiting = (): PhotoDetails[] => photos.filter((photo) => this.unsure.has(photo) && !this.unsure.get(photo));
    const wanted = Map.groupBy(waiting(), matchKey);
    const candidates: Candidate[] = [];
    for (const file of files) {
      if (this.found.has(file.path) || !wanted.get(matchKey(file))?.some((photo) => allows(photo, file))) continue;
      await this.#pause();
      for (const traits of await traitsOf(file)) {
        candidates.push({ path: file.path, key: `${matchKey(file)} ${traits}` });
      }
    }
    // Those whose folders end most alike come first.
    const deepest = waiting().reduce((most, { path }) => Math.max(most, path.split(sep).length), 0);
    for (let depth = deepest - 1; depth >= 0 && candidates.length > 0; depth--) {
      await yieldToServer();
      const above = (path: string): string => fold(path.split(sep).slice(-1 - depth, -1).join(sep));
      const unused = candidates.filter(({ path }) => !this.found.has(path));
      const groups = Map.groupBy(unused, ({ path, key }) => `${key} ${above(path)}`);
      const fitting = (photo: PhotoDetails): Candidate[] | undefined =>
        possibleTraits(photo).map((traits) => groups.get(`${matchKey(photo)} ${traits} ${above(photo.path)}`)).find(
          Boolean,
        );
      for (const [group, claimants] of Map.groupBy(waiting(), fitting)) {
        const paths = group?.map(({ path }) => path);
        if (paths && claimants.length === 1 && areCopies(paths)) this.#match(claimants[0], paths[0]);
        else for (const photo of claimants) this.unsure.set(photo, paths);
      }
    }
  }

  async #pause(): Promise<void> {
    await yieldToServer();
    this.#task.signal.throwIfAborted();
    this.#task.progress(this.found.size, this.found.size + this.unsure.size);
  }
}

/** Whether a file that the user says is a photo's can be: it has its kind, its size in pixels and its capture time. */
export async function canBeFileOf(photo: PhotoDetails, file: FileSize): Promise<boolean> {
  // One without a date need not have the same size in bytes.
  const traits = await traitsOf({ ...file, bytes: photo.captured ? file.bytes : photo.bytes! });
  return possibleTraits(photo).some((it) => traits.includes(it));
}

function areCopies(paths: string[]): boolean {
  return paths.length === 1 || new Set(paths.map((path) => fingerprintOf(path)?.digest ?? path)).size === 1;
}

/** How many names two paths share, counting from the file's own. */
function sharedEnding(a: string, b: string): number {
  const [first, second] = [a, b].map((path) => fold(path).split(sep).reverse());
  const differing = first.findIndex((name, depth) => name !== second[depth]);
  return differing < 0 ? first.length : differing;
}

/** Without a capture time, only the size in bytes tells a photo from another of the same name. */
function describe({ fileType, width, height, captured, bytes }: Traits): string {
  // Lightroom gives a raw a few pixels less than LibRaw does, so a raw's size in pixels does not count.
  const kind = fileType === "raw" || fileType === "dng" ? "raw" : `${width} ${height}`;
  return `${kind} ${captured ?? bytes}`;
}

/** The catalog may lack a date that the photo's file has, if the date could not be read at import. */
const undated = (traits: Traits): string => `undated ${describe({ ...traits, captured: undefined })}`;

async function traitsOf({ path, bytes }: FileSize): Promise<string[]> {
  const info = await readPhotoInfo(path).catch(() => undefined);
  const traits = { ...info, captured: info?.cameraTime, bytes };
  return [describe(traits), undated(traits)];
}

/** A capture time that came from XMP is not in the header. */
function possibleTraits(photo: PhotoDetails): string[] {
  const captured = photo.cameraTime ?? photo.captured;
  return captured ? [describe({ ...photo, captured }), describe({ ...photo, captured: undefined })] : [undated(photo)];
}
