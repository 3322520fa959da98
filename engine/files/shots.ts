/**
 * A shot is all the files that one press of the shutter led to: the photos in a folder that share a stem, such as a raw
 * and its JPEG, and their companions, such as sidecars and a Live Photo's video. Programs pair these files by name, so
 * they are copied, moved and renamed together. A video that shares its stem with no photo is a shot of its own.
 */
import { statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { fold } from "../catalog/tree_path.ts";
import { extensionOf, isPhotoName, isRawName, isVideoName, RAW_EXTENSIONS } from "../image/file_names.ts";
import { localMs } from "../metadata/capture_time.ts";
import { decodePacket } from "../metadata/xmp/decode_packet.ts";
import type { FolderNames } from "./folder_names.ts";
import { isCompanionName, isRecordingName, shotKey, type ShotName, shotNames, stemOf } from "./shot_names.ts";

/** Far above any real sidecar, brush strokes and all. */
const MAX_SIDECAR_BYTES = 32 << 20;
/** What cameras save beside a raw. */
const CAMERA_PICTURES = ["jpg", "jpeg", "jpe", "heic", "heif", "hif"];
/** Takeout cuts a photo's name here to make that of its JSON. */
const TAKEOUT_NAME_LENGTH = 46;

/** Photos by shot. Names that differ only in case, such as `img.jpg` and `IMG.JPG`, are separate shots. */
export function groupShots<File extends { path: string }>(files: File[]): File[][] {
  return [...Map.groupBy(files, ({ path }) => shotKey(path)).values()].flatMap((shot) =>
    new Set(shot.map(({ path }) => extensionOf(path))).size === shot.length ? [shot] : shot.map((file) => [file])
  );
}

/** Of files that share a stem, those that are catalogued: the photos or, if there are none, the videos. */
function mainFiles(family: string[]): string[] {
  return family.filter(family.some(isPhotoName) ? isPhotoName : isVideoName);
}

/** The photos of a photo's shot, itself first. */
export function photosOfShot(photo: string, names: FolderNames): string[] {
  const others = mainFiles([photo, ...names.sharingStem(photo)]).filter((path) => path !== photo);
  return groupShots([photo, ...others].map((path) => ({ path })))[0].map(({ path }) => path);
}

/**
 * Of catalogued photos that share a stem, those that are one picture with `photo`: a raw, first, and the JPEG or HEIC
 * that the camera saved with it. A file of that name that was taken at another time is another picture.
 */
export function rawWithItsJpeg<Photo extends { path: string; cameraTime?: string }>(
  photo: Photo,
  others: Photo[],
): Photo[] {
  const isRaw = ({ path }: Photo): boolean => isRawName(path);
  const isFromCamera = (it: Photo): boolean => isRaw(it) || CAMERA_PICTURES.includes(extensionOf(it.path));
  const isSameMoment = ({ cameraTime }: Photo): boolean =>
    !cameraTime || !photo.cameraTime || Math.abs(localMs(cameraTime) - localMs(photo.cameraTime)) <= 1000;
  const [shot] = groupShots([photo, ...others.filter((it) => isFromCamera(it) && isSameMoment(it))]);
  if (!isFromCamera(photo) || !shot.some(isRaw)) return [photo];
  return shot.toSorted((a, b) => sidecarClaim(a.path) - sidecarClaim(b.path) || (a.path < b.path ? -1 : 1));
}

/** Every file of a photo's shot, the photo first. */
export function filesOfShot(photo: string, names: FolderNames): string[] {
  return photosOfShot(photo, names).flatMap((path) => [path, ...companionsOf(path, names)]);
}

/** The companions that go with this photo rather than with another of its shot. */
export function companionsOf(photo: string, names: FolderNames): string[] {
  const family = [photo, ...names.sharingStem(photo)];
  const main = [photo, ...mainFiles(family)];
  const owned = family.filter((path) => isCompanionName(path) && !main.includes(path)).filter((companion) => {
    let owner = subjectOf(companion, family);
    // A video's sidecar goes where the video goes.
    if (owner && isRecordingName(owner) && !main.includes(owner)) owner = subjectOf(owner, family);
    return owner === photo && !statSync(companion, { throwIfNoEntry: false })?.isDirectory();
  });
  const cut = takeoutNameIfCut(photo);
  const json = cut && names.find(cut);
  return json && !owned.includes(json) ? [...owned, json] : owned;
}

/** The file that a companion describes, among those of `family`, whose first is a photo. */
export function subjectOf(companion: string, family: string[]): string | undefined {
  const { stem, describes } = nameInShot(companion, family[0])!;
  if (describes) {
    const named = join(dirname(companion), stem + describes);
    return family.find((path) => path === named) ?? family.find((path) => fold(path) === fold(named));
  }
  const photos = mainFiles(family);
  // On a disk that minds case, `img.jpg` and `IMG.JPG` can each have their own.
  const exact = photos.filter((photo) => stemOf(photo) === stem);
  const claimants = (exact.length > 0 ? exact : photos).toSorted((a, b) =>
    sidecarClaim(a) - sidecarClaim(b) || (a < b ? -1 : 1)
  );
  // A Live Photo's video belongs to the finished picture, not to a raw beside it.
  if (isVideoName(companion) || extensionOf(companion) === "mp") return claimants.at(-1);
  const declared = declaredExtension(companion);
  const named = [...claimants, ...family].find((path) => extensionOf(path) === declared);
  // A raw's edits suit the DNG that it became, but not the JPEG that it left behind.
  const orphan = RAW_EXTENSIONS.includes(declared!) && !isRawName(claimants[0]);
  return named ?? (orphan ? undefined : claimants[0]);
}

/** The lowest has the first claim to `IMG.xmp`. Lightroom keeps sidecars for camera raws alone. */
export function sidecarClaim(photo: string): number {
  const extension = extensionOf(photo);
  return extension === "dng" ? 1 : RAW_EXTENSIONS.includes(extension) ? 0 : 2;
}

/** Where a file of `photo`'s shot goes when that photo goes to `renamed`. */
export function followPhoto(file: string, photo: string, renamed: string): string {
  if (file === photo) return renamed;
  const [folder, stem] = [dirname(renamed), stemOf(renamed)];
  if (stem === stemOf(photo)) return join(folder, basename(file));
  const name = nameInShot(file, photo);
  // Takeout's cut name fits no reading, and `IMG.CR2.xmp` would not be read as the sidecar of `IMG.CR2.jpg`.
  const needsLongForm = !name || (!name.describes && !isPhotoName(file) && isPhotoName(stem));
  return needsLongForm ? renamed + extname(file) : join(folder, name.withStem(stem));
}

export function readSidecar(path: string): Uint8Array {
  if (Deno.statSync(path).size > MAX_SIDECAR_BYTES) throw new Error("it is larger than 32 MB.");
  return Deno.readFileSync(path);
}

/** The reading of a file's name that puts it in a photo's shot. */
export function nameInShot(file: string, photo: string): ShotName | undefined {
  return shotNames(file).find(({ stem }) => fold(stem) === fold(stemOf(photo)));
}

function takeoutNameIfCut(photo: string): string | undefined {
  const name = basename(photo);
  if (name.length <= TAKEOUT_NAME_LENGTH) return undefined;
  return join(dirname(photo), `${name.slice(0, TAKEOUT_NAME_LENGTH)}.json`);
}

function declaredExtension(sidecar: string): string | undefined {
  if (extensionOf(sidecar) !== "xmp") return undefined;
  try {
    const text = decodePacket(readSidecar(sidecar), "sidecar");
    return /:SidecarForExtension\s*(?:=\s*["']|>)\s*(\w+)/.exec(text)?.[1].toLowerCase();
  } catch {
    // Whoever reads it for its values reports the fault.
  }
}
