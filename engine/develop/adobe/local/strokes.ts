// Adobe stores a stroke (`Mask/Paint`) as evenly spaced dabs, and we as a line through a few points.
import { clamp } from "../../../image/clamp.ts";
import type { Size } from "../../../image/orientation.ts";
import { rounded } from "../../mask_geometry.ts";
import { type AdobeTable, NoEquivalent, numberIn, sidesOf } from "./table.ts";

interface Stroke {
  points: number[][];
  /** A share of the long edge. */
  radius: number;
}

/** In radii: how far apart we put dabs, and how far a line may stray from the dabs that it stands for. */
const DAB_SPACING = 0.3;
const TOLERANCE = 0.05;
const MAX_DABS = 20_000;

/** Ramer-Douglas-Peucker: the points that a line needs to stay within `tolerance` of all of them. */
function simplified(points: number[][], tolerance: number, [across, down]: number[]): number[][] {
  const kept = new Set([0, points.length - 1]);
  const spans = [[0, points.length - 1]];
  for (const [first, last] of spans) {
    const [startX, startY] = points[first];
    const dx = (points[last][0] - startX) * across;
    const dy = (points[last][1] - startY) * down;
    let furthest = { index: 0, distance: tolerance };
    for (let index = first + 1; index < last; index++) {
      const x = (points[index][0] - startX) * across;
      const y = (points[index][1] - startY) * down;
      const along = clamp((x * dx + y * dy) / (dx * dx + dy * dy + 1e-18), 0, 1);
      const distance = Math.hypot(x - along * dx, y - along * dy);
      if (distance > furthest.distance) furthest = { index, distance };
    }
    if (furthest.index === 0) continue;
    kept.add(furthest.index);
    spans.push([first, furthest.index], [furthest.index, last]);
  }
  return points.filter((_, index) => kept.has(index));
}

/** A dab is "d x y", and "r radius" changes the size of those after it. A gap or a new size starts another stroke. */
export function strokesFromPaint(paint: AdobeTable, stored: Size): Stroke[] {
  const dabs = Array.isArray(paint.Dabs) ? paint.Dabs : [];
  if (dabs.length === 0) throw new NoEquivalent("a brush in Adobe's packed form");
  if (dabs.length > MAX_DABS) throw new NoEquivalent("a very long brush stroke");
  const [across, down] = sidesOf(stored);
  const strokes: Stroke[] = [];
  let radius = numberIn(paint, "Radius");
  for (const dab of dabs) {
    const [command, ...numbers] = String(dab).trim().split(/\s+/);
    const [x, y] = numbers.map(Number);
    if (command === "r") radius = x;
    else if (command === "M") throw new NoEquivalent("a brush with Auto Mask");
    if (command !== "d") continue;
    const stroke = strokes.at(-1);
    const [lastX, lastY] = stroke?.points.at(-1) ?? [Infinity, Infinity];
    const touches = Math.hypot((x - lastX) * across, (y - lastY) * down) < 2 * radius;
    if (touches && Math.abs(stroke!.radius / radius - 1) < 0.1) stroke!.points.push([x, y]);
    else strokes.push({ points: [[x, y]], radius });
  }
  return strokes.map(({ points, radius }) => ({
    points: simplified(points, TOLERANCE * radius, [across, down]),
    radius: Math.max(0.001, rounded(radius)),
  }));
}

export function paintFromStroke({ points, radius }: Stroke, stored: Size): AdobeTable {
  const [across, down] = sidesOf(stored);
  const dab = (x: number, y: number): string => `d ${x.toFixed(6)} ${y.toFixed(6)}`;
  const dabs = [dab(points[0][0], points[0][1])];
  for (const [index, [toX, toY]] of points.slice(1).entries()) {
    const [x, y] = points[index];
    const steps = Math.ceil(Math.hypot((toX - x) * across, (toY - y) * down) / (DAB_SPACING * radius));
    if (dabs.length + steps > MAX_DABS) throw new NoEquivalent("a very long brush stroke");
    for (let step = 1; step <= steps; step++) {
      dabs.push(dab(x + (toX - x) * step / steps, y + (toY - y) * step / steps));
    }
  }
  return { What: "Mask/Paint", MaskValue: 1, Radius: radius, Flow: 1, CenterWeight: 0.5, Dabs: dabs };
}
