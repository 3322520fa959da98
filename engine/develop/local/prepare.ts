// The cached stages that masks need before rows are developed. Runs on the main thread, and gives the work to the pool.
import { allEnded } from "../../image/all_ended.ts";
import { type DecodedImage, rasterBytes } from "../../image/raster.ts";
import type { WorkerPool } from "../../image/worker_pool.ts";
import type { DarkroomJobs } from "../darkroom_worker.ts";
import type { Layout } from "../layout.ts";
import { isContentShape, type Mask, masksOf, type Shape } from "../masks.ts";
import { matteKey, type Mattes } from "../mattes.ts";
import { counterIn, workersFor } from "../render_request.ts";
import type { Overlay } from "../scene.ts";
import type { Settings } from "../settings.ts";
import { type Keyed, type Lease, runStage } from "../stage_cache.ts";
import { blurGridShape } from "./blur_grid.ts";
import type { Lean, Share } from "./enlarge_matte.ts";
import { type Drawing, drawingBytes, groupStrokes, type Layer } from "./layers.ts";
import { planStrokes } from "./strokes.ts";

interface Work {
  pool: WorkerPool<DarkroomJobs>;
  lease: Lease;
  layout: Layout;
  mattes: Mattes;
  image: Keyed<DecodedImage>;
}

const WHOLE = { left: 0, top: 0, width: 1, height: 1 };

/** Strokes depend on no photo, so their drawing outlasts a change of spots or of photo. */
function drawnStrokes({ pool, lease, layout }: Work, strokes: Shape[]): Promise<Keyed<Drawing>> {
  const long = Math.max(layout.sourceSize.width, layout.sourceSize.height);
  const inputs = { strokes, plan: planStrokes(strokes, layout.photo, long) };
  return runStage(lease, "strokes", { key: "", value: undefined }, inputs, async (_, { plan }, take) => {
    const drawing = { ...plan, buffer: take(drawingBytes(plan)) };
    await pool.run("drawStrokes", strokes, drawing);
    return drawing;
  });
}

function enlargedMatte(work: Work, shape: Shape, share: Share, lean: Lean): Promise<Keyed<Drawing>> | undefined {
  const { pool, lease, layout, mattes, image } = work;
  const matte = mattes[matteKey(shape, layout.orientation)];
  if (matte.width === 0) return undefined;
  const inputs = { matte: matte.digest, share, lean, orientation: layout.orientation };
  return runStage(lease, "matte", image, inputs, async (source, _, take) => {
    const plan = { ...layout.sourceSize, bits: 8, area: WHOLE, fitsSource: true } as const;
    const drawing = { ...plan, buffer: take(drawingBytes(plan)) };
    await pool.run("enlargeMatte", matte, source, layout, share, lean, drawing);
    return drawing;
  });
}

function leanOf({ invert, adjust: { exposure = 0 } }: Mask, shape: Shape): Lean {
  const flips = [invert, shape.invert, shape.op === "subtract", shape.kind === "background"].filter(Boolean).length;
  return Math.sign(flips % 2 ? exposure : 0 - exposure) as Lean;
}

/** Returns a function that gives a mask's layers. A matte that several masks use is enlarged once. */
function layerMaker(work: Work): (mask: Mask, share: Share) => Promise<Layer[]> {
  const enlarged = new Map<string, Promise<Keyed<Drawing>> | undefined>();
  const layerOf = async (mask: Mask, group: Shape[], share: Share): Promise<Layer> => {
    const [shape] = group;
    const { kind, op, invert } = shape;
    if (kind === "brush") return { kind, op, invert, drawing: (await drawnStrokes(work, group)).value };
    if (!isContentShape(shape)) return shape;
    const lean = share === "light" ? leanOf(mask, shape) : 0;
    const key = `${share} ${lean} ${matteKey(shape, 1)}`;
    if (!enlarged.has(key)) enlarged.set(key, enlargedMatte(work, shape, share, lean));
    const drawing = (await enlarged.get(key))?.value;
    // A photo without a subject has no background either.
    return { kind, op, invert: drawing && kind === "background" ? !invert : invert, drawing };
  };
  return (mask, share) => allEnded(groupStrokes(mask.shapes).map((group) => layerOf(mask, group, share)));
}

/** The image with its masks' blurs applied, and the layers of the masks that rows have still to go through. */
export async function prepareMasks(
  work: Work,
  settings: Settings,
  overlay?: Overlay,
): Promise<{ image: Keyed<DecodedImage>; layers: Record<number, Layer[]> }> {
  const { pool, lease, layout, mattes } = work;
  const masks = masksOf(settings);
  const layersOf = layerMaker(work);
  const adjusts = ({ id, adjust: { blur: _, ...others } }: Mask): boolean =>
    id === overlay?.mask || Object.values(others).some(Boolean);
  const layers = await allEnded(
    masks.filter(adjusts).map(async (mask) => [mask.id, await layersOf(mask, "light")] as const),
  );

  const blurring = masks.filter(({ adjust }) => adjust.blur);
  // Edges are found in the sharp picture, and the blur may then overwrite that.
  const blurLayers = await allEnded(blurring.map((mask) => layersOf(mask, "area")));
  let { image } = work;
  for (const [index, { shapes, invert = false, adjust }] of blurring.entries()) {
    const found = shapes.filter(isContentShape).map((shape) => mattes[matteKey(shape, layout.orientation)].digest);
    const inputs = { shapes, invert, amount: adjust.blur!, found, orientation: layout.orientation };
    image = await runStage(lease, "blur", image, inputs, async (source, { amount }, take) => {
      const { bytes, ...shape } = blurGridShape(layout.sourceSize, amount);
      const blur = { invert, layers: blurLayers[index], grid: { ...shape, buffer: lease.take(bytes) } };
      const copy = lease.keeps ? take(rasterBytes(source, source.bits)) : undefined;
      const result = await pool.run("spreadLight", source, layout, blur, copy);
      await pool.runTogether(workersFor(result), "mixInBlur", counterIn(lease.take), result, layout, blur);
      return result;
    });
  }
  return { image, layers: Object.fromEntries(layers) };
}
