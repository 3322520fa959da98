import type { Statement } from "../develop/xmp/metadata.ts";
import type { PhotoFile } from "./photo_file.ts";
import type { Store } from "./store.ts";

/** What the library and a photo's files last agreed on, which tells who has changed what since. */
export function lastAgreement(store: Store, id: number, { sidecars, embedded }: PhotoFile): Statement {
  const agreed: (Statement & { noSidecar?: true }) | null = JSON.parse(
    store.value<string>("SELECT synced FROM photos WHERE id = ?", id) ?? "null",
  );
  // A sidecar that has been deleted asks for nothing to be cleared.
  return agreed && (agreed.noSidecar || sidecars.length > 0) ? agreed : embedded;
}

export function noteAgreement(store: Store, id: number, statement: Statement, hasSidecar: boolean): void {
  store.run("UPDATE photos SET synced = ? WHERE id = ?", agreementText(statement, hasSidecar), id);
}

/** The value of the column `synced`. */
export function agreementText({ fields, keywords, settings }: Statement, hasSidecar: boolean): string {
  return JSON.stringify({ fields, keywords, settings, noSidecar: hasSidecar ? undefined : true });
}
