// Large exports are encoded as they are developed, so that the finished picture is never in memory as a whole.
import { encode, type FileRecipe } from "../image/encode.ts";
import { bandRows } from "../image/jpeg_bands.ts";
import { blankRaster, type Raster, samplesOf } from "../image/raster.ts";
import { claimStrips } from "../image/strips.ts";
import { stripDeveloper } from "./pipeline.ts";
import type { Scene } from "./scene.ts";

export interface JpegBand {
  top: number;
  jpeg: Uint8Array;
}

/** The 8-bit bands that this thread claims, each valid until the next is asked for. */
function* developBands(counter: Int32Array, scene: Scene): Generator<Raster & { top: number }> {
  const { width, height } = scene.layout.window;
  const { rows, develop } = stripDeveloper(scene, 8);
  const band = blankRaster({ width, height: bandRows(width, rows) }, 0);
  const bytes = new Uint8Array(band.buffer);
  const step = Math.ceil(band.height / Math.max(1, Math.floor(band.height / rows)));
  for (const { top, bottom } of claimStrips(counter, height, band.height)) {
    for (let y = top; y < bottom; y += step) {
      const end = Math.min(bottom, y + step);
      develop({ top: y, bottom: end }, bytes.subarray(3 * width * (y - top), 3 * width * (end - top)));
    }
    yield { ...band, height: bottom - top, top };
  }
}

/** This thread's share of a JPEG. */
export async function encodeJpegBands(counter: Int32Array, scene: Scene, recipe: FileRecipe): Promise<JpegBand[]> {
  const bare = { format: recipe.format, quality: recipe.quality };
  const bands: JpegBand[] = [];
  for (const band of developBands(counter, scene)) {
    bands.push({ top: band.top, jpeg: await encode(band, band.top === 0 ? recipe : bare) });
  }
  return bands;
}

/** A whole file of any format, on this thread alone. */
export function encodeStreamed(scene: Scene, recipe: FileRecipe): Promise<Uint8Array> {
  const strips = developBands(new Int32Array(1), scene).map((band) => samplesOf(band) as Uint8Array);
  return encode({ ...scene.layout.window, strips }, recipe);
}
