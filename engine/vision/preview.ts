import type { Size } from "../image/orientation.ts";
import { type VipsImage, withVips } from "../image/vips.ts";
import { PREVIEW_SIZE } from "./preview_sizes.ts";

/** Interleaved 8-bit RGB. */
export interface Pixels extends Size {
  rgb: Uint8Array;
}

function pixelsOf(image: VipsImage): Pixels {
  return { width: image.width, height: image.height, rgb: image.writeToMemory() as Uint8Array };
}

/** A host may give a larger preview than was asked for, and sharpness is only comparable at one size. */
export async function readPreview(path: string, size: number = PREVIEW_SIZE): Promise<Pixels> {
  const bytes = Deno.readFileSync(path);
  return await withVips((vips) => {
    let image = vips.Image.jpegloadBuffer(bytes, { access: "sequential", fail_on: "truncated" });
    if (Math.max(image.width, image.height) > size) image = vips.Image.thumbnailBuffer(bytes, size);
    return pixelsOf(image.bands === 3 ? image : image.colourspace("srgb"));
  });
}

/** Scales to `size` with the antialiased bicubic filter that models are trained with. */
export function resized({ rgb, width, height }: Pixels, size: Size): Promise<Pixels> {
  if (size.width === width && size.height === height) return Promise.resolve({ rgb, width, height });
  return withVips((vips) => {
    const image = vips.Image.newFromMemory(rgb, width, height, 3, vips.BandFormat.uchar);
    return pixelsOf(image.resize(size.width / width, { vscale: size.height / height, kernel: "cubic", gap: 0 }));
  });
}

/** An underexposed picture brought up by as much as three stops, since models know little of such pictures. */
export function brightened(pixels: Pixels): Pixels {
  const { rgb } = pixels;
  const counts = new Uint32Array(256);
  for (let at = 0; at < rgb.length; at += 7) counts[rgb[at]]++;
  let highlight = 255;
  for (let passed = 0; highlight > 0 && (passed += counts[highlight]) < 0.005 * rgb.length / 7;) highlight--;
  const gain = Math.min(2.5, 200 / highlight);
  if (gain <= 1) return pixels;
  const brighter = new Uint8ClampedArray(rgb.length);
  for (let at = 0; at < rgb.length; at++) brighter[at] = rgb[at] * gain;
  return { ...pixels, rgb: new Uint8Array(brighter.buffer) };
}
