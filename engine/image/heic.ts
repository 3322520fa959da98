import { type Libheif, startLibheif } from "../workarounds/libheif_module.ts";
import type { Size } from "./orientation.ts";

/** Interleaved pixels, with `bits` significant bits each. */
export interface HeicPixels extends Size {
  bands: number;
  bits: number;
  samples: Uint8Array | Uint16Array;
}

let loading: Promise<Libheif> | undefined;

/** Decodes a HEIC's primary picture, already upright. libvips's own build has no HEVC decoder. */
export async function decodeHeic(bytes: Uint8Array, { bits = 8, alpha = false }): Promise<HeicPixels> {
  const heif = await (loading ??= startLibheif());
  const reader = new heif.HeifDecoder();
  const images = reader.decode(bytes);
  try {
    const primary = images.find(({ handle }) => heif.heif_image_handle_is_primary_image(handle)) ?? images[0];
    const layout = bits > 8 ? `RRGGBB${alpha ? "AA" : ""}_LE` : `RGB${alpha ? "A" : ""}`;
    const chroma = heif.heif_chroma[`heif_chroma_interleaved_${layout}`];
    const decoded = primary &&
      heif.heif_js_decode_image2(primary.handle, heif.heif_colorspace.heif_colorspace_RGB, chroma);
    if (!decoded?.channels) throw new Error(decoded?.message ?? "no picture was found in it");
    const [{ width, height, stride, data }] = decoded.channels;
    const bands = alpha ? 4 : 3;
    const length = width * bands * (bits > 8 ? 2 : 1);
    const packed = new Uint8Array(length * height);
    for (let y = 0; y < height; y++) packed.set(data.subarray(y * stride, y * stride + length), y * length);
    heif.heif_image_release(decoded.image);
    return { width, height, bands, bits, samples: bits > 8 ? new Uint16Array(packed.buffer) : packed };
  } finally {
    for (const image of images) image.free();
    if (reader.decoder) heif.heif_context_free(reader.decoder);
  }
}
