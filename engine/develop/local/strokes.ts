// Draws brush strokes once, so that rendering only has to look them up.
import { clamp } from "../../image/clamp.ts";
import type { Size } from "../../image/orientation.ts";
import type { Shape } from "../masks.ts";
import { type Drawing, valuesOf } from "./layers.ts";

/** A stroke's soft edge gets at least this many pixels, unless the picture itself has fewer. */
const EDGE_PIXELS = 20;
const MAX_LONG_EDGE = 4096;
/** Distances from a stroke interpolate well, so they are worked out on a grid of only this many cells to its radius. */
const CELLS_PER_RADIUS = 10;
const FULL = 65535;

/** The share of a stroke's radius over which it fades. */
const softnessOf = ({ feather = 50 }: Shape): number => 0.005 + 0.995 * feather / 100;

/** The size and place of a drawing of these strokes, for a picture whose long edge has so many pixels. */
export function planStrokes(strokes: Shape[], photo: Size, longEdge: number): Omit<Drawing, "buffer"> {
  const finest = Math.min(...strokes.map((stroke) => stroke.size! * softnessOf(stroke)));
  const long = clamp(Math.min(longEdge, EDGE_PIXELS / finest), 16, MAX_LONG_EDGE);
  const scale = long / Math.max(photo.width, photo.height);
  const [[left, width], [top, height]] = [photo.width, photo.height].map((length, axis) => {
    const side = length * scale;
    const ends = (pick: typeof Math.min, sign: number): number =>
      pick(
        ...strokes.map(({ points, size }) => pick(...points!.map((it) => it[axis])) * side + sign * (size! * long + 2)),
      );
    const from = Math.floor(clamp(ends(Math.min, -1), -2, side)), to = Math.ceil(clamp(ends(Math.max, 1), 0, side + 2));
    return [from, Math.max(2, to - from)];
  });
  const [across, down] = [photo.width * scale, photo.height * scale];
  const area = { left: left / across, top: top / down, width: width / across, height: height / down };
  return { width, height, bits: 16, area, fitsSource: false };
}

interface DistanceField extends Size {
  /** In radii, up to a little over 1. */
  distances: Float32Array;
  /** Where the first cell is in the drawing, and how many pixels apart the cells are. */
  left: number;
  top: number;
  step: number;
}

/** Each cell's distance from the line through `points`, which are in the drawing's pixels. */
function distanceField(points: number[][], radius: number, drawing: Size): DistanceField {
  const step = Math.max(1, radius / CELLS_PER_RADIUS);
  const reach = radius / step + 1.5;
  const [[left, width], [top, height]] = [drawing.width, drawing.height].map((side, axis) => {
    const from = clamp(Math.floor(Math.min(...points.map((it) => it[axis])) - radius - step), 0, side);
    const to = clamp(Math.max(...points.map((it) => it[axis])) + radius + step, from, side);
    return [from, Math.ceil((to - from) / step) + 2];
  });
  const distances = new Float32Array(width * height).fill(reach * reach);
  const cells = points.map(([x, y]) => [(x - left) / step, (y - top) / step]);
  for (const [index, [toX, toY]] of cells.entries()) {
    const [fromX, fromY] = cells[Math.max(0, index - 1)];
    const dx = toX - fromX, dy = toY - fromY, perLength = 1 / (dx * dx + dy * dy + 1e-12);
    const firstColumn = Math.max(0, Math.ceil(Math.min(fromX, toX) - reach));
    const lastColumn = Math.min(width - 1, Math.max(fromX, toX) + reach);
    const lastRow = Math.min(height - 1, Math.max(fromY, toY) + reach);
    for (let y = Math.max(0, Math.ceil(Math.min(fromY, toY) - reach)); y <= lastRow; y++) {
      for (let x = firstColumn; x <= lastColumn; x++) {
        const along = clamp(((x - fromX) * dx + (y - fromY) * dy) * perLength, 0, 1);
        const squared = (x - fromX - along * dx) ** 2 + (y - fromY - along * dy) ** 2;
        if (squared < distances[y * width + x]) distances[y * width + x] = squared;
      }
    }
  }
  for (let at = 0; at < distances.length; at++) distances[at] = Math.sqrt(distances[at]) * step / radius;
  return { width, height, distances, left, top, step };
}

function paint(drawing: Drawing, field: DistanceField, softness: number, opacity: number): void {
  const values = valuesOf(drawing);
  const { width, height, distances, left, top, step } = field;
  const line = new Float32Array(width);
  for (let y = top; y < Math.min(drawing.height, top + (height - 1) * step); y++) {
    const row = (y - top) / step | 0, down = (y - top) / step - row;
    for (let cell = 0, at = row * width; cell < width; cell++, at++) {
      line[cell] = distances[at] + down * (distances[at + width] - distances[at]);
    }
    for (let cell = 0; cell < width - 1; cell++) {
      if (line[cell] >= 1 && line[cell + 1] >= 1) continue;
      const start = left + cell * step, slope = (line[cell + 1] - line[cell]) / step;
      for (let x = Math.ceil(start), end = Math.min(drawing.width, start + step); x < end; x++) {
        const depth = clamp((1 - line[cell] - slope * (x - start)) / softness, 0, 1);
        const at = y * drawing.width + x;
        values[at] += (FULL - values[at]) * opacity * depth * depth * (3 - 2 * depth) + 0.5;
      }
    }
  }
}

/** Strokes add up like layers of paint. */
export function drawStrokes(strokes: Shape[], drawing: Drawing): void {
  const { area } = drawing;
  const [across, down] = [drawing.width / area.width, drawing.height / area.height];
  valuesOf(drawing).fill(0);
  for (const stroke of strokes) {
    const points = stroke.points!.map(([x, y]) => [(x - area.left) * across - 0.5, (y - area.top) * down - 0.5]);
    const radius = stroke.size! * Math.max(across, down);
    const softness = Math.max(softnessOf(stroke), Math.min(1, 1 / radius));
    paint(drawing, distanceField(points, radius, drawing), softness, (stroke.opacity ?? 100) / 100);
  }
}
