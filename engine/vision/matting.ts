/**
 * Natural image matting. A pixel on an edge is a mix of the colour inside and the colour outside, so its place on the line
 * between those two says how much of it is inside. Both are estimated from the nearest pixels that are certain.
 */
import { clamp } from "../image/clamp.ts";
import { srgbToLinear } from "../image/color_spaces.ts";
import { bilinearTaps, boxMean, mapPlane, newPlane, type Plane, resizePlane, thresholded } from "../image/plane.ts";
import { fillGaps, newGrid } from "../image/push_pull.ts";
import type { Pixels } from "./preview.ts";
import { above } from "./regions.ts";

/** Colours are averaged over cells of this many pixels square. */
const CELL = 4;
/** SAM's edges are seldom further than this from the true ones, in pixels of a picture of 1024. */
const EDGE_DOUBT = 4;
/** Colours are compared as the square roots of their light, which is about how noise and the eye go. */
const ROOTS = Float32Array.from({ length: 256 }, (_, level) => Math.sqrt(srgbToLinear(level / 255)));
/** The variance that even a clear sky has. */
const NOISE = 0.0002;
/** A colour is typical of a side within this many of its variances, and this log ratio of likelihoods convinces. */
const TYPICAL = 3;
const CONVINCING = 3;
const SMOOTH = 0.002;

/** What is known of each pixel before its colour is looked at. */
export const [OUTSIDE, UNKNOWN, INSIDE] = [0, 0.5, 1];

/** Writes the mean red, green and blue near a pixel, and their variance. */
type ColourReader = (x: number, y: number, out: Float64Array) => void;

function coloursNear({ rgb, width, height }: Pixels, trimap: Plane, side: number): ColourReader {
  const grid = newGrid({ width: Math.ceil(width / CELL), height: Math.ceil(height / CELL) }, 4);
  const { sums } = grid;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (trimap.values[at] !== side) continue;
      const r = ROOTS[rgb[3 * at]], g = ROOTS[rgb[3 * at + 1]], b = ROOTS[rgb[3 * at + 2]];
      const cell = 5 * ((y / CELL | 0) * grid.width + (x / CELL | 0));
      sums[cell] += r;
      sums[cell + 1] += g;
      sums[cell + 2] += b;
      sums[cell + 3] += r * r + g * g + b * b;
      sums[cell + 4]++;
    }
  }
  fillGaps(grid, 1.5 * CELL * CELL);
  const columns = bilinearTaps(grid.width, width), rows = bilinearTaps(grid.height, height);
  return (x, y, out) => {
    const upper = rows.before[y] * grid.width, lower = rows.after[y] * grid.width;
    const left = columns.before[x], right = columns.after[x], across = columns.share[x], down = rows.share[y];
    for (let i = 0; i < 4; i++) {
      const high = sums[5 * (upper + left) + i] * (1 - across) + sums[5 * (upper + right) + i] * across;
      const low = sums[5 * (lower + left) + i] * (1 - across) + sums[5 * (lower + right) + i] * across;
      out[i] = high + down * (low - high);
    }
    out[3] = Math.max(0, out[3] - out[0] ** 2 - out[1] ** 2 - out[2] ** 2);
  };
}

