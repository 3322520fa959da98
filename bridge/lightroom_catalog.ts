import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import type { Capability, Catalog, ExportedFile, HostPreset, IncomingFile } from "../engine/catalog/catalog.ts";
import type { Original, Skipped, Source, Tally, View, Written } from "../engine/catalog/catalog.ts";
import type { Cell, Change, Value } from "../engine/catalog/cell.ts";
import type { Collection } from "../engine/catalog/collection.ts";
import { type Filter, NEWEST_FIRST, type Sort } from "../engine/catalog/filter.ts";
import { Journal } from "../engine/catalog/journal.ts";
import type { DevelopState, PhotoDetails, PhotoSummary } from "../engine/catalog/photo.ts";
import type { Records } from "../engine/catalog/records.ts";
import { type Caller, currentCaller, type Task } from "../engine/catalog/task.ts";
import { fold, pathKey, type TreePath } from "../engine/catalog/tree_path.ts";
import type { OutputOptions } from "../engine/develop/output_options.ts";
import type { Picture } from "../engine/develop/picture.ts";
import type { Bridge } from "./bridge.ts";
import { readCells } from "./cells.ts";
import { impossibility } from "./edits.ts";
import { checkExport } from "./export_settings.ts";
import * as actions from "./host_actions.ts";
import { details, developStates, PhotoGone, readEach, readRows, summaries } from "./photos.ts";
import { exportFiles, Pictures } from "./pictures.ts";
import { find, findRows, listCollections, tally } from "./search.ts";
import type { Session } from "./session.ts";
import { LightroomRecords, openLightroomDatabase } from "./records.ts";
import { openSource, readView, select } from "./view.ts";
import { writeChanges } from "./writing.ts";

/** The status waits this long for Lightroom, and then gives the view as it last was. */
const STATUS_MS = 750;
const STATUS_SELECTION = 50;
const REHEARSED_PHOTOS = 50;
/** Beyond this many, one batched read of every uuid is quicker than asking for photos one by one. */
const MANY_PHOTOS = 2000;
/** Paging through a large set takes its photos to be still there for this long. */
const SEEN_MS = 60_000;

const LACKING: Record<Capability, string | undefined> = {
  write: "Lighthand is read-only. The user can change that in Lightroom's Plug-in Manager.",
  library: "Lightroom keeps this catalog itself, and its SDK has no way to do this. The user can, in Lightroom.",
  engine: "Lightroom renders these photos, and its SDK has no safe way to do this. The user can, in Lightroom.",
  developer: "Developer commands are off. They need the plug-in installed as .lrdevplugin, and its switch turned on.",
  plugin: undefined,
};

const byPath = (a: { path: TreePath }, b: { path: TreePath }): number => pathKey(a.path) < pathKey(b.path) ? -1 : 1;

/** The catalog that is open in Lightroom, reached through the plug-in. */
export class LightroomCatalog implements Catalog {
  readonly host = "lightroom";
  readonly bridge: Bridge;
  /** Whether any call has yet needed Lightroom. */
  used = false;
  readonly #home: string;
  readonly #db: DatabaseSync;
  readonly #pictures: Pictures;
  /** Calls whose reads are seen through even if cancelled: they read a change back, or settle one. */
  readonly #committed = new WeakSet<Caller>();
  #session?: Session & { lastView?: object; seen?: { ids: Set<number>; at: number } };

  constructor(bridge: Bridge, home: string, port: number) {
    this.bridge = bridge;
    this.#home = home;
    this.#db = openLightroomDatabase(home);
    this.#pictures = new Pictures(join(home, "lightroom", `pictures-${port}`));
  }

