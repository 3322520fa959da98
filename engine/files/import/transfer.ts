import { dirname, extname, join } from "node:path";
import { yieldToServer } from "../../catalog/batches.ts";
import { extensionOf, isMediaName } from "../../image/file_names.ts";
import type { CaptureTime } from "../../metadata/capture_time.ts";
import { isTaken, realLocation, reasonOf, sameContent, stampOf } from "../disk.ts";
import { FolderNames } from "../folder_names.ts";
import { jsonFilesOf, type PhotoFile, readPhotoFile } from "../photo_file.ts";
import { inSeqOrder } from "../seq_order.ts";
import { shotKey } from "../shot_names.ts";
import { companionsOf, followPhoto } from "../shots.ts";
import { type Template, type TemplateValues, withoutExtension } from "../templates.ts";
import { writeWhole } from "../whole_file.ts";
import type { NewFile } from "./new_files.ts";
import type { ImportReport } from "./report.ts";
import { inOtherLibrary } from "./scan.ts";

/** Where copied and moved files go. */
export interface Filing {
  destination: string;
  folders: Template;
  name: Template;
  /** Whether one of the templates has a `{seq}`. */
  numbered: boolean;
}

/** One photo on its way: the original first, then its companions. */
export interface Transfer {
  source: NewFile;
  /** A `shared` file belongs to another photo too, and is only copied. */
  files: { from: string; to: string; stamp: string; shared?: boolean; created?: boolean }[];
}

/** `file` is absent for a kind that only the host reads, such as Photoshop's. */
type ReadPhoto = { source: NewFile; file?: PhotoFile };

/** Chooses a place for each shot, and never one where it would replace a file or share its name with another shot. */
export class TransferPlanner {
  readonly #sources = new FolderNames();
  readonly #targets = new FolderNames();
  readonly #claimed = new Set<string>();
  readonly #seqs = new Map<NewFile[], number>();

  constructor(readonly filing: Filing, readonly originalsAmong: (paths: string[]) => Promise<string[]>) {}

