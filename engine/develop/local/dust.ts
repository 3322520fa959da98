// Sensor dust casts a soft, round, slightly dark shadow. It is found as a blob (a difference of box filters, at several
// sizes) in surroundings that are otherwise smooth. In texture it can neither be found nor seen.
import { clamp } from "../../image/clamp.ts";
import { boxMean, mapPlane, type Plane } from "../../image/plane.ts";
import type { Segment } from "./segments.ts";

/** Radii to look for, as shares of the long edge. */
const SIZES = [0.0012, 0.0022, 0.004, 0.007];
/** How much darker than its surroundings dust is, as a share of their level. What is darker still is a bird. */
const DEPTH = { least: 0.012, most: 0.35 };
const DARKEST_SURROUNDINGS = 50;
/** The surroundings may stray from an even slope by this share of the blob's depth, and by this many levels. */
const ROUGHNESS = { share: 0.17, levels: 2.5 };
/** Over this share of the long edge, the mean dip or bump must be this many times fainter than dust, and this faint. */
const CALM = { radius: 0.03, times: 9, levels: 0.6 };
const MAX_ELONGATION = 1.7;
const DIRECTIONS = 16;
const MAX_DUST = 200;

type Blob = Segment & { depth: number };

/** The blob at a dark point, if it is dust. */
function examine(smooth: Plane, x: number, y: number, size: number): Blob | undefined {
  const level = (direction: number, distance: number): number => {
    const angle = 2 * Math.PI * direction / DIRECTIONS;
    const u = clamp(Math.round(x + distance * Math.cos(angle)), 0, smooth.width - 1);
    const v = clamp(Math.round(y + distance * Math.sin(angle)), 0, smooth.height - 1);
    return smooth.values[v * smooth.width + u];
  };
  // The mean of two opposite points does not depend on the slope.
  const across = (direction: number, distance: number): number =>
    (level(direction, distance) + level(direction + DIRECTIONS / 2, distance)) / 2;
  const axes = Array.from({ length: DIRECTIONS / 2 }, (_, direction) => direction);
  const ring = [3, 4.5].flatMap((radii) => axes.map((axis) => across(axis, radii * size)));
  const surroundings = ring.reduce((sum, it) => sum + it) / ring.length;
  const depth = surroundings - level(0, 0);
  const roughness = Math.sqrt(ring.reduce((sum, it) => sum + (it - surroundings) ** 2, 0) / ring.length);
  if (depth < DEPTH.least * surroundings || depth > DEPTH.most * surroundings) return undefined;
  if (roughness > Math.min(ROUGHNESS.levels, ROUGHNESS.share * depth)) return undefined;
  // Opposite sides of an edge or a corner average out too, but are far from equal.
  if (axes.some((axis) => Math.abs(level(axis, 3 * size) - across(axis, 3 * size)) > 0.6 * depth + 1)) return undefined;

  const halfWidths = axes.map((axis) => {
    let distance = 1;
    while (distance < 3 * size && across(axis, distance) < surroundings - depth / 2) distance += 0.5;
    return distance;
  });
  const widest = Math.max(...halfWidths);
  if (widest > MAX_ELONGATION * Math.min(...halfWidths) || widest < 0.7 * size) return undefined;
  const centre = [x + 0.5, y + 0.5];
  return { from: centre, to: centre, radius: 1.9 * widest + 1, depth };
}

/** `grey` runs from 0 to 255. The plainest dust comes first. */
export function findDust(grey: Plane): Segment[] {
  const { width, height } = grey;
  const long = Math.max(width, height);
  const blobs: Blob[] = [];
  for (const share of SIZES) {
    const size = Math.max(2, share * long);
    const smooth = boxMean(boxMean(grey, Math.round(size / 2)), 1);
    const inner = smooth.values, outer = boxMean(grey, Math.round(3 * size)).values;
    const dip = (at: number): number => outer[at] - inner[at];
    // Capped, so that dust adds little to the unrest around itself.
    const capped = mapPlane(grey, (_, at) => Math.min(3 * CALM.levels, Math.abs(dip(at))));
    const unrest = boxMean(capped, Math.round(CALM.radius * long + 3 * size)).values;
    for (let y = 1; y < height - 1; y++) {
      for (let x = 1, at = y * width + 1; x < width - 1; x++, at++) {
        const here = outer[at] - inner[at];
        if (here < 0.7 * DEPTH.least * outer[at] || outer[at] < DARKEST_SURROUNDINGS) continue;
        if (here < CALM.times * unrest[at] || unrest[at] > CALM.levels) continue;
        if (here < dip(at - 1) || here <= dip(at + 1) || here < dip(at - width) || here <= dip(at + width)) continue;
        const blob = examine(smooth, x, y, size);
        if (blob) blobs.push(blob);
      }
    }
  }
  const dust: Segment[] = [];
  for (const { from, to, radius } of blobs.sort((a, b) => b.depth - a.depth)) {
    const isNew = dust.every((known) => Math.hypot(known.from[0] - from[0], known.from[1] - from[1]) > known.radius);
    if (isNew && dust.length < MAX_DUST) dust.push({ from, to, radius });
  }
  return dust;
}
