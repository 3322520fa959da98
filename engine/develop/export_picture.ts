import { joinBands } from "../image/jpeg_bands.ts";
import type { Size } from "../image/orientation.ts";
import type { ExifPolicy } from "../metadata/export/export_exif.ts";
import type { Delivery } from "./darkroom_worker.ts";
import {
  type Bench,
  counterIn,
  develop,
  developWithAlpha,
  type Order,
  type Original,
  setScene,
} from "./development.ts";
import { planLayout } from "./layout.ts";
import type { OutputOptions } from "./output_options.ts";
import { watermarkSize } from "./watermark.ts";

/** Above this size, a JPEG that needs no second look at its pixels is encoded on every core, as it is developed. */
const BANDED_PIXELS = 4e6;
/** Above this size other formats are encoded as they are developed too, which saves memory but uses one core. */
const STREAMED_PIXELS = 60e6;

/** A whole exported file. */
export interface Exported extends Size {
  bytes: Uint8Array;
}

/** What the photo says of itself now. The rest of the EXIF comes from the original. */
export interface ExportMetadata {
  xmp?: string;
  iptc?: Uint8Array;
  exif?: Omit<ExifPolicy, "metadata" | "colorSpace">;
}

async function encodeInBands(bench: Bench, order: Order, delivery: Delivery): Promise<Uint8Array> {
  const { pool, lease } = bench;
  // The other workers have nothing to do while one decodes. If their libvips fails, it will again, with its cause.
  const [scene] = await Promise.all([
    setScene(bench, order),
    pool.runTogether(pool.size - 1, "startLibvips").catch(() => {}),
  ]);
  const shares = await pool.runTogether(pool.size, "encodeJpegBands", counterIn(lease.take), scene, delivery);
  return joinBands(shares.flat().sort((a, b) => a.top - b.top).map(({ jpeg }) => jpeg), order.layout.window.height);
}

/** Develops, stamps and encodes one export. `mark` is the watermark's picture, if it has one. */
export async function exportPicture(
  bench: Bench,
  wanted: Order,
  options: OutputOptions,
  { xmp, iptc, exif, mark }: ExportMetadata & { mark?: Original },
): Promise<Exported> {
  const { format, colorSpace, sharpen, watermark, quality, ppi, limitKb, metadata, removeLocation } = options;
  if (format === "original" || format === "dng") {
    throw new Error(`Format ${format} is a copy of the file, not a rendering.`);
  }
  const order: Order = { ...wanted, colorSpace, sharpen, bits: options.bitDepth === 16 ? 16 : 8 };
  const delivery: Delivery = {
    ...{ format, quality, colorSpace, ppi },
    ...(metadata !== "none" && { xmp, iptc }),
    limitBytes: limitKb && limitKb * 1000,
    original: order.original.path,
    policy: { ...exif, metadata, colorSpace, ...(removeLocation && { removal: "private" }) },
  };
  const { width, height } = order.layout.window;
  const onePass = order.bits === 8 && !order.original.info.alpha && !watermark && !limitKb;
  if (onePass && format === "jpeg" && width * height > BANDED_PIXELS) {
    return { bytes: await encodeInBands(bench, order, delivery), width, height };
  }
  if (onePass && width * height > STREAMED_PIXELS) {
    return { bytes: await bench.pool.run("encodeStreamed", await setScene(bench, order), delivery), width, height };
  }

  const { color, alpha } = format === "jpeg"
    ? { color: await develop(bench, order) }
    : await developWithAlpha(bench, order);
  if (watermark && mark) {
    const layout = planLayout(mark.info, {}, watermarkSize(color, mark.info, watermark));
    const stamp = await developWithAlpha(bench, { original: mark, layout, settings: {}, colorSpace });
    await bench.pool.run("stampPicture", color, stamp.color, stamp.alpha, watermark);
  } else if (watermark) await bench.pool.run("stampText", color, watermark);
  return { bytes: await bench.pool.run("encodeExport", color, { ...delivery, alpha }), width, height };
}
