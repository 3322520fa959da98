// libheif-js's documented decoder gives 8 bits only. More needs the binding's own functions, which have no types.

interface Channel {
  width: number;
  height: number;
  stride: number;
  bits_per_pixel: number;
  data: Uint8Array;
}

export interface Libheif {
  HeifDecoder: new () => { decoder: unknown; decode(bytes: Uint8Array): { handle: unknown; free(): void }[] };
  heif_colorspace: Record<string, unknown>;
  heif_chroma: Record<string, unknown>;
  heif_image_handle_is_primary_image(handle: unknown): number;
  heif_js_decode_image2(
    handle: unknown,
    space: unknown,
    chroma: unknown,
  ): { image: unknown; channels?: Channel[]; message?: string };
  heif_image_release(image: unknown): void;
  heif_context_free(context: unknown): void;
}

export async function startLibheif(): Promise<Libheif> {
  const { default: create } = await import("libheif-js/libheif-wasm/libheif-bundle.mjs");
  return create({ print: () => {}, printErr: () => {} });
}
