// ImageScript's main entry loads a native addon, so we import only its WebAssembly font module. That module looks for
// two functions in `Deno.core`, which Deno no longer has.

interface Glyph {
  buffer: Uint8Array;
  metrics: { xmin: number; ymin: number; width: number; height: number; advance_width: number };
}

export interface Font {
  has(letter: string): boolean;
  rasterize(letter: string, size: number): Glyph;
}

/** Opens a TrueType file. */
export async function openFont(file: Uint8Array): Promise<Font> {
  const encoder = new TextEncoder();
  const decoder = new TextDecoder();
  Object.assign(Deno, { core: { encode: encoder.encode.bind(encoder), decode: decoder.decode.bind(decoder) } });
  const { default: fonts } = await import("imagescript/wasm/node/font.js");
  const { Font } = await fonts.init();
  return new Font(40, file) as unknown as Font;
}
