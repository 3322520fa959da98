// A Lightroom Classic catalog is an SQLite database. It is opened so that nothing is written to it or beside it.
import { existsSync, statSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { reasonOf } from "../disk.ts";

/** The versions of the catalog's format. Each is that of the Lightroom that brought it. */
const [OLDEST, NEWEST] = [4, 16];

const hasContent = (path: string): boolean => (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > 0;

/** Throws if Lightroom has the catalog open, or did not finish writing it. */
function requireClosed(path: string): void {
  if (existsSync(`${path}.lock`)) {
    throw new Error(
      "it is open in Lightroom. Quit Lightroom; if it is not running, open the catalog in it and quit again.",
    );
  }
  if (hasContent(`${path}-wal`) || hasContent(`${path}-journal`)) {
    throw new Error("it has changes that are not saved into it yet. Open it in Lightroom, and quit Lightroom.");
  }
}

/** Throws the bare cause if it is no catalog that we can read. */
export function openCatalog(path: string): DatabaseSync {
  if (!Deno.statSync(path).isFile) throw new Error("it is not a file.");
  requireClosed(path);
  // Even a reader makes files beside a database that has a write-ahead log, unless it is told that nothing changes.
  const db = new DatabaseSync(`${pathToFileURL(path)}?immutable=1`, { readOnly: true });
  try {
    db.exec("PRAGMA trusted_schema = OFF");
    requireKnownVersion(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function hasTable(db: DatabaseSync, name: string): boolean {
  return db.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?").get(name) !== undefined;
}

function requireKnownVersion(db: DatabaseSync): void {
  if (!hasTable(db, "Adobe_variablesTable")) throw new Error("it is not a Lightroom catalog.");
  const stated = db.prepare("SELECT value FROM Adobe_variablesTable WHERE name = 'Adobe_DBVersion'").get()?.value;
  const version = Math.floor(Number(stated) / 100_000);
  if (version >= OLDEST && version <= NEWEST) return;
  throw new Error(
    `its version (${String(stated ?? "none").slice(0, 20)}) is unknown. Lighthand reads the catalogs of Lightroom ` +
      `${OLDEST} to ${NEWEST}; a newer Lightroom upgrades an older catalog when it opens it.`,
  );
}

/** The error to give a caller for any failure to read the catalog. */
export function unreadableCatalog(path: string, cause: unknown): Error {
  const reason = reasonOf(cause);
  const plain = /not a database/.test(reason)
    ? "it is not a Lightroom catalog, or it is damaged."
    : cause instanceof z.ZodError || /malformed|cannot hold BLOB|too large/.test(reason)
    ? "it is damaged. Let Lightroom repair it, or use one of its backups."
    : /^no such (table|column)/.test(reason)
    ? `it is damaged, or of a version that we do not know (${reason}).`
    : reason;
  return new Error(`Cannot import the catalog ${path}: ${plain}`, { cause });
}
