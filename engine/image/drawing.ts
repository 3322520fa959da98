import { type Raster, samplesOf } from "./raster.ts";
import type { Ink } from "./text.ts";

/** Copies one raster onto another of the same depth, which it must fit inside. */
export function paste(canvas: Raster, picture: Raster, left: number, top: number): void {
  const to = samplesOf(canvas);
  const from = samplesOf(picture);
  const length = picture.width * 3;
  for (let y = 0; y < picture.height; y++) {
    to.set(from.subarray(y * length, (y + 1) * length), ((top + y) * canvas.width + left) * 3);
  }
}

/** Paints through `ink` with one colour (0 to 255) or with an 8-bit picture of its size, clipped to the canvas. */
export function paint(
  canvas: Raster,
  ink: Ink,
  color: readonly number[] | Raster,
  left: number,
  top: number,
  opacity = 1,
): void {
  const samples = samplesOf(canvas);
  const [paints, step] = "buffer" in color ? [samplesOf(color), 3] : [color, 0];
  const depth = canvas.bits === 16 ? 257 : 1;
  for (let y = Math.max(0, -top); y < Math.min(ink.height, canvas.height - top); y++) {
    for (let x = Math.max(0, -left); x < Math.min(ink.width, canvas.width - left); x++) {
      const from = y * ink.width + x, to = ((top + y) * canvas.width + left + x) * 3;
      const share = ink.coverage[from] / 255 * opacity;
      for (let c = 0; c < 3; c++) {
        samples[to + c] += Math.round(share * (paints[from * step + c] * depth - samples[to + c]));
      }
    }
  }
}

/** Makes a picture white as far as `alpha`, a grey picture of its size and depth, says that it is transparent. */
export function layOnWhite(picture: Raster, alpha: Raster): void {
  const samples = samplesOf(picture);
  const opacities = samplesOf(alpha);
  const white = 2 ** picture.bits - 1;
  for (let i = 0; i < samples.length; i++) samples[i] = white + 0.5 - (white - samples[i]) * opacities[i] / white;
}

/** A solid rectangle to paint through. */
export function block(width: number, height: number): Ink {
  return { width, height, coverage: new Uint8Array(width * height).fill(255) };
}
