/** A function from one number to another. */
export type Curve = (x: number) => number;

export const clamp = (x: number, low: number, high: number): number => x < low ? low : x > high ? high : x;

/** 0 at `from` and before, 1 at `to` and after, and smooth between. */
export function smoothstep(from: number, to: number, x: number): number {
  const t = clamp((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

/** Fritsch and Butland's monotone cubic through `[x, y]` points: it never overshoots, and is level beyond the ends. */
export function spline(points: readonly (readonly number[])[]): Curve {
  const slopes = points.slice(1).map(([x, y], i) => (y - points[i][1]) / (x - points[i][0]));
  const tangents = points.map((_, i) => {
    const before = slopes[i - 1] ?? slopes[i];
    const after = slopes[i] ?? slopes[i - 1];
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
  });
  return (x) => {
    const next = points.findIndex((point) => point[0] > x);
    if (next <= 0) return points.at(next)![1];
    const start = points[next - 1];
    const end = points[next];
    const span = end[0] - start[0], t = (x - start[0]) / span;
    return start[1] + (end[1] - start[1]) * t * t * (3 - 2 * t) +
      span * t * (1 - t) * ((1 - t) * tangents[next - 1] - t * tangents[next]);
  };
}

/** A curve sampled at `steps + 1` even places from 0 to 1. */
export function tabulate(steps: number, curve: Curve): Float64Array {
  const table = new Float64Array(steps + 1);
  for (let i = 0; i <= steps; i++) table[i] = curve(i / steps);
  return table;
}

const STEPS = 1024;

/** A curve on linear light from 0 to `range`, sampled more finely in the shadows, and straight beyond its ends. */
export interface LightTable {
  values: Float64Array;
  range: number;
  /** From the square root of a value to its place in `values`. */
  scale: number;
  endSlope: number;
}

export function lightTable(range: number, curve: Curve): LightTable {
  // Light that is a rounding error short of `range` lands on the last step, and reads the one after it.
  const values = Float64Array.from({ length: STEPS + 2 }, (_, i) => curve((i / STEPS) ** 2 * range));
  const endSlope = (curve(range * 1.01) - values[STEPS]) / (range * 0.01);
  return { values, range, scale: STEPS / Math.sqrt(range), endSlope };
}

/** Takes a `LightTable`'s fields one by one, so that kernels can keep them in registers. */
export function lookUp(values: Float64Array, range: number, scale: number, endSlope: number, light: number): number {
  if (light <= 0) return values[0] + light;
  if (light >= range) return values[STEPS] + (light - range) * endSlope;
  const at = Math.sqrt(light) * scale, below = at | 0;
  return values[below] + (at - below) * (values[below + 1] - values[below]);
}
