// The light table's page runs this too, so it imports only types.
import type { Size } from "../image/orientation.ts";
import type { Rect } from "./setting_values.ts";

/** Shrinks a rect of the straightened picture, keeping its shape, until no corner is outside the photo. */
export function fitInside({ width, height }: Size, rect: Rect, angle: number): Rect {
  if (angle === 0) return rect;
  const [cos, sin] = [Math.cos(angle * Math.PI / 180), Math.sin(angle * Math.PI / 180)];
  const [halfX, halfY] = [(rect[2] - rect[0]) * width / 2, (rect[3] - rect[1]) * height / 2];
  let [x, y] = [(rect[0] + rect[2] - 1) * width / 2, (rect[1] + rect[3] - 1) * height / 2];
  const reachX = halfX * cos + halfY * Math.abs(sin);
  const reachY = halfX * Math.abs(sin) + halfY * cos;
  let u = x * cos - y * sin;
  let v = x * sin + y * cos;
  const inPlace = Math.min(1, (width / 2 - Math.abs(u)) / reachX, (height / 2 - Math.abs(v)) / reachY);
  if (inPlace > 1 - 1e-5) return rect;
  // A crop near a corner slides inwards, since shrinking alone could leave nothing of it.
  const scale = Math.max(inPlace, 0.75 * Math.min(1, width / 2 / reachX, height / 2 / reachY));
  const slide = Math.min(
    1,
    (width / 2 - scale * reachX) / Math.abs(u) || 1,
    (height / 2 - scale * reachY) / Math.abs(v) || 1,
  );
  if (scale > inPlace) [u, v] = [u * slide, v * slide];
  [x, y] = [u * cos + v * sin, v * cos - u * sin];
  return [
    0.5 + (x - scale * halfX) / width,
    0.5 + (y - scale * halfY) / height,
    0.5 + (x + scale * halfX) / width,
    0.5 + (y + scale * halfY) / height,
  ];
}
