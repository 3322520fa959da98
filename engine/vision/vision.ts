import { WorkerPool } from "../image/worker_pool.ts";
import type { FaceModel } from "./face_identity.ts";
import { type Downloading, ModelStore } from "./model_store.ts";
import { type SearchModel, SIGLIP_NAME, siglipModel, userSearchModel } from "./search_model.ts";
import type { VisionJobs } from "./vision_worker.ts";

/** Loaded models hold a gigabyte or two, so their worker does not wait for work longer than this. */
const IDLE_MS = 120_000;
const NO_DOWNLOAD: Downloading = { signal: AbortSignal.abort(), expect() {}, advance() {} };

/** The models, as the main thread sees them. They run in one worker, where the runtime itself uses every core. */
export class Vision {
  readonly models: ModelStore;
  readonly #worker = new WorkerPool<VisionJobs>(new URL("./vision_worker.ts", import.meta.url), 1);
  #userModel?: SearchModel;
  #running = 0;
  #idle?: ReturnType<typeof setTimeout>;

  constructor(home: string, readonly idleMs: number = IDLE_MS) {
    this.models = new ModelStore(home);
  }

  async run<Name extends keyof VisionJobs>(
    name: Name,
    ...args: Parameters<VisionJobs[Name]>
  ): Promise<Awaited<ReturnType<VisionJobs[Name]>>> {
    this.#running++;
    clearTimeout(this.#idle);
    try {
      return await this.#worker.run(name, ...args);
    } finally {
      if (--this.#running === 0) {
        this.#idle = setTimeout(() => this.#rest(), this.idleMs);
        Deno.unrefTimer(+this.#idle);
      }
    }
  }

  async #rest(): Promise<void> {
    // A worker that fails here is ended all the same.
    await this.#worker.run("releaseModels").catch(() => {});
    if (this.#running === 0) this.#worker.close();
  }

  /** What the search model's vectors are recorded under. Needs no download. */
  async searchModelName(): Promise<string> {
    return (this.#userModel ??= await userSearchModel())?.name ?? SIGLIP_NAME;
  }

  async searchModel(downloading: Downloading): Promise<SearchModel> {
    this.#userModel ??= await userSearchModel();
    if (this.#userModel) return this.#userModel;
    const { siglip, siglipTokenizer } = await this.models.obtain(["siglip", "siglipTokenizer"], downloading);
    return siglipModel(siglip, siglipTokenizer);
  }

  /** The search model, if it needs no download. */
  async searchModelAtHand(): Promise<SearchModel | undefined> {
    this.#userModel ??= await userSearchModel();
    if (!this.#userModel && (await this.models.missing(["siglip", "siglipTokenizer"])).length > 0) return undefined;
    return this.searchModel(NO_DOWNLOAD);
  }

  /** The weights that find a picture's subject, if they need no download. */
  async subjectModelAtHand(): Promise<string | undefined> {
    if ((await this.models.missing(["dino"])).length > 0) return undefined;
    return (await this.models.obtain(["dino"], NO_DOWNLOAD)).dino;
  }

  async faceModel(downloading: Downloading): Promise<FaceModel> {
    const { yunet, sface } = await this.models.obtain(["yunet", "sface"], downloading);
    return { name: "yunet-2023mar+sface-2021dec", detector: yunet, recogniser: sface };
  }
}

const byHome = new Map<string, Vision>();

/** The one `Vision` of this `LIGHTHAND_HOME`. */
export function visionAt(home: string): Vision {
  if (!byHome.has(home)) byHome.set(home, new Vision(home));
  return byHome.get(home)!;
}
