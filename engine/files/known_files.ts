import type { StatementSync } from "node:sqlite";
import { whenWritable } from "../catalog/database.ts";
import type { Records } from "../catalog/records.ts";
import { isRenderedByLighthand } from "./file_origin.ts";
import { type Fingerprint, fingerprintOf } from "./fingerprints.ts";

/** The fingerprints of a catalog's originals and of what was exported from it, on either host. */
export class KnownFiles {
  readonly #records: Records;
  readonly #original: StatementSync;
  readonly #exportsOfSize: StatementSync;

  constructor(records: Records) {
    this.#records = records;
    this.#original = records.db.prepare("SELECT bytes, digest, modified FROM fingerprints WHERE photo = ?");
    this.#exportsOfSize = records.db.prepare(
      "SELECT 1 FROM exports WHERE bytes = ?1 AND digest = coalesce(?2, digest)",
    );
  }

  /** As it was when an import last saw it. A photo that came in another way has none until then. */
  originalOf(photo: number): Fingerprint | undefined {
    return this.#original.get(photo) as Fingerprint | undefined;
  }

  noteOriginals(fingerprints: Map<number, Fingerprint>): Promise<void> {
    const rows = [...fingerprints].map(([photo, { bytes, digest, modified }]) => [photo, bytes, digest, modified]);
    return this.#note("INSERT OR REPLACE INTO fingerprints VALUES (?, ?, ?, ?)", rows);
  }

  /** Whether a file was exported from this catalog, or says that Lighthand rendered it. */
  isExport({ path, bytes }: { path: string; bytes: number }): boolean {
    const digest = this.#exportsOfSize.get(bytes, null) && fingerprintOf(path)?.digest;
    return Boolean(digest && this.#exportsOfSize.get(bytes, digest)) || isRenderedByLighthand(path);
  }

  noteExports(fingerprints: Fingerprint[]): Promise<void> {
    return this.#note(
      "INSERT OR IGNORE INTO exports VALUES (?, ?)",
      fingerprints.map(({ bytes, digest }) => [bytes, digest]),
    );
  }

  /** These only sharpen later guesses, so a full disk must not fail work that is done. */
  async #note(sql: string, rows: (string | number)[][]): Promise<void> {
    const { db } = this.#records;
    try {
      const insert = db.prepare(sql);
      if (rows.length > 0) await whenWritable(db, () => rows.forEach((row) => insert.run(...row)));
    } catch (error) {
      if (!/disk is full/.test((error as Error).message)) throw error;
    }
  }
}
