import { basename, dirname, extname, join } from "node:path";
import { fold } from "../catalog/tree_path.ts";
import { decodeText } from "../metadata/decode_text.ts";
import { RAW_EXTENSIONS } from "../image/file_info.ts";
import { extensionOf, type FolderNames, isPhotoName, isSidecarName, stemOf } from "./folder_names.ts";

/** Far above any real sidecar, brush strokes and all. */
const MAX_SIDECAR_BYTES = 32 << 20;

/** A photo's XMP sidecars that exist: `IMG.CR2.xmp`, and `IMG.xmp` unless that is another file's. */
export function sidecarsOf(photo: string, names: FolderNames): string[] {
  return companionsOf(photo, names).filter((path) => extensionOf(path) === "xmp");
}

/** Every program's sidecars of a photo. They find it by name, so they go wherever it goes. */
export function companionsOf(photo: string, names: FolderNames): string[] {
  const family = names.sharingStem(photo);
  return family.filter((path) => isSidecarName(path) && ownerOf(path, [photo, ...family]) === photo);
}

/** Where to save a photo's metadata: every sidecar it has, and for a raw always the one that Lightroom reads. */
export function sidecarsToWrite(photo: string, names: FolderNames): string[] {
  const owned = sidecarsOf(photo, names);
  const short = shortSidecar(photo);
  const rivals = names.sharingStem(photo).filter((path) => isPhotoName(path) && path !== photo);
  const free = !names.find(short) && rivals.every((rival) => precedence(photo) < precedence(rival));
  if (free && (owned.length === 0 || RAW_EXTENSIONS.includes(extensionOf(photo)))) return [...owned, short];
  return owned.length > 0 ? owned : [`${photo}.xmp`];
}

/** The name that a photo's sidecar takes when the photo is called `renamed`. */
export function followPhoto(sidecar: string, renamed: string): string {
  return isLongForm(sidecar) ? renamed + extname(sidecar) : shortSidecar(renamed, extname(sidecar));
}

/** `IMG.xmp`. `IMG.CR2.jpg` has only the long form, since its short one would be the sidecar of `IMG.CR2`. */
export function shortSidecar(photo: string, extension = ".xmp"): string {
  return (isPhotoName(stemOf(photo)) ? photo : join(dirname(photo), stemOf(photo))) + extension;
}

export function readSidecar(path: string): Uint8Array {
  if (Deno.statSync(path).size > MAX_SIDECAR_BYTES) throw new Error("it is larger than 32 MB.");
  return Deno.readFileSync(path);
}

function isLongForm(sidecar: string): boolean {
  return isPhotoName(basename(sidecar, extname(sidecar)));
}

function ownerOf(sidecar: string, family: string[]): string | undefined {
  const photos = family.filter(isPhotoName);
  const base = sidecar.slice(0, -extname(sidecar).length);
  if (isLongForm(sidecar)) return photos.find((it) => it === base) ?? photos.find((it) => fold(it) === fold(base));
  // On a disk that minds case, `img.jpg` and `IMG.JPG` can each have their own.
  const exact = photos.filter((photo) => stemOf(photo) === stemOf(sidecar));
  const claimants = (exact.length > 0 ? exact : photos).toSorted((a, b) =>
    precedence(a) - precedence(b) || (a < b ? -1 : 1)
  );
  const declared = declaredExtension(sidecar);
  const named = [...claimants, ...family].find((path) => extensionOf(path) === declared);
  // A raw's edits suit the DNG that it became, but not the JPEG that it left behind.
  const orphan = RAW_EXTENSIONS.includes(declared!) && !RAW_EXTENSIONS.includes(extensionOf(claimants[0]));
  return named ?? (orphan ? undefined : claimants[0]);
}

/** Lightroom keeps sidecars for camera raws alone, so those have the first claim. */
function precedence(photo: string): number {
  const extension = extensionOf(photo);
  return extension === "dng" ? 1 : RAW_EXTENSIONS.includes(extension) ? 0 : 2;
}

function declaredExtension(sidecar: string): string | undefined {
  if (extensionOf(sidecar) !== "xmp") return undefined;
  try {
    const text = decodeText(readSidecar(sidecar));
    return /:SidecarForExtension\s*(?:=\s*["']|>)\s*(\w+)/.exec(text)?.[1].toLowerCase();
  } catch {
    // Whoever reads it for its values reports the fault.
  }
}
