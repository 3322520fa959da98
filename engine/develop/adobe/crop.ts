import { isMirrored, orientSize, type Size, toStored, toUpright } from "../../image/orientation.ts";
import { moveRect, tidyRect } from "../crop.ts";
import { fitInside } from "../fit_inside.ts";
import type { Rect } from "../settings.ts";

/** A photo's upright size, and the EXIF orientation that makes its stored pixels upright. */
export interface OrientedPhoto extends Size {
  orientation: number;
}

/** Stands in where settings belong to no photo, as a preset's do, or where their crop does not matter. */
export const ANY_PHOTO: OrientedPhoto = { width: 1, height: 1, orientation: 1 };

/** A rect and the angle of its frame, clockwise in degrees. */
export interface Crop {
  rect: Rect;
  angle: number;
}

function reorient({ rect, angle }: Crop, orientation: number, move: typeof toStored): Crop {
  return {
    rect: moveRect(rect, (point) => move(point, orientation)),
    angle: isMirrored(orientation) ? 0 - angle : angle,
  };
}

function turnCorners({ width, height }: Size, rect: Rect, degrees: number): Rect {
  const [cos, sin] = [Math.cos(degrees * Math.PI / 180), Math.sin(degrees * Math.PI / 180)];
  return [0, 2].flatMap((i) => {
    const x = (rect[i] - 0.5) * width;
    const y = (rect[i + 1] - 0.5) * height;
    return [0.5 + (x * cos - y * sin) / width, 0.5 + (x * sin + y * cos) / height];
  }) as Rect;
}

/** Adobe's form: where the tilted frame's top left and bottom right corners lie in the stored picture. */
export function toAdobeCrop(crop: Crop, photo: OrientedPhoto): Crop {
  const inside = { ...crop, rect: fitInside(photo, crop.rect, crop.angle) };
  const { rect, angle } = reorient(inside, photo.orientation, toStored);
  return { rect: tidyRect(turnCorners(orientSize(photo, photo.orientation), rect, angle)), angle };
}

/** Our form: a rect in the upright, straightened picture. */
export function fromAdobeCrop({ rect, angle }: Crop, photo: OrientedPhoto): Crop {
  const straight = turnCorners(orientSize(photo, photo.orientation), rect, -angle);
  const upright = reorient({ rect: straight, angle }, photo.orientation, toUpright);
  return { ...upright, rect: tidyRect(upright.rect) };
}
