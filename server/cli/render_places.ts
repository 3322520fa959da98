import type { OutputOptions } from "../../engine/develop/output_options.ts";
import { inodeOf, isTaken, realLocation, sameFile } from "../../engine/files/disk.ts";
import { isRenderedByLighthand, mayBeFromCamera } from "../../engine/files/file_origin.ts";
import { fingerprintOf } from "../../engine/files/fingerprints.ts";
import { FolderNames } from "../../engine/files/folder_names.ts";
import type { Conflict } from "../../engine/files/conflict.ts";
import { OutputPlaces } from "../../engine/files/output_file.ts";
import { shotKey } from "../../engine/files/shot_names.ts";

/**
 * Where `render` may write. It has no catalog to say which files are originals. So it never replaces the photo or a
 * camera's file of the same shot and, unless `conflict` is given, nothing else that a camera may have made.
 */
export function renderPlaces(
  source: string,
  target: string,
  options: OutputOptions,
  conflict?: Conflict,
): OutputPlaces {
  const copies = options.format === "original";
  // An exported original has the photo's name, size and date, and replacing it by the same bytes loses nothing.
  const isSource = (path: string): boolean => sameFile(path, source) && (!copies || inodeOf(path) === inodeOf(source));
  const isCopy = (path: string): boolean => copies && fingerprintOf(path)?.digest === fingerprintOf(source)?.digest;
  const isSpared = (path: string): boolean => {
    if (!isTaken(path) || isCopy(path)) return false;
    const sameShot = shotKey(realLocation(path)) === shotKey(realLocation(source));
    if (conflict) return sameShot && mayBeFromCamera(path);
    // Without metadata, an earlier output cannot say that it is ours.
    return mayBeFromCamera(path) || (sameShot && options.metadata !== "none" && !isRenderedByLighthand(path));
  };

  const existing = new FolderNames().find(target) ?? target;
  if (isSource(existing)) {
    throw new Error(`${target} is the photo itself, or has its name, size and date, so it is never replaced.`);
  }
  if ((conflict ?? "overwrite") === "overwrite" && isSpared(existing)) {
    throw new Error(`${existing} may be a camera's own file, so it is not replaced. Choose another name.`);
  }
  const originalsAmong = (paths: string[]): Promise<string[]> =>
    Promise.resolve(paths.filter((path) => isSource(path) || isSpared(path)));
  return new OutputPlaces({ originalsAmong }, conflict ?? "overwrite");
}
