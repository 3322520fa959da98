import type { DatabaseSync } from "node:sqlite";
import { yieldToServer } from "../../catalog/batches.ts";
import type { TreePath } from "../../catalog/tree_path.ts";
import type { Settings } from "../../develop/settings.ts";
import { checkPeople } from "../../metadata/checks.ts";
import { FolderNames } from "../folder_names.ts";
import { type CatalogFolder, readFolders, type Roots } from "./folders.ts";
import { freeName } from "./free_name.ts";
import { openCatalog, unreadableCatalog } from "./open.ts";
import { countNotBrought, type ImageRow, imageRows, type Links, readLinks } from "./photo_rows.ts";
import { type PhotoReading, readPhoto, settingsOf } from "./read_photo.ts";
import {
  type CatalogCollection,
  type CatalogKeyword,
  readCollections,
  readKeywords,
  type Unfollowed,
} from "./trees.ts";

/** A number can be too large to read, and would then stop an import half-way. */
const SNAPSHOT = `SELECT CAST(name AS TEXT) AS name, iif(typeof(text) = 'integer', '?', text) AS text
  FROM Adobe_libraryImageDevelopSnapshot WHERE id_local = ?`;

export interface CatalogPhoto extends PhotoReading {
  /** The same in every later state of the catalog, and in its copies. */
  uuid: string;
  /** For a virtual copy. */
  master?: { uuid: string; copyName: string };
  /** The top folder that it is under, as the catalog has it. */
  root: string;
  collections: TreePath[];
  people: string[];
  /** The uuid of its stack's top photo. */
  stackTop?: string;
  snapshots: { name: string; settings: Settings }[];
}

/** A Lightroom Classic catalog, read from its file. Every failure is an error that names it and the cause. */
export class Lrcat {
  readonly count: number;
  readonly keywords: Map<number, CatalogKeyword>;
  readonly collections: Map<number, CatalogCollection>;
  readonly unfollowed: Unfollowed[];
  readonly notBrought: [what: string, count: number][];
  readonly #db: DatabaseSync;
  readonly #folders: Map<number, CatalogFolder>;
  readonly #links: Links;

  private constructor(readonly path: string, db: DatabaseSync, roots: Roots) {
    this.#db = db;
    this.#folders = readFolders(db, path, roots);
    this.#links = readLinks(db);
    this.count = db.prepare("SELECT count(*) AS count FROM Adobe_images").get()!.count as number;
    this.keywords = readKeywords(db);
    ({ collections: this.collections, unfollowed: this.unfollowed } = readCollections(db));
    this.notBrought = countNotBrought(db);
  }

  static async open(path: string, roots: Roots): Promise<Lrcat> {
    let db: DatabaseSync | undefined;
    try {
      db = openCatalog(path);
      // Damage that showed only half-way would leave half an import.
      let read = 0;
      for (const _ of imageRows(db)) if (++read % 100 === 0) await yieldToServer();
      return new Lrcat(path, db, roots);
    } catch (cause) {
      db?.close();
      throw unreadableCatalog(path, cause);
    }
  }

  /** Masters, and then virtual copies. */
  *photos(): Generator<CatalogPhoto> {
    const names = new FolderNames();
    try {
      for (const row of imageRows(this.#db)) {
        const folder = this.#folders.get(row.folder!);
        if (folder) yield this.#photo(row, folder, names);
      }
    } catch (cause) {
      throw unreadableCatalog(this.path, cause);
    }
  }

  [Symbol.dispose](): void {
    this.#db.close();
  }

  #photo(row: ImageRow, folder: CatalogFolder, names: FolderNames): CatalogPhoto {
    const reading = readPhoto(row, folder.path, names);
    const linked = <Item>(links: Map<number, number[]>, items: Map<number, Item>): Item[] =>
      links.get(row.id)?.flatMap((id) => items.get(id) ?? []) ?? [];
    const keywords = linked(this.#links.keywords, this.keywords);
    const people = [...linked(this.#links.faces, this.keywords), ...keywords.filter(({ isPerson }) => isPerson)];
    const snapshots = this.#snapshots(row, reading);
    return {
      ...reading,
      metadata: { ...reading.metadata, keywords: keywords.map(({ path }) => path), people: undefined },
      uuid: row.uuid,
      master: row.masterUuid ? { uuid: row.masterUuid, copyName: row.copyName || "Copy" } : undefined,
      root: folder.root,
      collections: linked(this.#links.collections, this.collections).map(({ path }) => path),
      people: checkPeople(people.map(({ path }) => path.at(-1)!)),
      stackTop: this.#links.stackTops.get(row.id),
      snapshots,
    };
  }

  /** Lightroom lets two snapshots share a name. Here the later one gets a number. */
  #snapshots(row: ImageRow, { info }: PhotoReading): CatalogPhoto["snapshots"] {
    const taken = new Set<string>();
    return (this.#links.snapshots.get(row.id) ?? []).map((id) => {
      const saved = this.#db.prepare(SNAPSHOT).get(id)!;
      const name = freeName(String(saved.name || "Snapshot"), (name) => taken.has(name));
      taken.add(name);
      return { name, settings: settingsOf(row, saved.text, info).settings };
    });
  }
}