  /** Throws why, if Lightroom is not there. */
  get session(): Session {
    const path = this.bridge.catalog;
    if (this.#session?.records.path === path) return this.#session;
    const send: Session["send"] = async (order) => {
      if (this.bridge.catalog !== path) throw new Error("Another catalog has been opened in Lightroom.");
      const caller = currentCaller.getStore();
      this.used ||= caller !== undefined;
      if (caller && order.kind === "change") this.#committed.add(caller);
      const signal = order.signal ?? (caller && !this.#committed.has(caller) ? caller.signal : undefined);
      return await this.bridge.send({ ...order, signal, caller });
    };
    return this.#session = { records: new LightroomRecords(this.#db, this.#home, path), send };
  }

  /** Searches and reads one page, unseen by the user, so that an agent's first search finds nothing cold. */
  async rehearse(): Promise<void> {
    const { records, send } = this.session;
    const unseen: Session = {
      records,
      send: (order) => send({ ...order, params: { ...order.params, rehearsal: true, limit: REHEARSED_PHOTOS } }),
    };
    const ids = await find(unseen, { ratingMin: 1 }, NEWEST_FIRST);
    if (!this.used) await summaries(unseen, ids);
  }

  lacks(capability: Capability): string | undefined {
    const { readOnly, developer } = this.bridge.plugin ?? {};
    const has = (capability === "write" && !readOnly) || (capability === "developer" && developer);
    return has ? undefined : LACKING[capability];
  }

  records(): Promise<Records> {
    return Promise.try(() => this.session.records);
  }

  async status(): Promise<Record<string, unknown>> {
    const { session } = this;
    const { doorbell, permissions, versions, busy } = this.bridge.state();
    const view = busy?.seconds
      ? undefined
      : await readView(session, STATUS_SELECTION, AbortSignal.timeout(STATUS_MS)).catch(() => undefined);
    const shown = this.#session!.lastView = view ?? this.#session!.lastView;
    const note = view ? undefined : "Lightroom is busy or has a dialog open. Any selection here is the last known.";
    return { connected: true, catalog: session.records.path, ...shown, note, busy, doorbell, permissions, versions };
  }

  count(): Promise<number> {
    return this.session.send({ action: "count_photos", title: "Count photos", params: {} });
  }

  countInView(): Promise<number> {
    return this.session.send({ action: "count_photos", title: "Count photos", params: { view: true } });
  }

  async view(): Promise<View> {
    const { source, selection, active } = await readView(this.session);
    return { source, selection, active };
  }

  photosInView(sort: Sort = NEWEST_FIRST): Promise<number[]> {
    return this.#remembering(find(this.session, {}, sort, true));
  }

  open(source: Source): Promise<void> {
    return openSource(this.session, source);
  }

  select(ids: number[], active?: number): Promise<Skipped[]> {
    return select(this.session, ids, active);
  }

  async unknown(ids: number[]): Promise<number[]> {
    const { session } = this;
    if (ids.length <= MANY_PHOTOS) {
      const rows = await readRows(session, ids, []);
      return ids.filter((_, index) => !rows[index]);
    }
    const { seen } = this.#session!;
    if (seen && Date.now() - seen.at < SEEN_MS && ids.every((id) => seen.ids.has(id))) return [];
    const present = new Set((await findRows(session, {}, [])).map(({ uuid }) => uuid));
    const uuids = session.records.uuids(ids);
    await this.#remembering(Promise.resolve(ids.filter((_, index) => present.has(uuids[index]))));
    return ids.filter((_, index) => !present.has(uuids[index]));
  }

  find(filter: Filter, sort: Sort): Promise<number[]> {
    return this.#remembering(find(this.session, filter, sort));
  }

  summaries(ids: number[]): Promise<PhotoSummary[]> {
    return this.#doubting(summaries(this.session, ids));
  }

  async tally(ids?: number[]): Promise<Tally[]> {
    if (!ids || ids.length > MANY_PHOTOS) return await tally(this.session, ids);
    return (await this.summaries(ids)).map((photo) => ({ ...photo, photos: 1 }));
  }

  details(ids: number[]): Promise<PhotoDetails[]> {
    return this.#doubting(details(this.session, ids));
  }

  developStates(ids: number[]): Promise<DevelopState[]> {
    return this.#doubting(developStates(this.session, ids));
  }

  async keywords(): Promise<{ path: TreePath; count: number }[]> {
    return (await this.#keywordTree(true)).sort(byPath);
  }

  async keywordsNamed(names: string[]): Promise<TreePath[]> {
    const wanted = new Set(names.map(fold));
    return (await this.#keywordTree(false)).map(({ path }) => path).filter((path) => wanted.has(fold(path.at(-1)!)));
  }

  async collections({ counts } = { counts: false }): Promise<Collection[]> {
    return (await listCollections(this.session, counts)).sort(byPath);
  }

  async snapshots(id: number): Promise<string[]> {
    return (await readEach(this.session, [id], ["snapshots"], (_, row) => row.snapshots!))[0];
  }

  read(cells: Cell[]): Promise<Value[]> {
    const { session } = this;
    const caller = currentCaller.getStore();
    // Settling a pending step begins with this read.
    if (caller && new Journal(session.records).steps("pending", 1).length > 0) this.#committed.add(caller);
    return readCells(session, cells);
  }

  write(label: string, changes: Change[], task: Task): Promise<Written[]> {
    const developed = changes.flatMap(({ cell }) => cell.kind === "develop" ? cell.photo : []);
    return this.#editing(developed, writeChanges(this.session, label, changes, task));
  }

  irreversible({ cell, before, after }: Change): string | undefined {
    return impossibility({ cell, before: after, after: before });
  }

  restoreSnapshot(ids: number[], name: string, task: Task): Promise<Skipped[]> {
    return this.#editing(ids, actions.restoreSnapshot(this.session, ids, name, task));
  }

  presets(): Promise<HostPreset[]> {
    return this.session.send({ action: "list_presets", title: "List presets", params: {} });
  }

  applyPreset(ids: number[], preset: HostPreset, amount: number, task: Task): Promise<Skipped[]> {
    return this.#editing(ids, actions.applyPreset(this.session, ids, preset, amount, task));
  }

  createVirtualCopies(ids: number[], name: string | undefined, task: Task): Promise<number[]> {
    return actions.createVirtualCopies(this.session, ids, name, task);
  }

  lookalikes(files: IncomingFile[]): Promise<Original[]> {
    return actions.lookalikes(this.session, files);
  }

  addFiles(paths: string[], task: Task): Promise<({ id: number } | { reason: string })[]> {
    return actions.addFiles(this.session, paths, task);
  }

  originalsAmong(paths: string[]): Promise<string[]> {
    return actions.originalsAmong(this.session, paths);
  }

  pictures(ids: number[], size: number, task: Task): Promise<(Picture | Skipped)[]> {
    return this.#pictures.render(this.session, ids, size, task);
  }

  thumbnails(ids: number[], size: number, task: Task): Promise<({ id: number; path: string } | Skipped)[]> {
    return this.#pictures.thumbnails(this.session, ids, size, task);
  }

  checkExport(options: OutputOptions): void {
    checkExport(options);
  }

  async *exportFiles(
    ids: number[],
    options: OutputOptions,
    folder: string,
    task: Task,
  ): AsyncIterable<ExportedFile | Skipped> {
    const { blankExport } = await import("./private_exports.ts");
    // A raw that Lightroom copies still has a position that the user has cleared.
    const checked = !options.removeLocation && ["original", "dng"].includes(options.format)
      ? await this.details(ids)
      : [];
    const unplaced = new Set(checked.filter(({ gps }) => !gps).map(({ id }) => id));
    for await (const made of exportFiles(this.session, ids, options, folder, task)) {
      const removal = options.removeLocation ? "private" : unplaced.has(made.id) ? "position" : undefined;
      yield removal && "file" in made ? await blankExport(made, removal) : made;
    }
  }

  close(): Promise<void> {
    this.#pictures.clear();
    this.#db.close();
    return Promise.resolve();
  }

  #keywordTree(counts: boolean): Promise<{ path: TreePath; count: number }[]> {
    return this.session.send({ action: "list_keywords", title: "List keywords", params: { counts } });
  }

  #editing<T>(ids: number[], work: Promise<T>): Promise<T> {
    this.#pictures.noteEdited(ids);
    return work.finally(() => this.#pictures.noteEdited(ids));
  }

  async #remembering(search: Promise<number[]>): Promise<number[]> {
    const [session, ids] = [this.#session!, await search];
    if (ids.length > MANY_PHOTOS) session.seen = { ids: new Set(ids), at: Date.now() };
    return ids;
  }

  #doubting<T>(reading: Promise<T>): Promise<T> {
    return reading.catch((error) => {
      if (error instanceof PhotoGone) this.#session!.seen = undefined;
      throw error;
    });
  }
}
