import { join } from "node:path";
import type { Catalog, KeywordCount, Part } from "../engine/catalog/catalog.ts";
import type { Collection } from "../engine/catalog/collection.ts";
import { type Filter, NEWEST_FIRST, type Sort } from "../engine/catalog/filter.ts";
import type * as parts from "../engine/catalog/parts.ts";
import type {
  DevelopState,
  FileSize,
  OriginalFile,
  PhotoDetails,
  PhotoSummary,
  Tally,
} from "../engine/catalog/photo.ts";
import type { Records } from "../engine/catalog/records.ts";
import { pathKey, type TreePath } from "../engine/catalog/tree_path.ts";
import type { Darkroom } from "../engine/develop/darkroom.ts";
import { autoTone, resetToDefaults, restoreSnapshot } from "./develop/steps.ts";
import { lightroomFilmstrip, readFilmstrip } from "./filmstrip.ts";
import type { Bridge } from "./link/bridge.ts";
import { lightroomExporter } from "./pictures/exporter.ts";
import { Pictures, uneditedPicture } from "./pictures/pictures.ts";
import { type DeveloperTools, developerTools, type PluginFeatures, pluginFeatures } from "./plugin_parts.ts";
import { lookalikes, originalsAmong } from "./reading/originals.ts";
import { lightroomPeople } from "./reading/people.ts";
import { details, developStates, readEach, readRows, summaries } from "./reading/photos.ts";
import { find, listCollections, tally } from "./reading/search.ts";
import { MANY_PHOTOS } from "./reading/seen_photos.ts";
import { readShots } from "./reading/shots.ts";
import type { Session } from "./session.ts";
import { Sessions } from "./sessions.ts";
import { addFiles } from "./writing/add_files.ts";
import { applyPreset } from "./writing/presets.ts";
import { createVirtualCopies } from "./writing/virtual_copies.ts";
import { lightroomWriter } from "./writing/writer.ts";

/** The status waits this long for Lightroom, and then gives the view as it last was. */
const STATUS_MS = 750;
const STATUS_SELECTION = 50;
const WARM_UP_PHOTOS = 50;

const WHY_MISSING: Partial<Record<Part, string>> = {
  files: "Lightroom keeps this catalog itself. Its SDK cannot rename or relink files, and a photo that it removes " +
    "loses its edits for good, so Lighthand leaves all that to the user. Flag photos as rejects instead.",
  sidecars: "Lightroom keeps these photos' sidecars itself. The user can save or read them in its Metadata menu.",
  developEngine: "That needs Lighthand's own develop engine, and Lightroom renders these photos. To try settings or " +
    "a mask, apply them, look, and undo. Leave spots and presets with masks to the user.",
  developer: "Developer commands are off. They need the plug-in installed as .lrdevplugin, and its switch turned on.",
};

const byPath = (a: { path: TreePath }, b: { path: TreePath }): number => pathKey(a.path) < pathKey(b.path) ? -1 : 1;

/** The catalog that is open in Lightroom, reached through the plug-in. */
export class LightroomCatalog implements Catalog {
  readonly host = "lightroom";
  readonly #sessions: Sessions;
  readonly #pictures: Pictures;
  readonly writer: parts.Writer;
  readonly filmstrip: parts.Filmstrip;
  readonly exporter: parts.Exporter;
  readonly plugin: PluginFeatures;

