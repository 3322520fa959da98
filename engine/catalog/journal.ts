import { isDeepStrictEqual } from "node:util";
import type { Settings } from "../develop/settings.ts";
import { inBatches, yieldToServer } from "./batches.ts";
import type { Cell, Change } from "./cell.ts";
import { transaction } from "./database.ts";
import { packChanges, type PackedChanges } from "./packed_changes.ts";
import type { Records } from "./records.ts";

/** How far back undo reaches. */
const KEPT_STEPS = 10_000;
/** How many of the values that an undo left alone are kept with its step. */
const KEPT_LEFT = 5;
const PHOTOS_PER_COMMIT = 20_000;

export type Actor = "agent" | "person";

/** A step is pending from just before its write until we know what came of it. */
type StepState = "pending" | "done" | "undone";

/** Who makes a step, and the name of the program that they use, if it gave one. */
export interface Author {
  actor: Actor;
  client?: string;
}

/** A value that undo or redo did not touch. */
export interface Left {
  id?: number;
  what: string;
  reason: string;
}

export interface Step extends Author {
  id: number;
  label: string;
  at: string;
  state: StepState;
  changed: number;
}

/** Which steps: those that changed a photo, that someone made, and that were made within these times. */
interface HistoryFilter {
  photo?: number;
  actor?: Actor;
  client?: string;
  since?: Date;
  until?: Date;
}

/** The whole settings, by photo id, from before an action whose changes are known only afterwards. */
export type Watched = Record<number, Settings>;

/** The stored steps of one catalog. */
export class Journal {
  readonly #records: Pick<Records, "db" | "catalog">;

  constructor(records: Pick<Records, "db" | "catalog">) {
    this.#records = records;
  }

