import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import type { Catalog, KeywordCount, Part } from "../engine/catalog/catalog.ts";
import type { Cell, Change, Value } from "../engine/catalog/cell.ts";
import type { Collection } from "../engine/catalog/collection.ts";
import { type Filter, NEWEST_FIRST, type Sort } from "../engine/catalog/filter.ts";
import { Journal } from "../engine/catalog/journal.ts";
import type {
  Exporter,
  Filmstrip,
  HostDevelop,
  HostPresets,
  Importer,
  NamedPeople,
  Renderer,
  Snapshots,
  VirtualCopies,
  Writer,
} from "../engine/catalog/parts.ts";
import type {
  DevelopState,
  FileSize,
  OriginalFile,
  PhotoDetails,
  PhotoSummary,
  Tally,
} from "../engine/catalog/photo.ts";
import type { Records } from "../engine/catalog/records.ts";
import { type Caller, currentCaller } from "../engine/catalog/task.ts";
import { fold, pathKey, type TreePath } from "../engine/catalog/tree_path.ts";
import { Darkroom } from "../engine/develop/darkroom.ts";
import { AllPhotos } from "./reading/all_photos.ts";
import type { Bridge } from "./link/bridge.ts";
import { whyImpossible, whyUnwritable } from "./writing/cell_kinds.ts";
import { readCells } from "./writing/cells.ts";
import { autoTone, resetToDefaults, restoreSnapshot } from "./develop/steps.ts";
import { lightroomExporter } from "./pictures/exporter.ts";
import { openSource, readFilmstrip, select } from "./filmstrip.ts";
import { lightroomPeople } from "./reading/people.ts";
import { details, developStates, PhotoGone, readEach, readRows, summaries } from "./reading/photos.ts";
import { Pictures, uneditedPicture } from "./pictures/pictures.ts";
import { type DeveloperTools, developerTools, type PluginFeatures, pluginFeatures } from "./plugin_parts.ts";
import { PreviewAges } from "./pictures/preview_ages.ts";
import { ACTIONS, type ReplyTo } from "./link/protocol.ts";
import { LightroomRecords, openLightroomDatabase } from "./records.ts";
import { find, listCollections, tally } from "./reading/search.ts";
import type { Session } from "./session.ts";
import { readShots } from "./reading/shots.ts";
import { writeChanges } from "./writing/write_changes.ts";
import * as actions from "./writing/host_actions.ts";

/** The status waits this long for Lightroom, and then gives the view as it last was. */
const STATUS_MS = 750;
const STATUS_SELECTION = 50;
const WARM_UP_PHOTOS = 50;
/** Beyond this many, one batched read of every uuid is quicker than asking for photos one by one. */
const MANY_PHOTOS = 2000;
/** Paging through a large set takes its photos to be still there for this long. */
const SEEN_MS = 60_000;

const READ_ONLY = "Lighthand is read-only. The user can change that in Lightroom's Plug-in Manager.";

const WHY_MISSING: Partial<Record<Part, string>> = {
  files: "Lightroom keeps this catalog itself. Its SDK cannot rename or relink files, and a photo that it removes " +
    "loses its edits for good, so Lighthand leaves all that to the user. Flag photos as rejects instead.",
  sidecars: "Lightroom keeps these photos' sidecars itself. The user can save or read them in its Metadata menu.",
  developEngine: "Lightroom renders these photos, and Lighthand has no safe way to do this there. The user can.",
  developer: "Developer commands are off. They need the plug-in installed as .lrdevplugin, and its switch turned on.",
};

const byPath = (a: { path: TreePath }, b: { path: TreePath }): number => pathKey(a.path) < pathKey(b.path) ? -1 : 1;

/** The catalog that is open in Lightroom, reached through the plug-in. */
export class LightroomCatalog implements Catalog {
  readonly host = "lightroom";
  /** Whether any call has yet needed Lightroom. */
  used = false;
  readonly #bridge: Bridge;
  readonly #home: string;
  readonly #db: DatabaseSync;
  readonly #pictures: Pictures;
  /** Calls whose reads must finish even if they are cancelled, because the journal needs to know what changed. */
  readonly #committed = new WeakSet<Caller>();
  #session?: Session & { all: AllPhotos; lastView?: object; seen?: { ids: Set<number>; at: number } };

