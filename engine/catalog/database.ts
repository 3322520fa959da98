import { DatabaseSync } from "node:sqlite";

/** SQL, or a function for a step that SQL cannot express. It runs inside a transaction. */
export type Migration = string | ((db: DatabaseSync) => void);

/** A reply that says "done" must survive a power cut. On macOS only fullfsync empties the drive's own cache. */
const SETTINGS = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON";

/** For a database that has a long write under way, the end of that write. */
const longWrites = new WeakMap<DatabaseSync, Promise<unknown>>();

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
    db.exec(`PRAGMA journal_mode = WAL; ${SETTINGS}`);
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

/**
 * A transaction that may pause, on a connection of its own. Until it ends, `db` reads what was there before it and
 * cannot write. So it must hold the journal (`withJournal`), and a write that does not must use `whenWritable`.
 */
export async function longWrite<T>(db: DatabaseSync, work: (own: DatabaseSync) => Promise<T>): Promise<T> {
  const writing = onOwnConnection(db, "BEGIN IMMEDIATE", work).finally(() => longWrites.delete(db));
  longWrites.set(db, writing.catch(() => {}));
  return await writing;
}

/** Reading that may pause, and sees the database as it was at its first query. */
export function longRead<T>(db: DatabaseSync, work: (own: DatabaseSync) => Promise<T>): Promise<T> {
  return onOwnConnection(db, "BEGIN", work);
}

export function isWritable(db: DatabaseSync): boolean {
  return !longWrites.has(db);
}

/** A `transaction`, at once or as soon as no long write is under way. */
export async function whenWritable<T>(db: DatabaseSync, work: () => T): Promise<T> {
  while (!isWritable(db)) await longWrites.get(db);
  return transaction(db, work);
}

/** Closing the connection takes back what was not committed. */
async function onOwnConnection<T>(
  db: DatabaseSync,
  begin: string,
  work: (own: DatabaseSync) => Promise<T>,
): Promise<T> {
  const own = new DatabaseSync(db.prepare("PRAGMA database_list").get()!.file as string);
  try {
    own.exec(`PRAGMA busy_timeout = 5000; PRAGMA cache_size = -65536; ${SETTINGS}; ${begin}`);
    const result = await work(own);
    own.exec("COMMIT");
    return result;
  } finally {
    own.close();
  }
}
