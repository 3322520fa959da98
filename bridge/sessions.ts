import type { DatabaseSync } from "node:sqlite";
import { type Caller, currentCaller } from "../engine/catalog/task.ts";
import type { Bridge } from "./link/bridge.ts";
import { type Action, ACTIONS, type ParamsOf, type ReplyTo } from "./link/protocol.ts";
import { PreviewAges } from "./pictures/preview_ages.ts";
import { AllPhotos } from "./reading/all_photos.ts";
import { SeenPhotos } from "./reading/seen_photos.ts";
import { LightroomRecords, openLightroomDatabase } from "./records.ts";
import type { SendOptions, Session } from "./session.ts";

interface OpenSession extends Session {
  all: AllPhotos;
  /** The sources and the selection as the status last saw them. */
  lastView?: object;
}

/** Keeps a session with whichever catalog is open in Lightroom. */
export class Sessions {
  /** Whether any call has yet needed Lightroom. */
  used = false;
  readonly #db: DatabaseSync;
  readonly #uncancellable = new WeakSet<Caller>();
  #session?: OpenSession;

  constructor(readonly bridge: Bridge) {
    this.#db = openLightroomDatabase(bridge.home);
  }

  /** Throws why, if Lightroom is not there. */
  readonly current = (): OpenSession => {
    const path = this.bridge.catalog;
    if (this.#session?.records.path !== path) this.#session = this.#open(path);
    return this.#session;
  };

  /** From now on, the present call's reads finish even if it is cancelled: the journal needs to know what changed. */
  ignoreCancelling(): void {
    const caller = currentCaller.getStore();
    if (caller) this.#uncancellable.add(caller);
  }

  close(): void {
    this.#db.close();
  }

  #open(path: string): OpenSession {
    const { bridge } = this;
    const records = new LightroomRecords(this.#db, bridge.home, path);
    const send: Session["send"] = (action, params, options) => this.#send(path, action, params, options);
    const all = new AllPhotos({ records, send });
    return { records, send, bridge, all, previews: new PreviewAges(), seen: new SeenPhotos() };
  }

  async #send<Name extends Action>(
    path: string,
    action: Name,
    params: ParamsOf<Name>,
    options: SendOptions = {},
  ): Promise<ReplyTo<Name>> {
    if (this.bridge.catalog !== path) throw new Error("Another catalog has been opened in Lightroom.");
    const caller = currentCaller.getStore();
    if (caller) this.used = true;
    if (ACTIONS[action].changes) this.ignoreCancelling();
    const callersSignal = caller && !this.#uncancellable.has(caller) ? caller.signal : undefined;
    const { title = ACTIONS[action].title, signal = callersSignal, folder } = options;
    return await this.bridge.send({ action, params, title, signal, caller, folder }) as ReplyTo<Name>;
  }
}
