import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { FileInfo } from "../image/file_info.ts";
import type { Size } from "../image/orientation.ts";
import { type Raster, rasterBytes } from "../image/raster.ts";
import { readFileInfo } from "../image/read_file_info.ts";
import { unreadable } from "../image/unreadable.ts";
import { WorkerPool } from "../image/worker_pool.ts";
import { type CameraProfile, lastCalibration, readCameraProfile } from "./camera_profile.ts";
import { developedSize } from "./crop.ts";
import type { DarkroomJobs } from "./darkroom_worker.ts";
import { type Bench, develop, type Order, type Original } from "./development.ts";
import { type Exported, type ExportMetadata, exportPicture } from "./export_picture.ts";
import { gridFor, histogramGrid, sheetSize, type Words } from "../image/sheets.ts";
import type { Measures } from "./measure.ts";
import { planLayout } from "./layout.ts";
import { type OutputOptions, outputSize } from "./output_options.ts";
import type { Picture } from "./picture.ts";
import type { Rect } from "./settings.ts";
import { StageCache } from "./stage_cache.ts";

const CACHE_BYTES = 192 << 20;
/** After this long without work, a darkroom that large exports have swollen gives its memory back. */
const REST_MS = 60_000;
/** Photos above this size are exported one at a time. */
const HUGE_PIXELS = 40e6;
/** What stays under 1 MB as base64, with room for the rest of a result. */
const RESULT_BYTES = 735_000;
const SEAM = 6;
const JPEG = { format: "jpeg", quality: 90 } as const;

/** Which part of a picture to look at, and how large. It is never enlarged. */
export interface View {
  /** The long edge in pixels. */
  size: number;
  /** A part of the developed picture. */
  region?: Rect;
}

export interface RenderOptions extends View {
  /** Without one: a PNG, or a JPEG if that would pass 1 MB as base64. */
  format?: "jpeg" | "png";
  quality?: number;
  /** Puts the unedited photo, with the same crop, on the left. `size` is then the pair's. */
  before?: boolean;
}

export interface Rendered extends Exported {
  mimeType: string;
}

/** A small rendering as linear sRGB, interleaved. */
export interface Sample extends Size {
  pixels: Float32Array;
}

/** The main thread's only door to pixels. It is cheap to make: workers start on first use. */
export class Darkroom {
  readonly #home: string | undefined;
  readonly #pool = new WorkerPool<DarkroomJobs>(new URL("./darkroom_worker.ts", import.meta.url));
  readonly #cache = new StageCache(CACHE_BYTES);
  readonly #infos = new LRUCache<string, FileInfo>({ max: 256 });
  /** One more than there are workers, so that none waits while another photo is between stages. */
  readonly #turns = pLimit(this.#pool.size + 1);
  readonly #exports = pLimit(this.#pool.size);
  readonly #hugeExports = pLimit(1);
  #rest: ReturnType<typeof setTimeout> | undefined;
  #rehearsal: ReturnType<typeof setTimeout> | undefined;
  #warming: Promise<void> | undefined;

  /** `home` is where camera profiles are looked for. */
  constructor({ home }: { home?: string } = {}) {
    this.#home = home;
  }

