import { allEnded } from "../image/all_ended.ts";
import { combineOrientations, orientSize } from "../image/orientation.ts";
import { type DecodedImage, type Raster, rasterBytes } from "../image/raster.ts";
import { type Decoded, decodePhoto } from "./decoding.ts";
import type { Layout } from "./layout.ts";
import { counterIn, type RenderRequest, type Resources, workersFor } from "./render_request.ts";
import { needsGuide } from "./row_plan.ts";
import { prepareMasks } from "./local/prepare.ts";
import type { Spot } from "./masks.ts";
import type { Scene } from "./scene.ts";
import { type Settings, settingsOfStage } from "./settings.ts";
import { type Keyed, runStage, type Take } from "./stage_cache.ts";
import { type Guide, guideShape } from "./stages/guide.ts";

/** A base above this many pixels is made afresh for each strip: it would push all else out of the cache. */
const MAX_KEPT_BASE = 7e6;

/** The photo at exactly the layout's source size, with its spots retouched. */
async function prepared(
  resources: Resources,
  { image, layout }: Decoded,
  settings: Settings,
): Promise<Keyed<DecodedImage>> {
  const { pool, lease } = resources;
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
  const { settings, colorSpace = "srgb", sharpen = "none" } = request;
  const decoded = await decodePhoto(resources, request);
  const { layout, vignetting } = decoded;
  const { mattes = {}, overlay } = request;
  const retouched = await prepared(resources, decoded, settings);
  const { image, layers } = await prepareMasks({ ...resources, layout, mattes, image: retouched }, settings, overlay);
  const { pool, lease } = resources;
  const [statistics, guide, base] = await allEnded([
    runStage(lease, "statistics", image, {}, (source) => pool.run("measureStatistics", source)),
    needsGuide(settings) ? guideOf(resources, image, layout) : undefined,
    baseOf(resources, image, { ...request, layout }),
  ]);
  const source = image.value;
  return {
    ...{ source, layout, settings, vignetting, layers, overlay, colorSpace, sharpen },
    profile: source.sensor && request.profile,
    statistics: statistics.value,
    guide: guide?.value,
    base: base?.value,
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
  const settings = { ...settingsOfStage(request.settings, "lens"), "optics.lensVignetting": 0, "optics.lateralCA": 0 };
  const opacity: RenderRequest = { original, layout, bits, settings, layer: "alpha" };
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
