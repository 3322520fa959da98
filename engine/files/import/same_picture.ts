import type { Catalog } from "../../catalog/catalog.ts";
import type { FileSize, OriginalFile } from "../../catalog/photo.ts";
import { isMediaName } from "../../image/file_names.ts";
import { readPhotoInfo } from "../../metadata/photo_info.ts";
import { type Fingerprint, fingerprintOf } from "../fingerprints.ts";
import type { KnownFiles } from "../known_files.ts";

/**
 * Throws if the file at a photo's path is another picture, as after a card was formatted and handed out its names
 * again. `trustDate` takes a file to be unchanged if its size and date are. Returns its fingerprint if that is news, or
 * "unsure" if the catalog's capture time differs but may have been edited.
 */
export async function checkSamePicture(
  catalog: Catalog,
  known: KnownFiles,
  original: OriginalFile,
  file: FileSize & { modified: number },
  trustDate: boolean,
): Promise<Fingerprint | "unsure" | undefined> {
  const { id } = original;
  const noted = known.originalOf(id);
  if (trustDate && noted?.bytes === file.bytes && noted.modified === file.modified) return undefined;
  const fingerprint = fingerprintOf(file.path);
  if (noted && noted.digest === fingerprint?.digest) return fingerprint;

  // We cannot read a date from a kind of file that only the host reads.
  if (!isMediaName(file.path)) return fingerprint;
  const [[photo], { cameraTime }] = await Promise.all([catalog.details([id]), readPhotoInfo(file.path)]);
  const catalogued = photo.cameraTime ?? photo.captured;
  const sameSize = original.bytes === file.bytes;
  // Where the catalog has no date for the photo, only its size is left to compare.
  const matches = catalogued ? cameraTime === catalogued : sameSize && !noted;
  if (!cameraTime || matches) return fingerprint;
  const timesAreEditable = !catalog.files;
  if (timesAreEditable && trustDate && sameSize && !noted) return "unsure";
  const advice = timesAreEditable
    ? `rename it and import again; if only photo ${id}'s time was edited, nothing needs doing`
    : `relink or remove photo ${id} and import again; if only its clock was corrected, use photo.readMetadata`;
  throw new Error(`Photo ${id} has this path, but was taken at another time. If this is a new picture, ${advice}.`);
}
