import { dirname, extname, join } from "node:path";
import { realLocation, reasonOf, sameContent, stampOf } from "../disk.ts";
import { extensionOf, FolderNames } from "../folder_names.ts";
import { type PhotoFile, readPhotoFile } from "../photo_file.ts";
import { shotKey } from "../shot_names.ts";
import { companionsOf, followPhoto } from "../shots.ts";
import { type Template, withoutExtension } from "../templates.ts";
import { writeWhole } from "../whole_file.ts";
import type { ImportReport } from "./report.ts";
import { type FoundFile, inOtherLibrary } from "./scan.ts";

/** Where copied and moved files go. */
export interface Filing {
  destination: string;
  folders: Template;
  name: Template;
}

/** One photo on its way: the original first, then its sidecars. */
export interface Transfer {
  source: FoundFile;
  files: { from: string; to: string; stamp: string; created?: boolean }[];
}

/** Chooses a place for each shot, and never one where it would replace a file or pair up with a stranger. */
export class TransferPlanner {
  readonly #sources = new FolderNames();
  readonly #targets = new FolderNames();
  readonly #claimed = new Set<string>();
  #seq = 0;

  constructor(readonly filing: Filing, readonly originalsAmong: (paths: string[]) => Promise<string[]>) {}

  async plan(shot: FoundFile[], report: ImportReport): Promise<Transfer[]> {
    const photos: { source: FoundFile; file: PhotoFile }[] = [];
    for (const source of shot) {
      await readPhotoFile(source.path, this.#sources)
        .then((file) => photos.push({ source, file }), (error) => report.fail(source.path, error));
    }
    if (photos.length === 0) return [];
    const { path, info, metadata } = (photos.find(({ file }) => file.info.raw) ?? photos[0]).file;
    const named = { ...info, ...metadata.fields, path, seq: ++this.#seq };
    const folder = realLocation(join(this.filing.destination, ...this.filing.folders(named).filter(Boolean)));
    const isOwn = (extension: string): boolean => shot.some((file) => extensionOf(file.path) === extension);

    for (const stem of this.#targets.candidates(folder, withoutExtension(this.filing.name(named)[0], isOwn))) {
      const targets = photos.map(({ source }) => join(folder, stem + extname(source.path)));
      if (!await this.#isFree(targets, this.#sources.sharingStem(path))) continue;
      this.#claimed.add(shotKey(targets[0]));
      return photos.map(({ source }, index) => ({
        source,
        files: [source.path, ...companionsOf(source.path, this.#sources)].map((from) => {
          const to = followPhoto(from, source.path, targets[index]);
          return { from, to: this.#targets.find(to) ?? to, stamp: stampOf(from) };
        }),
      }));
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

  /** A name may be in use by copies of this very shot: an import that was cut short, or its other half. */
  async #isFree(targets: string[], family: string[]): Promise<boolean> {
    if (this.#claimed.has(shotKey(targets[0]))) return false;
    for (const present of this.#targets.sharingStem(targets[0])) {
      const alike = family.filter((own) => extensionOf(own) === extensionOf(present));
      const verdicts = await Promise.all(alike.map((own) => sameContent(own, present).catch(() => false)));
      if (!verdicts.includes(true)) return false;
    }
    // A missing photo's name stays its own.
    const absent = targets.filter((target) => !this.#targets.find(target));
    return (await this.originalsAmong(absent)).length === 0;
  }
}

export async function discardCopies({ files }: Transfer): Promise<void> {
  for (const { to, created } of files) if (created) await Deno.remove(to).catch(() => {});
}

/** The last step of a move, for a photo whose copy is in the catalog. Returns why it stays, if it does. */
export async function deleteSources({ source, files }: Transfer): Promise<string | undefined> {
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
