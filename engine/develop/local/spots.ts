/**
 * Heals and clones. Healing copies the source and corrects it by a smooth surface that meets the differences along the
 * rim, as in Poisson image editing (Perez and others, 2003). The surface is a weighted mean of those differences.
 */
import { clamp } from "../../image/clamp.ts";
import type { Point } from "../../image/orientation.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { smoothstep } from "../curves.ts";
import type { Layout } from "../layout.ts";
import { throughLens } from "../lens_warp.ts";
import { type Spot, SPOT_SEARCH_SIZE } from "../masks.ts";
import { type Upright, upright } from "../stages/sampling.ts";
import { boundsOf, distanceTo, pointsAround, reachOf, type Segment, segmentsOf } from "./segments.ts";

/** Rim points are this far apart, in radii, and there are at most this many. */
const RIM_SPACING = 0.26;
const MAX_RIM_POINTS = 96;
/** Colours that differ by much more than this share of the whole range lie on two sides of an edge. */
const EDGE = 0.06;

/** A point of the rim: the source's colour there, what must be added to that, and how far that can be trusted. */
interface RimPoint {
  x: number;
  y: number;
  source: number[];
  difference: number[];
  trust: number;
}

function indexOf({ width, height, origin, right, down }: Upright, x: number, y: number): number {
  return origin + clamp(Math.floor(x), 0, width - 1) * right + clamp(Math.floor(y), 0, height - 1) * down;
}

function meanColor(view: Upright, x: number, y: number, spread: number): number[] {
  const color = [0, 0, 0];
  for (let i = 0; i < 9; i++) {
    const at = indexOf(view, x + (i % 3 - 1) * spread, y + (Math.floor(i / 3) - 1) * spread);
    for (let channel = 0; channel < 3; channel++) color[channel] += view.samples[at + channel] / 9;
  }
  return color;
}

const apart = (a: number[], b: number[]): number => ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2) / 3;

/** Moves a source by a pixel or few, so that an edge which runs through the spot has no step in it. */
function aligned(view: Upright, rim: number[][], [shiftX, shiftY]: number[]): number[] {
  const range = Math.floor(0.7 * Math.max(view.width, view.height) / SPOT_SEARCH_SIZE);
  const mismatch = ([x, y]: number[]): number =>
    rim.reduce(
      (sum, [u, v]) =>
        sum + (view.samples[indexOf(view, u, v) + 1] - view.samples[indexOf(view, u + x, v + y) + 1]) ** 2,
      0,
    );
  let best = { shift: [shiftX, shiftY], mismatch: 0.9 * mismatch([shiftX, shiftY]) };
  for (let y = shiftY - range; y <= shiftY + range; y++) {
    for (let x = shiftX - range; x <= shiftX + range; x++) {
      if (mismatch([x, y]) < best.mismatch) best = { shift: [x, y], mismatch: mismatch([x, y]) };
    }
  }
  return best.shift;
}

/** Where something touches the rim that the source lacks, its difference stands out and would smudge the patch. */
function measureRim(
  view: Upright,
  places: number[][],
  [shiftX, shiftY]: number[],
  spread: number,
  edge: number,
): RimPoint[] {
  const rim = places.map(([x, y]) => {
    const source = meanColor(view, x + shiftX, y + shiftY, spread);
    return { x, y, source, difference: meanColor(view, x, y, spread).map((value, i) => value - source[i]), trust: 1 };
  });
  const usual = [0, 1, 2].map((i) => rim.map(({ difference }) => difference[i]).sort((a, b) => a - b)[rim.length >> 1]);
  for (const point of rim) point.trust = 1 / (1 + (apart(point.difference, usual) / edge ** 2) ** 2);
  return rim;
}

