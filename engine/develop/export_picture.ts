import type { FileRecipe } from "../image/encode.ts";
import type { ExifPolicy } from "../image/export_exif.ts";
import type { Size } from "../image/orientation.ts";
import { rasterBytes } from "../image/raster.ts";
import { type Conveyor, RING_ROWS, STATE_LENGTH, stopConveyor } from "./conveyor.ts";
import { type Bench, develop, developWithAlpha, type Order, type Original, setScene } from "./development.ts";
import { planLayout } from "./layout.ts";
import type { OutputOptions } from "./output_options.ts";
import { watermarkSize } from "./watermark.ts";

/** Above this size, an export that needs no second look at its pixels is encoded as it is developed, to save memory. */
const CONVEYOR_PIXELS = 16e6;

/** A whole exported file. */
export interface Exported extends Size {
  bytes: Uint8Array;
}

/** What the photo says of itself now. The rest of the EXIF comes from the original. */
export interface Description extends Pick<ExifPolicy, "credits"> {
  /** The packet to embed. */
  xmp?: string;
}

async function encodeWhileDeveloping(
  bench: Bench,
  order: Order,
  recipe: FileRecipe,
  policy: ExifPolicy,
): Promise<Uint8Array> {
  const { pool, lease } = bench;
  const scene = await setScene(bench, order);
  const size = { width: order.layout.window.width, height: RING_ROWS };
  const conveyor: Conveyor = {
    ring: { ...size, bits: 8, buffer: lease.take(rasterBytes(size, 8)) },
    state: new Int32Array(lease.take(4 * STATE_LENGTH), 0, STATE_LENGTH).fill(0),
  };
  // The encoder is queued first, so it is running by the time any feeder has to wait for it.
  const encoded = pool.run("encodeConveyor", order.original.path, conveyor, scene, recipe, policy);
  const feeders = Array.from({ length: pool.size - 1 }, () => pool.run("feedConveyor", conveyor, scene));
  await Promise.allSettled([encoded, ...feeders].map((job) => job.catch(() => stopConveyor(conveyor))));
  await Promise.all(feeders);
  return encoded;
}

/** Develops, stamps and encodes one export. `mark` is the watermark's picture, if it has one. */
export async function exportPicture(
  bench: Bench,
  wanted: Order,
  options: OutputOptions,
  { xmp, credits, mark }: Description & { mark?: Original },
): Promise<Exported> {
  const { format, colorSpace, sharpen, watermark, quality, ppi, limitKb, metadata, removeLocation } = options;
  if (format === "original" || format === "dng") {
    throw new Error(`Format ${format} is a copy of the file, not a rendering.`);
  }
  const order: Order = { ...wanted, colorSpace, sharpen, bits: options.bitDepth === 16 ? 16 : 8 };
  const recipe = { format, quality, colorSpace, ppi, xmp: metadata === "none" ? undefined : xmp };
  const [policy, { width, height }] = [{ metadata, removeLocation, colorSpace, credits }, order.layout.window];
  const transparent = order.original.info.alpha;
  if (order.bits === 8 && !transparent && !watermark && !limitKb && width * height > CONVEYOR_PIXELS) {
    return { bytes: await encodeWhileDeveloping(bench, order, recipe, policy), width, height };
  }

  const { color, alpha } = format === "jpeg"
    ? { color: await develop(bench, order) }
    : await developWithAlpha(bench, order);
  if (watermark && mark) {
    const layout = planLayout(mark.info, {}, watermarkSize(color, mark.info, watermark));
    const stamp = await developWithAlpha(bench, { original: mark, layout, settings: {}, colorSpace });
    await bench.pool.run("stampPicture", color, stamp.color, stamp.alpha, watermark);
  } else if (watermark) await bench.pool.run("stampText", color, watermark);
  const whole = { ...recipe, alpha, limitBytes: limitKb && limitKb * 1000 };
  return { bytes: await bench.pool.run("encodeExport", order.original.path, color, whole, policy), width, height };
}
