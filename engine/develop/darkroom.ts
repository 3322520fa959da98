import { createHash } from "node:crypto";
import pLimit from "p-limit";
import type { FileInfo } from "../image/file_info.ts";
import type { Size } from "../image/orientation.ts";
import { type Raster, rasterBytes, samplesOf } from "../image/raster.ts";
import { gridFor, histogramGrid, sheetSize, type Words } from "../image/sheets.ts";
import { WorkerPool } from "../image/worker_pool.ts";
import { type CameraProfile, lastCalibration } from "./camera_profile.ts";
import type { DarkroomJobs } from "./darkroom_worker.ts";
import { develop } from "./development.ts";
import { type Exported, type ExportMetadata, exportPicture } from "./export_picture.ts";
import type { Layout } from "./layout.ts";
import type { Measures } from "./measure.ts";
import type { SpotRequest, SpotSearch } from "./local/spot_search.ts";
import { type OutputOptions, outputSize } from "./output_options.ts";
import type { Perspective } from "./perspective.ts";
import type { Picture } from "./picture.ts";
import type { RenderRequest, Resources } from "./render_request.ts";
import { RequestPlanner, SEAM, type Viewport } from "./request_planner.ts";
import { definitionOf } from "./setting_table.ts";
import { isOrientationKey, type Rect, type Settings, settingsOfStage, withFileDefaults } from "./settings.ts";
import { StageCache } from "./stage_cache.ts";

const CACHE_BYTES = 192 << 20;
/** After this long without work, the memory that large exports left spare is given back. */
const IDLE_MS = 60_000;
/** Photos above this size are exported one at a time. */
const HUGE_PIXELS = 40e6;
/** What stays under 1 MB as base64, with room for the rest of a result. */
const RESULT_BYTES = 735_000;
const JPEG = { format: "jpeg", quality: 90 } as const;

export interface RenderOptions extends Viewport {
  /** Without one: a PNG, or a JPEG if that would pass 1 MB as base64. */
  format?: "jpeg" | "png";
  quality?: number;
  /** Puts the unedited photo, with the same crop, or another picture on the left. `size` is then the pair's. */
  before?: boolean | Picture;
  /** The id of a mask to show in red. */
  overlay?: number;
}

export interface Rendered extends Exported {
  mimeType: string;
}

/** A small rendering as linear sRGB, interleaved. */
export interface Sample extends Size {
  pixels: Float32Array;
}

/** Renders and exports pictures on worker threads. It is cheap to make: workers start on first use. */
export class Darkroom {
  readonly #home: string | undefined;
  readonly #pool = new WorkerPool<DarkroomJobs>(new URL("./darkroom_worker.ts", import.meta.url));
  readonly #cache = new StageCache(CACHE_BYTES);
  readonly #planner: RequestPlanner;
  /** One more than there are workers, so that none waits while another photo is between stages. */
  readonly #jobs = pLimit(this.#pool.size + 1);
  readonly #exports = pLimit(this.#pool.size);
  readonly #hugeExports = pLimit(1);
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  #warmUpTimer: ReturnType<typeof setTimeout> | undefined;
  #warming: Promise<void> | undefined;

  /** `home` is where camera profiles are looked for. */
  constructor({ home }: { home?: string } = {}) {
    this.#home = home;
    this.#planner = new RequestPlanner(this.#pool, this.#cache, home);
  }

