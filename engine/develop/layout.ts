import type { Point, Size } from "../image/orientation.ts";
import { developedSize, effectiveCrop, turnedSize } from "./crop.ts";
import { fillingZoom } from "./filling_zoom.ts";
import type { LensWarp } from "./lens_warp.ts";
import { type Rect, type Settings, settingsOfStage, sliderValue, userOrientation } from "./settings.ts";

/** How much nearer one end of the picture is than its centre, with a perspective slider at 100. */
export const KEYSTONE_REACH = 0.4;

/** Lens and perspective corrections, as factors. */
interface Warp {
  distortion: number;
  vertical: number;
  horizontal: number;
  aspect: number;
  radians: number;
  zoom: number;
  offset: Point;
  /** Whether the photo has been shrunk or moved, and so may not fill the frame. */
  leavesMargin?: boolean;
}

/** Where each output pixel comes from. Everything is upright, after the user's quarter turns. */
export interface Layout {
  /** The whole photo at full size. */
  photo: Size;
  /** What the user has done on top of the file's own orientation. */
  orientation: number;
  crop: Rect;
  radians: number;
  warp?: Warp;
  /** From the photo, which is the picture with its lens corrected, to the file's own pixels. */
  lens?: LensWarp;
  /** The developed picture at the output's scale. */
  frame: Size;
  /** The part of the frame that is rendered. */
  window: Size & { left: number; top: number };
  /** Output pixels per pixel of the photo. */
  scale: number;
  /** The uncropped photo's long edge in output pixels. Radii are shares of it, so that every size looks the same. */
  longEdge: number;
  /** The size that the photo is resampled to first. */
  sourceSize: Size;
  /** Whether output pixels are source pixels, with no interpolation. */
  aligned: boolean;
}

/** Follows a point of the corrected picture, in pixels from its centre, back into the photo. */
function unwarp({ width, height }: Size, warp: Warp, x: number, y: number): Point {
  const [cos, sin] = [Math.cos(warp.radians), Math.sin(warp.radians)];
  const flatX = (x - warp.offset[0] * width) / warp.zoom / warp.aspect;
  const flatY = (y - warp.offset[1] * height) / warp.zoom * warp.aspect;
  const u = flatX * cos + flatY * sin, v = flatY * cos - flatX * sin;
  const depth = Math.max(0.05, 1 + (warp.horizontal * u + warp.vertical * v) * 2 / Math.max(width, height));
  const reach = Math.min(1.5, (u * u + v * v) / (depth * depth) * 4 / (width * width + height * height));
  const factor = (1 - warp.distortion * reach) / depth;
  return [u * factor, v * factor];
}

function zoomToFill(photo: Size, warp: Warp): number {
  return fillingZoom(warp.distortion > 0 ? 0.8 : 1, 64, ([x, y], zoom) => {
    const [u, v] = unwarp(photo, { ...warp, zoom }, (x - 0.5) * photo.width, (y - 0.5) * photo.height);
    return Math.abs(u) <= photo.width / 2 + 1e-6 && Math.abs(v) <= photo.height / 2 + 1e-6;
  });
}

function planWarp(photo: Size, settings: Settings): Warp | undefined {
  if (!Object.keys(settings).some((key) => key.startsWith("geometry.") || key === "optics.distortion")) {
    return undefined;
  }
  const share = (id: string): number => sliderValue(settings, id) / 100;
  const corrections: Warp = {
    distortion: 0.2 * share("optics.distortion"),
    vertical: KEYSTONE_REACH * share("geometry.vertical"),
    horizontal: KEYSTONE_REACH * share("geometry.horizontal"),
    aspect: 1.25 ** -share("geometry.aspect"),
    radians: sliderValue(settings, "geometry.rotate") * Math.PI / 180,
    zoom: 1,
    offset: [0, 0],
  };
  const zoom = zoomToFill(photo, corrections) * share("geometry.scale");
  const offset: Point = [share("geometry.offsetX") / 2, -share("geometry.offsetY") / 2];
  return { ...corrections, zoom, offset, leavesMargin: share("geometry.scale") < 1 || offset.some(Boolean) };
}

