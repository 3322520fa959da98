import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import type { CatalogWith } from "../catalog/catalog.ts";
import { transaction } from "../catalog/database.ts";

/** A library's database. Each statement is prepared once, so its text must not hold data. */
export class Store {
  readonly #statements = new Map<string, StatementSync>();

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

  /** JSON data kept under a name. */
  recall<Value>(name: string): Value | undefined {
    return JSON.parse(this.value<string>("SELECT value FROM state WHERE name = ?", name) ?? "null") ?? undefined;
  }

  remember(name: string, value: unknown): void {
    this.run(
      "INSERT INTO state VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value WHERE value != excluded.value",
      name,
      JSON.stringify(value),
    );
  }

  forget(name: string): void {
    this.run("DELETE FROM state WHERE name = ?", name);
  }

  #prepared(sql: string): StatementSync {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.db.prepare(sql));
    return this.#statements.get(sql)!;
  }
}

/** A library as its own larger jobs see it: a catalog, and the database behind it. */
export type StoredCatalog = CatalogWith<"writer"> & { readonly store: Store };
