import type { Layer } from "../image/decode.ts";
import type { FileInfo } from "../image/file_info.ts";
import { combineOrientations, orientSize, type Size } from "../image/orientation.ts";
import { type Raster, rasterBytes, type Source } from "../image/raster.ts";
import type { WorkerPool } from "../image/worker_pool.ts";
import type { DarkroomJobs } from "./darkroom_worker.ts";
import type { Layout } from "./layout.ts";
import { needsGuide } from "./look.ts";
import type { Spot } from "./masks.ts";
import type { Scene } from "./scene.ts";
import type { Lease, Take } from "./stage_cache.ts";
import { guideShape } from "./stages/guide.ts";
import { NOISE_KEYS } from "./stages/noise.ts";

/** A photo's file as it is now. `key` changes when the file does. */
export interface Original {
  path: string;
  info: FileInfo;
  key: string;
}

/** One rendering of one photo. */
export interface Order extends Pick<Scene, "settings" | "layout" | "profile"> {
  original: Original;
  colorSpace?: Scene["colorSpace"];
  sharpen?: Scene["sharpen"];
  bits?: 8 | 16;
  layer?: Layer;
  /** Take a raw's embedded JPEG instead: if it is large enough, or else fail. */
  embedded?: boolean | "only";
}

/** The workers and the memory that one job may use. */
export interface Bench {
  pool: WorkerPool<DarkroomJobs>;
  lease: Lease;
}

/** A base above this many pixels is made afresh for each strip: it would push all else out of the cache. */
const MAX_KEPT_BASE = 7e6;
/** Below this many pixels each, more workers cost more than they save. */
const PIXELS_PER_WORKER = 100_000;

const workersFor = ({ width, height }: Size): number => Math.ceil(width * height / PIXELS_PER_WORKER);
export const counterIn = (take: Take): Int32Array => new Int32Array(take(4), 0, 1).fill(0);
const divided = ({ width, height }: Size, by: number): Size => ({
  width: Math.ceil(width / by) + 1,
  height: Math.ceil(height / by) + 1,
});

/** How many times larger the photo is than the layout needs it. */
function surplus({ photo, sourceSize }: Layout): number {
  return Math.min(photo.width / sourceSize.width, photo.height / sourceSize.height);
}

async function decodeRaw(
  { pool, lease }: Bench,
  { original, layout }: Order,
): Promise<{ key: string; source: Source }> {
  const { path, info } = original;
  // Binning puts red and blue half a pixel apart, which shows unless the picture is then scaled down further.
  const shrink = Math.max(1, 2 * Math.floor(surplus(layout) / 2.3));
  const key = `${original.key} raw/${shrink}`;
  const source = await lease.stage(key, async (take): Promise<Source> => {
    const mosaic = await lease.stage(
      `${original.key} mosaic`,
      (own) => pool.run("readMosaic", path, info, own(info.width * info.height * 2)),
      "unchanged",
    );
    if (!mosaic) return pool.run("processRaw", path, info, shrink > 1, take(rasterBytes(info, 16)));
    const size = {
      width: Math.max(1, Math.floor(mosaic.width / shrink)),
      height: Math.max(1, Math.floor(mosaic.height / shrink)),
    };
    const target: Raster = { ...size, bits: 16, buffer: take(rasterBytes(size, 16)) };
    await pool.runTogether(workersFor(mosaic), "demosaic", counterIn(lease.take), mosaic, shrink, target);
    return { ...target, encoding: mosaic.encoding, orientation: mosaic.orientation, sensor: mosaic.sensor };
  });
  return { key, source };
}

/** The photo at the smallest size that is cheap to get and no smaller than the layout needs. */
async function decoded(bench: Bench, order: Order): Promise<{ key: string; source: Source }> {
  const { original: { path, info, key }, layout, layer = "color" } = order;
  const { pool, lease } = bench;
  if (info.raw && order.embedded) {
    const room = lease.take(rasterBytes(divided(layout.sourceSize, 0.48), 8));
    const source = await pool.run("decodeEmbedded", path, info, 1 / surplus(layout), room);
    if (source) return { key: `${key} embedded`, source };
    if (order.embedded === "only") throw new Error(`${path} has no embedded JPEG of the whole picture.`);
  }
  if (info.raw) return decodeRaw(bench, order);
  // Shrinking while decoding is crude, so beyond the first halving a proper filter has to take a good last step.
  const halvings = Math.floor(Math.log2(surplus(layout) / (layout.aligned ? 1.35 : 1.15)));
  const shrink = 2 ** Math.max(surplus(layout) > 2.02 ? 1 : 0, halvings);
  // Only the decoder has both colour and alpha, so it does all the scaling of a picture with both.
  const exact = info.alpha ? surplus(layout) !== 1 || !layout.aligned : !lease.keeps && surplus(layout) > 1;
  const size = exact ? orientSize(layout.sourceSize, layout.orientation) : undefined;
  const bytes = rasterBytes(size ?? divided(info, shrink), (info.bits ?? 8) > 8 ? 16 : 8);
  const stage = `${key} ${layer}/${shrink} ${JSON.stringify(size)}`;
  return {
    key: stage,
    source: await lease.stage(stage, (take) => pool.run("decode", path, info, { layer, shrink, size }, take(bytes))),
  };
}

