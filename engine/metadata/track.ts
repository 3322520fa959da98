import type { Position } from "./description.ts";
import type { TrackPoint } from "./gpx.ts";

/** About 10 cm. */
const DECIMALS = 6;

/** The points of one or more GPS tracks, which say where their owner was at a given time. */
export class Track {
  readonly #points: TrackPoint[];

  /** There must be at least one point. */
  constructor(points: TrackPoint[]) {
    this.#points = points.toSorted((a, b) => a.time - b.time);
  }

  get start(): number {
    return this.#points[0].time;
  }

  get end(): number {
    return this.#points.at(-1)!.time;
  }

  /** How many milliseconds lie between `time` and the nearest point. */
  gapAt(time: number): number {
    return Math.min(...this.#around(time).map((point) => Math.abs(point.time - time)));
  }

  /**
   * The place on the straight line between the points before and after `time`. If one of those is more than `maxGap`
   * away, the logger was off and the way unknown, so it is the nearer point's place.
   */
  positionAt(time: number, maxGap: number): Position {
    const [before, after] = this.#around(time);
    const [sinceBefore, untilAfter] = [Math.abs(time - before.time), Math.abs(after.time - time)];
    const isJoined = before.time < after.time && Math.max(sinceBefore, untilAfter) <= maxGap;
    const share = isJoined ? sinceBefore / (sinceBefore + untilAfter) : Number(untilAfter < sinceBefore);
    const eastward = withinHalfTurn(after.longitude - before.longitude);
    return {
      latitude: rounded(before.latitude + share * (after.latitude - before.latitude)),
      longitude: rounded(withinHalfTurn(before.longitude + share * eastward)),
    };
  }

  /** The points on either side, found by binary search. Beyond an end, both are that end. */
  #around(time: number): [TrackPoint, TrackPoint] {
    const points = this.#points;
    let [low, high] = [0, points.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (points[middle].time < time) low = middle + 1;
      else high = middle;
    }
    return [points[Math.max(0, low - 1)], points[Math.min(low, points.length - 1)]];
  }
}

/** From -180 to 180, so that a track across the date line goes the short way. */
function withinHalfTurn(degrees: number): number {
  return degrees - 360 * Math.round(degrees / 360);
}

function rounded(degrees: number): number {
  return Number(degrees.toFixed(DECIMALS));
}
