import { join, sep } from "node:path";
import { yieldToServer } from "../../catalog/batches.ts";
import type { FileSize } from "../../catalog/photo.ts";
import {
  extensionOf,
  isMediaName,
  isPhotoName,
  isVideoName,
  PHOTO_EXTENSIONS,
  VIDEO_EXTENSIONS,
} from "../../image/file_names.ts";
import { callerPath } from "../caller_path.ts";
import { reasonOf } from "../disk.ts";
import { FolderNames, NAME_ORDER } from "../folder_names.ts";
import { isSidecarName } from "../shot_names.ts";
import type { Failure } from "./report.ts";

/** Hidden files, and what systems, NAS boxes and photo programs keep beside photos. */
const CLUTTER = [
  /^(@eaDir|@Recycle|#recycle|#snapshot|\$RECYCLE\.BIN|System Volume Information|lost\+found|__MACOSX)$/i,
  /^\.|^(Thumbs\.db|desktop\.ini)$|\.(lrdata|lhdata)$/i,
];
/** Photos, iPhoto, Aperture, Lightroom, Capture One, iMovie and Final Cut own every file in these, previews and all. */
const LIBRARY = /\.((migrated)?(photos?|ap)library|lrlibrary|cocatalog|imovielibrary|fcpbundle)$/i;

export interface FoundFile extends FileSize {
  /** Reached through a link, so the file itself lies outside what the user named. */
  linked: boolean;
  /** The innermost of the named files and folders that led to it. */
  namedPath: string;
  /** The file's date in milliseconds. */
  modified: number;
}

interface Scan {
  /** Real paths, each once, in the order of their names. */
  files: FoundFile[];
  failed: Failure[];
  /** The files that are neither photos nor sidecars. */
  others: string[];
  /** Other programs' libraries, which are entered only when named. */
  libraries: string[];
}

export function inOtherLibrary(path: string): boolean {
  return path.split(sep).some((name) => LIBRARY.test(name));
}

/** Finds the photos in files and folders, and in all folders below. */
export async function scan(
  paths: string[],
  signal: AbortSignal,
  moreExtensions: readonly string[] = [],
): Promise<Scan> {
  const result: Scan = { files: [], failed: [], others: [], libraries: [] };
  const seen = new Set<string>();
  const links: { link: string; namedPath: string }[] = [];
  /** The real paths of what was named, with whether each is a file behind a link. */
  const named = new Map<string, boolean>();
  const fail = (path: string, error: unknown): void => void result.failed.push({ path, reason: reasonOf(error) });

  const names = new FolderNames();
  const isLoneVideo = (path: string): boolean => isVideoName(path) && !names.sharingStem(path).some(isPhotoName);

  const visit = async (path: string, linked: boolean, outer: string): Promise<void> => {
    if (seen.has(path)) return;
    seen.add(path);
    const namedPath = named.has(path) ? path : outer;
    await yieldToServer();
    signal.throwIfAborted();
    try {
      const { isDirectory, isFile, size, mtime } = Deno.statSync(path);
      if (isDirectory) {
        const entries = [...Deno.readDirSync(path)].filter(({ name }) => !CLUTTER.some((it) => it.test(name)));
        for (const { name, isSymlink } of entries.sort((a, b) => NAME_ORDER.compare(a.name, b.name))) {
          if (LIBRARY.test(name)) result.libraries.push(join(path, name));
          else if (isSymlink) links.push({ link: join(path, name), namedPath });
          else await visit(join(path, name), linked, namedPath);
        }
      } else if (isFile && (isPhotoName(path) || isLoneVideo(path) || moreExtensions.includes(extensionOf(path)))) {
        result.files.push({ path, bytes: size, modified: Number(mtime), linked, namedPath });
      } else if (isSidecarName(path) && !named.has(path)) return;
      else if (named.has(path)) {
        if (isVideoName(path)) throw new Error("It goes with the photo of the same name. Import that, and it follows.");
        const known = [...PHOTO_EXTENSIONS, ...VIDEO_EXTENSIONS, ...moreExtensions].join(", ");
        throw new Error(`It is not a photo or video that Lighthand reads (${known}).`);
      } else result.others.push(path);
    } catch (error) {
      signal.throwIfAborted();
      fail(path, path.includes("\uFFFD") ? "Its name is not UTF-8. Rename it, and import it again." : error);
    }
  };

  for (const path of paths.map(callerPath)) {
    const real = await Deno.realPath(path).catch((error) => fail(path, error));
    if (real && !named.has(real)) named.set(real, Deno.lstatSync(path).isSymlink && !Deno.statSync(real).isDirectory);
  }
  for (const [path, linked] of named) await visit(path, linked, path);
  // Links come last, so that a file that is also there in person counts as such.
  for (const { link, namedPath } of links) {
    const real = await Deno.realPath(link).catch((error) => isMediaName(link) ? fail(link, error) : undefined);
    if (real && !link.startsWith(join(real, "/"))) await visit(real, true, namedPath);
  }
  return result;
}