  readonly writer: Writer = {
    read: (cells) => this.#read(cells),
    write: (label, changes, task) => {
      const developed = changes.flatMap(({ cell }) => cell.kind === "develop" ? cell.photo : []);
      return this.#editing(developed, writeChanges(this.#open(), label, changes, task));
    },
    irreversible: ({ cell, before, after }) => this.#whyImpossible({ cell, before: after, after: before }),
    whyRefused: (change) => this.#whyImpossible(change),
    keywordsNamed: async (names) => {
      const wanted = new Set(names.map(fold));
      const keywords = await this.#open().send("list_keywords", { counts: false });
      return keywords.map(({ path }) => path).filter((path) => wanted.has(fold(path.at(-1)!)));
    },
    whyUnwritable,
    whyReadOnly: () => this.#bridge.plugin?.readOnly ? READ_ONLY : undefined,
  };

  readonly filmstrip: Filmstrip = {
    state: async () => {
      const { source, filterBar, selection, active } = await readFilmstrip(this.#open());
      return { source, filterBar, selection, active };
    },
    photos: (sort = NEWEST_FIRST) => this.#notingSeen(find(this.#open(), {}, sort, true)),
    count: () => this.#open().send("count_photos", { view: true }),
    open: (source) => openSource(this.#open(), source),
    select: (ids, active) => select(this.#open(), ids, active),
  };

  readonly renderer: Renderer = {
    pictures: (ids, size, task) => this.#pictures.pictures(this.#open(), ids, size, task),
    thumbnails: (ids, size, task) => this.#pictures.thumbnails(this.#open(), ids, size, task),
    unedited: (id) => uneditedPicture(this.#open(), id),
  };

  readonly snapshots: Snapshots = {
    names: async (id) => (await readEach(this.#open(), [id], ["snapshots"], (_, row) => row.snapshots!))[0],
    restore: (ids, name, task) => this.#editing(ids, restoreSnapshot(this.#open(), ids, name, task)),
  };

  readonly presets: HostPresets = {
    list: () => this.#open().send("list_presets", {}),
    apply: (ids, preset, amount, task) =>
      this.#editing(ids, actions.applyPreset(this.#open(), ids, preset, amount, task)),
  };

  readonly hostDevelop: HostDevelop = {
    autoTone: (ids, task) => this.#editing(ids, autoTone(this.#open(), ids, task)),
    reset: (ids, task) => this.#editing(ids, resetToDefaults(this.#open(), ids, task)),
  };

  readonly virtualCopies: VirtualCopies = {
    create: (ids, name, task) => actions.createVirtualCopies(this.#open(), ids, name, task),
  };

  readonly importer: Importer = {
    moreExtensions: ["psd", "psb"],
    addFiles: (paths, task) => actions.addFiles(this.#open(), paths, task),
  };
  readonly people: NamedPeople = { named: (name) => lightroomPeople(this.#open(), name) };
  readonly exporter: Exporter;
  readonly plugin: PluginFeatures;

  constructor(bridge: Bridge, home: string, port: number, darkroom: Darkroom) {
    this.#bridge = bridge;
    this.#home = home;
    this.exporter = lightroomExporter(() => this.#open(), darkroom);
    this.plugin = pluginFeatures(() => this.#open(), bridge);
    this.#db = openLightroomDatabase(home);
    this.#pictures = new Pictures(join(home, "lightroom", `pictures-${port}`));
  }

  get developer(): DeveloperTools | undefined {
    return this.#bridge.plugin?.developer ? developerTools(() => this.#open()) : undefined;
  }

  whyMissing(part: Part): string | undefined {
    return WHY_MISSING[part];
  }

  /** Searches and reads one page, unseen by the user, so that an agent's first search is as quick as later ones. */
  async warmUp(): Promise<void> {
    const session = this.#open();
    const unseen: Session = {
      ...session,
      send: (action, params, options) =>
        session.send(action, { ...params, warmUp: true, limit: WARM_UP_PHOTOS }, options),
    };
    const ids = await find(unseen, { ratingMin: 1 }, NEWEST_FIRST);
    if (!this.used) await summaries(unseen, ids);
  }

  records(): Promise<Records> {
    return Promise.try(() => this.#open().records);
  }

  async status(): Promise<Record<string, unknown>> {
    const session = this.#open();
    const { doorbell, permissions, versions, busy } = this.#bridge.state();
    const view = busy?.seconds
      ? undefined
      : await readFilmstrip(session, STATUS_SELECTION, AbortSignal.timeout(STATUS_MS)).catch(() => undefined);
    const shown = this.#session!.lastView = view ?? this.#session!.lastView;
    const note = view ? undefined : "Lightroom is busy or has a dialog open. Any selection here is the last known.";
    return { connected: true, catalog: session.records.path, ...shown, note, busy, doorbell, permissions, versions };
  }

  count(): Promise<number> {
    return this.#open().send("count_photos", {});
  }

  async unknown(ids: number[]): Promise<number[]> {
    const session = this.#open();
    if (ids.length <= MANY_PHOTOS) {
      const rows = await readRows(session, ids, []);
      return ids.filter((_, index) => !rows[index]);
    }
    const { seen } = this.#session!;
    if (seen && Date.now() - seen.at < SEEN_MS && ids.every((id) => seen.ids.has(id))) return [];
    const present = new Set(await this.find({}, NEWEST_FIRST));
    return ids.filter((id) => !present.has(id));
  }

  find(filter: Filter, sort: Sort): Promise<number[]> {
    const session = this.#open();
    const isEverything = Object.keys(filter).length === 0 && sort.key === "captureDate" && !sort.ascending;
    return this.#notingSeen(isEverything ? session.all.ids() : find(session, filter, sort));
  }

  pageOfAll(offset: number, limit: number): Promise<{ ids: number[]; total: number }> {
    return this.#open().all.page(offset, limit);
  }

  summaries(ids: number[]): Promise<PhotoSummary[]> {
    return this.#forgettingSeenIfGone(summaries(this.#open(), ids));
  }

  async tally(ids?: number[]): Promise<Tally[]> {
    if (!ids || ids.length > MANY_PHOTOS) return await tally(this.#open(), ids);
    return (await this.summaries(ids)).map((photo) => ({ ...photo, photos: 1 }));
  }

  details(ids: number[]): Promise<PhotoDetails[]> {
    return this.#forgettingSeenIfGone(details(this.#open(), ids));
  }

  developStates(ids: number[]): Promise<DevelopState[]> {
    return this.#forgettingSeenIfGone(developStates(this.#open(), ids));
  }

  async keywords(): Promise<KeywordCount[]> {
    return (await this.#open().send("list_keywords", { counts: true })).sort(byPath);
  }

  async collections({ counts } = { counts: false }): Promise<Collection[]> {
    return (await listCollections(this.#open(), counts)).sort(byPath);
  }

  lookalikes(files: FileSize[]): Promise<OriginalFile[]> {
    return actions.lookalikes(this.#open(), files);
  }

  shots(ids: number[]): Promise<number[][]> {
    return readShots(this.#open(), ids);
  }

  originalsAmong(paths: string[]): Promise<string[]> {
    return actions.originalsAmong(this.#open(), paths);
  }

  close(): Promise<void> {
    this.#pictures.clear();
    this.#db.close();
    return Promise.resolve();
  }

  /** The session with the open catalog. Throws why, if Lightroom is not there. */
  #open(): Session & { all: AllPhotos } {
    const path = this.#bridge.catalog;
    if (this.#session?.records.path === path) return this.#session;
    const send: Session["send"] = async (action, params, options = {}) => {
      if (this.#bridge.catalog !== path) throw new Error("Another catalog has been opened in Lightroom.");
      const caller = currentCaller.getStore();
      this.used ||= caller !== undefined;
      if (caller && ACTIONS[action].changes) this.#committed.add(caller);
      const cancellable = caller && !this.#committed.has(caller);
      const { title = ACTIONS[action].title, signal = cancellable ? caller.signal : undefined } = options;
      return await this.#bridge.send({ action, params, title, signal, caller, folder: options.folder }) as ReplyTo<
        typeof action
      >;
    };
    const records = new LightroomRecords(this.#db, this.#home, path);
    const all = new AllPhotos({ records, send });
    return this.#session = { records, send, all, bridge: this.#bridge, previews: new PreviewAges() };
  }

  #whyImpossible(change: Change): string | undefined {
    return whyImpossible(change, this.#bridge.plugin?.lightroom ?? "");
  }

  #read(cells: Cell[]): Promise<Value[]> {
    const session = this.#open();
    const caller = currentCaller.getStore();
    // Settling a pending step begins with this read.
    if (caller && new Journal(session.records).steps("pending", 1).length > 0) this.#committed.add(caller);
    return readCells(session, cells);
  }

  #editing<T>(ids: number[], work: Promise<T>): Promise<T> {
    const { previews } = this.#session!;
    previews.noteDeveloped(ids);
    return work.finally(() => previews.noteDeveloped(ids));
  }

  async #notingSeen(search: Promise<number[]>): Promise<number[]> {
    const [session, ids] = [this.#session!, await search];
    if (ids.length > MANY_PHOTOS) session.seen = { ids: new Set(ids), at: Date.now() };
    return ids;
  }

  #forgettingSeenIfGone<T>(reading: Promise<T>): Promise<T> {
    return reading.catch((error) => {
      if (error instanceof PhotoGone) this.#session!.seen = undefined;
      throw error;
    });
  }
}
