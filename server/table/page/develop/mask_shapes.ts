// Shapes as the pointer draws and moves them. Positions run from 0 to 1 across the photo.
import { clamp } from "../../../../engine/image/clamp.ts";
import type { Shape } from "../../../../engine/develop/masks.ts";
import type { Size } from "../../../../engine/image/orientation.ts";
import { brush, type MaskTool } from "./masks.ts";

const MOST_POINTS = 500;
const SMALLEST_RADIUS = 0.01;

const tidy = (value: number, low: number, high: number): number => Number(clamp(value, low, high).toFixed(4));
/** The engine takes positions up to a photo's width outside it. */
const shifted = (point: number[], by: number[]): number[] => point.map((at, axis) => tidy(at + by[axis], -1, 2));

/** The shape that a drag along `path` draws. */
export function drawnShape(kind: MaskTool, path: number[][]): Shape {
  const points = path.map((point) => shifted(point, [0, 0]));
  const [from, to] = [points[0], points.at(-1)!];
  if (kind === "linear") return { kind, from, to };
  if (kind === "radial") {
    return { kind, center: from, radius: to.map((at, axis) => tidy(Math.abs(at - from[axis]), SMALLEST_RADIUS, 4)) };
  }
  if (kind === "object") {
    const box = [Math.min, Math.max].flatMap((end) => [0, 1].map((axis) => tidy(end(from[axis], to[axis]), 0, 1)));
    return box[0] < box[2] && box[1] < box[3] ? { kind, box } : { kind, points: [box.slice(0, 2)] };
  }
  const stride = Math.ceil(points.length / (MOST_POINTS - 1));
  return {
    kind,
    points: points.filter((_, index) => index % stride === 0 || index === points.length - 1),
    size: brush.size.peek() / 100,
    feather: brush.feather.peek(),
    ...(brush.mode.peek() === "erase" && { op: "subtract" }),
  };
}

/** What a model has found stays on what it found. */
export function movedShape(shape: Shape, by: number[]): Shape {
  const { kind, from, to, center, points } = shape;
  if (kind === "linear") return { ...shape, from: shifted(from!, by), to: shifted(to!, by) };
  if (kind === "radial") return { ...shape, center: shifted(center!, by) };
  return kind === "brush" ? { ...shape, points: points!.map((point) => shifted(point, by)) } : shape;
}

/** A place at which a shape can be taken hold of. */
interface Grip {
  name: string;
  at: number[];
  moved(by: number[]): Shape;
}

export function gripsOf(shape: Shape, box: Size): Grip[] {
  const move = (at: number[]): Grip => ({ name: "move", at, moved: (by) => movedShape(shape, by) });
  if (shape.kind === "radial") return [...radiusGrips(shape, box), move(shape.center!)];
  if (shape.kind !== "linear") return [];
  const ends = (["from", "to"] as const).map((end): Grip => ({
    name: end === "from" ? "start" : "end",
    at: shape[end]!,
    moved(by) {
      const next = { ...shape, [end]: shifted(shape[end]!, by) };
      return String(next.from) === String(next.to) ? shape : next;
    },
  }));
  return [...ends, move(shape.from!.map((at, axis) => (at + shape.to![axis]) / 2))];
}

/** One at each end of each of an ellipse's axes, so that a large one keeps some in reach. */
function radiusGrips(shape: Shape, { width, height }: Size): Grip[] {
  const sides = [width, height];
  return ["right", "bottom", "left", "top"].map((name, quarter) => {
    const axis = quarter % 2;
    const radians = ((shape.angle ?? 0) + 90 * quarter) * Math.PI / 180;
    const direction = [Math.cos(radians), Math.sin(radians)];
    const pixels = shape.radius![axis] * sides[axis];
    return {
      name,
      at: shape.center!.map((at, index) => at + pixels * direction[index] / sides[index]),
      moved(by) {
        const outwards = by[0] * width * direction[0] + by[1] * height * direction[1];
        return {
          ...shape,
          radius: shape.radius!.with(axis, tidy((pixels + outwards) / sides[axis], SMALLEST_RADIUS, 4)),
        };
      },
    };
  });
}
