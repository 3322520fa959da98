import type { DatabaseSync, StatementSync } from "node:sqlite";
import { openDatabase } from "../engine/catalog/database.ts";
import type { Caller } from "../engine/catalog/task.ts";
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
  action: string;
  /** For people: it names the step in Lightroom's history, and is shown in the activity bar. */
  title: string;
  params: object;
  /** A change must ask before it starts, and is then seen through. Anything else is safe to run twice. */
  kind?: "change";
  signal?: AbortSignal;
  caller?: Caller;
}

export interface Answer {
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
  order: PluginRequest;
  queuedAt: number;
  claimed?: boolean;
  /** The loop that was allowed to start it. No other ever is. */
  startedBy?: number;
  timer?: ReturnType<typeof setTimeout>;
  onAbort(): void;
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

  add(order: PluginRequest, catalog: string): Promise<unknown> {
    const { action, title, params, signal } = order;
    signal?.throwIfAborted();
    const [id, queuedAt] = [crypto.randomUUID(), Date.now()];
    const payload = { id, action, title, params, catalog, deadline: (queuedAt + this.#timing.start) / 1000 };
    const { lastInsertRowid } = this.#sql.insert
      .run(id, action, title, new Date(queuedAt).toISOString(), JSON.stringify(payload));
    this.#sql.prune.run(Number(lastInsertRowid) - KEPT_COMMANDS);
    const onAbort = (): void => {
      if (entry.startedBy === undefined) this.#fail(entry, signal!.reason.message);
    };
    const entry: Entry = { id, order, queuedAt, onAbort, ...Promise.withResolvers() };
    signal?.addEventListener("abort", onAbort);
    this.#entries.set(id, entry);
    this.#allow(entry, this.#timing.start);
    return entry.promise;
  }

  /** The next command, as JSON. Asking shows that the plug-in has nothing in hand. */
  claim(): string | undefined {
    const row = this.#sql.next.get() as { id: string; payload: string } | undefined;
    this.working = undefined;
    if (!row) return undefined;
    const entry = this.#entries.get(row.id)!;
    this.working = { id: row.id, title: entry.order.title, since: Date.now(), caller: entry.order.caller };
    if (!entry.claimed) {
      entry.claimed = true;
      this.#sql.mark.run("claimed", row.id);
      if (entry.order.kind !== "change") this.#allow(entry, this.#timing.start);
    }
    return entry.startedBy === undefined ? row.payload : JSON.stringify({ id: row.id, started: true });
  }

  /** Whether the loop may start the change. */
  start(id: string, loop: number): boolean {
    const entry = this.#entries.get(id);
    if (!entry || (entry.startedBy ?? loop) !== loop) return false;
    entry.startedBy = loop;
    this.#sql.mark.run("started", id);
    this.#allow(entry, this.#timing.silence);
    return true;
  }

  /** Whether anybody still waits for the command. */
  progress(id: string): boolean {
    const entry = this.#entries.get(id);
    if (!entry) return false;
    if (entry.order.kind !== "change" || entry.startedBy !== undefined) this.#allow(entry, this.#timing.silence);
    return !entry.order.signal?.aborted;
  }

  /** A loop that is no longer `current` is heard only about a change that has started. */
  answer(id: string, { ok, result, error, refused }: Answer, current: boolean): void {
    const entry = this.#entries.get(id);
    if (this.working?.id === id) this.working = undefined;
    if (!entry || (!current && entry.startedBy === undefined)) return;
    if (ok) {
      this.#remove(entry, "done");
      return entry.resolve(result);
    }
    // Without the server's answer to its request to start, the plug-in does not.
    if (refused === "cancelled") entry.startedBy = undefined;
    if (refused === "late" || refused === "busy") this.#fail(entry, this.#delay(entry));
    else this.#fail(entry, refused ? error! : `Lightroom reported an error: ${error}`);
  }

  /** Fails what has not started; and unless its answer may yet come, what has. */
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

  #allow(entry: Entry, ms: number): void {
    clearTimeout(entry.timer);
    entry.timer = setTimeout(() => this.#fail(entry, this.#delay(entry)), ms);
  }

  #delay({ id, queuedAt, order }: Entry): string {
    const seconds = (since: number): number => Math.round((Date.now() - since) / 1000);
    const dialog = "A dialog may be open in Lightroom, such as the Plug-in Manager: close it and try again.";
    const { working } = this;
    if (!working || working.id === id) {
      return `Lightroom has not got through "${order.title}" in ${seconds(queuedAt)} s. ${dialog}`;
    }
    const job = working.caller?.job();
    const advice = job ? `Wait for it with get_job, or cancel job ${job} with job.cancel.` : dialog;
    return `Lightroom has been busy with "${working.title}" for ${seconds(working.since)} s. ${advice}`;
  }

  #fail(entry: Entry, reason: string): void {
    const started = entry.startedBy !== undefined;
    this.#remove(entry, started ? "unknown" : "failed", reason);
    if (started) entry.reject(new OutcomeUnknown(`${reason} ${UNKNOWN}`));
    else entry.reject(new Error(entry.order.kind === "change" ? `${reason} The change was not made.` : reason));
  }

  #remove(entry: Entry, state: string, error?: string): void {
    clearTimeout(entry.timer);
    entry.order.signal?.removeEventListener("abort", entry.onAbort);
    this.#entries.delete(entry.id);
    this.#sql.finish.run(state, error ?? null, entry.id);
  }
}
