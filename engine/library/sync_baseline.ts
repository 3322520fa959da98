/**
 * A photo's baseline is what the library and the photo's files both said when they were last read or saved. It is the
 * common ancestor in a three-way merge, which tells who has changed what since.
 */
import { captureTimeOf, type PhotoDetails } from "../catalog/photo.ts";
import type { Settings } from "../develop/settings.ts";
import type { PhotoFile } from "../files/photo_file.ts";
import type { StatedValues } from "../files/photo_xmp.ts";
import { statedValuesOf } from "../files/sidecars.ts";
import { sameTime } from "../metadata/capture_time.ts";
import { STRING_FIELDS } from "../metadata/description.ts";
import { differingKeys, joinParts, type Parts, partsOf, samePart, withPartsOf } from "./metadata_parts.ts";
import type { Store } from "./store.ts";

export interface Baseline {
  parts: Parts;
  /** The files may have been misread when it was noted, so a difference from it need not be a change in them. */
  uncertain: boolean;
  /** False if its settings are known to have come from another program alone. */
  savedByUs: boolean;
}

/** The JSON in the column `synced`. */
interface StoredBaseline extends StatedValues {
  /** How many sidecars and Takeout files lay beside the photo. */
  filesBeside: number;
  uncertain?: true;
  savedByUs?: boolean;
  /** The values that it leaves out are not empty, but are those inside the photo's own file. */
  partial?: true;
  /** It came from a Lightroom catalog at this time, and its files were not read. */
  unreadAt?: number;
  /** What a save set out to write, until it is known to have been written. */
  saving?: StatedValues;
}

type FilesBeside = Pick<PhotoFile, "sidecars" | "takeout">;

const countBeside = ({ sidecars, takeout }: FilesBeside): number => sidecars.length + (takeout ? 1 : 0);

/** Whether a value is empty, or was read in the wrong encoding. */
export function isLacking(value: unknown): boolean {
  return !value || value === "none" || String(value).includes("\uFFFD");
}

export function baselineOf(store: Store, photo: PhotoDetails, file: PhotoFile): Baseline {
  const stored = storedBaseline(store, photo.master ?? photo.id);
  const theirs = partsOf(file.metadata);
  // A catalog is newer than its photos' files, so files that have not changed since have nothing to add.
  if (stored.unreadAt && lastChanged(file) <= stored.unreadAt) {
    return { parts: theirs, uncertain: false, savedByUs: false };
  }
  let parts = partsOf(stored.partial ? completed(stored, file.embedded) : stored);
  const acceptWhereFilesSay = (values: StatedValues): void => {
    const expected = partsOf(values);
    const keys = differingKeys(parts, theirs).filter((key) => samePart(theirs.get(key), expected.get(key)));
    parts = withPartsOf(parts, theirs, keys);
  };
  if (stored.saving) acceptWhereFilesSay(stored.saving);
  // Deleting a sidecar uncovers what the file itself says, and asks for no change.
  if (countBeside(file) < stored.filesBeside) acceptWhereFilesSay(file.embedded);
  return { parts, uncertain: stored.uncertain ?? false, savedByUs: stored.savedByUs ?? true };
}

function storedBaseline(store: Store, id: number): StoredBaseline {
  return JSON.parse(store.value<string>("SELECT synced FROM photos WHERE id = ?", id)!);
}

/** The values of the baseline, without a look at the files. */
export function notedValues(store: Store, id: number): StatedValues {
  return storedBaseline(store, id);
}

function lastChanged({ path, sidecars }: PhotoFile): number {
  return Math.max(...[path, ...sidecars].map((file) => Number(Deno.statSync(file).mtime)));
}

export function noteUnreadFiles(store: Store, id: number, at: number): void {
  const sql = "UPDATE photos SET synced = json_set(synced, '$.unreadAt', ?, '$.uncertain', json('true')) WHERE id = ?";
  store.run(sql, at, id);
}

function completed({ fields, keywords, time }: StatedValues, embedded: StatedValues): StatedValues {
  return {
    fields: { ...embedded.fields, ...fields },
    keywords: keywords ?? embedded.keywords,
    settings: embedded.settings,
    time,
  };
}

/**
 * What an export says about a photo: the library's values, and those of its files that the library has never read. An
 * earlier version read fewer texts and misread some dates, and its photos must not lose their credits for that.
 */
export function valuesToExport(
  store: Store,
  photo: PhotoDetails,
  file: PhotoFile,
  settings: Settings,
): StatedValues & { settings: Settings } {
  const baseline = joinParts(baselineOf(store, photo, file).parts.values());
  const stated = statedValuesOf(photo, settings);
  const unread = STRING_FIELDS.filter((name) =>
    isLacking(photo[name]) && (baseline.fields[name] ?? "") === photo[name] && file.metadata.fields[name]
  );
  const fields = { ...stated.fields, ...Object.fromEntries(unread.map((name) => [name, file.metadata.fields[name]])) };
  const isOwnTime = !sameTime(captureTimeOf(photo), baseline.time);
  return { ...stated, fields, time: isOwnTime ? captureTimeOf(photo) : file.metadata.time ?? captureTimeOf(photo) };
}

export function noteBaseline(store: Store, id: number, values: StatedValues, files: FilesBeside): void {
  store.run("UPDATE photos SET synced = ?1 WHERE id = ?2 AND synced IS NOT ?1", baselineText(values, files), id);
}

/** Call before writing sidecars. Whatever then stops the save, the next one knows which changes in them were ours. */
export function noteSaving(
  store: Store,
  id: number,
  baseline: Baseline,
  saving: StatedValues,
  files: FilesBeside,
): void {
  const stored: StoredBaseline = {
    ...joinParts(baseline.parts.values()),
    filesBeside: countBeside(files),
    uncertain: baseline.uncertain || undefined,
    saving,
  };
  store.run("UPDATE photos SET synced = ? WHERE id = ?", JSON.stringify(stored), id);
}

/** The value of the column `synced`. */
export function baselineText(values: StatedValues & { savedByUs?: boolean }, files: FilesBeside): string {
  const { fields, keywords, settings, time, savedByUs } = values;
  const stored: StoredBaseline = { fields, keywords, settings, time, savedByUs, filesBeside: countBeside(files) };
  return JSON.stringify(stored);
}
