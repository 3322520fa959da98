import { orientSize, type Size, turnOrientation } from "../image/orientation.ts";
import { clamp } from "./curves.ts";
import { type Rect, type Settings, settingValue, sliderValue } from "./settings.ts";

/** The photo's size after the user's quarter turns. `photo` is upright by its file's orientation. */
export function turnedSize(photo: Size, settings: Settings): Size {
  return orientSize(photo, turnOrientation(1, sliderValue(settings, "rotation")));
}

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

/** The crop that is rendered: the stored rect, kept inside the photo at the stored angle. */
export function effectiveCrop(photo: Size, settings: Settings): Rect {
  const rect = settingValue(settings, "crop.rect") as Rect;
  return fitInside(turnedSize(photo, settings), rect, sliderValue(settings, "crop.angle"));
}

/** The size in pixels of the turned and cropped photo. */
export function developedSize(photo: Size, settings: Settings): Size {
  const { width, height } = turnedSize(photo, settings);
  const [x0, y0, x1, y1] = effectiveCrop(photo, settings);
  return { width: Math.max(1, Math.round((x1 - x0) * width)), height: Math.max(1, Math.round((y1 - y0) * height)) };
}

/** Rounds a rect for storage, well below a pixel. */
export function tidyRect(rect: readonly number[]): Rect {
  return rect.map((edge) => clamp(Number(edge.toFixed(6)), 0, 1)) as Rect;
}

/** A rect after a quarter turn or a flip that `move` makes of each point. */
export function moveRect(rect: Rect, move: (point: number[]) => readonly number[]): Rect {
  const [ax, ay] = move(rect.slice(0, 2));
  const [bx, by] = move(rect.slice(2));
  return [Math.min(ax, bx), Math.min(ay, by), Math.max(ax, bx), Math.max(ay, by)];
}

/** The settings that show only `part` of the developed picture. */
export function cropFurther(photo: Size, settings: Settings, part: Rect): Settings {
  const [x0, y0, x1, y1] = effectiveCrop(photo, settings);
  const rect = part.map((share, index) => index % 2 ? y0 + share * (y1 - y0) : x0 + share * (x1 - x0));
  return { ...settings, "crop.rect": rect as Rect };
}

/** The largest rect in the middle of a picture whose width is `shape` times its height. */
export function centredFrame({ width, height }: Size, shape: number): Rect {
  const marginX = Math.max(0, 1 - shape * height / width) / 2;
  const marginY = Math.max(0, 1 - width / shape / height) / 2;
  return [marginX, marginY, 1 - marginX, 1 - marginY];
}