/** Poisson's kernel, but rim points count only on their own side of an edge in the source. */
function correctionAt(rim: RimPoint[], x: number, y: number, color: number[], edge: number, out: number[]): void {
  let total = 1e-30, r = 0, g = 0, b = 0;
  for (const point of rim) {
    const likeness = 1 / (1 + apart(point.source, color) / (4 * edge * edge));
    const weight = point.trust * likeness * likeness / ((x - point.x) ** 2 + (y - point.y) ** 2 + 1e-6);
    total += weight;
    r += weight * point.difference[0];
    g += weight * point.difference[1];
    b += weight * point.difference[2];
  }
  out[0] = r / total;
  out[1] = g / total;
  out[2] = b / total;
}

/** The places where a segment is matched to its surroundings. They are never on the rest of its stroke. */
function rimPlaces(view: Upright, segment: Segment, stroke: Segment[], reach: number): number[][] {
  const perimeter = 2 * Math.hypot(segment.to[0] - segment.from[0], segment.to[1] - segment.from[1]) +
    2 * Math.PI * reach;
  return pointsAround(segment, 1.08 * reach, Math.max(RIM_SPACING * reach, perimeter / MAX_RIM_POINTS))
    .filter(([x, y]) => x >= 0 && y >= 0 && x < view.width && y < view.height)
    .filter(([x, y]) => stroke.every((other) => distanceTo(other, x, y) > reach));
}

/** Adds each changed sample's index and value to `patched`. */
function patchSegment(
  view: Upright,
  spot: Spot,
  stroke: Segment[],
  index: number,
  wanted: number[],
  top: number,
  patched: number[],
): void {
  const { samples } = view;
  const segment = stroke[index];
  const reach = reachOf(segment.radius, spot.feather);
  const places = spot.mode === "heal" ? rimPlaces(view, segment, stroke, reach) : [];
  const shift = aligned(view, places, wanted);
  const rim = measureRim(view, places, shift, 0.08 * reach, EDGE * top);
  const [left, above, right, below] = boundsOf(segment, reach, view.width, view.height);
  const color = [0, 0, 0], correction = [0, 0, 0];
  for (let y = above + 0.5; y < below; y++) {
    for (let x = left + 0.5; x < right; x++) {
      const cover = smoothstep(reach, segment.radius - 0.5, distanceTo(segment, x, y)) * (spot.opacity ?? 100) / 100;
      if (cover === 0) continue;
      const here = indexOf(view, x, y), there = indexOf(view, x + shift[0], y + shift[1]);
      for (let channel = 0; channel < 3; channel++) color[channel] = samples[there + channel];
      correctionAt(rim, x, y, color, EDGE * top, correction);
      for (let channel = 0; channel < 3; channel++) {
        const present = samples[here + channel];
        patched.push(
          here + channel,
          clamp(Math.round(present + cover * (color[channel] + correction[channel] - present)), 0, top),
        );
      }
    }
  }
}

/** Heals and clones spots, in order, in the source's own pixels. */
export function applySpots(source: DecodedImage, layout: Layout, spots: Spot[]): void {
  const view = upright(source, layout);
  const lens = layout.lens ? throughLens(layout.lens, 1) : (point: Point) => point;
  const inPixels = (point: number[]): number[] =>
    lens(point as Point).map((it, axis) => it * (axis ? view.height : view.width));
  for (const spot of spots) {
    const points = spot.points ?? [spot.at];
    const stroke = segmentsOf(points.map(inPixels), spot.radius * Math.max(view.width, view.height));
    for (const [index, { from }] of stroke.entries()) {
      const own = spot.sources?.[index] ?? points[index].map((it, axis) => it + spot.source[axis] - spot.at[axis]);
      const shift = inPixels(own).map((it, axis) => Math.round(it - from[axis]));
      // The source may overlap the segment, so nothing is written until all is read.
      const patched: number[] = [];
      patchSegment(view, spot, stroke, index, shift, 2 ** source.bits - 1, patched);
      for (let i = 0; i < patched.length; i += 2) view.samples[patched[i]] = patched[i + 1];
    }
  }
}