  /** Saves the old values before anything is changed. */
  async begin(label: string, author: Author, changes: Change[], watched?: Watched): Promise<number> {
    const packed = await packChanges(changes);
    const isLong = changes.length > PHOTOS_PER_COMMIT;
    const id = transaction(this.#records.db, () => {
      const id = this.#insert(label, author, packed, watched);
      if (!isLong) this.#index(id, packed);
      return id;
    });
    // `finish` would do this too, but without a pause.
    for (const [kind, photos] of isLong ? packed.photosByKind : []) {
      await yieldToServer();
      for await (const batch of inBatches([...photos], PHOTOS_PER_COMMIT)) this.#indexPhotos(id, kind, batch);
    }
    return id;
  }

  /** Ends a pending step with what really changed. A new step ends its author's chance to redo. */
  async finish(id: number, changes: Change[]): Promise<void> {
    const { db, catalog } = this.#records;
    const packed = await packChanges(changes);
    transaction(db, () => {
      if (changes.length === 0) return db.prepare("DELETE FROM journal WHERE id = ?").run(id);
      db.prepare(
        `DELETE FROM journal WHERE catalog = ? AND state = 'undone' AND id < ?
         AND actor = (SELECT actor FROM journal WHERE id = ?)`,
      ).run(catalog, id, id);
      this.#mark(id, "done", packed);
    });
  }

  /** Moves a step to another state, keeping only the changes that moved with it. */
  async mark(id: number, state: StepState, changes: Change[]): Promise<void> {
    const packed = await packChanges(changes);
    transaction(this.#records.db, () => this.#mark(id, state, packed));
  }

  /** Leaves a step done with `rest`, and makes the changes that were undone a step of their own, which redo can take. */
  async markPartUndone(step: Step, undone: Change[], rest: Change[]): Promise<void> {
    const [part, others] = [await packChanges(undone), await packChanges(rest)];
    transaction(this.#records.db, () => {
      this.#mark(step.id, "done", others);
      if (undone.length > 0) this.#mark(this.#insert(`Part of: ${step.label}`, step, part), "undone", part);
    });
  }

  /** Notes what the latest undo or redo of a step left alone. */
  noteLeft(id: number, left: Left[]): void {
    const noted = left.length > 0 ? JSON.stringify({ left: left.slice(0, KEPT_LEFT), leftTotal: left.length }) : null;
    this.#records.db.prepare("UPDATE journal SET left_alone = ?1 WHERE id = ?2 AND left_alone IS NOT ?1").run(
      noted,
      id,
    );
  }

  /** For a list of steps: the first of a step's photos, and what `noteLeft` noted. */
  particulars(id: number): { firstPhoto?: number; left?: Left[]; leftTotal?: number } {
    const sql = `SELECT left_alone, (SELECT photo FROM journal_cells WHERE step = id AND +photo != 0 LIMIT 1) AS photo
      FROM journal WHERE id = ?`;
    const { photo, left_alone } = this.#records.db.prepare(sql).get(id)!;
    return { firstPhoto: photo as number | null ?? undefined, ...JSON.parse(left_alone as string) };
  }

  /** Replaces the values in a step's changes, such as paths that have moved. The cells must stay the same. */
  rewriteValues(id: number, changes: Change[]): void {
    this.#records.db.prepare("UPDATE journal_changes SET changes = ? WHERE step = ?").run(JSON.stringify(changes), id);
  }

  /**
   * Takes changes of step `id` that cannot be undone, because later steps replaced their values, and gives their old
   * values to those steps. Undoing such a later step then restores the value from before both.
   */
  passOldValuesOn(id: number, changes: Change[]): void {
    const waiting = new Map(changes.map((change) => [JSON.stringify(change.cell), change]));
    const withOlderValue = (later: Change): Change => {
      const key = JSON.stringify(later.cell);
      const earlier = waiting.get(key);
      waiting.delete(key);
      return earlier && isDeepStrictEqual(earlier.after, later.before) ? { ...later, before: earlier.before } : later;
    };
    if (waiting.size === 0) return;
    for (const step of this.doneAfter(id)) {
      const waitingBefore = waiting.size;
      const updated = this.contents(step).changes.map(withOlderValue);
      if (waiting.size < waitingBefore) this.rewriteValues(step, updated);
      if (waiting.size === 0) return;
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

  /** Newest first. */
  history(offset: number, limit: number, { photo, actor, client, since, until }: HistoryFilter = {}): Step[] {
    const conditions: [string, string | number | undefined][] = [
      ["id IN (SELECT step FROM journal_cells WHERE photo = ?)", photo],
      ["actor = ?", actor],
      ["client = ? COLLATE NOCASE", client],
      ["at >= ?", since?.toISOString()],
      ["at <= ?", until?.toISOString()],
    ];
    const given = conditions.filter(([, value]) => value !== undefined);
    const sql = [...given.map(([condition]) => condition), "state != 'pending' ORDER BY id DESC LIMIT ? OFFSET ?"];
    return this.#select(sql.join(" AND "), [...given.map(([, value]) => value!), limit, offset]);
  }

  /** The steps, in any state, that changed a cell of one of these kinds. Oldest first. */
  stepsChanging(kinds: Cell["kind"][]): number[] {
    const condition = `EXISTS (
      SELECT 1 FROM journal_cells WHERE step = journal.id AND kind IN (SELECT value FROM json_each(?))
    ) ORDER BY id`;
    return this.#select(condition, [JSON.stringify(kinds)]).map((step) => step.id);
  }

  /** The photos in which these steps changed a cell of one of these kinds. */
  photosChangedBy(steps: number[], kinds: Cell["kind"][]): Set<number> {
    const sql = `SELECT DISTINCT photo FROM journal_cells
      WHERE step IN (SELECT value FROM json_each(?)) AND kind IN (SELECT value FROM json_each(?)) AND +photo != 0`;
    const rows = this.#records.db.prepare(sql).all(JSON.stringify(steps), JSON.stringify(kinds));
    return new Set(rows.map(({ photo }) => photo as number));
  }

  /** The latest step in effect that changed a cell of this kind in the photo. */
  lastChanging(photo: number, kind: Cell["kind"]): number | undefined {
    const condition = "state = 'done' AND id IN (SELECT step FROM journal_cells WHERE photo = ? AND kind = ?)";
    return this.#select(`${condition} ORDER BY id DESC LIMIT 1`, [photo, kind])[0]?.id;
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

  #insert(label: string, { actor, client }: Author, { json }: PackedChanges, watched?: Watched): number {
    const { db, catalog } = this.#records;
    const id = Number(
      db.prepare(
        "INSERT INTO journal (catalog, label, actor, client, at, state, changed) VALUES (?, ?, ?, ?, ?, 'pending', 0)",
      ).run(catalog, label, actor, client ?? null, new Date().toISOString()).lastInsertRowid,
    );
    db.prepare("INSERT INTO journal_changes VALUES (?, ?, ?)").run(id, json, watched ? JSON.stringify(watched) : null);
    db.prepare("DELETE FROM journal WHERE id <= ? AND catalog = ?").run(id - KEPT_STEPS, catalog);
    return id;
  }

  #mark(id: number, state: StepState, packed: PackedChanges): void {
    const { db, catalog } = this.#records;
    db.prepare("UPDATE journal SET state = ?, changed = ? WHERE id = ?").run(state, packed.changed, id);
    if (state === "undone") {
      db.prepare(
        `UPDATE journal SET undo_order = 1 + (
           SELECT coalesce(max(undo_order), 0) FROM journal WHERE catalog = ? AND state = 'undone'
         ) WHERE id = ?`,
      ).run(catalog, id);
    }
    db.prepare("UPDATE journal_changes SET changes = ?, watched = NULL WHERE step = ?").run(packed.json, id);
    this.#index(id, packed);
  }

  /** Brings the step's rows in `journal_cells` up to date. */
  #index(step: number, { photosByKind }: PackedChanges): void {
    const { db } = this.#records;
    const wanted = photosByKind.values().reduce((sum, photos) => sum + photos.size, 0);
    const { stored } = db.prepare("SELECT count(*) AS stored FROM journal_cells WHERE step = ?").get(step)!;
    // Once a step has cells it can only lose some, so as many rows are the same rows.
    if (stored === wanted) return;
    db.prepare("DELETE FROM journal_cells WHERE step = ?").run(step);
    for (const [kind, photos] of photosByKind) this.#indexPhotos(step, kind, [...photos]);
  }

  #indexPhotos(step: number, kind: Cell["kind"], photos: number[]): void {
    this.#records.db.prepare("INSERT INTO journal_cells SELECT ?, ?, value FROM json_each(?)")
      .run(step, kind, JSON.stringify(photos));
  }

  #select(condition: string, values: (string | number | null)[]): Step[] {
    const { db, catalog } = this.#records;
    const sql = `SELECT id, label, actor, client, at, state, changed FROM journal WHERE catalog = ? AND ${condition}`;
    return db.prepare(sql).all(catalog, ...values).map((row) => ({ ...row, client: row.client ?? undefined }) as Step);
  }
}
