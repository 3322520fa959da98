// Turns what `spot.add` is asked for into spots with sources, by looking at the uncropped picture. Runs on a worker.
import { clamp } from "../../image/clamp.ts";
import { mapPlane, newPlane } from "../../image/plane.ts";
import { type Raster, samplesOf } from "../../image/raster.ts";
import type { Spot } from "../masks.ts";
import { findDust } from "./dust.ts";
import { followLine, resampled } from "./follow_line.ts";
import { segmentsOf } from "./segments.ts";
import { SourceFinder } from "./spot_source.ts";

/** A stroke is cut into segments of this many radii, so that each can take its source from its own surroundings. */
const SEGMENT_RADII = 4;
const MAX_SEGMENTS = 400;

/** A spot that may lack its source. With `follow`, its stroke is moved onto the line beneath it. */
export type WantedSpot = Omit<Spot, "id" | "source" | "sources"> & { source?: number[]; follow?: boolean };

export interface SpotRequest {
  wanted: WantedSpot[];
  /** Also heal all the dust that can be found. */
  dust: boolean;
}

export interface SpotSearch {
  spots: Omit<Spot, "id">[];
  /** The places in `wanted` of strokes that had no line to follow. */
  unfollowed: number[];
}

/** At most `MAX_SEGMENTS` segments through a line's points, and none much longer than `spacing`. */
function cutUp(points: number[][], spacing: number, keepsCorners: boolean): number[][] {
  const dense = resampled(points, keepsCorners ? spacing : 1);
  const skip = Math.max(keepsCorners ? 1 : Math.ceil(spacing), Math.ceil(dense.length / MAX_SEGMENTS));
  const kept = dense.filter((_, index) => index % skip === 0 || index === dense.length - 1);
  return kept.length > 1 ? kept : points.slice(0, 2);
}

export function searchSpots(picture: Raster, { wanted, dust }: SpotRequest): SpotSearch {
  const { width, height } = picture;
  const long = Math.max(width, height);
  const rgb = samplesOf(picture);
  const grey = mapPlane(newPlane(picture), (_, at) => (rgb[3 * at] + 2 * rgb[3 * at + 1] + rgb[3 * at + 2]) / 4);
  const inPixels = ([x, y]: number[]): number[] => [x * width, y * height];
  const asShares = ([x, y]: number[]): number[] =>
    [x / width, y / height].map((it) => Number(clamp(it, 0, 1).toFixed(5)));

  const unfollowed: number[] = [];
  const placed = wanted.map(({ follow, ...spot }, index) => {
    if (!spot.points) return spot;
    const drawn = spot.points.map(inPixels);
    const followed = follow ? followLine(grey, drawn, spot.radius * long) : undefined;
    if (follow && !followed) unfollowed.push(index);
    const points = cutUp(followed ?? drawn, SEGMENT_RADII * spot.radius * long, !followed).map(asShares);
    return { ...spot, at: points[0], points };
  });
  // Dust is looked for in any case, since no source may come from it.
  const specks = findDust(grey);
  const asSpot = ({ from, radius }: (typeof specks)[number]): WantedSpot => (
    { mode: "heal", at: asShares(from), radius: Math.max(0.001, Number((radius / long).toFixed(5))) }
  );
  const spots: WantedSpot[] = dust ? [...placed, ...specks.map(asSpot)] : placed;
  const strokes = spots.map(({ at, points = [at], radius }) => segmentsOf(points.map(inPixels), radius * long));
  const finder = new SourceFinder(picture, grey, [...strokes.flat(), ...specks]);
  const withSources = spots.map((spot, index) => {
    if (spot.source) return { ...spot, source: spot.source };
    const sources = strokes[index].map((segment) => {
      const [dx, dy] = finder.offsetFor(segment, spot.feather);
      return asShares([segment.from[0] + dx, segment.from[1] + dy]);
    });
    return { ...spot, source: sources[0], ...(sources.length > 1 && { sources }) };
  });
  return { spots: withSources, unfollowed };
}
