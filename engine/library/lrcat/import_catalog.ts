// Brings a Lightroom catalog into a library, or what is new in it since it was last brought in.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { inBatches, yieldToServer } from "../../catalog/batches.ts";
import { CatalogReport, type CatalogRequest } from "../../catalog/catalog_report.ts";
import { arrival, type Assignment, type Change } from "../../catalog/cell.ts";
import type { CollectionKind } from "../../catalog/collection.ts";
import { sameValue } from "../../catalog/editor.ts";
import type { Task } from "../../catalog/task.ts";
import { lineage, type TreePath } from "../../catalog/tree_path.ts";
import { freeName } from "../../files/lrcat/free_name.ts";
import { type CatalogPhoto, Lrcat } from "../../files/lrcat/lrcat.ts";
import type { StatedFields } from "../../metadata/description.ts";
import { readCell, writeCells } from "../cells.ts";
import { setPeople } from "../named_people.ts";
import { masterAt } from "../originals.ts";
import { photoRow } from "../photo_rows.ts";
import { insertPhoto, refreshShape } from "../photo_writes.ts";
import { markPrivate } from "../private_keywords.ts";
import { addSnapshot, hasSnapshot } from "../snapshots.ts";
import type { Store } from "../store.ts";
import { noteUnreadFiles } from "../sync_baseline.ts";
import { collectionTree, keywordTree } from "../tree.ts";
import { noteImported } from "../unrecorded_import.ts";
import { EarlierImports, type ImportedPhoto } from "./earlier_imports.ts";
import { mergePhoto } from "./merge_photo.ts";

const PHOTOS_PER_COMMIT = 200;

/** A photo whose stack in the catalog is not the one that it had at the last import. The tops are uuids. */
interface Stacking {
  uuid: string;
  top?: string;
  earlierTop?: string;
}

/** Fills in `report` as it goes, so that the caller can record what was done even if it stops part-way. */
export async function importCatalog(
  store: Store,
  request: CatalogRequest,
  report: CatalogReport,
  task: Task,
): Promise<void> {
  using lrcat = await Lrcat.open(request.path, request.roots);
  const work = new CatalogImport(store, report, request.dryRun);
  report.unfollowed.push(...lrcat.unfollowed);
  for (const [what, count] of lrcat.notBrought) report.countNotBrought(what, count);
  task.progress(0, lrcat.count);

  await work.commit(() => work.addTrees(lrcat));
  let batch: CatalogPhoto[] = [];
  let done = 0;
  const commitBatch = async (): Promise<void> => {
    await work.commit(() => batch.forEach((photo) => work.addPhoto(photo)));
    task.progress(done += batch.length, lrcat.count);
    batch = [];
  };
  for (const photo of lrcat.photos()) {
    if (batch.push(photo) === PHOTOS_PER_COMMIT) await commitBatch();
    await yieldToServer();
    if (task.signal.aborted) break;
  }
  await commitBatch();
  task.signal.throwIfAborted();
  report.countNotBrought("photos that the catalog has no file or folder for", lrcat.count - done);
  await work.addStacks();
}

/** A dry run only reads, and a photo that it would add has the id 0. */
class CatalogImport {
  readonly #earlier: EarlierImports;
  readonly #startedAt = Date.now();
  /** The library's id for each uuid met so far. */
  readonly #ids = new Map<string, number>();
  readonly #stacked: Stacking[] = [];
  #hasChanged = false;

  constructor(readonly store: Store, readonly report: CatalogReport, readonly dryRun: boolean) {
    this.#earlier = new EarlierImports(store);
  }

