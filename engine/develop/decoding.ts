// The first stages of a rendering: the file's pixels at a size that is cheap to get, and its lens correction.
import { basename } from "node:path";
import type { LensCorrection } from "../image/lens/correction.ts";
import { combineOrientations, orientSize, type Size, toUpright } from "../image/orientation.ts";
import { type DecodedImage, type Raster, rasterBytes } from "../image/raster.ts";
import { inPlaceOf, lightOf } from "../image/raw/color_profile.ts";
import { rawEncoding, sensorBytes } from "../image/raw/sensor_values.ts";
import { interpolatedLayout, type Layout } from "./layout.ts";
import { chosenCorrection, measuredAberration, planLensWarp } from "./lens_warp.ts";
import type { LensData } from "./read_lens.ts";
import { counterIn, type RenderRequest, type Resources, workersFor } from "./render_request.ts";
import { settingsOfStage } from "./settings.ts";
import { type Keyed, runStage } from "./stage_cache.ts";

export interface Decoded {
  image: Keyed<DecodedImage>;
  /** The request's layout, with the lens in it. */
  layout: Layout;
  /** The lens's fall-off, with its centre on the upright photo. */
  vignetting?: LensCorrection["vignetting"];
}

const divided = ({ width, height }: Size, by: number): Size => ({
  width: Math.ceil(width / by) + 1,
  height: Math.ceil(height / by) + 1,
});

/** How many times larger the photo is than the layout needs it. */
function oversize({ photo, sourceSize }: Layout): number {
  return Math.min(photo.width / sourceSize.width, photo.height / sourceSize.height);
}

function warn({ warnings }: Resources, { original }: RenderRequest, clauses: string[] = []): void {
  for (const clause of clauses) warnings.add(`${basename(original.path)}: ${clause}.`);
}

/** Also gives the lateral chromatic aberration that the sensor's values show. */
async function decodeRaw(
  resources: Resources,
  request: RenderRequest,
): Promise<Keyed<DecodedImage & { aberration?: number[][] }>> {
  const { pool, lease } = resources;
  const { original: { path, info, key }, layout } = request;
  // A few per cent short of the size that is wanted does not show, and saves most of the work.
  const binning = Math.max(1, 2 * Math.floor(oversize(layout) / 1.9));
  const halfSize = binning > 1 && info.demosaicedByLibRaw === true;
  const stage = `${key} raw/${halfSize ? "half" : binning}`;
  const value = await lease.stage(stage, async (take) => {
    const { values, ...found } = await lease.stage(
      `${key} sensor ${halfSize}`,
      (own) => pool.run("readRaw", path, info, halfSize, own(sensorBytes(info))),
      "readOnly",
    );
    const shrink = values.pattern ? Math.min(binning, values.width & ~1, values.height & ~1) : 1;
    const size = { width: Math.floor(values.width / shrink), height: Math.floor(values.height / shrink) };
    const target: Raster = { ...size, bits: 16, buffer: take(rasterBytes(size, 16)) };
    await pool.runTogether(workersFor(values), "demosaic", counterIn(lease.take), values, shrink, target);
    return { ...target, ...found, encoding: rawEncoding(found.sensor), orientation: info.orientation };
  });
  warn(resources, request, value.warnings);
  const { colorProfile } = request;
  if (!colorProfile) return { key: stage, value };
  const profile = inPlaceOf(value.sensor.profile, colorProfile.value);
  const sensor = { ...value.sensor, profile, asShot: lightOf(profile, value.sensor.neutral) };
  return { key: `${stage} ${colorProfile.key}`, value: { ...value, sensor, encoding: rawEncoding(sensor) } };
}

/** A raw's own JPEG, if it is asked for and large enough. */
async function decodeEmbedded(
  { pool, lease }: Resources,
  request: RenderRequest,
): Promise<Keyed<DecodedImage> | undefined> {
  const { original: { path, info, key }, layout, embedded } = request;
  if (!info.raw || !embedded) return undefined;
  const room = lease.take(rasterBytes(divided(layout.sourceSize, 0.48), 8));
  const value = await pool.run("decodeEmbedded", path, info, 1 / oversize(layout), room);
  if (!value && embedded === "only") throw new Error(`${path} has no embedded JPEG of the whole picture.`);
  return value && { key: `${key} embedded`, value };
}

async function decodeFinished({ pool, lease }: Resources, request: RenderRequest): Promise<Keyed<DecodedImage>> {
  const { original: { path, info, key }, layout, layer = "color" } = request;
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

/** The corrections that the file or the database has and the settings ask for. */
async function knownCorrection(
  resources: Resources,
  request: RenderRequest,
): Promise<LensCorrection & { lacksAberration?: boolean }> {
  const { path, info, key } = request.original;
  const settings = settingsOfStage(request.settings, "lens");
  const useDatabase = settings["optics.lensProfile"] === 1;
  if (!info.raw && !useDatabase) return {};
  const read = (): Promise<LensData> => resources.pool.run("readLens", path, useDatabase);
  const { correction, lacksAberration, warnings } = await resources.lease.stage(
    `${key} lens ${useDatabase}`,
    read,
    "readOnly",
  );
  warn(resources, request, warnings);
  return { ...chosenCorrection(correction, settings), lacksAberration };
}

/** The photo at the smallest size that is cheap to get and no smaller than the layout needs. */
export async function decodePhoto(resources: Resources, request: RenderRequest): Promise<Decoded> {
  warn(resources, request, request.warnings);
  const embedded = await decodeEmbedded(resources, request);
  if (embedded) return { image: embedded, layout: request.layout };

  const { info } = request.original;
  const lens = await knownCorrection(resources, request);
  const layout = lens.distortion ? interpolatedLayout(request.layout) : request.layout;
  const raw = info.raw ? await decodeRaw(resources, { ...request, layout }) : undefined;
  const image = raw ?? await decodeFinished(resources, { ...request, layout });

  // What the picture itself shows is trusted before data that no real file has confirmed.
  if (request.settings["optics.lateralCA"] && !lens.lacksAberration && !lens.aberration?.byDefault) {
    const measure = (it: DecodedImage): Promise<number[][] | undefined> => resources.pool.run("measureAberration", it);
    const terms = raw
      ? raw.value.aberration
      : (await runStage(resources.lease, "aberration", image, {}, measure)).value;
    if (terms) lens.aberration = measuredAberration(terms);
  }
  const orientation = combineOrientations(info.orientation, layout.orientation);
  const warp = planLensWarp(lens, layout.photo, orientation, layout.scale);
  const vignetting = lens.vignetting &&
    { ...lens.vignetting, centre: toUpright(lens.vignetting.centre ?? [0.5, 0.5], orientation) };
  return { image, layout: warp ? { ...layout, lens: warp, aligned: false } : layout, vignetting };
}
