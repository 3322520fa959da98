import { paint } from "../image/drawing.ts";
import type { Size } from "../image/orientation.ts";
import { type Raster, samplesOf } from "../image/raster.ts";
import { loadTypesetter } from "../image/text.ts";
import type { Watermark } from "./output_options.ts";

const marginOf = ({ width, height }: Size): number => Math.round(0.025 * Math.min(width, height));
const opacityOf = ({ opacity = 70 }: Watermark): number => opacity / 100;

/** The size of a mark of this shape: its share of the width, but inside the margins. */
export function watermarkSize(canvas: Size, shape: Size, { size = 20 }: Watermark): Size {
  const room = (side: number): number => side - 2 * marginOf(canvas);
  const scale = Math.min(
    Math.min(canvas.width * size / 100, room(canvas.width)) / shape.width,
    room(canvas.height) / shape.height,
  );
  return { width: Math.max(1, Math.round(shape.width * scale)), height: Math.max(1, Math.round(shape.height * scale)) };
}

function corner(canvas: Size, mark: Size, { anchor = "bottomRight" }: Watermark): number[] {
  const place = (room: number, start: RegExp, end: RegExp): number =>
    start.test(anchor) ? marginOf(canvas) : end.test(anchor) ? room - marginOf(canvas) : Math.round(room / 2);
  return [place(canvas.width - mark.width, /left/i, /right/i), place(canvas.height - mark.height, /top/, /bottom/)];
}

/** White text with a shadow, so that it reads on any picture. */
export async function stampText(canvas: Raster, watermark: Watermark): Promise<void> {
  const typeset = await loadTypesetter();
  const trial = typeset(watermark.text!, 100);
  const em = Math.max(4, 100 * watermarkSize(canvas, trial, watermark).width / trial.width);
  const ink = typeset(watermark.text!, em);
  const [left, top] = corner(canvas, ink, watermark);
  const shadow = Math.ceil(em / 30);
  paint(canvas, ink, [0, 0, 0], left + shadow, top + shadow, opacityOf(watermark) * 0.6);
  paint(canvas, ink, [255, 255, 255], left, top, opacityOf(watermark));
}

export function stampPicture(canvas: Raster, mark: Raster, alpha: Raster | undefined, watermark: Watermark): void {
  const opacities = alpha && samplesOf(alpha);
  const coverage = new Uint8Array(mark.width * mark.height).map((_, i) => opacities?.[3 * i + 1] ?? 255);
  const [left, top] = corner(canvas, mark, watermark);
  paint(canvas, { width: mark.width, height: mark.height, coverage }, mark, left, top, opacityOf(watermark));
}
