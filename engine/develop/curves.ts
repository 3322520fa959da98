import { clamp } from "../image/clamp.ts";

/** A function from one number to another. */
export type Curve = (x: number) => number;

/** 0 at `from` and before, 1 at `to` and after, and smooth between. */
export function smoothstep(from: number, to: number, x: number): number {
  const t = clamp((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

type Points = readonly (readonly number[])[];

/** Hermite's cubic through `[x, y]` points with the given tangents, level beyond the ends. */
function hermite(points: Points, tangents: number[]): Curve {
  return (x) => {
    if (!(x > points[0][0])) return points[0][1];
    if (x >= points.at(-1)![0]) return points.at(-1)![1];
    let [before, after] = [0, points.length - 1];
    while (after - before > 1) {
      const middle = before + after >> 1;
      if (points[middle][0] > x) after = middle;
      else before = middle;
    }
    const [start, end] = [points[before], points[after]];
    const span = end[0] - start[0], t = (x - start[0]) / span;
    return start[1] + (end[1] - start[1]) * t * t * (3 - 2 * t) +
      span * t * (1 - t) * ((1 - t) * tangents[before] - t * tangents[after]);
  };
}

const slopesOf = (points: Points): number[] =>
  points.slice(1).map(([x, y], i) => (y - points[i][1]) / (x - points[i][0]));

/** Fritsch and Butland's monotone cubic through `[x, y]` points, which never overshoots them. */
export function spline(points: Points): Curve {
  const slopes = slopesOf(points);
  const tangents = points.map((_, i) => {
    const before = slopes[i - 1] ?? slopes[i];
    const after = slopes[i] ?? slopes[i - 1];
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
  });
  return hermite(points, tangents);
}

/** The natural cubic spline through `[x, y]` points, which Adobe's point curves and profiles use. It can overshoot. */
export function naturalSpline(points: Points): Curve {
  const slopes = slopesOf(points);
  // Thomas's algorithm on the tridiagonal system for the tangents.
  const [upper, tangents]: number[][] = [[], []];
  points.forEach(([x], i) => {
    const before = i > 0 ? 1 / (x - points[i - 1][0]) : 0;
    const after = i < slopes.length ? 1 / (points[i + 1][0] - x) : 0;
    const pivot = 2 * (before + after) - before * (upper[i - 1] ?? 0);
    const wanted = 3 * (before * (slopes[i - 1] ?? 0) + after * (slopes[i] ?? 0));
    upper[i] = after / pivot;
    tangents[i] = (wanted - before * (tangents[i - 1] ?? 0)) / pivot;
  });
  for (let i = slopes.length - 1; i >= 0; i--) tangents[i] -= upper[i] * tangents[i + 1];
  return hermite(points, tangents);
}

/** The monotone curve through `values`, which are at `first` and then every `step`. */
export function evenSpline(first: number, step: number, values: readonly number[]): Curve {
  return spline(values.map((value, i) => [first + i * step, value]));
}

/** The inverse of a rising curve on light from 0 to `range`. */
export function inverseOf(curve: Curve, range: number): Curve {
  const points = [[curve(0), 0]];
  for (let i = 1; i <= 256; i++) {
    const light = range * (i / 256) ** 3, shown = curve(light);
    if (shown > points.at(-1)![0]) points.push([shown, light]);
  }
  return spline(points);
}

/** One curve after another. */
export function chain(...curves: (Curve | undefined)[]): Curve {
  const present = curves.filter((curve) => curve !== undefined);
  return (x) => present.reduce((value, curve) => curve(value), x);
}

/** A curve sampled at `steps + 1` even places from 0 to 1. */
export function tabulate(steps: number, curve: Curve): Float64Array {
  const table = new Float64Array(steps + 1);
  for (let i = 0; i <= steps; i++) table[i] = curve(i / steps);
  return table;
}
