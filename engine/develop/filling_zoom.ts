import type { Point } from "../image/orientation.ts";

/** Points all round the border of a picture, from 0 to 1. */
const BORDER = Array.from({ length: 17 }, (_, i) => i / 16).flatMap((t): Point[] => [[t, 0], [t, 1], [0, t], [1, t]]);

/**
 * The least zoom from `low` to `high` that leaves no blank edge, found by bisection. `isInside` tells whether a point of
 * the zoomed picture comes from inside the photo.
 */
export function fillingZoom(low: number, high: number, isInside: (point: Point, zoom: number) => boolean): number {
  const fills = (zoom: number): boolean => BORDER.every((point) => isInside(point, zoom));
  if (fills(low)) return low;
  while (high - low > 1e-4) {
    const middle = (low + high) / 2;
    if (fills(middle)) high = middle;
    else low = middle;
  }
  return high;
}
