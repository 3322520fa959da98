// Regions of a picture, as planes that are 1 inside and 0 outside.
import { mapPlane, newPlane, type Plane, thresholded } from "../image/plane.ts";
import type { Box } from "./boxes.ts";

/** A connected part of a region: its pixels' places in the plane. */
type Component = number[];

export const above = (plane: Plane, level: number): Plane => thresholded(plane, level);

export const logistic = (logit: number): number => 1 / (1 + Math.exp(-logit));

export function valueAt({ width, height, values }: Plane, [x, y]: number[]): number {
  return values[Math.min(height - 1, Math.floor(y * height)) * width + Math.min(width - 1, Math.floor(x * width))];
}

export function pointAt({ width, height }: Plane, at: number): number[] {
  return [(at % width + 0.5) / width, (Math.floor(at / width) + 0.5) / height];
}

export function placesOf({ values }: Plane): Component {
  const places: Component = [];
  for (let at = 0; at < values.length; at++) if (values[at] > 0.5) places.push(at);
  return places;
}

/** Flood fill: the region's connected parts, the largest first. */
export function componentsOf(region: Plane): Component[] {
  const { width } = region;
  const waiting = above(region, 0.5).values;
  const components: Component[] = [];
  for (let start = 0; start < waiting.length; start++) {
    if (!waiting[start]) continue;
    const component: Component = [];
    const visit = (at: number): void => {
      if (!waiting[at]) return;
      waiting[at] = 0;
      component.push(at);
    };
    visit(start);
    for (let next = 0; next < component.length; next++) {
      const at = component[next];
      if (at % width > 0) visit(at - 1);
      if (at % width < width - 1) visit(at + 1);
      if (at >= width) visit(at - width);
      if (at + width < waiting.length) visit(at + width);
    }
    components.push(component);
  }
  return components.sort((a, b) => b.length - a.length);
}

export function regionOf(component: Component, like: Plane): Plane {
  const region = newPlane(like);
  for (const at of component) region.values[at] = 1;
  return region;
}

export function boxAround(component: Component, { width, height }: Plane): Box {
  const box = [1, 1, 0, 0];
  for (const at of component) {
    const x = at % width, y = Math.floor(at / width);
    box[0] = Math.min(box[0], x / width);
    box[1] = Math.min(box[1], y / height);
    box[2] = Math.max(box[2], (x + 1) / width);
    box[3] = Math.max(box[3], (y + 1) / height);
  }
  return box;
}

/** The mean of `plane` over a region of the same size; 0 if that is empty. */
export function meanWithin(plane: Plane, region: Plane): number {
  let sum = 0, area = 1e-9;
  for (let at = 0; at < region.values.length; at++) {
    sum += plane.values[at] * region.values[at];
    area += region.values[at];
  }
  return sum / area;
}

/** Intersection over union of two regions of one size. */
export function regionOverlap(a: Plane, b: Plane): number {
  let shared = 0, either = 1e-9;
  for (let at = 0; at < a.values.length; at++) {
    shared += Math.min(a.values[at], b.values[at]);
    either += Math.max(a.values[at], b.values[at]);
  }
  return shared / either;
}

/** The greatest value of planes of one size. */
export function union([first, ...others]: Plane[]): Plane {
  return others.reduce((most, { values }) => mapPlane(most, (value, at) => Math.max(value, values[at])), first);
}

/** Farthest-point sampling: up to `count` of the candidates, far from each other, starting with the first. */
export function spreadOut(candidates: number[][], count: number): number[][] {
  const chosen = candidates.slice(0, 1);
  const distance = ([x, y]: number[]): number => Math.min(...chosen.map(([u, v]) => Math.hypot(x - u, y - v)));
  while (chosen.length < Math.min(count, candidates.length)) {
    chosen.push(candidates.reduce((furthest, point) => distance(point) > distance(furthest) ? point : furthest));
  }
  return chosen;
}
