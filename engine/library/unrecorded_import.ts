// An import commits many times, and becomes one step in the journal only at its end. Until then, each commit notes
// its changes in the same transaction, so that an import that is killed still gets its step.
import { isDeepStrictEqual } from "node:util";
import type { Change } from "../catalog/cell.ts";
import { type Author, Journal } from "../catalog/journal.ts";
import type { Store } from "./store.ts";

/** The name in `state` of the running import's author, and the start of the name of each of its notes. */
const IMPORT = "unrecorded import";

/** Runs `work`, which imports and records its step. One import runs at a time. */
export async function guardImport<Result>(store: Store, author: Author, work: () => Promise<Result>): Promise<Result> {
  await store.whenWritable(() => {
    forget(store);
    store.remember(IMPORT, author);
  });
  try {
    return await work();
  } finally {
    // A full disk must not hide what came of the work. The notes then wait for the next start.
    await store.whenWritable(() => forget(store)).catch(() => {});
  }
}

/** Call it in the transaction that makes the changes. */
export function noteImported(store: Store, changes: Change[]): void {
  if (changes.length > 0 && store.recall(IMPORT)) store.remember(`${IMPORT} ${crypto.randomUUID()}`, changes);
}

/** Gives an import that was killed its step. */
export async function recordKilledImport(store: Store): Promise<void> {
  const author = store.recall<Author>(IMPORT);
  if (!author) return;
  const notes = store.column<string>("SELECT value FROM state WHERE name GLOB ? ORDER BY rowid", `${IMPORT} *`);
  const changes = notes.flatMap((note): Change[] => JSON.parse(note));
  const journal = new Journal({ db: store.db, catalog: "library" });
  if (changes.length > 0 && !isRecorded(journal, changes[0])) {
    await journal.finish(await journal.begin("Import, cut short", author, changes), changes);
  }
  forget(store);
}

/** The notes may have outlived their step: the kill came just after it was begun, or the disk was too full to drop them. */
function isRecorded(journal: Journal, first: Change): boolean {
  const pending = journal.steps("pending", -1).map(({ id }) => id);
  return [...pending, ...journal.stepsChanging([first.cell.kind]).reverse()]
    .some((step) => journal.contents(step).changes.some((change) => isDeepStrictEqual(change, first)));
}

function forget(store: Store): void {
  store.run("DELETE FROM state WHERE name GLOB ?", `${IMPORT}*`);
}
