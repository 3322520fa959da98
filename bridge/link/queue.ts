import type { DatabaseSync, StatementSync } from "node:sqlite";
import { openDatabase } from "../../engine/catalog/database.ts";
import type { Caller } from "../../engine/catalog/task.ts";
import { type Action, ACTIONS } from "./protocol.ts";
import type { Timing } from "./timing.ts";

const MIGRATIONS = [`
  CREATE TABLE commands (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    action TEXT NOT NULL,
    title TEXT NOT NULL,
    queued TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'claimed', 'started', 'done', 'failed', 'unknown')),
    payload TEXT,
    error TEXT
  ) STRICT;
  CREATE INDEX open_commands ON commands (seq) WHERE payload IS NOT NULL
`];
const KEPT_COMMANDS = 200;
const UNKNOWN = "It is not known whether the change was made, so look before you repeat it. Once Lightroom " +
  "answers again, edit.history lists any edit that was.";

/** Work for the plug-in. */
export interface PluginRequest {
  action: Action;
  /** For people: it names the step in Lightroom's history, and is shown in the activity bar. */
  title: string;
  params: object;
  signal?: AbortSignal;
  caller?: Caller;
  /** Where the files go that the plug-in sends for it. */
  folder?: string;
}

interface Answer {
  ok: boolean;
  result?: unknown;
  error?: string;
  /** Why the plug-in would not do it. */
  refused?: string;
}

/** A change had started, and no word came of how it ended. After any other error, nothing was changed. */
export class OutcomeUnknown extends Error {}

interface Entry extends PromiseWithResolvers<unknown> {
  id: string;
  request: PluginRequest;
  queuedAt: number;
  claimed?: boolean;
  /** The loop that was allowed to start it. No other ever is. */
  startedBy?: number;
  timer?: ReturnType<typeof setTimeout>;
  onAbort(): void;
}

function isChange({ request }: Entry): boolean {
  return ACTIONS[request.action].changes === true;
}

/**
 * Commands on their way to the plug-in, oldest first. A command is offered until it is answered, but a change is
 * allowed to start only once, so it happens once or not at all.
 */
export class Queue {
  /** What the plug-in has in hand, even if its caller has given up. */
  working?: { id: string; title: string; since: number; caller?: Caller };
  readonly #db: DatabaseSync;
  readonly #timing: Timing;
  readonly #entries = new Map<string, Entry>();
  readonly #sql: Record<"insert" | "next" | "mark" | "finish" | "prune", StatementSync>;

