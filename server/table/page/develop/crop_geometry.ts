// How a crop's frame answers a drag. It never leaves the straightened photo, so the engine has no cause to shrink it.
import { clamp } from "../../../../engine/image/clamp.ts";
import { fitInside } from "../../../../engine/develop/fit_inside.ts";
import type { Rect } from "../../../../engine/develop/setting_values.ts";
import type { Size } from "../../../../engine/image/orientation.ts";

const NARROWEST = 0.03;

export interface Crop {
  /** The photo's size in pixels. */
  frame: Size;
  angle: number;
  rect: Rect;
}

export function sizeOf({ frame, rect: [x0, y0, x1, y1] }: Crop): Size {
  return { width: (x1 - x0) * frame.width, height: (y1 - y0) * frame.height };
}

export function ratioOf(crop: Crop): number {
  const { width, height } = sizeOf(crop);
  return width / height;
}

/** The rect that is as far on the way to `wanted` as the photo allows, found by bisection. */
function towards({ frame, angle, rect }: Crop, wanted: number[]): Rect {
  const partway = (share: number): Rect => rect.map((edge, index) => edge + share * (wanted[index] - edge)) as Rect;
  const fits = (it: Rect): boolean =>
    it.every((edge) => edge > -1e-9 && edge < 1 + 1e-9) && fitInside(frame, it, angle) === it;
  if (fits(partway(1))) return partway(1);
  let [low, high] = [0, 1];
  while (high - low > 1e-7) {
    [low, high] = fits(partway((low + high) / 2)) ? [(low + high) / 2, high] : [low, (low + high) / 2];
  }
  // A little short of a slanted edge, which rounding must not cross.
  return partway(angle === 0 ? low : low * 0.999);
}

/** One axis at a time, so that a frame that has met an edge slides along it. */
function slide(crop: Crop, wanted: number[]): Rect {
  let { rect } = crop;
  for (const axis of [0, 1, 0]) {
    rect = towards({ ...crop, rect }, rect.map((edge, index) => index % 2 === axis ? wanted[index] : edge));
  }
  return rect;
}

/** Scales the frame about the edges that stay, by as much as the dragged ones ask. */
function scaled({ rect }: Crop, edges: number[], by: number[]): number[] {
  const sides = [rect[2] - rect[0], rect[3] - rect[1]];
  const growths = edges.map((edge) => (edge < 2 ? -1 : 1) * by[edge % 2] / sides[edge % 2]);
  const growth = growths.reduce((sum, each) => sum + each) / growths.length;
  const scale = Math.max(1 + growth, Math.min(1, NARROWEST / Math.min(...sides)));
  return rect.map((edge, index) => {
    const axis = index % 2;
    const fixed = rect[axis] + sides[axis] * (edges.includes(axis) ? 1 : edges.includes(axis + 2) ? 0 : 0.5);
    return fixed + (edge - fixed) * scale;
  });
}

/** `edges` are places in `[x0, y0, x1, y1]`. */
export function dragged(crop: Crop, edges: number[], by: number[], keepsRatio: boolean): Rect {
  const { rect } = crop;
  if (edges.length === 4) return slide(crop, rect.map((edge, index) => edge + by[index % 2]));
  if (keepsRatio) return towards(crop, scaled(crop, edges, by));
  const wanted = rect.map((edge, index) => {
    if (!edges.includes(index)) return edge;
    const to = edge + by[index % 2];
    return index < 2 ? Math.min(to, rect[index + 2] - NARROWEST) : Math.max(to, rect[index - 2] + NARROWEST);
  });
  return slide(crop, wanted);
}

/** The largest frame of a shape, as near to where the crop is as it can be. */
export function withRatio(crop: Crop, ratio: number): Rect {
  const { frame, angle, rect } = crop;
  const shape = ratio * frame.height / frame.width;
  const [halfX, halfY] = [Math.min(1, shape) / 2, Math.min(1, 1 / shape) / 2];
  const centred = fitInside(frame, [0.5 - halfX, 0.5 - halfY, 0.5 + halfX, 0.5 + halfY], angle);
  const offCentre = [0, 1].map((axis) => (rect[axis] + rect[axis + 2]) / 2 - 0.5);
  return dragged({ ...crop, rect: centred }, [0, 1, 2, 3], offCentre, true);
}

export function forSaving(rect: Rect): Rect {
  return rect.map((edge) => clamp(Number(edge.toFixed(6)), 0, 1)) as Rect;
}
