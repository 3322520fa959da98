import { KEPT_STEPS } from "../catalog/journal.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { XmpFields } from "../metadata/xmp/fields.ts";
import type { Statement } from "../develop/xmp/metadata.ts";
import { photosAt } from "./originals.ts";
import type { PhotoFile } from "./photo_file.ts";
import type { Store } from "./store.ts";

const CREDITS = ["caption", "creator", "copyright"] as const;

/** Empty, or read in the wrong encoding. */
const lacking = (value: unknown): boolean => !value || value === "none" || String(value).includes("\uFFFD");

/** What the library and a photo's files last agreed on, which tells who has changed what since. */
export function lastAgreement(store: Store, photo: PhotoDetails, { sidecars, embedded }: PhotoFile): Statement {
  const synced = store.value<string>("SELECT synced FROM photos WHERE id = ?", photo.master ?? photo.id);
  if (!synced) return asImported(store, photo, embedded);
  const agreed: Statement & { noSidecar?: true } = JSON.parse(synced);
  // A sidecar that has been deleted asks for nothing to be cleared.
  return agreed.noSidecar || sidecars.length > 0 ? agreed : embedded;
}

/** The credits inside a photo's file that the library lacks, though nobody has changed or cleared them. */
export function unreadCredits(store: Store, photo: PhotoDetails, file: PhotoFile): XmpFields {
  const { fields } = file.embedded;
  const absent = CREDITS.filter((name) =>
    lacking(photo[name]) && fields[name] && fields[name] === file.metadata.fields[name]
  );
  const agreed = absent.length > 0 ? lastAgreement(store, photo, file).fields : {};
  const unread = absent.filter((name) => (agreed[name] ?? "") === photo[name]);
  return Object.fromEntries(unread.map((name) => [name, fields[name]]));
}

export function noteAgreement(store: Store, id: number, statement: Statement, hasSidecar: boolean): void {
  store.run("UPDATE photos SET synced = ? WHERE id = ?", agreementText(statement, hasSidecar), id);
}

/** The value of the column `synced`. */
export function agreementText({ fields, keywords, settings }: Statement, hasSidecar: boolean): string {
  return JSON.stringify({ fields, keywords, settings, noSidecar: hasSidecar ? undefined : true });
}

/**
 * Version 0.1 noted no agreement without a sidecar, and read less of a file. So a value that the library lacks was
 * never read, unless the journal shows, or is too long to rule out, that someone changed it.
 */
function asImported(store: Store, photo: PhotoDetails, embedded: Statement): Statement {
  const sql = "SELECT 1 FROM journal_changes WHERE step > ? OR instr(changes, ?)";
  const untouched = (kind: string, rest = ""): boolean =>
    photosAt(store, photo.path).every(({ id }) =>
      !store.value(sql, KEPT_STEPS, `{"kind":"${kind}","photo":${id},${rest}`)
    );
  const fields = (Object.entries(embedded.fields) as [keyof XmpFields, unknown][]).map(([name, value]) => {
    const unread = !lacking(value) && lacking(photo[name]) && untouched("field", `"field":"${name}"`);
    return [name, unread ? photo[name] : value];
  });
  const noneRead = embedded.keywords?.length && photo.keywords.length === 0 && untouched("tag");
  return { ...embedded, fields: Object.fromEntries(fields), keywords: noneRead ? [] : embedded.keywords };
}