  constructor(path: string, timing: Timing) {
    const db = this.#db = openDatabase(path, MIGRATIONS);
    this.#timing = timing;
    // No command outlives its server, so the queue needs no flush to disk. The journal has the way back.
    db.exec(`PRAGMA synchronous = NORMAL;
      UPDATE commands SET state = iif(state = 'started', 'unknown', 'failed'), payload = NULL,
        error = 'The server stopped.' WHERE payload IS NOT NULL`);
    this.#sql = {
      insert: db.prepare("INSERT INTO commands VALUES (NULL, ?, ?, ?, ?, 'waiting', ?, NULL)"),
      next: db.prepare("SELECT id, payload FROM commands WHERE payload IS NOT NULL ORDER BY seq LIMIT 1"),
      mark: db.prepare("UPDATE commands SET state = ? WHERE id = ?"),
      finish: db.prepare("UPDATE commands SET state = ?, error = ?, payload = NULL WHERE id = ?"),
      prune: db.prepare("DELETE FROM commands WHERE seq <= ? AND payload IS NULL"),
    };
  }

  get length(): number {
    return this.#entries.size;
  }

  add(request: PluginRequest, catalog: string): Promise<unknown> {
    const { action, title, params, signal } = request;
    signal?.throwIfAborted();
    const [id, queuedAt] = [crypto.randomUUID(), Date.now()];
    const payload = { id, action, title, params, catalog, deadline: (queuedAt + this.#timing.start) / 1000 };
    const { lastInsertRowid } = this.#sql.insert
      .run(id, action, title, new Date(queuedAt).toISOString(), JSON.stringify(payload));
    this.#sql.prune.run(Number(lastInsertRowid) - KEPT_COMMANDS);
    const onAbort = (): void => {
      if (entry.startedBy === undefined) this.#fail(entry, signal!.reason.message);
    };
    const entry: Entry = { id, request, queuedAt, onAbort, ...Promise.withResolvers() };
    signal?.addEventListener("abort", onAbort);
    this.#entries.set(id, entry);
    this.#setTimeLimit(entry, this.#timing.start);
    return entry.promise;
  }

  /** The next command, as JSON. The plug-in asks only when it is idle, so this also clears `working`. */
  claim(): string | undefined {
    const row = this.#sql.next.get() as { id: string; payload: string } | undefined;
    this.working = undefined;
    if (!row) return undefined;
    const entry = this.#entries.get(row.id)!;
    this.working = { id: row.id, title: entry.request.title, since: Date.now(), caller: entry.request.caller };
    if (!entry.claimed) {
      entry.claimed = true;
      this.#sql.mark.run("claimed", row.id);
      if (!isChange(entry)) this.#setTimeLimit(entry, this.#timing.start);
    }
    return entry.startedBy === undefined ? row.payload : JSON.stringify({ id: row.id, started: true });
  }

  /** Whether the loop may start the change. */
  start(id: string, loop: number): boolean {
    const entry = this.#entries.get(id);
    if (!entry || (entry.startedBy ?? loop) !== loop) return false;
    entry.startedBy = loop;
    this.#sql.mark.run("started", id);
    this.#setTimeLimit(entry, this.#timing.silence);
    return true;
  }

  folderOf(id: string): string | undefined {
    return this.#entries.get(id)?.request.folder;
  }

  /** Whether anybody still waits for the command. */
  progress(id: string): boolean {
    const entry = this.#entries.get(id);
    if (!entry) return false;
    if (!isChange(entry) || entry.startedBy !== undefined) this.#setTimeLimit(entry, this.#timing.silence);
    return !entry.request.signal?.aborted;
  }

  /** From a loop that is no longer `current`, only the result of a change that has started is accepted. */
  answer(id: string, { ok, result, error, refused }: Answer, current: boolean): void {
    const entry = this.#entries.get(id);
    if (this.working?.id === id) this.working = undefined;
    if (!entry || (!current && entry.startedBy === undefined)) return;
    if (ok) {
      this.#remove(entry, "done");
      return entry.resolve(result);
    }
    // The plug-in never got our permission to start, so nothing was changed.
    if (refused === "cancelled") entry.startedBy = undefined;
    if (refused === "late" || refused === "busy") this.#fail(entry, this.#explainDelay(entry));
    else this.#fail(entry, refused ? error! : `Lightroom reported an error: ${error}`);
  }

  /** Fails the commands that have not started. Those that have are failed too, unless they `mayAnswer` yet. */
  abandon(reason: string, mayAnswer: boolean): void {
    this.working = undefined;
    for (const entry of this.#entries.values()) {
      if (!mayAnswer || entry.startedBy === undefined) this.#fail(entry, reason);
    }
  }

  /** The latest commands, oldest first. */
  recent(limit: number): object[] {
    const columns = "queued, action, title, state, error";
    return this.#db.prepare(`SELECT ${columns} FROM commands ORDER BY seq DESC LIMIT ?`).all(limit).reverse()
      .map((row) => ({ ...row, error: row.error ?? undefined }));
  }

  close(): void {
    this.abandon("Lighthand is stopping.", false);
    this.#db.close();
  }

  #setTimeLimit(entry: Entry, ms: number): void {
    clearTimeout(entry.timer);
    entry.timer = setTimeout(() => this.#fail(entry, this.#explainDelay(entry)), ms);
  }

  #explainDelay({ id, queuedAt, request }: Entry): string {
    const seconds = (since: number): number => Math.round((Date.now() - since) / 1000);
    const dialog = "A dialog may be open in Lightroom, such as the Plug-in Manager: close it and try again.";
    const { working } = this;
    if (!working || working.id === id) {
      return `Lightroom has not got through "${request.title}" in ${seconds(queuedAt)} s. ${dialog}`;
    }
    const job = working.caller?.job();
    const advice = job ? `Wait for it with get_job, or cancel job ${job} with job.cancel.` : dialog;
    return `Lightroom has been busy with "${working.title}" for ${seconds(working.since)} s. ${advice}`;
  }

  #fail(entry: Entry, reason: string): void {
    const started = entry.startedBy !== undefined;
    this.#remove(entry, started ? "unknown" : "failed", reason);
    if (started) entry.reject(new OutcomeUnknown(`${reason} ${UNKNOWN}`));
    else entry.reject(new Error(isChange(entry) ? `${reason} The change was not made.` : reason));
  }

  #remove(entry: Entry, state: string, error?: string): void {
    clearTimeout(entry.timer);
    entry.request.signal?.removeEventListener("abort", entry.onAbort);
    this.#entries.delete(entry.id);
    this.#sql.finish.run(state, error ?? null, entry.id);
  }
}
