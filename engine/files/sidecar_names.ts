import { dirname, join } from "node:path";
import { extensionOf, isPhotoName, isRawName } from "../image/file_names.ts";
import type { FolderNames } from "./folder_names.ts";
import { stemOf } from "./shot_names.ts";
import { nameInShot, sidecarClaim, subjectOf } from "./shots.ts";

/** A photo's XMP sidecars that exist: `IMG.CR2.xmp`, and `IMG.xmp` unless that is another file's. */
export function sidecarsOf(photo: string, names: FolderNames): string[] {
  const family = names.sharingStem(photo);
  return family.filter((path) =>
    extensionOf(path) === "xmp" && !nameInShot(path, photo)!.versionUnless &&
    subjectOf(path, [photo, ...family]) === photo
  );
}

/** Where to save a photo's metadata: every sidecar it has, and for a raw always the one that Lightroom reads. */
export function sidecarsToWrite(photo: string, names: FolderNames): string[] {
  const owned = sidecarsOf(photo, names);
  const short = shortSidecar(photo);
  const rivals = names.sharingStem(photo).filter((path) => isPhotoName(path) && path !== photo);
  const free = !names.find(short) && rivals.every((rival) => sidecarClaim(photo) < sidecarClaim(rival));
  if (free && (owned.length === 0 || isRawName(photo))) return [...owned, short];
  return owned.length > 0 ? owned : [`${photo}.xmp`];
}

/** `IMG.xmp`. `IMG.CR2.jpg` has only the long form, since its short one would be the sidecar of `IMG.CR2`. */
export function shortSidecar(photo: string): string {
  return (isPhotoName(stemOf(photo)) ? photo : join(dirname(photo), stemOf(photo))) + ".xmp";
}
