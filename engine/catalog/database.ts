import { DatabaseSync } from "node:sqlite";

/** SQL, or a function for a step that SQL cannot express. It runs inside a transaction. */
export type Migration = string | ((db: DatabaseSync) => void);

/**
 * Opens a database and brings it up to date. `migrations[n]` takes it from format version n to n + 1, and is never
 * edited once released. A database from a newer version is refused untouched.
 */
export function openDatabase(path: string, migrations: readonly Migration[]): DatabaseSync {
  const db = new DatabaseSync(path);
  try {
    db.exec("PRAGMA busy_timeout = 5000");
    const sql =
      "SELECT user_version AS version, (SELECT count(*) FROM sqlite_schema) AS items FROM pragma_user_version";
    const { version, items } = db.prepare(sql).get() as { version: number; items: number };
    if (version > migrations.length) {
      throw new Error(
        `it was written by a newer Lighthand (format ${version}; this one reads up to ${migrations.length}). ` +
          "Upgrade Lighthand to open it",
      );
    }
    // darktable and others call theirs library.db too.
    if (version === 0 && items > 0) {
      throw new Error("it is another program's database. Choose another folder");
    }
    // A reply that says "done" must survive a power cut. On macOS only fullfsync empties the drive's own cache.
    db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON");
    for (let from = version; from < migrations.length; from++) migrate(db, migrations[from], from + 1);
    return db;
  } catch (cause) {
    db.close();
    throw new Error(`Cannot open ${path}: ${(cause as Error).message}.`, { cause });
  }
}

function migrate(db: DatabaseSync, migration: Migration, toVersion: number): void {
  transaction(db, () => {
    if (typeof migration === "string") db.exec(migration);
    else migration(db);
    db.exec(`PRAGMA user_version = ${toVersion}`);
  });
}

/** Runs `work`, which must not wait for anything, so that all of it happens or none. Transactions may nest. */
export function transaction<T>(db: DatabaseSync, work: () => T): T {
  db.exec("SAVEPOINT work");
  try {
    const result = work();
    db.exec("RELEASE work");
    return result;
  } catch (error) {
    // On a full disk SQLite has already rolled back.
    if (db.isTransaction) db.exec("ROLLBACK TO work; RELEASE work");
    throw error;
  }
}
