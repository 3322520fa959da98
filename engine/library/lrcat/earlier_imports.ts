// What earlier imports of Lightroom catalogs brought. It is the common ancestor in a three-way merge: what differs
// from it in the catalog is new there, and what differs from it in the library is the user's change here.
import { pathKey, type TreePath } from "../../catalog/tree_path.ts";
import type { StatedValues } from "../../files/photo_xmp.ts";
import type { Store } from "../store.ts";

/** A photo as the catalog had it. */
export interface ImportedPhoto {
  /** Its id in the library. */
  photo: number;
  path: string;
  values: StatedValues;
  collections: TreePath[];
  snapshots: string[];
  stackTop?: string;
}

type Tree = "keyword" | "collection";

/** Each import adds rows for what it found changed. Those of an import that has been undone do not count. */
export class EarlierImports {
  /** This import's own number. */
  readonly number: number;

  constructor(readonly store: Store) {
    this.number = store.value<number>("SELECT coalesce(max(id), 0) + 1 FROM catalog_imports")!;
  }

  photo(uuid: string): ImportedPhoto | undefined {
    return this.#latest(uuid);
  }

  notePhoto(uuid: string, photo: ImportedPhoto): void {
    this.#note(uuid, photo);
  }

  /** The id that a keyword or collection got in the library, which follows it through a rename. */
  node(tree: Tree, path: TreePath): number | undefined {
    return this.#latest(`${tree} ${pathKey(path)}`);
  }

  noteNode(tree: Tree, path: TreePath, id: number): void {
    this.#note(`${tree} ${pathKey(path)}`, id);
  }

  #latest<Content>(key: string): Content | undefined {
    const sql = `SELECT content FROM catalog_items JOIN catalog_imports ON id = import WHERE key = ? AND in_effect
      ORDER BY import DESC LIMIT 1`;
    const content = this.store.value<string>(sql, key);
    return content === undefined ? undefined : JSON.parse(content);
  }

  #note(key: string, content: unknown): void {
    this.store.run("INSERT OR IGNORE INTO catalog_imports VALUES (?, 1)", this.number);
    this.store.run("INSERT OR REPLACE INTO catalog_items VALUES (?, ?, ?)", key, this.number, JSON.stringify(content));
  }
}
