import { isDeepStrictEqual } from "node:util";
import type { Settings } from "../develop/settings.ts";
import { type Change, photoOf } from "./cell.ts";
import { transaction } from "./database.ts";
import type { Records } from "./records.ts";

/** How far back undo reaches. */
export const KEPT_STEPS = 10_000;

export type Actor = "agent" | "person";

/** A step is pending from just before its write until we know what came of it. */
export type StepState = "pending" | "done" | "undone";

export interface Step {
  id: number;
  label: string;
  actor: Actor;
  at: string;
  state: StepState;
  changed: number;
}

/** The whole settings, by photo id, from before an action whose changes are known only afterwards. */
export type Watched = Record<number, Settings>;

/** How many photos the changes touch; if none, how many other things. */
export function countChanged(changes: Change[]): number {
  const photos = new Set(changes.map(({ cell }) => photoOf(cell)));
  photos.delete(undefined);
  return photos.size || changes.length;
}

/** The stored steps of one catalog. */
export class Journal {
  readonly #records: Records;

  constructor(records: Records) {
    this.#records = records;
  }

  /** Puts the way back on disk before anything is changed. */
  begin(label: string, actor: Actor, changes: Change[], watched?: Watched): number {
    const { db, catalog } = this.#records;
    return transaction(db, () => {
      const id = Number(
        db.prepare("INSERT INTO journal (catalog, label, actor, at, state, changed) VALUES (?, ?, ?, ?, 'pending', 0)")
          .run(catalog, label, actor, new Date().toISOString()).lastInsertRowid,
      );
      db.prepare("INSERT INTO journal_changes VALUES (?, ?, ?)")
        .run(id, JSON.stringify(changes), watched ? JSON.stringify(watched) : null);
      db.prepare("DELETE FROM journal WHERE id <= ? AND catalog = ?").run(id - KEPT_STEPS, catalog);
      return id;
    });
  }

  /** Ends a pending step with what really changed. A new step ends its author's chance to redo. */
  finish(id: number, changes: Change[]): void {
    const { db, catalog } = this.#records;
    transaction(db, () => {
      if (changes.length === 0) return db.prepare("DELETE FROM journal WHERE id = ?").run(id);
      db.prepare(
        `DELETE FROM journal WHERE catalog = ? AND state = 'undone' AND id < ?
         AND actor = (SELECT actor FROM journal WHERE id = ?)`,
      ).run(catalog, id, id);
      this.mark(id, "done", changes);
    });
  }

  /** Moves a step to another state, keeping only the changes that moved with it. */
  mark(id: number, state: StepState, changes: Change[]): void {
    const { db, catalog } = this.#records;
    transaction(db, () => {
      db.prepare("UPDATE journal SET state = ?, changed = ? WHERE id = ?").run(state, countChanged(changes), id);
      if (state === "undone") {
        db.prepare(
          `UPDATE journal SET undo_order = 1 + (
             SELECT coalesce(max(undo_order), 0) FROM journal WHERE catalog = ? AND state = 'undone'
           ) WHERE id = ?`,
        ).run(catalog, id);
      }
      db.prepare("UPDATE journal_changes SET changes = ?, watched = NULL WHERE step = ?")
        .run(JSON.stringify(changes), id);
    });
  }

  /**
   * Passes on the way back from changes of a step that cannot be undone, because later steps replaced their values.
   * Undoing such a later step then restores the value from before both, which would otherwise be lost.
   */
  bequeath(id: number, changes: Change[]): void {
    const orphans = new Map(changes.map((change) => [JSON.stringify(change.cell), change]));
    if (orphans.size === 0) return;
    for (const heir of this.doneAfter(id)) {
      const waiting = orphans.size;
      const inherited = this.contents(heir).changes.map((change) => {
        const key = JSON.stringify(change.cell);
        const orphan = orphans.get(key);
        orphans.delete(key);
        return orphan && isDeepStrictEqual(orphan.after, change.before) ? { ...change, before: orphan.before } : change;
      });
      if (orphans.size < waiting) this.mark(heir, "done", inherited);
      if (orphans.size === 0) return;
    }
  }

  /** Steps in one state, in the order that undo or redo would take them. Without an actor, everyone's. */
  steps(state: StepState, limit: number, actor?: Actor): Step[] {
    const order = { pending: "id", done: "id DESC", undone: "undo_order DESC" }[state];
    return this.#select(`state = ? AND actor = coalesce(?, actor) ORDER BY ${order} LIMIT ?`, [
      state,
      actor ?? null,
      limit,
    ]);
  }

  step(id: number): Step | undefined {
    return this.#select("id = ?", [id])[0];
  }

  /** Newest first. With a photo, only the steps that changed it. */
  history(offset: number, limit: number, photo?: number): Step[] {
    // Searching the JSON as text is safe, because a quote inside a stored value is escaped.
    const marks = photo === undefined ? [] : [`"photo":${photo},`, `"photo":${photo}}`];
    const touching = marks.length === 0
      ? "true"
      : "(SELECT instr(changes, ?) OR instr(changes, ?) FROM journal_changes WHERE step = journal.id)";
    return this.#select(`state != 'pending' AND ${touching} ORDER BY id DESC LIMIT ? OFFSET ?`, [
      ...marks,
      limit,
      offset,
    ]);
  }

  /** The steps after this one that are in effect, oldest first. */
  doneAfter(id: number): number[] {
    return this.#select("state = 'done' AND id > ? ORDER BY id", [id]).map((step) => step.id);
  }

  contents(id: number): { changes: Change[]; watched?: Watched } {
    const row = this.#records.db.prepare("SELECT changes, watched FROM journal_changes WHERE step = ?").get(id)!;
    return {
      changes: JSON.parse(row.changes as string),
      watched: JSON.parse(row.watched as string) ?? undefined,
    };
  }

  #select(condition: string, values: (string | number | null)[]): Step[] {
    const { db, catalog } = this.#records;
    return db.prepare(`SELECT id, label, actor, at, state, changed FROM journal WHERE catalog = ? AND ${condition}`)
      .all(catalog, ...values) as unknown as Step[];
  }
}
