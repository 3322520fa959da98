import { joinBands } from "../image/jpeg_bands.ts";
import type { Size } from "../image/orientation.ts";
import type { ExifPolicy } from "../metadata/export/export_exif.ts";
import type { ExportRecipe } from "./darkroom_worker.ts";
import { develop, developWithAlpha, prepareScene } from "./development.ts";
import { planLayout } from "./layout.ts";
import type { OutputOptions } from "./output_options.ts";
import { counterIn, type PhotoFile, type RenderRequest, type Resources } from "./render_request.ts";
import { watermarkSize } from "./watermark.ts";

/** Above this size, a JPEG that needs no second look at its pixels is encoded on every core, as it is developed. */
const BANDED_PIXELS = 4e6;
/** Above this size other formats are encoded as they are developed too, which saves memory but uses one core. */
const STREAMED_PIXELS = 60e6;

/** A whole exported file. */
export interface Exported extends Size {
  bytes: Uint8Array;
  /** What had to be left out or guessed. */
  warnings?: string[];
}

/** What the photo says of itself now. The rest of the EXIF comes from the original. */
export interface ExportMetadata {
  xmp?: string;
  iptc?: Uint8Array;
  exif?: Omit<ExifPolicy, "metadata" | "colorSpace">;
}

async function encodeInBands(resources: Resources, request: RenderRequest, recipe: ExportRecipe): Promise<Uint8Array> {
  const { pool, lease } = resources;
  // The other workers have nothing to do while one decodes. If their libvips fails, it will again, with its cause.
  const [scene] = await Promise.all([
    prepareScene(resources, request),
    pool.runTogether(pool.size - 1, "startLibvips").catch(() => {}),
  ]);
  const shares = await pool.runTogether(pool.size, "encodeJpegBands", counterIn(lease.take), scene, recipe);
  return joinBands(shares.flat().sort((a, b) => a.top - b.top).map(({ jpeg }) => jpeg), request.layout.window.height);
}

/** Develops, stamps and encodes one export. `mark` is the watermark's picture, if it has one. */
export async function exportPicture(
  resources: Resources,
  wanted: RenderRequest,
  options: OutputOptions,
  { xmp, iptc, exif, mark }: ExportMetadata & { mark?: PhotoFile },
): Promise<Exported> {
  const { format, colorSpace, sharpen, watermark, quality, ppi, limitKb, metadata, removeLocation } = options;
  if (format === "original" || format === "dng") {
    throw new Error(`Format ${format} is a copy of the file, not a rendering.`);
  }
  const request: RenderRequest = { ...wanted, colorSpace, sharpen, bits: options.bitDepth === 16 ? 16 : 8 };
  const recipe: ExportRecipe = {
    ...{ format, quality, colorSpace, ppi },
    ...(metadata !== "none" && { xmp, iptc }),
    limitBytes: limitKb && limitKb * 1000,
    original: request.original.path,
    policy: { ...exif, metadata, colorSpace, ...(removeLocation && { removal: "private" }) },
  };
  const { width, height } = request.layout.window;
  const onePass = request.bits === 8 && !request.original.info.alpha && !watermark && !limitKb;
  if (onePass && format === "jpeg" && width * height > BANDED_PIXELS) {
    return { bytes: await encodeInBands(resources, request, recipe), width, height };
  }
  if (onePass && width * height > STREAMED_PIXELS) {
    return {
      bytes: await resources.pool.run("encodeStreamed", await prepareScene(resources, request), recipe),
      width,
      height,
    };
  }

  const { color, alpha } = format === "jpeg"
    ? { color: await develop(resources, request) }
    : await developWithAlpha(resources, request);
  if (watermark && mark) {
    const layout = planLayout(mark.info, {}, watermarkSize(color, mark.info, watermark));
    const stamp = await developWithAlpha(resources, { original: mark, layout, settings: {}, colorSpace });
    await resources.pool.run("stampPicture", color, stamp.color, stamp.alpha, watermark);
  } else if (watermark) await resources.pool.run("stampText", color, watermark);
  return { bytes: await resources.pool.run("encodeExport", color, { ...recipe, alpha }), width, height };
}