  /** Gives each shot its `{seq}`. That takes every capture time, so it is done only if a template asks for it. */
  async number(shots: NewFile[][], signal: AbortSignal): Promise<void> {
    const times: (Partial<CaptureTime> & { path: string; shot: NewFile[] })[] = [];
    for (const shot of this.filing.numbered ? shots : []) {
      await yieldToServer();
      signal.throwIfAborted();
      // A file that cannot be read is reported when its turn comes.
      const photos = await this.#read(shot, () => {});
      if (photos.length === 0) continue;
      const { path, captured, subSecond, utcOffset } = templateValues(photos);
      times.push({ shot, path, captured, subSecond, utcOffset });
    }
    inSeqOrder(times).forEach(({ shot }, index) => this.#seqs.set(shot, index + 1));
  }

  async plan(shot: NewFile[], report: ImportReport): Promise<Transfer[]> {
    const photos = await this.#read(shot, (path, error) => report.fail(path, error));
    if (photos.length === 0) return [];
    const named = { ...templateValues(photos), seq: this.#seqs.get(shot) ?? 0 };
    const { path } = named;
    const folder = realLocation(join(this.filing.destination, ...this.filing.folders(named).filter(Boolean)));
    const isOwn = (extension: string): boolean => shot.some((file) => extensionOf(file.path) === extension);

    for (const stem of this.#targets.candidates(folder, withoutExtension(this.filing.name(named)[0], isOwn))) {
      const targets = photos.map(({ source }) => join(folder, stem + extname(source.path)));
      if (!await this.#isFree(targets, shot, this.#sources.sharingStem(path))) continue;
      this.#claimed.add(shotKey(targets[0]));
      return photos.map(({ source }, index) => ({ source, files: this.#filesOf(source.path, targets[index]) }));
    }
    return [];
  }

  /** Copies what is not there yet. A failure leaves none of this photo's copies behind. */
  async copy(transfer: Transfer): Promise<void> {
    try {
      for (const file of transfer.files) {
        this.#targets.sweep(dirname(file.to));
        if (this.#targets.find(file.to) && await sameContent(file.from, file.to)) continue;
        await writeWhole(file.to, { copyOf: file.from });
        file.created = true;
      }
    } catch (error) {
      await discardCopies(transfer);
      throw error;
    }
  }

  async #read(shot: NewFile[], onFailure: (path: string, error: unknown) => void): Promise<ReadPhoto[]> {
    const photos: ReadPhoto[] = [];
    for (const source of shot) {
      if (!isMediaName(source.path)) {
        photos.push({ source });
        continue;
      }
      await readPhotoFile(source.path, this.#sources)
        .then((file) => photos.push({ source, file }), (error) => onFailure(source.path, error));
    }
    return photos;
  }

  #filesOf(photo: string, target: string): Transfer["files"] {
    const own = [photo, ...companionsOf(photo, this.#sources)];
    // Takeout's edited copy takes its date and place from the JSON of the unedited photo.
    const shared = jsonFilesOf(photo, this.#sources).slice(0, 1).filter((json) => !own.includes(json) && isTaken(json));
    return [
      ...own.map((from) => ({ from, to: followPhoto(from, photo, target) })),
      ...shared.map((from) => ({ from, to: `${target}.json`, shared: true })),
    ].map((file) => ({ ...file, to: this.#targets.find(file.to) ?? file.to, stamp: stampOf(file.from) }));
  }

  /** A name may be in use by copies of this very shot: an import that was cut short, or its other half. */
  async #isFree(targets: string[], shot: NewFile[], family: string[]): Promise<boolean> {
    if (this.#claimed.has(shotKey(targets[0]))) return false;
    for (const present of this.#targets.sharingStem(targets[0])) {
      const alike = family.filter((own) => extensionOf(own) === extensionOf(present));
      const matches = await Promise.all(alike.map((own) => sameContent(own, present).catch(() => false)));
      if (!matches.includes(true)) return false;
    }
    // A missing photo's name stays its own.
    const absent = targets.filter((it) => !this.#targets.find(it) && !shot.some(({ missing }) => missing?.path === it));
    return (await this.originalsAmong(absent)).length === 0;
  }
}

/** What names a shot: its raw, or else its first file that we can read. */
function templateValues(photos: ReadPhoto[]): Omit<TemplateValues, "seq"> & Partial<CaptureTime> {
  const files = photos.flatMap(({ file }) => file ?? []);
  const main = files.find(({ info }) => info.raw) ?? files[0];
  return main ? { ...main.info, ...main.metadata.fields, path: main.path } : { path: photos[0].source.path };
}

export async function discardCopies({ files }: Transfer): Promise<void> {
  for (const { to, created } of files) if (created) await Deno.remove(to).catch(() => {});
}

/** The last step of a move, for a photo whose copy is in the catalog. Returns why it stays, if it does. */
export async function deleteSources(transfer: Transfer): Promise<string | undefined> {
  const [source, files] = [transfer.source, transfer.files.filter(({ shared }) => !shared)];
  if (source.linked) return "It was reached through a link, so it was copied and not deleted.";
  if (inOtherLibrary(source.path)) return "It is part of another program's library, so it was copied and not deleted.";
  if (files.some(({ from, to }) => from === to)) return "It is already in its place.";
  // Neither real paths nor inode numbers rule that out on network and FUSE disks.
  if (!files.every(({ created }) => created)) {
    return `${files[0].to} was there already, and could be this very file by another path.`;
  }
  try {
    if (files.some(({ from, stamp }) => stampOf(from) !== stamp)) return "It changed while it was being copied.";
    for (const { from } of files) await Deno.remove(from);
  } catch (error) {
    return `It was copied, but cannot be deleted: ${reasonOf(error)}`;
  }
}
