import type { Layer } from "../image/decode.ts";
import type { FileInfo } from "../image/file_info.ts";
import { combineOrientations, orientSize, type Size } from "../image/orientation.ts";
import { type DecodedImage, type Raster, rasterBytes } from "../image/raster.ts";
import type { WorkerPool } from "../image/worker_pool.ts";
import type { DarkroomJobs } from "./darkroom_worker.ts";
import type { Layout } from "./layout.ts";
import { needsGuide } from "./row_plan.ts";
import { prepareMasks } from "./local/prepare.ts";
import type { Spot } from "./masks.ts";
import type { Mattes } from "./mattes.ts";
import type { Scene } from "./scene.ts";
import { settingsOfStage } from "./settings.ts";
import { type Keyed, type Lease, runStage, type Take } from "./stage_cache.ts";
import { type Guide, guideShape } from "./stages/guide.ts";

/** A photo's file as it is now. `key` changes when the file does. */
export interface PhotoFile {
  path: string;
  info: FileInfo;
  key: string;
}

/** One rendering of one photo. */
export interface RenderRequest extends Pick<Scene, "settings" | "layout" | "profile" | "overlay"> {
  original: PhotoFile;
  mattes?: Mattes;
  colorSpace?: Scene["colorSpace"];
  sharpen?: Scene["sharpen"];
  bits?: 8 | 16;
  layer?: Layer;
  /** Take a raw's embedded JPEG instead: if it is large enough, or else fail. */
  embedded?: boolean | "only";
}