  /** Does the work as one transaction. The report keeps none of its changes unless that is committed. */
  async commit(work: () => void): Promise<void> {
    const { changes, photos } = this.report;
    const [changesBefore, photosBefore] = [changes.length, photos.length];
    try {
      await this.store.whenWritable(() => {
        work();
        if (this.dryRun || changes.length === changesBefore) return;
        if (!this.#hasChanged) changes.splice(changesBefore, 0, this.#takingEffect());
        noteImported(this.store, changes.slice(changesBefore));
      });
    } catch (error) {
      [changes.length, photos.length] = [changesBefore, photosBefore];
      throw error;
    }
    this.#hasChanged ||= changes.length > changesBefore;
  }

  /** Undoing this change makes the next import of the catalog forget this one. */
  #takingEffect(): Change {
    return { cell: { kind: "catalogImport", number: this.#earlier.number }, before: false, after: true };
  }

  /** Makes the keywords and collections that are new. One that the user has deleted or renamed here is not made again. */
  addTrees({ keywords, collections }: Lrcat): void {
    const [keywordNodes, collectionNodes] = [keywordTree(this.store), collectionTree(this.store)];
    for (const { path, isPrivate } of keywords.values()) {
      const earlier = this.#earlier.node("keyword", path);
      if (earlier === undefined) this.report.came.keywords += this.#makeKeyword(path);
      if (this.dryRun) continue;
      const id = earlier ?? keywordNodes.at(path)!.id;
      if (earlier === undefined) this.#earlier.noteNode("keyword", path, id);
      markPrivate(this.store, id, isPrivate);
    }
    for (const { path: inCatalog, kind } of collections.values()) {
      if (this.#earlier.node("collection", inCatalog) !== undefined) continue;
      const set = inCatalog.length > 1 && !this.dryRun
        ? this.#collectionAt(inCatalog.slice(0, -1)) ?? []
        : inCatalog.slice(0, -1);
      const path = this.#freePlace([...set, inCatalog.at(-1)!], kind);
      const made = this.#assign([{ cell: { kind: "collection", path }, value: kind }]);
      this.report.came[kind.type === "smart" ? "smartCollections" : "collections"] += made;
      if (!this.dryRun) this.#earlier.noteNode("collection", inCatalog, collectionNodes.at(path)!.id);
    }
  }

  addPhoto(theirs: CatalogPhoto): void {
    const { uuid, path, master, metadata: { fields, keywords, settings, time }, collections, stackTop } = theirs;
    const earlier = this.#earlier.photo(uuid);
    const known = earlier?.photo ?? (master ? undefined : masterAt(this.store, path));
    const masterId = master && this.#ids.get(master.uuid);
    const isRemoved = known === undefined ? master && masterId === undefined : !photoRow(this.store, known).present;
    if (isRemoved) return void this.report.came.removedHere++;

    const values = { fields: withoutEmpty(fields), keywords, settings, time };
    const note = { path, values, collections, snapshots: theirs.snapshots.map(({ name }) => name), stackTop };
    const isNews = !isDeepStrictEqual({ ...earlier, photo: 0 }, JSON.parse(JSON.stringify({ ...note, photo: 0 })));
    const id = known ?? this.#insert(theirs, masterId);
    this.#ids.set(uuid, id);
    if (known !== undefined && isNews) this.#update(known, theirs, earlier);
    else if (known !== undefined) this.report.came.unchanged++;
    if (theirs.missing && (!id || !existsSync(photoRow(this.store, id).path))) this.report.countMissing(theirs.root);
    if (stackTop !== earlier?.stackTop) this.#stacked.push({ uuid, top: stackTop, earlierTop: earlier?.stackTop });
    for (const what of isNews ? theirs.notBrought : []) this.report.countNotBrought(what, 1);
    if (this.dryRun) return;
    if (theirs.people.length > 0 || earlier) setPeople(this.store, id, theirs.people, "catalog");
    // Its stack is noted once it is made, so that the next import makes it if this one is cut short.
    if (isNews) this.#earlier.notePhoto(uuid, { ...note, photo: id, stackTop: earlier?.stackTop });
  }

  /** Stacks come last, since a stack's top photo may. A photo that has been restacked here stays as it is. */
  async addStacks(): Promise<void> {
    const tops = new Set<string>();
    for await (const batch of inBatches(this.#stacked, PHOTOS_PER_COMMIT)) {
      await this.commit(() => this.#stack(batch).forEach(({ top }) => top && tops.add(top)));
    }
    this.report.came.stacks += tops.size;
  }

  /** Returns those that move. */
  #stack(stackings: Stacking[]): Stacking[] {
    const idOf = (uuid?: string): number | null =>
      uuid === undefined ? null : this.#ids.get(uuid) ?? this.#earlier.photo(uuid)?.photo ?? null;
    const moving = stackings.filter(({ uuid, earlierTop }) =>
      !idOf(uuid) || readCell(this.store, { kind: "stack", photo: idOf(uuid)! }) === idOf(earlierTop)
    );
    if (this.dryRun) return moving;
    this.#assign(moving.map(({ uuid, top }) => ({ cell: { kind: "stack", photo: idOf(uuid)! }, value: idOf(top) })));
    for (const { uuid, top } of stackings) {
      this.#earlier.notePhoto(uuid, { ...this.#earlier.photo(uuid)!, stackTop: top });
    }
    return moving;
  }

  /** Its parents come before it, but the user may have renamed one here. */
  #makeKeyword(path: TreePath): number {
    const needed = this.dryRun ? [path] : lineage(path);
    return this.#assign(needed.map((step) => ({ cell: { kind: "keyword", path: step }, value: true })));
  }

  #insert(theirs: CatalogPhoto, masterId: number | undefined): number {
    const { store, report: { came, photos, changes } } = this;
    came[theirs.master ? "virtualCopies" : "photos"]++;
    came.snapshots += theirs.snapshots.length;
    if (Object.keys(theirs.metadata.settings).length > 0) came.edited++;
    if (theirs.people.length > 0) came.withPeople++;
    if (this.dryRun) return 0;

    const path = masterId ? photoRow(store, masterId).path : theirs.path;
    const id = insertPhoto(store, { ...theirs, path, sidecars: [] }, this.#startedAt);
    noteUnreadFiles(store, id, this.#startedAt);
    if (masterId) {
      store.run("UPDATE photos SET master = ?, copy_name = ? WHERE id = ?", masterId, theirs.master!.copyName, id);
    }
    for (const { name, settings } of theirs.snapshots) addSnapshot(store, id, name, settings);
    for (const collection of theirs.collections.map((it) => this.#collectionAt(it))) {
      if (collection) collectionTree(store).link(collection, id, true);
    }
    photos.push(id);
    changes.push(arrival(id));
    return id;
  }

  #update(id: number, theirs: CatalogPhoto, earlier: ImportedPhoto | undefined): void {
    const { store, report } = this;
    const collectionAt = (path: TreePath): TreePath | undefined =>
      this.#collectionAt(path) ?? (this.dryRun ? path : undefined);
    const { assignments, kept } = mergePhoto(store, id, theirs, earlier, collectionAt);
    const snapshots = theirs.snapshots.filter(({ name }) =>
      !earlier?.snapshots.includes(name) && !hasSnapshot(store, id, name)
    );
    for (const { name, settings } of this.dryRun ? [] : snapshots) {
      addSnapshot(store, id, name, settings);
      report.changes.push({ cell: { kind: "snapshot", photo: id, name }, before: false, after: true });
    }
    report.came.snapshots += snapshots.length;
    report.came[this.#assign(assignments) + snapshots.length > 0 ? "updated" : "unchanged"]++;
    if (kept.length > 0) report.kept.push({ id, values: kept });
    // Only now that its file is there can the photo's own orientation be known.
    const isFound = !this.dryRun && earlier && !theirs.missing && photoRow(store, id).path === theirs.path;
    if (isFound) refreshShape(store, id, theirs.info);
  }

  /** Returns how many values changed. */
  #assign(assignments: Assignment[]): number {
    const distinct = new Map(assignments.map((assignment) => [JSON.stringify(assignment.cell), assignment]));
    const changes = [...distinct.values()]
      .map(({ cell, value }) => ({ cell, before: readCell(this.store, cell), after: value }))
      .filter(({ before, after }) => !sameValue(before, after));
    const refusals = this.dryRun ? [] : writeCells(this.store, changes);
    const made = changes.filter((_, index) => !refusals[index]);
    for (const change of made) this.report.changes.push(change);
    for (const refusal of refusals) if (refusal) this.report.warnings.push(refusal);
    return made.length;
  }

  #collectionAt(inCatalog: TreePath): TreePath | undefined {
    const id = this.#earlier.node("collection", inCatalog);
    return id === undefined ? undefined : collectionTree(this.store).withId(id)?.path;
  }

  /** The library's collection of this name is used if it is of the same kind. If not, the new one gets a number. */
  #freePlace(wanted: TreePath, kind: CollectionKind): TreePath {
    const isTaken = (name: string): boolean =>
      !sameValue(collectionTree(this.store).at(wanted.with(-1, name))?.kind ?? kind, kind);
    return wanted.with(-1, freeName(wanted.at(-1)!, isTaken));
  }
}

function withoutEmpty(fields: StatedFields): StatedFields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}