/** Snaps a crop to whole pixels of the photo, so that every output size shows the same part as a full-size export. */
function onPixels([x0, y0]: Rect, photo: Size, { width, height }: Size): Rect {
  const left = Math.min(Math.round(x0 * photo.width), photo.width - width);
  const top = Math.min(Math.round(y0 * photo.height), photo.height - height);
  return [left / photo.width, top / photo.height, (left + width) / photo.width, (top + height) / photo.height];
}

/** Pixels to spare keep interpolation sharp. They come in steps, so that dragging a crop reuses the resampled photo. */
function interpolatedSize(photo: Size, scale: number, warp: Warp | undefined): Size {
  const stepped = Math.min(1, 2 ** (Math.ceil(4 * Math.log2(1.12 * scale * (warp?.zoom ?? 1))) / 4));
  return { width: Math.ceil(photo.width * stepped), height: Math.ceil(photo.height * stepped) };
}

/** The layout of a photo whose distortion will be corrected, so that no output pixel is a source pixel. */
export function interpolatedLayout(layout: Layout): Layout {
  return { ...layout, aligned: false, sourceSize: interpolatedSize(layout.photo, layout.scale, layout.warp) };
}

/** Lays a photo out so that the developed picture has the size `frame`. `region` picks a part of that. */
export function planLayout(upright: Size, all: Settings, frame: Size, region: Rect = [0, 0, 1, 1]): Layout {
  const settings = settingsOfStage(all, "layout");
  const photo = turnedSize(upright, settings);

  const developed = developedSize(upright, settings);
  const radians = sliderValue(settings, "crop.angle") * Math.PI / 180;
  const warp = planWarp(photo, settings);
  const crop = radians === 0
    ? onPixels(effectiveCrop(upright, settings), photo, developed)
    : effectiveCrop(upright, settings);
  const scale = Math.max(frame.width, frame.height) / Math.max(developed.width, developed.height);
  // A crop of a scaled photo falls between its pixels.
  const aligned = !warp && radians === 0 && (scale === 1 || (scale < 1 && !settings["crop.rect"]));
  const span = (length: number, from: number, to: number): number[] => {
    const size = Math.max(1, Math.round((to - from) * length));
    return [Math.min(length - size, Math.round(from * length)), size];
  };
  const [left, width] = span(frame.width, region[0], region[2]);
  const [top, height] = span(frame.height, region[1], region[3]);
  return {
    photo,
    orientation: userOrientation(settings),
    crop,
    radians,
    warp,
    frame,
    window: { left, top, width, height },
    scale,
    longEdge: Math.max(photo.width, photo.height) * scale,
    sourceSize: !aligned ? interpolatedSize(photo, scale, warp) : scale === 1 ? photo : frame,
    aligned,
  };
}

/** Where a point of the frame, in pixels, lies in the photo, from 0 to 1. */
export function locate({ photo, crop, radians, warp, frame }: Layout, x: number, y: number): Point {
  const straightX = (crop[0] + (crop[2] - crop[0]) * x / frame.width - 0.5) * photo.width;
  const straightY = (crop[1] + (crop[3] - crop[1]) * y / frame.height - 0.5) * photo.height;
  const cos = Math.cos(radians), sin = Math.sin(radians);
  const u = straightX * cos - straightY * sin, v = straightX * sin + straightY * cos;
  const point = warp ? unwarp(photo, warp, u, v) : [u, v];
  return [0.5 + point[0] / photo.width, 0.5 + point[1] / photo.height];
}

/** Fills `positions` with `locate`'s x and y for evenly spaced points of one row. It is exact at every 16th. */
export function locateRow(
  layout: Layout,
  left: number,
  y: number,
  spacing: number,
  positions: Float64Array,
  andThen?: (point: Point) => Point,
): Float64Array {
  const at = (x: number): Point => andThen ? andThen(locate(layout, x, y)) : locate(layout, x, y);
  const count = positions.length / 2, run = layout.warp || andThen ? 16 : count;
  for (let start = 0; start < count; start += run) {
    const from = at(left + start * spacing), to = at(left + (start + run) * spacing);
    const u = from[0], v = from[1], stepU = (to[0] - u) / run, stepV = (to[1] - v) / run;
    for (let i = 0, end = Math.min(run, count - start); i < end; i++) {
      positions[2 * (start + i)] = u + i * stepU;
      positions[2 * (start + i) + 1] = v + i * stepV;
    }
  }
  return positions;
}
