import { type Font, openFont } from "../workarounds/imagescript_font.ts";
import type { Size } from "./orientation.ts";

/** How much of each pixel is inked, 0 to 255. */
export interface Ink extends Size {
  coverage: Uint8Array;
}

/** Draws one line of text, `size` pixels to the em. */
type Typesetter = (text: string, size: number) => Ink;

function typeset(font: Font, text: string, size: number): Ink {
  const letters = [...text.normalize().replace(/\s/g, " ")];
  const missing = letters.find((letter) => letter.length > 1 || !font.has(letter));
  if (missing) throw new Error(`The built-in font has no "${missing}". Use an image for this text instead.`);
  const glyphs = letters.map((letter) => font.rasterize(letter, size));
  const pad = Math.ceil(size / 16);
  const width = Math.ceil(glyphs.reduce((sum, { metrics }) => sum + metrics.advance_width, 2 * pad));
  const [height, baseline] = [Math.ceil(size * 1.2), Math.round(size * 0.94)];
  const coverage = new Uint8Array(width * height);
  let pen = pad;
  for (const { buffer, metrics } of glyphs) {
    const left = Math.round(pen) + metrics.xmin;
    const top = baseline - metrics.height - metrics.ymin;
    buffer.forEach((ink, i) => {
      const x = left + i % metrics.width;
      const y = top + Math.floor(i / metrics.width);
      if (x >= 0 && x < width && y >= 0 && y < height) coverage[y * width + x] = Math.max(coverage[y * width + x], ink);
    });
    pen += metrics.advance_width;
  }
  return { width, height, coverage };
}

async function load(): Promise<Typesetter> {
  const file = await Deno.readFile(new URL(import.meta.resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf")));
  const font = await openFont(file);
  return (text, size) => typeset(font, text, size);
}

let loading: Promise<Typesetter> | undefined;

/** Loads the built-in font, DejaVu Sans, on first use. */
export function loadTypesetter(): Promise<Typesetter> {
  return loading ??= load();
}
