// Moves a roughly drawn stroke onto the thin line beneath it, such as a wire or a hair, by the Viterbi algorithm.
import { clamp } from "../../image/clamp.ts";
import type { Plane } from "../../image/plane.ts";

/** The line is sought within this share of the long edge of the stroke. */
const RANGE = 0.015;
/** Pixels between the places at which it is sought, and how far sideways it may go from one to the next. */
const STEP = 6;
const MAX_SIDESTEP = 2;
/** In levels of contrast: what a sidestep of a pixel costs, and the most that one place can count for. */
const BEND_COST = 2;
const MAX_CONTRAST = 25;
/** A path whose mean contrast is lower follows nothing. */
const FAINTEST_LINE = 3;

/** Points about `spacing` apart along a line, from its first to its last. */
export function resampled(points: number[][], spacing: number): number[][] {
  const between = points.slice(1).flatMap(([toX, toY], index) => {
    const [x, y] = points[index];
    const steps = Math.ceil(Math.hypot(toX - x, toY - y) / spacing);
    return Array.from({ length: steps }, (_, step) => [x + (toX - x) * step / steps, y + (toY - y) * step / steps]);
  });
  return [...between, points.at(-1)!];
}

/** Points are in pixels, and `radius` is more than half the line's width. Undefined if no line is there. */
export function followLine(grey: Plane, stroke: number[][], radius: number): number[][] | undefined {
  const { width, height, values } = grey;
  const points = resampled(stroke, STEP);
  const range = Math.ceil(RANGE * Math.max(width, height));
  const offsets = Array.from({ length: 2 * range + 1 }, (_, index) => index - range);
  const placeAt = (index: number, offset: number, along = 0): number[] => {
    const [before, after] = [points[Math.max(0, index - 3)], points[Math.min(points.length - 1, index + 3)]];
    const heading = Math.atan2(after[1] - before[1], after[0] - before[0]);
    const cos = Math.cos(heading), sin = Math.sin(heading);
    return [points[index][0] - offset * sin + along * cos, points[index][1] + offset * cos + along * sin];
  };
  const levelAt = ([x, y]: number[]): number =>
    values[clamp(y | 0, 0, height - 1) * width + clamp(x | 0, 0, width - 1)];
  const side = Math.max(2, Math.round(radius));
  // For each place, how much darker each offset is than both its sides; lighter counts as negative.
  const ridges = points.map((_, index) => {
    const profile = Array.from(
      { length: offsets.length + 2 * side },
      (_, at) => [-2, 0, 2].reduce((sum, along) => sum + levelAt(placeAt(index, at - range - side, along)), 0) / 3,
    );
    return offsets.map((_, at) => {
      const [left, right] = [profile[at] - profile[at + side], profile[at + 2 * side] - profile[at + side]];
      return Math.max(0, Math.min(left, right)) + Math.min(0, Math.max(left, right));
    });
  });

  const bestPath = (sign: number): { score: number; path: number[] } => {
    const gain = (ridge: number): number => MAX_CONTRAST * Math.tanh(Math.max(0, sign * ridge) / MAX_CONTRAST);
    let scores = offsets.map(() => 0);
    const cameFrom = ridges.map((row) => {
      const from = offsets.map((_, at) => {
        let best = at;
        const worth = (other: number): number => (scores[other] ?? -Infinity) - BEND_COST * Math.abs(other - at);
        for (let other = at - MAX_SIDESTEP; other <= at + MAX_SIDESTEP; other++) {
          if (worth(other) > worth(best)) best = other;
        }
        return best;
      });
      // Of two parallel wires, the nearer is meant.
      const nearness = (at: number): number => 1 - 0.5 * Math.abs(offsets[at]) / range;
      scores = from.map((other, at) => scores[other] - BEND_COST * Math.abs(other - at) + gain(row[at]) * nearness(at));
      return from;
    });
    const score = Math.max(...scores);
    const path = [scores.indexOf(score)];
    for (const from of cameFrom.slice(1).reverse()) path.unshift(from[path[0]]);
    return { score, path };
  };
  const [{ score, path }] = [bestPath(1), bestPath(-1)].sort((a, b) => b.score - a.score);
  return score < FAINTEST_LINE * points.length ? undefined : path.map((at, index) => placeAt(index, offsets[at]));
}
