import { clamp } from "../../image/clamp.ts";
import { copyIn, kernels, upload } from "../../kernels/kernels.ts";
import type { Drawing } from "./layers.ts";
import { type Positions, RUN } from "./positions.ts";

/** The fewest rows that are copied ahead of need. */
const SPARE_ROWS = 32;

/**
 * Returns a function that fills `out` with a drawing's weights at a row's positions. The kernels get only the band of the
 * drawing that the row crosses, since a whole one can be as large as the photo.
 */
export function drawingReader(
  { width, height, area, bits, buffer }: Drawing,
): (row: Positions, out: Float32Array) => void {
  const scaleX = width / area.width, offsetX = -area.left * scaleX - 0.5;
  const scaleY = height / area.height, offsetY = -area.top * scaleY - 0.5;
  const toPixels = upload([scaleX, offsetX, scaleY, offsetY]);
  const line = width * bits / 8;
  const memory = Symbol("band");
  let band = { address: 0, top: 0, bottom: 0 };

  const copyBand = (first: number, last: number): void => {
    const spare = Math.max(SPARE_ROWS, last - first);
    const top = Math.max(0, first - 1), bottom = Math.min(height, last + spare);
    const rows = new Uint8Array(buffer, top * line, (bottom - top) * line);
    band = { address: copyIn(memory, rows).byteOffset, top, bottom };
  };
  return ({ u, v }, out) => {
    let [least, most] = [v[out.length - 1], v[out.length - 1]];
    for (let x = 0; x < out.length; x += RUN) {
      if (v[x] < least) least = v[x];
      if (v[x] > most) most = v[x];
    }
    const [upper, lower] = [least * scaleY + offsetY, most * scaleY + offsetY];
    const isOutside = (lower < -1 && area.top > 0) || (upper > height && area.top + area.height < 1);
    if (isOutside) return kernels.fillPlane(out.byteOffset, out.length, 0);
    const first = clamp(Math.floor(upper), 0, height - 1), last = clamp(Math.ceil(lower), 0, height - 1);
    if (first < band.top || last >= band.bottom) copyBand(first, last);
    const { address, top, bottom } = band;
    kernels.coverDrawing(
      u.byteOffset,
      v.byteOffset,
      out.length,
      toPixels,
      address,
      width,
      top,
      bottom,
      bits,
      out.byteOffset,
    );
  };
}
