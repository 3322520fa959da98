import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { BATCH_SIZE, mapInBatches } from "../catalog/batches.ts";
import type { CatalogWith } from "../catalog/catalog.ts";
import { isWritable, longRead, longWrite, transaction, whenWritable } from "../catalog/database.ts";

/** A library's database. Each statement is prepared once, so its text must not hold data. */
export class Store {
  readonly #statements = new Map<string, StatementSync>();
  /** What `rememberSoon` has not yet been able to store. */
  readonly #unstored = new Map<string, unknown>();

  constructor(readonly db: DatabaseSync) {}

  /** Returns the id of the last row inserted. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(...values).lastInsertRowid);
  }

  row<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  rows<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: SQLInputValue[]): Value | undefined {
    return Object.values(this.row<Record<string, Value>>(sql, ...values) ?? {})[0];
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.rows<Record<string, Value>>(sql, ...values).map((row) => Object.values(row)[0]);
  }

  transaction<Result>(work: () => Result): Result {
    return transaction(this.db, work);
  }

  /** The transaction for a write that does not hold the journal. */
  whenWritable<Result>(work: () => Result): Promise<Result> {
    return whenWritable(this.db, work);
  }

  /** Reads something for each item, all as of one moment, without holding up the server. */
  async readEach<Item, Result>(items: Item[], read: (store: Store, item: Item) => Result): Promise<Result[]> {
    if (items.length <= BATCH_SIZE) return items.map((item) => read(this, item));
    return await longRead(this.db, (db) => new Store(db).#mapInBatches(items, read));
  }

  /** Writes for each item, in one transaction, without holding up the server. The caller holds the journal. */
  async writeEach<Item, Result>(items: Item[], write: (store: Store, item: Item) => Result): Promise<Result[]> {
    if (items.length <= BATCH_SIZE) return this.transaction(() => items.map((item) => write(this, item)));
    return await longWrite(this.db, (db) => new Store(db).#mapInBatches(items, write));
  }

  /** JSON data kept under a name. */
  recall<Value>(name: string): Value | undefined {
    if (this.#unstored.has(name)) return this.#unstored.get(name) as Value;
    return JSON.parse(this.value<string>("SELECT value FROM state WHERE name = ?", name) ?? "null") ?? undefined;
  }

  remember(name: string, value: unknown): void {
    this.run(
      "INSERT INTO state VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value WHERE value != excluded.value",
      name,
      JSON.stringify(value),
    );
  }

  /** `remember`, for what a person must not wait for and would not miss after a crash, such as the selection. */
  rememberSoon(name: string, value: unknown): void {
    if (isWritable(this.db) && !this.#unstored.has(name)) return this.remember(name, value);
    this.#unstored.set(name, value);
    this.whenWritable(() => {
      if (this.#unstored.has(name)) this.remember(name, this.#unstored.get(name));
      this.#unstored.delete(name);
    }).catch(() => this.#unstored.delete(name));
  }

  forget(name: string): void {
    this.run("DELETE FROM state WHERE name = ?", name);
  }

  #mapInBatches<Item, Result>(items: Item[], work: (store: Store, item: Item) => Result): Promise<Result[]> {
    return mapInBatches(items, (item) => work(this, item));
  }

  #prepared(sql: string): StatementSync {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.db.prepare(sql));
    return this.#statements.get(sql)!;
  }
}

/** A library as its own larger jobs see it: a catalog, and the database behind it. */
export type StoredCatalog = CatalogWith<"writer"> & { readonly store: Store };
