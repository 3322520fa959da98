import { clamp } from "../image/clamp.ts";
import { orientSize, type Size, turnOrientation } from "../image/orientation.ts";
import { fitInside } from "./fit_inside.ts";
import { type Rect, type Settings, settingValue, sliderValue } from "./settings.ts";

/** The photo's size after the user's quarter turns. `photo` is upright by its file's orientation. */
export function turnedSize(photo: Size, settings: Settings): Size {
  return orientSize(photo, turnOrientation(1, sliderValue(settings, "rotation")));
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
