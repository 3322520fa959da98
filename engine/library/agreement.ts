// What the library and a photo's files last agreed on, which tells who has changed what since.
import { KEPT_STEPS } from "../catalog/journal.ts";
import { captureTimeOf, type PhotoDetails } from "../catalog/photo.ts";
import type { Statement } from "../files/photo_xmp.ts";
import type { StatedFields } from "../metadata/description.ts";
import { photosAt } from "./originals.ts";
import type { PhotoFile } from "../files/photo_file.ts";
import { differingKeys, joinParts, type Parts, partsOf, samePart, withPartsOf } from "./statement_parts.ts";
import type { Store } from "./store.ts";

export interface Agreement {
  parts: Parts;
  /** It was noted by a version that read less of a file, and some of it wrongly. */
  byEarlierVersion: boolean;
}

/** The JSON in the column `synced`. */
interface StoredAgreement extends Statement {
  /** How many files lay beside the photo. Format 1 lacks this and `time`, and has `noSidecar` instead. */
  filesBeside?: number;
  noSidecar?: true;
  /** What a save set out to write, until it is known to have been written. */
  saving?: Statement;
}

type FilesBeside = Pick<PhotoFile, "sidecars" | "takeout">;

const CREDITS = ["caption", "creator", "copyright"] as const;

/** Empty, or read in the wrong encoding. */
const lacking = (value: unknown): boolean => !value || value === "none" || String(value).includes("\uFFFD");
const countBeside = ({ sidecars, takeout }: FilesBeside): number => sidecars.length + (takeout ? 1 : 0);

export function lastAgreement(store: Store, photo: PhotoDetails, file: PhotoFile): Agreement {
  const synced = store.value<string>("SELECT synced FROM photos WHERE id = ?", photo.master ?? photo.id);
  const stored: StoredAgreement = synced ? JSON.parse(synced) : asImported(store, photo, file.embedded);
  const byEarlierVersion = stored.filesBeside === undefined;
  const theirs = partsOf(file.metadata);
  // Format 1 had no way to change a capture time, so the library still has the one that it read.
  let parts = partsOf(byEarlierVersion ? { ...stored, time: captureTimeOf(photo) } : stored);
  const agreeWhereFilesSay = (statement: Statement): void => {
    const expected = partsOf(statement);
    const keys = differingKeys(parts, theirs).filter((key) => samePart(theirs.get(key), expected.get(key)));
    parts = withPartsOf(parts, theirs, keys);
  };
  if (stored.saving) agreeWhereFilesSay(stored.saving);
  // Deleting a sidecar uncovers what the file itself says, and asks for no change.
  if (countBeside(file) < (stored.filesBeside ?? (stored.noSidecar ? 0 : 1))) agreeWhereFilesSay(file.embedded);
  return { parts, byEarlierVersion };
}

/** The credits inside a photo's file that the library lacks, though nobody has changed or cleared them. */
export function unreadCredits(store: Store, photo: PhotoDetails, file: PhotoFile): StatedFields {
  const { fields } = file.embedded;
  const absent = CREDITS.filter((name) =>
    lacking(photo[name]) && fields[name] && fields[name] === file.metadata.fields[name]
  );
  const agreed = absent.length > 0 ? joinParts(lastAgreement(store, photo, file).parts.values()).fields : {};
  const unread = absent.filter((name) => (agreed[name] ?? "") === photo[name]);
  return Object.fromEntries(unread.map((name) => [name, fields[name]]));
}

export function noteAgreement(store: Store, id: number, statement: Statement, files: FilesBeside): void {
  store.run("UPDATE photos SET synced = ?1 WHERE id = ?2 AND synced IS NOT ?1", agreementText(statement, files), id);
}

/** Call before writing sidecars. Whatever then stops the save, the next one knows which changes in them were ours. */
export function noteSaving(
  store: Store,
  id: number,
  agreement: Agreement,
  saving: Statement,
  files: FilesBeside,
): void {
  const filesBeside = agreement.byEarlierVersion ? undefined : countBeside(files);
  const noSidecar = filesBeside === undefined && files.sidecars.length === 0 || undefined;
  const stored: StoredAgreement = { ...joinParts(agreement.parts.values()), filesBeside, noSidecar, saving };
  store.run("UPDATE photos SET synced = ? WHERE id = ?", JSON.stringify(stored), id);
}

/** The value of the column `synced`. */
export function agreementText({ fields, keywords, settings, time }: Statement, files: FilesBeside): string {
  return JSON.stringify(
    { fields, keywords, settings, time, filesBeside: countBeside(files) } satisfies StoredAgreement,
  );
}

/**
 * Version 0.1 noted no agreement without a sidecar, and read less of a file. So a value that the library lacks was
 * never read, unless the journal shows, or is too long to rule out, that someone changed it.
 */
function asImported(store: Store, photo: PhotoDetails, embedded: Statement): StoredAgreement {
  const sql = "SELECT 1 FROM journal_changes WHERE step > ? OR instr(changes, ?)";
  const untouched = (kind: string, rest = ""): boolean =>
    photosAt(store, photo.path).every(({ id }) =>
      !store.value(sql, KEPT_STEPS, `{"kind":"${kind}","photo":${id},${rest}`)
    );
  const fields = (Object.entries(embedded.fields) as [keyof StatedFields, unknown][]).map(([name, value]) => {
    const unread = !lacking(value) && lacking(photo[name]) && untouched("field", `"field":"${name}"`);
    return [name, unread ? photo[name] : value];
  });
  const noneRead = embedded.keywords?.length && photo.keywords.length === 0 && untouched("tag");
  const keywords = noneRead ? [] : embedded.keywords;
  return { fields: Object.fromEntries(fields), keywords, settings: embedded.settings, noSidecar: true };
}
