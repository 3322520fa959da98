// How the lens controls and what is known of a lens become a warp of the upright photo.
import {
  type Aberration,
  byRadius,
  type Distortion,
  type LensCorrection,
  RADIUS_STEP,
  valueAt,
} from "../image/lens/correction.ts";
import { type Point, type Size, toUpright } from "../image/orientation.ts";
import { fillingZoom } from "./filling_zoom.ts";
import { type Settings, sliderValue } from "./settings.ts";

/** A lens's distortion and lateral chromatic aberration, for the upright photo. */
export interface LensWarp {
  /** The optical centre, from 0 to 1. */
  centre: Point;
  /** The photo's width and height in units of radius. */
  extent: Point;
  /** For red, green and blue: the radius to sample over the output's radius, by that radius. */
  ratios: number[][];
  /** Brown's decentring terms, as a vector. */
  tangential: Point;
}

/** Takes a point of the corrected photo to where the lens put it in one channel. Both run from 0 to 1. */
export function throughLens(
  { centre, extent, ratios, tangential }: LensWarp,
  channel: number,
): (point: Point) => Point {
  return (point) => {
    const x = (point[0] - centre[0]) * extent[0], y = (point[1] - centre[1]) * extent[1];
    const squared = x * x + y * y;
    const ratio = valueAt(ratios[channel], Math.sqrt(squared) / RADIUS_STEP) +
      2 * (tangential[0] * x + tangential[1] * y);
    return [
      centre[0] + (x * ratio + tangential[0] * squared) / extent[0],
      centre[1] + (y * ratio + tangential[1] * squared) / extent[1],
    ];
  };
}

/** A fringe that is narrower than this share of an output pixel is not worth resampling the picture for. */
const VISIBLE_FRINGE = 0.15;

/** The corrections that the settings ask for, at their amounts. `optics.lensProfile` unset leaves it to the camera. */
export function chosenCorrection(
  { distortion, aberration, vignetting }: LensCorrection,
  settings: Settings,
): LensCorrection {
  const wanted = settings["optics.lensProfile"];
  const isOn = (remedy?: { byDefault?: boolean }): boolean => Boolean(remedy && (wanted ?? remedy.byDefault));
  const [straightening, brightening] = ["Distortion", "Vignetting"].map((name) =>
    sliderValue(settings, `optics.lens${name}`) / 100
  );
  const chosen: LensCorrection = {};
  if (isOn(distortion) && straightening > 0) {
    const { ratios, tangential = [0, 0] } = distortion!;
    chosen.distortion = {
      ...distortion,
      ratios: ratios.map((ratio) => Math.max(0.05, ratio) ** straightening),
      tangential: [tangential[0] * straightening, tangential[1] * straightening],
    };
  }
  if (isOn(vignetting) && brightening > 0) {
    chosen.vignetting = { ...vignetting, gains: vignetting!.gains.map((gain) => Math.max(0.5, gain) ** brightening) };
  }
  if (settings["optics.lateralCA"] && (aberration?.byDefault || wanted)) chosen.aberration = aberration;
  return chosen;
}

/** The terms of `measureLateralAberration` as tables. */
export function measuredAberration(terms: number[][]): Aberration {
  return { ratios: terms.map(([a, b]) => byRadius((radius) => 1 + a + b * Math.min(1, radius) ** 2)) };
}

function zoomed(warp: LensWarp, zoom: number): LensWarp {
  return {
    ...warp,
    ratios: warp.ratios.map((own) => byRadius((radius) => valueAt(own, radius / zoom / RADIUS_STEP) / zoom)),
    tangential: [warp.tangential[0] / zoom ** 2, warp.tangential[1] / zoom ** 2],
  };
}

function zoomToFill(warp: LensWarp, least: number): number {
  const source = throughLens(warp, 1), [x, y] = warp.centre;
  const isInside = ([u, v]: Point, zoom: number): boolean =>
    source([x + (u - x) / zoom, y + (v - y) / zoom]).every((share) => share > -1e-4 && share < 1 + 1e-4);
  return fillingZoom(least, 4, isInside);
}

function distortionWarp(distortion: Distortion, centre: Point, extent: Point, orientation: number): LensWarp {
  const [across, down] = distortion.tangential ?? [0, 0];
  const [tip, origin] = [[across, down], [0, 0]].map((point) => toUpright(point, orientation));
  const warp: LensWarp = {
    centre,
    extent,
    ratios: Array(3).fill(distortion.ratios),
    tangential: [tip[0] - origin[0], tip[1] - origin[1]],
  };
  return zoomed(warp, zoomToFill(warp, distortion.isFramed ? 1 : 0.7));
}

/**
 * The warp for an upright photo, or nothing if it would not show. `orientation` turns the file's pixels upright, and
 * `scale` is output pixels per pixel of the photo.
 */
export function planLensWarp(
  { distortion, aberration }: LensCorrection,
  photo: Size,
  orientation: number,
  scale: number,
): LensWarp | undefined {
  const corner = Math.hypot(photo.width, photo.height) / 2;
  const shifts =
    aberration?.ratios.flatMap((own) => own.slice(0, 1 / RADIUS_STEP).map((ratio, i) => Math.abs(ratio - 1) * i)) ?? [];
  const isFringed = Math.max(...shifts) * RADIUS_STEP * corner * scale > VISIBLE_FRINGE;
  if (!distortion && !isFringed) return undefined;
  const centre = toUpright((distortion ?? aberration)!.centre ?? [0.5, 0.5], orientation);
  const extent: Point = [photo.width / corner, photo.height / corner];
  const warp: LensWarp = distortion
    ? distortionWarp(distortion, centre, extent, orientation)
    : { centre, extent, ratios: Array(3).fill(byRadius(() => 1)), tangential: [0, 0] };
  if (!isFringed) return warp;
  const green = warp.ratios[1];
  const [red, blue] = aberration!.ratios.map((own) => green.map((ratio, i) => ratio * valueAt(own, i * ratio)));
  return { ...warp, ratios: [red, green, blue] };
}