/** The workers and the memory that one job may use. */
export interface Resources {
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
function oversize({ photo, sourceSize }: Layout): number {
  return Math.min(photo.width / sourceSize.width, photo.height / sourceSize.height);
}

async function decodeRaw(
  { pool, lease }: Resources,
  { original, layout }: RenderRequest,
): Promise<Keyed<DecodedImage>> {
  const { path, info } = original;
  // Binning puts red and blue half a pixel apart, which shows unless the picture is then scaled down further.
  const shrink = Math.max(1, 2 * Math.floor(oversize(layout) / 2.3));
  const key = `${original.key} raw/${shrink}`;
  const source = await lease.stage(key, async (take): Promise<DecodedImage> => {
    const mosaic = await lease.stage(
      `${original.key} mosaic`,
      (own) => pool.run("readMosaic", path, info, own(info.width * info.height * 2)),
      "readOnly",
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
  return { key, value: source };
}

/** The photo at the smallest size that is cheap to get and no smaller than the layout needs. */
async function decoded(resources: Resources, request: RenderRequest): Promise<Keyed<DecodedImage>> {
  const { original: { path, info, key }, layout, layer = "color" } = request;
  const { pool, lease } = resources;
  if (info.raw && request.embedded) {
    const room = lease.take(rasterBytes(divided(layout.sourceSize, 0.48), 8));
    const source = await pool.run("decodeEmbedded", path, info, 1 / oversize(layout), room);
    if (source) return { key: `${key} embedded`, value: source };
    if (request.embedded === "only") throw new Error(`${path} has no embedded JPEG of the whole picture.`);
  }
  if (info.raw) return decodeRaw(resources, request);
  // Shrinking while decoding is crude, so beyond the first halving a proper filter has to take a good last step.
  const halvings = Math.floor(Math.log2(oversize(layout) / (layout.aligned ? 1.35 : 1.15)));
  const shrink = 2 ** Math.max(oversize(layout) > 2.02 ? 1 : 0, halvings);
  // Only the decoder has both colour and alpha, so it does all the scaling of a picture with both.
  const exact = info.alpha ? oversize(layout) !== 1 || !layout.aligned : !lease.keeps && oversize(layout) > 1;
  const size = exact ? orientSize(layout.sourceSize, layout.orientation) : undefined;
  const bytes = rasterBytes(size ?? divided(info, shrink), (info.bits ?? 8) > 8 ? 16 : 8);
  const stage = `${key} ${layer}/${shrink} ${JSON.stringify(size)}`;
  return {
    key: stage,
    value: await lease.stage(stage, (take) => pool.run("decode", path, info, { layer, shrink, size }, take(bytes))),
  };
}

/** The photo at exactly the layout's source size, with its spots retouched. */
async function prepared(resources: Resources, request: RenderRequest): Promise<Keyed<DecodedImage>> {
  const { pool, lease } = resources;
  const { layout, settings } = request;
  let image = await decoded(resources, request);
  const { width, height, bits, orientation } = image.value;
  const size = orientSize(layout.sourceSize, combineOrientations(orientation, layout.orientation));
  const bytes = rasterBytes(size, bits);
  if (size.width !== width || size.height !== height) {
    image = await runStage(lease, "resize", image, size, async (source, size, take) => {
      const target = { ...source, ...size, buffer: take(bytes) };
      await pool.runTogether(workersFor(source), "resize", counterIn(lease.take), source, target);
      return target;
    });
  }
  if (!settings.spots) return image;
  const inputs = { settings: settingsOfStage(settings, "spots"), orientation: layout.orientation, lens: layout.lens };
  return runStage(lease, "spots", image, inputs, (source, { settings }, take) => {
    const copy = lease.keeps ? take(bytes) : undefined;
    return pool.run("retouch", source, layout, settings.spots as Spot[], copy);
  });
}

function guideOf({ pool, lease }: Resources, image: Keyed<DecodedImage>, layout: Layout): Promise<Keyed<Guide>> {
  // The guide covers the whole frame, whichever part of it is rendered.
  const whole = { ...layout, window: { left: 0, top: 0, ...layout.frame } };
  return runStage(lease, "guide", image, whole, async (source, layout, take) => {
    const { bytes, ...shape } = guideShape(layout);
    const guide = { ...shape, buffer: take(bytes) };
    await pool.run("buildGuide", source, layout, guide);
    return guide;
  });
}

/** The window after geometry and noise reduction, if it is worth keeping for the next slider change. */
function baseOf(
  { pool, lease }: Resources,
  image: Keyed<DecodedImage>,
  { layout, settings }: RenderRequest,
): Promise<Keyed<SharedArrayBuffer>> | undefined {
  const inputs = { layout, settings: settingsOfStage(settings, "noise") };
  const { window } = layout;
  // Copying rows from the source is as quick as reading them from a kept base.
  const costly = !layout.aligned || Object.keys(inputs.settings).length > 0;
  if (!lease.keeps || !costly || window.width * window.height > MAX_KEPT_BASE) return undefined;
  return runStage(lease, "base", image, inputs, async (source, inputs, take) => {
    const buffer = take(rasterBytes(window, 32));
    await pool.runTogether(workersFor(window), "prepareBase", counterIn(lease.take), { source, ...inputs }, buffer);
    return buffer;
  });
}

/** Makes what the strips share, reusing every stage that the settings have not changed. */
export async function prepareScene(resources: Resources, request: RenderRequest): Promise<Scene> {
  const { layout, settings, colorSpace = "srgb", sharpen = "none" } = request;
  const { mattes = {}, overlay } = request;
  const retouched = await prepared(resources, request);
  const { image, layers } = await prepareMasks({ ...resources, layout, mattes, image: retouched }, settings, overlay);
  const statistics = runStage(
    resources.lease,
    "statistics",
    image,
    {},
    (it) => resources.pool.run("measureStatistics", it),
  );
  const guide = needsGuide(settings) ? guideOf(resources, image, layout) : undefined;
  const base = baseOf(resources, image, request);
  // None may still be writing when another's failure ends the lease.
  await Promise.allSettled([statistics, guide, base]);
  const source = image.value;
  return {
    ...{ source, layout, settings, layers, overlay, colorSpace, sharpen },
    profile: source.sensor && request.profile,
    statistics: (await statistics).value,
    guide: (await guide)?.value,
    base: (await base)?.value,
  };
}

/** Develops a photo, on white where it is transparent. The result's memory comes from `takeResult`. */
export async function develop(
  resources: Resources,
  request: RenderRequest,
  takeResult = resources.lease.take,
): Promise<Raster> {
  const { color, alpha } = await developWithAlpha(resources, request, takeResult);
  if (alpha) await resources.pool.run("layOnWhite", color, alpha);
  return color;
}

/** A picture and, if it has one, its opacity, which is developed as a grey picture with only the geometry. */
export async function developWithAlpha(
  resources: Resources,
  request: RenderRequest,
  takeColor: Take = resources.lease.take,
): Promise<{ color: Raster; alpha?: Raster }> {
  const { original, layout, bits } = request;
  const color = await developLayer(resources, request, takeColor);
  if (!original.info.alpha) return { color };
  const opacity: RenderRequest = { original, layout, bits, settings: {}, layer: "alpha" };
  return { color, alpha: await developLayer(resources, opacity, resources.lease.take) };
}

async function developLayer(resources: Resources, request: RenderRequest, takeResult: Take): Promise<Raster> {
  const scene = await prepareScene(resources, request);
  const { bits = 8, layout: { window } } = request;
  const target: Raster = {
    width: window.width,
    height: window.height,
    bits,
    buffer: takeResult(rasterBytes(window, bits)),
  };
  await resources.pool.runTogether(workersFor(window), "developStrips", counterIn(resources.lease.take), scene, target);
  return target;
}