  readonly renderer: parts.Renderer = {
    pictures: (ids, size, task) => this.#pictures.pictures(this.#open(), ids, size, task),
    thumbnails: (ids, size, task) => this.#pictures.thumbnails(this.#open(), ids, size, task),
    unedited: (id) => uneditedPicture(this.#open(), id),
  };

  readonly snapshots: parts.Snapshots = {
    names: async (id) => (await readEach(this.#open(), [id], ["snapshots"], (_, row) => row.snapshots!))[0],
    restore: (ids, name, task) => this.#develop(ids, (session) => restoreSnapshot(session, ids, name, task)),
  };

  readonly presets: parts.HostPresets = {
    list: () => this.#open().send("list_presets", {}),
    apply: (ids, preset, amount, task) =>
      this.#develop(ids, (session) => applyPreset(session, ids, preset, amount, task)),
  };

  readonly hostDevelop: parts.HostDevelop = {
    autoTone: (ids, task) => this.#develop(ids, (session) => autoTone(session, ids, task)),
    reset: (ids, task) => this.#develop(ids, (session) => resetToDefaults(session, ids, task)),
  };

  readonly virtualCopies: parts.VirtualCopies = {
    create: (ids, name, task) => createVirtualCopies(this.#open(), ids, name, task),
  };

  readonly importer: parts.Importer = {
    moreExtensions: ["psd", "psb"],
    addFiles: (paths, task) => addFiles(this.#open(), paths, task),
  };

  readonly people: parts.NamedPeople = { named: (name) => lightroomPeople(this.#open(), name) };

  constructor(bridge: Bridge, port: number, darkroom: Darkroom) {
    const sessions = this.#sessions = new Sessions(bridge);
    this.#pictures = new Pictures(join(bridge.home, "lightroom", `pictures-${port}`));
    this.writer = lightroomWriter(sessions);
    this.filmstrip = lightroomFilmstrip(sessions.current);
    this.exporter = lightroomExporter(sessions.current, darkroom);
    this.plugin = pluginFeatures(sessions.current, bridge);
  }

  /** Whether any call has yet needed Lightroom. */
  get used(): boolean {
    return this.#sessions.used;
  }

  get developer(): DeveloperTools | undefined {
    return this.#sessions.bridge.plugin?.developer ? developerTools(this.#sessions.current) : undefined;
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
    const session = this.#sessions.current();
    const { doorbell, permissions, versions, busy } = this.#sessions.bridge.state();
    const view = busy?.seconds
      ? undefined
      : await readFilmstrip(session, STATUS_SELECTION, AbortSignal.timeout(STATUS_MS)).catch(() => undefined);
    const shown = session.lastView = view ?? session.lastView;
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
    if (session.seen.includeAll(ids)) return [];
    const present = new Set(await this.find({}, NEWEST_FIRST));
    return ids.filter((id) => !present.has(id));
  }

  async find(filter: Filter, sort: Sort): Promise<number[]> {
    const session = this.#sessions.current();
    const isEverything = Object.keys(filter).length === 0 && sort.key === "captureDate" && !sort.ascending;
    return session.seen.note(await (isEverything ? session.all.ids() : find(session, filter, sort)));
  }

  pageOfAll(offset: number, limit: number): Promise<{ ids: number[]; total: number }> {
    return this.#sessions.current().all.page(offset, limit);
  }

  summaries(ids: number[]): Promise<PhotoSummary[]> {
    return summaries(this.#open(), ids);
  }

  async tally(ids?: number[]): Promise<Tally[]> {
    if (!ids || ids.length > MANY_PHOTOS) return await tally(this.#open(), ids);
    return (await this.summaries(ids)).map((photo) => ({ ...photo, photos: 1 }));
  }

  details(ids: number[]): Promise<PhotoDetails[]> {
    return details(this.#open(), ids);
  }

  developStates(ids: number[]): Promise<DevelopState[]> {
    return developStates(this.#open(), ids);
  }

  async keywords(): Promise<KeywordCount[]> {
    return (await this.#open().send("list_keywords", { counts: true })).sort(byPath);
  }

  async collections({ counts } = { counts: false }): Promise<Collection[]> {
    return (await listCollections(this.#open(), counts)).sort(byPath);
  }

  lookalikes(files: FileSize[]): Promise<OriginalFile[]> {
    return lookalikes(this.#open(), files);
  }

  shots(ids: number[]): Promise<number[][]> {
    return readShots(this.#open(), ids);
  }

  originalsAmong(paths: string[]): Promise<string[]> {
    return originalsAmong(this.#open(), paths);
  }

  close(): Promise<void> {
    this.#pictures.clear();
    this.#sessions.close();
    return Promise.resolve();
  }

  #open(): Session {
    return this.#sessions.current();
  }

  #develop<T>(ids: number[], work: (session: Session) => Promise<T>): Promise<T> {
    const session = this.#open();
    return session.previews.whileDeveloping(ids, () => work(session));
  }
}