  /** Starts the workers and libvips ahead of the first picture. */
  warmUp(): Promise<void> {
    // A failure here will show again, with its cause, in the first real job.
    const ignore = (): void => {};
    return this.#warming ??= this.#pool.run("startLibvips").then(() => {
      // Later, so that a waiting decode gets the worker with libvips, and this the core that decoding leaves idle.
      this.#rehearsal = setTimeout(() => this.#pool.runTogether(2, "rehearse").catch(ignore));
    }, ignore);
  }

  close(): void {
    clearTimeout(this.#rest);
    clearTimeout(this.#rehearsal);
    this.#pool.close();
    this.#cache.clear();
    this.#warming = undefined;
  }

  async inspect(path: string): Promise<FileInfo> {
    return (await this.#open(path)).info;
  }

  /** Changes when `lighthand calibrate` changes how raws look. */
  calibration(): number {
    return this.#home ? lastCalibration(this.#home) : 0;
  }

  render(picture: Picture, options: RenderOptions): Promise<Rendered> {
    return this.#work(true, async (bench) => {
      const order = await this.#order(picture, options, options.before);
      if (!options.before) return this.#encode(await develop(bench, order), options);
      const [before, after] = [await develop(bench, { ...order, settings: {} }), await develop(bench, order)];
      const pair = canvas(bench, { width: 2 * after.width + SEAM, height: after.height });
      await this.#pool.run("drawSideBySide", pair, before, after);
      return this.#encode(pair, options);
    });
  }

  /** A JPEG that leaves the cache alone. An unedited raw shows its camera's own preview. */
  thumbnail(picture: Picture, size: number): Promise<Rendered> {
    return this.#work(false, async (bench) => {
      const embedded = Object.keys(picture.settings).every((key) => /^(rotation|mirrored|adobe\.)/.test(key));
      return this.#encode(await develop(bench, { ...await this.#order(picture, { size }), embedded }), JPEG);
    });
  }

  /** A whole file. */
  async export(picture: Picture, options: OutputOptions, metadata: ExportMetadata = {}): Promise<Exported> {
    const order = await this.#orderAt(picture, (developed) => outputSize(developed, options));
    const mark = options.watermark?.image === undefined ? undefined : await this.#open(options.watermark.image);
    const run = (): Promise<Exported> =>
      this.#exports(() => this.#work(false, (bench) => exportPicture(bench, order, options, { ...metadata, mark })));
    const { width, height } = order.original.info;
    return width * height > HUGE_PIXELS ? this.#hugeExports(run) : run();
  }

  /** Counts tones, clipping and sharpness. */
  measure(picture: Picture, size: number): Promise<Measures> {
    return this.#work(
      true,
      async (bench) => this.#pool.run("measure", await develop(bench, await this.#order(picture, { size }))),
    );
  }

  /** A small rendering to solve on. `profile` stands in for the stored one; `embedded` asks for a raw's own JPEG. */
  sample(picture: Picture, view: View & { profile?: CameraProfile; embedded?: boolean }): Promise<Sample> {
    return this.#work(!view.embedded, async (bench) => {
      const order = await this.#order(picture, view);
      const raster = await develop(bench, {
        ...order,
        profile: view.profile ?? order.profile,
        embedded: view.embedded && "only",
      });
      return { width: raster.width, height: raster.height, pixels: await this.#pool.run("samplePixels", raster) };
    });
  }

  /** One JPEG of captioned pictures, each at most `cell` pixels long. Also says which could not be shown, and why. */
  contactSheet(
    tiles: { path?: string; caption: Words[] }[],
    columns: number,
    cell: number,
  ): Promise<Rendered & { failures: (string | undefined)[] }> {
    return this.#work(true, async (bench) => {
      const outcomes = await Promise.allSettled(tiles.map(async ({ path }) => {
        if (!path) return undefined;
        // By content: a preview cache touches its files' dates whenever they are used.
        const digest = createHash("sha1").update(Deno.readFileSync(path)).digest("hex");
        return await bench.lease.stage(`tile ${digest} ${cell}`, async (take) => {
          const order = await this.#order({ path, settings: {} }, { size: cell });
          using lease = this.#cache.lease(false);
          return await develop({ ...bench, lease }, order, take);
        });
      }));
      const pictures = outcomes.map((outcome) => outcome.status === "fulfilled" ? outcome.value : undefined);
      const grid = gridFor(pictures.map((picture) => picture?.height ?? cell >> 1), columns, cell);
      const sheet = canvas(bench, sheetSize(grid));
      await this.#pool.run(
        "drawSheet",
        sheet,
        grid,
        tiles.map(({ caption }, i) => ({ caption, picture: pictures[i] })),
      );
      const failures = outcomes.map((outcome) => outcome.status === "rejected" ? outcome.reason.message : undefined);
      return { ...await this.#encode(sheet, { format: "jpeg", quality: 85 }), failures };
    });
  }

  /** A PNG of labelled red, green and blue histograms. */
  histograms(photos: { label: string; channels: number[][] }[]): Promise<Rendered> {
    return this.#work(false, async (bench) => {
      const sheet = canvas(bench, sheetSize(histogramGrid(photos.length)));
      await this.#pool.run("drawHistograms", sheet, photos);
      return this.#encode(sheet, { format: "png" });
    });
  }

  #work<T>(keeps: boolean, job: (bench: Bench) => Promise<T>): Promise<T> {
    return this.#turns(async () => {
      clearTimeout(this.#rest);
      // A job that began now would find the first worker busy, and start a second libvips.
      await this.#warming;
      using lease = this.#cache.lease(keeps);
      return await job({ pool: this.#pool, lease });
    }).finally(() => this.#planRest());
  }

  #planRest(): void {
    clearTimeout(this.#rest);
    if (this.#cache.spareBytes < 2 * CACHE_BYTES) return;
    this.#rest = setTimeout(() => this.#turns.activeCount === 0 && this.close(), REST_MS);
    Deno.unrefTimer(Number(this.#rest));
  }

  async #open(path: string): Promise<Original> {
    const { size, mtime, ctime } = await Deno.stat(path).catch((error) => Promise.reject(unreadable(path, error)));
    const key = JSON.stringify([path, size, mtime, ctime]);
    const info = this.#infos.get(key) ?? await readFileInfo(path);
    this.#infos.set(key, info);
    return { path, key, info };
  }

  #order(picture: Picture, { size, region = [0, 0, 1, 1] }: View, paired = false): Promise<Order> {
    return this.#orderAt(picture, ({ width, height }) => {
      const across = (paired ? size - SEAM >> 1 : size) / (width * (region[2] - region[0]));
      const scale = Math.min(1, across, size / (height * (region[3] - region[1])));
      return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
    }, region);
  }

  async #orderAt({ path, settings }: Picture, frameFor: (developed: Size) => Size, region?: Rect): Promise<Order> {
    const original = await this.#open(path);
    const { info } = original;
    const calibrated = info.raw && this.#home && (settings.profile ?? "standard") === "standard";
    const layout = planLayout(info, settings, frameFor(developedSize(info, settings)), region);
    return { original, settings, layout, profile: calibrated ? readCameraProfile(this.#home!, info) : undefined };
  }

  async #encode(
    raster: Raster,
    { format, quality = 90 }: Pick<RenderOptions, "format" | "quality">,
  ): Promise<Rendered> {
    const png = format ? undefined : await this.#pool.run("pngWithin", raster, RESULT_BYTES);
    const recipe = { format: format ?? "jpeg", quality, limitBytes: format ? undefined : RESULT_BYTES };
    const bytes = png ?? await this.#pool.run("encode", raster, recipe);
    return { bytes, mimeType: `image/${png ? "png" : recipe.format}`, width: raster.width, height: raster.height };
  }
}

function canvas({ lease }: Bench, size: Size): Raster {
  return { ...size, bits: 8, buffer: lease.take(rasterBytes(size, 8)) };
}
