import type { CollectionKind } from "../catalog/collection.ts";
import { fold, pathKey, showPath, type TreePath } from "../catalog/tree_path.ts";
import type { Store } from "./store.ts";

export interface TreeNode<Kind> {
  id: number;
  path: TreePath;
  kind: Kind;
}

/** Keys join names with a line feed, so those below a key sort between it and the next character. */
const BELOW = "key > ?1 || char(10) AND key < ?1 || char(11)";

/** The keywords or the collections: named nodes that hold photos. A change that is refused returns its reason. */
export class Tree<Kind> {
  readonly #store: Store;
  readonly #nodes: string;
  readonly #links: string;

  constructor(store: Store, table: "keywords" | "collections") {
    this.#store = store;
    this.#nodes = table;
    this.#links = `${table}_photos`;
  }

  at(path: TreePath): TreeNode<Kind> | undefined {
    return this.#select("key = ?", pathKey(path))[0];
  }

  withId(id: number): TreeNode<Kind> | undefined {
    return this.#select("id = ?", id)[0];
  }

  /** Parents first. */
  all(): TreeNode<Kind>[] {
    return this.#select("true");
  }

  below(path: TreePath): TreeNode<Kind>[] {
    return this.#select(BELOW, pathKey(path));
  }

  named(names: string[]): TreePath[] {
    const wanted = new Set(names.map(fold));
    return this.all().map(({ path }) => path).filter((path) => wanted.has(fold(path.at(-1)!)));
  }

  holding(photo: number): TreePath[] {
    return this.#select(`id IN (SELECT node FROM ${this.#links} WHERE photo = ?)`, photo).map(({ path }) => path);
  }

  holds(path: TreePath, photo: number): boolean {
    const sql = `SELECT 1 FROM ${this.#nodes} JOIN ${this.#links} ON node = id WHERE key = ? AND photo = ?`;
    return this.#store.value(sql, pathKey(path), photo) !== undefined;
  }

  count(node: number): number {
    return this.#store.value<number>(
      `SELECT count(*) FROM ${this.#links} WHERE node = ?
       AND NOT EXISTS (SELECT 1 FROM photos INDEXED BY photos_removed WHERE id = photo AND NOT present)`,
      node,
    )!;
  }

  /** Creates a node, spelling its parents as they are spelt already, or changes its kind. `step` is the journal's. */
  put(path: TreePath, kind: Kind, step?: number): string | undefined {
    const parent = path.length > 1 ? this.at(path.slice(0, -1))?.path : [];
    if (!parent) return `There is no "${showPath(path.slice(0, -1))}" to put it in.`;
    if (step !== undefined) this.#restoreRow(path, step);
    this.#store.run(
      `INSERT INTO ${this.#nodes} (key, path, kind) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET kind = excluded.kind`,
      pathKey(path),
      JSON.stringify([...parent, path.at(-1)]),
      JSON.stringify(kind),
    );
    if (step === undefined) return;
    for (const photo of this.#store.recall<number[]>(this.#removedPhotosKey(path, step)) ?? []) {
      this.link(path, photo, true);
    }
    this.#store.forget(this.#removedPhotosKey(path, step));
  }

  remove(path: TreePath, step?: number): string | undefined {
    const node = this.at(path);
    if (!node) return;
    if (this.count(node.id) > 0 || this.below(path).length > 0) return `"${showPath(path)}" is not empty.`;
    const removed = this.#store.column<number>(`SELECT photo FROM ${this.#links} WHERE node = ?`, node.id);
    if (removed.length > 0 && step !== undefined) this.#store.remember(this.#removedPhotosKey(path, step), removed);
    const row = this.#store.row(`DELETE FROM ${this.#nodes} WHERE id = ? RETURNING *`, node.id);
    if (step !== undefined) this.#store.remember(this.#rowKey(path, step), row);
  }

  rename(path: TreePath, name: string): string | undefined {
    const node = this.at(path)!;
    const taken = this.at([...path.slice(0, -1), name]);
    if (taken && taken.id !== node.id) return `There is already a "${showPath(taken.path)}".`;
    for (const { id, path: old } of [node, ...this.below(path)]) {
      const renamed = old.with(path.length - 1, name);
      const sql = `UPDATE ${this.#nodes} SET key = ?, path = ? WHERE id = ?`;
      this.#store.run(sql, pathKey(renamed), JSON.stringify(renamed), id);
    }
  }

  link(path: TreePath, photo: number, linked: boolean): string | undefined {
    const node = this.#store.value<number>(`SELECT id FROM ${this.#nodes} WHERE key = ?`, pathKey(path));
    if (node === undefined) return linked ? `There is no "${showPath(path)}".` : undefined;
    if (linked) this.#store.run(`INSERT OR IGNORE INTO ${this.#links} (node, photo) VALUES (?, ?)`, node, photo);
    else this.#store.run(`DELETE FROM ${this.#links} WHERE node = ? AND photo = ?`, node, photo);
  }

  /** A node comes back as it was deleted: a keyword stays private, and imported catalogs know it by its id. */
  #restoreRow(path: TreePath, step: number): void {
    const row = this.#store.recall<Record<string, string | number>>(this.#rowKey(path, step));
    if (!row) return;
    const [columns, values] = [Object.keys(row), Object.values(row)];
    this.#store.run(`INSERT OR IGNORE INTO ${this.#nodes} (${columns}) VALUES (${values.map(() => "?")})`, ...values);
    this.#store.forget(this.#rowKey(path, step));
  }

  #rowKey(path: TreePath, step: number): string {
    return `step ${step} row of ${this.#nodes} ${pathKey(path)}`;
  }

  /**
   * Where a deleted node's removed photos are kept. Reversing the step that deleted it reunites them, while a new node
   * of the same name starts empty.
   */
  #removedPhotosKey(path: TreePath, step: number): string {
    return `step ${step} removed photos of ${this.#nodes} ${pathKey(path)}`;
  }

  #select(condition: string, ...values: (string | number)[]): TreeNode<Kind>[] {
    const sql = `SELECT id, path, kind FROM ${this.#nodes} WHERE ${condition} ORDER BY key`;
    return this.#store.rows<{ id: number; path: string; kind: string }>(sql, ...values)
      .map(({ id, path, kind }) => ({ id, path: JSON.parse(path), kind: JSON.parse(kind) }));
  }
}

export function keywordTree(store: Store): Tree<true> {
  return new Tree(store, "keywords");
}

export function collectionTree(store: Store): Tree<CollectionKind> {
  return new Tree(store, "collections");
}