  /** Starts the workers and libvips ahead of the first picture. */
  warmUp(): Promise<void> {
    // A failure here will show again, with its cause, in the first real job.
    const ignore = (): void => {};
    return this.#warming ??= this.#pool.run("startLibvips").then(() => {
      // Deferred, so that a waiting decode goes first and gets the worker that has libvips.
      this.#warmUpTimer = setTimeout(() => this.#pool.runTogether(2, "warmUpKernels").catch(ignore));
    }, ignore);
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#warmUpTimer);
    this.#pool.close();
    this.#cache.clear();
    this.#warming = undefined;
  }

  async inspect(path: string): Promise<FileInfo> {
    return (await this.#planner.open(path)).info;
  }

  /** Changes when `lighthand calibrate` changes how raws look. */
  calibration(): number {
    return this.#home ? lastCalibration(this.#home) : 0;
  }

  render(picture: Picture, options: RenderOptions): Promise<Rendered> {
    return this.#reporting(true, async (resources) => {
      const request = await this.#planner.request(picture, options, Boolean(options.before));
      if (options.overlay) request.overlay = { mask: options.overlay };
      if (!options.before) return this.#encode(await develop(resources, request), options);
      const left = options.before === true
        ? { ...request, settings: unedited(request) }
        : await this.#planner.requestAt(options.before, () => request.layout.frame, options.region);
      const before = await develop(resources, left);
      const after = await develop(resources, request);
      const pair = canvas(resources, { width: 2 * after.width + SEAM, height: after.height });
      await this.#pool.run("drawSideBySide", pair, before, after);
      return this.#encode(pair, options);
    });
  }

  /** A JPEG that leaves the cache alone. An unedited raw shows its camera's own preview. */
  thumbnail(picture: Picture, size: number): Promise<Rendered> {
    return this.#work(false, async (resources) => {
      const embedded = Object.keys(picture.settings).every((key) => isOrientationKey(key) || !definitionOf(key));
      return this.#encode(
        await develop(resources, { ...await this.#planner.request(picture, { size }), embedded }),
        JPEG,
      );
    });
  }

  /** A whole file. */
  async export(picture: Picture, options: OutputOptions, metadata: ExportMetadata = {}): Promise<Exported> {
    const request = await this.#planner.requestAt(picture, (developed) => outputSize(developed, options));
    const mark = options.watermark?.image === undefined ? undefined : await this.#planner.open(options.watermark.image);
    const run = (): Promise<Exported> =>
      this.#exports(() =>
        this.#reporting(false, (resources) => exportPicture(resources, request, options, { ...metadata, mark }))
      );
    const { width, height } = request.original.info;
    return width * height > HUGE_PIXELS ? this.#hugeExports(run) : run();
  }

  /** Counts tones, clipping and sharpness. */
  measure(picture: Picture, size: number): Promise<Measures> {
    return this.#examine(picture, size, (raster) => this.#pool.run("measure", raster));
  }

  /** How the picture leans and converges, as it is shown. */
  perspective(picture: Picture): Promise<Perspective> {
    return this.#work(true, (resources) => this.#planner.findPerspective(resources, picture));
  }

  /** A small rendering to solve on. `profile` stands in for the stored one; `embedded` asks for a raw's own JPEG. */
  sample(picture: Picture, view: Viewport & { profile?: CameraProfile; embedded?: boolean }): Promise<Sample> {
    return this.#work(!view.embedded, async (resources) => {
      const request = await this.#planner.request(picture, view);
      const raster = await develop(resources, {
        ...request,
        profile: view.profile ?? request.profile,
        embedded: view.embedded && "only",
      });
      return { width: raster.width, height: raster.height, pixels: await this.#pool.run("samplePixels", raster) };
    });
  }

  /** The share of the developed picture that one of its masks covers. */
  coverage(picture: Picture, mask: number, size: number): Promise<number> {
    return this.#work(true, async (resources) => {
      const request = { ...await this.#planner.request(picture, { size }), overlay: { mask, alone: true } };
      return this.#pool.run("meanLight", await develop(resources, request));
    });
  }

  /** A rendering as 8-bit sRGB, interleaved, as models take it. */
  pixels(picture: Picture, size: number): Promise<Size & { rgb: Uint8Array }> {
    return this.#examine(picture, size, (raster) => {
      return { width: raster.width, height: raster.height, rgb: new Uint8Array(samplesOf(raster)) };
    });
  }

  /** Chooses sources for spots, and finds dust, in a picture that is not cropped. */
  searchSpots(picture: Picture, request: SpotRequest, size: number): Promise<SpotSearch> {
    return this.#examine(picture, size, (raster) => this.#pool.run("searchSpots", raster, request));
  }

  /** Where each rendered pixel comes from, at full size. */
  async layout(picture: Picture): Promise<Layout> {
    return (await this.#planner.requestAt(picture, (developed) => developed)).layout;
  }

  /** One JPEG of captioned pictures, each at most `cell` pixels long. Also says which could not be shown, and why. */
  contactSheet(
    tiles: { path?: string; region?: Rect; caption: Words[] }[],
    columns: number,
    cell: number,
  ): Promise<Rendered & { failures: (string | undefined)[] }> {
    return this.#work(true, async (resources) => {
      const outcomes = await Promise.allSettled(tiles.map(async ({ path, region }) => {
        if (!path) return undefined;
        // By content: a preview cache touches its files' dates whenever they are used.
        const digest = createHash("sha1").update(Deno.readFileSync(path)).digest("hex");
        return await resources.lease.stage(`tile ${digest} ${cell} ${region}`, async (take) => {
          const request = await this.#planner.request({ path, settings: {} }, { size: cell, region });
          using lease = this.#cache.lease(false);
          return await develop({ ...resources, lease }, request, take);
        });
      }));
      const pictures = outcomes.map((outcome) => outcome.status === "fulfilled" ? outcome.value : undefined);
      const grid = gridFor(pictures.map((picture) => picture?.height ?? cell >> 1), columns, cell);
      const sheet = canvas(resources, sheetSize(grid));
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
    return this.#work(false, async (resources) => {
      const sheet = canvas(resources, sheetSize(histogramGrid(photos.length)));
      await this.#pool.run("drawHistograms", sheet, photos);
      return this.#encode(sheet, { format: "png" });
    });
  }

  #work<T>(keeps: boolean, job: (resources: Resources) => Promise<T>): Promise<T> {
    return this.#jobs(async () => {
      clearTimeout(this.#idleTimer);
      // A job that began now would find the first worker busy, and start a second libvips.
      await this.#warming;
      using lease = this.#cache.lease(keeps);
      return await job({ pool: this.#pool, lease, warnings: new Set() });
    }).finally(() => this.#closeWhenIdle());
  }

  /** Lends a rendering to `look`. */
  #examine<T>(picture: Picture, size: number, look: (raster: Raster) => T | Promise<T>): Promise<T> {
    return this.#work(true, async (resources) => {
      const request = await this.#planner.request(picture, { size });
      return look(await develop(resources, request));
    });
  }

  /** Runs a job, and adds to its result what had to be left out or guessed. */
  #reporting<T extends Exported>(keeps: boolean, job: (resources: Resources) => Promise<T>): Promise<T> {
    return this.#work(keeps, async (resources) => {
      const result = await job(resources);
      return resources.warnings.size > 0 ? { ...result, warnings: [...resources.warnings] } : result;
    });
  }

  #closeWhenIdle(): void {
    clearTimeout(this.#idleTimer);
    if (this.#cache.spareBytes < 2 * CACHE_BYTES) return;
    this.#idleTimer = setTimeout(() => this.#jobs.activeCount === 0 && this.close(), IDLE_MS);
    Deno.unrefTimer(Number(this.#idleTimer));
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

/** The settings of the unedited photo. It keeps its lens correction, so that the same crop shows the same part. */
function unedited({ original, settings }: RenderRequest): Settings {
  return withFileDefaults(settingsOfStage(settings, "lens"), original.info);
}

function canvas({ lease }: Resources, size: Size): Raster {
  return { ...size, bits: 8, buffer: lease.take(rasterBytes(size, 8)) };
}