/** The photo at exactly the layout's source size, with its spots retouched. */
async function prepared(bench: Bench, order: Order): Promise<{ key: string; source: Source }> {
  const { pool, lease } = bench;
  const { layout, settings } = order;
  let { key, source } = await decoded(bench, order);
  const size = orientSize(layout.sourceSize, combineOrientations(source.orientation, layout.orientation));
  const bytes = rasterBytes(size, source.bits);
  if (size.width !== source.width || size.height !== source.height) {
    key += ` ${size.width}x${size.height}`;
    source = { ...source, ...await lease.stage(key, (take) => pool.run("resize", source, size, take(bytes))) };
  }
  const spots = settings.spots as Spot[] | undefined;
  if (spots) {
    key += JSON.stringify([layout.orientation, spots]);
    source = await lease.stage(
      key,
      (take) => pool.run("retouch", source, layout, spots, lease.keeps ? take(bytes) : undefined),
    );
  }
  return { key, source };
}

/** Makes what the strips share, reusing every stage that the settings have not changed. */
export async function setScene(bench: Bench, order: Order): Promise<Scene> {
  const { pool, lease } = bench;
  const { layout, settings, profile, colorSpace = "srgb", sharpen = "none" } = order;
  const { window, ...framing } = layout;
  const { key, source } = await prepared(bench, order);
  const scene: Scene = { source, layout, settings, colorSpace, sharpen, profile: source.sensor && profile };

  const guide = needsGuide(settings)
    ? lease.stage(`${key} guide ${JSON.stringify(framing)}`, async (take) => {
      const { bytes, ...shape } = guideShape(layout);
      const guide = { ...shape, buffer: take(bytes) };
      await pool.run("buildGuide", source, layout, guide);
      return guide;
    })
    : undefined;
  const noise = NOISE_KEYS.map((name) => settings[name]);
  // Copying rows is as quick as reading them from a kept base.
  const costly = !layout.aligned || noise.some(Boolean);
  const base = lease.keeps && costly && window.width * window.height <= MAX_KEPT_BASE
    ? lease.stage(`${key} base ${JSON.stringify([layout, noise])}`, async (take) => {
      const buffer = take(rasterBytes(window, 32));
      await pool.runTogether(workersFor(window), "prepareBase", counterIn(lease.take), scene, buffer);
      return buffer;
    })
    : undefined;
  await Promise.allSettled([guide, base]);
  return { ...scene, guide: await guide, base: await base };
}

/** Develops a photo, on white where it is transparent. The result's memory comes from `takeResult`. */
export async function develop(bench: Bench, order: Order, takeResult = bench.lease.take): Promise<Raster> {
  const { color, alpha } = await developWithAlpha(bench, order, takeResult);
  if (alpha) await bench.pool.run("layOnWhite", color, alpha);
  return color;
}

/** A picture and, if it has one, its opacity, which is developed as a grey picture with only the geometry. */
export async function developWithAlpha(
  bench: Bench,
  order: Order,
  takeColor: Take = bench.lease.take,
): Promise<{ color: Raster; alpha?: Raster }> {
  const { original, layout, bits } = order;
  const color = await developLayer(bench, order, takeColor);
  if (!original.info.alpha) return { color };
  const opacity: Order = { original, layout, bits, settings: {}, layer: "alpha" };
  return { color, alpha: await developLayer(bench, opacity, bench.lease.take) };
}

async function developLayer(bench: Bench, order: Order, takeResult: Take): Promise<Raster> {
  const scene = await setScene(bench, order);
  const { bits = 8, layout: { window } } = order;
  const target: Raster = {
    width: window.width,
    height: window.height,
    bits,
    buffer: takeResult(rasterBytes(window, bits)),
  };
  await bench.pool.runTogether(workersFor(window), "developStrips", counterIn(bench.lease.take), scene, target);
  return target;
}