/** For each unknown pixel: how much of it is inside by its colour, and how far that can be trusted. Both from 0 to 1. */
export function unmix(pixels: Pixels, trimap: Plane): { alpha: Plane; trust: Plane } {
  const { rgb, width, height } = pixels;
  const [readInside, readOutside] = [INSIDE, OUTSIDE].map((side) => coloursNear(pixels, trimap, side));
  const inside = new Float64Array(4), outside = new Float64Array(4);
  const alpha = { ...trimap, values: trimap.values.slice() };
  const trust = newPlane(trimap);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (trimap.values[at] !== UNKNOWN) continue;
      readInside(x, y, inside);
      readOutside(x, y, outside);
      let gap = 1e-9, along = 0, away = 0, lightGap = 1e-9, lightAlong = 0;
      for (let channel = 0; channel < 3; channel++) {
        const value = ROOTS[rgb[3 * at + channel]], from = outside[channel], to = inside[channel];
        gap += (to - from) ** 2;
        along += (value - from) * (to - from);
        away += (value - from) ** 2;
        lightGap += (to * to - from * from) ** 2;
        lightAlong += (value * value - from * from) * (to * to - from * from);
      }
      const place = along / gap;
      const offLine = away - place * along;
      // What is within the ordinary variation of either side is not a mix.
      const low = Math.min(0.3, Math.sqrt((outside[3] + NOISE) / gap));
      const high = 1 - Math.min(0.3, Math.sqrt((inside[3] + NOISE) / gap));
      const stretched = clamp((place - low) / (high - low), 0, 1);
      // Light mixes linearly, so the roots are corrected by how the two measures differ here.
      const correction = 4 * stretched * (1 - stretched) * (lightAlong / lightGap - place);
      alpha.values[at] = clamp(stretched + correction, 0, 1);
      const doubt = 3 * (inside[3] + outside[3] + offLine) + 6 * NOISE;
      trust.values[at] = gap * gap / (gap * gap + doubt * doubt);

      // A side that is smooth, as a sky is, can be recognised however varied the other is: by a ratio of likelihoods.
      const fromInside = (away - 2 * along + gap) / (inside[3] + NOISE), fromOutside = away / (outside[3] + NOISE);
      const evidence = 1.5 * (fromOutside - fromInside + Math.log((outside[3] + NOISE) / (inside[3] + NOISE)));
      const isTypical = (evidence > 0 ? fromInside : fromOutside) < TYPICAL;
      if (!isTypical || Math.abs(evidence) < CONVINCING) continue;
      const isSmooth = (evidence > 0 ? inside[3] : outside[3]) < SMOOTH;
      if (!isSmooth) continue;
      alpha.values[at] = evidence > 0 ? 1 : 0;
      trust.values[at] = 1;
    }
  }
  return { alpha, trust };
}

/** How far each wanted pixel's colour is from the nearby colours of one side. Black is 1.7 from white. */
export function distancesFrom(pixels: Pixels, trimap: Plane, side: number, wanted: Plane): Plane {
  const { rgb, width } = pixels;
  const read = coloursNear(pixels, trimap, side);
  const near = new Float64Array(4);
  return mapPlane(wanted, (isWanted, at) => {
    if (!isWanted) return Infinity;
    read(at % width, at / width | 0, near);
    const r = ROOTS[rgb[3 * at]] - near[0], g = ROOTS[rgb[3 * at + 1]] - near[1], b = ROOTS[rgb[3 * at + 2]] - near[2];
    return Math.sqrt(r * r + g * g + b * b);
  });
}

/** How much the colour changes across each pixel, on the same scale. */
export function edgeStrength({ rgb, width, height }: Pixels): Plane {
  const result = newPlane({ width, height });
  const line = 3 * width;
  for (let at = width; at < width * (height - 1); at++) {
    if (at % width === 0 || at % width === width - 1) continue;
    let squares = 0;
    for (let i = 3 * at; i < 3 * at + 3; i++) {
      squares += (ROOTS[rgb[i + 3]] - ROOTS[rgb[i - 3]]) ** 2 + (ROOTS[rgb[i + line]] - ROOTS[rgb[i - line]]) ** 2;
    }
    result.values[at] = Math.sqrt(squares);
  }
  return result;
}

/** Unknown within `radius` pixels of the region's edge. */
export function trimapOf(region: Plane, radius: number): Plane {
  return thresholded(boxMean(region, radius), 0.001, 0.999, UNKNOWN);
}

/** `EDGE_DOUBT` for a picture of any size. */
export const edgeDoubt = ({ width, height }: Pixels): number =>
  Math.max(2, Math.round(EDGE_DOUBT * Math.max(width, height) / 1024));

/** Goes by colour where that can be trusted, and elsewhere by `expected`. */
export function matte(pixels: Pixels, trimap: Plane, expected: Plane): Plane {
  const { alpha, trust } = unmix(pixels, trimap);
  const { width, values: known } = trimap;
  const around = [-width - 1, -width, -width + 1, -1, 0, 1, width - 1, width, width + 1];
  for (let at = 0; at < known.length; at++) {
    if (known[at] !== UNKNOWN || trust.values[at] === 1) continue;
    // Trust that changes from pixel to pixel would roughen the edge.
    let sum = 0, count = 0;
    for (const step of around) if (known[at + step] === UNKNOWN) sum += trust.values[at + step], count++;
    const byColour = Math.min(1, 1.3 * sum / count);
    alpha.values[at] = byColour * alpha.values[at] + (1 - byColour) * expected.values[at];
  }
  return alpha;
}

/** One of SAM's outlines at the picture's size, with its edge moved onto the picture's own. */
export function matteOfOutline(pixels: Pixels, logits: Plane): Plane {
  const region = above(resizePlane(logits, pixels), 0);
  return matte(pixels, trimapOf(region, edgeDoubt(pixels)), boxMean(region, 1));
}
