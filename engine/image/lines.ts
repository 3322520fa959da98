// The straight lines in a picture that are nearly level or nearly plumb.
import { boxMean, newPlane, type Plane } from "./plane.ts";

/**
 * `across = offset + slope * along`, from the picture's centre, where half its long edge is 1. A level line runs along x,
 * and a plumb one along y. `length` counts only the parts that were seen.
 */
export interface Line {
  offset: number;
  slope: number;
  length: number;
  /** The mean length of its parts. Texture lines up by chance, but only in short ones. */
  partLength: number;
}

export interface Lines {
  level: Line[];
  plumb: Line[];
  /** The picture's size in the same units. */
  width: number;
  height: number;
}

/** In levels of 255 for each pixel. A hazy horizon has little more. */
const FAINTEST_EDGE = 0.9;
const STEEPEST = Math.tan(25 * Math.PI / 180);
/** In pixels: the shortest piece, how far a piece may bend, and how far the pieces of one line may be from it. */
const SHORTEST = 18;
const STRAIGHT = 0.8;
const IN_LINE = 1.6;
/** A border or a lens's dark rim says nothing of the scene. */
const MARGIN = 4;
const MOST_PIECES = 400;

/** An edge's height in each column from `start` on. */
interface Chain {
  start: number;
  heights: number[];
}

/** Follows each edge from one column to the next. */
function chainsOf({ width, height, values }: Plane): Chain[] {
  const chains: Chain[] = [];
  let open = new Map<number, Chain>();
  for (let x = MARGIN; x < width - MARGIN; x++) {
    const rise = (y: number): number => (values[(y + 1) * width + x] - values[(y - 1) * width + x]) / 2;
    const next = new Map<number, Chain>();
    let here = rise(MARGIN - 1), below = rise(MARGIN);
    for (let y = MARGIN; y < height - MARGIN; y++) {
      const above = here;
      here = below;
      below = rise(y + 1);
      const sign = Math.sign(here);
      if (sign * here < FAINTEST_EDGE || sign * here <= sign * above || sign * here < sign * below) continue;
      // An edge from dark to light never continues one from light to dark, so the sign is part of its key.
      const from = [y, y - 1, y + 1].map((row) => sign * row).find((key) => open.has(key));
      const chain = from === undefined ? { start: x, heights: [] } : open.get(from)!;
      if (from !== undefined) open.delete(from);
      if (chain.heights.push(y + (above - below) / (above - 2 * here + below) / 2) === SHORTEST) chains.push(chain);
      next.set(sign * y, chain);
    }
    open = next;
  }
  return chains;
}

/** Least squares, in pixels. */
function lineThrough(pieces: Chain[]): Line {
  let [length, sumX, sumY, sumXX, sumXY] = [0, 0, 0, 0, 0];
  for (const { start, heights } of pieces) {
    heights.forEach((y, step) => {
      const x = start + step;
      length++, sumX += x, sumY += y, sumXX += x * x, sumXY += x * y;
    });
  }
  const slope = (length * sumXY - sumX * sumY) / (length * sumXX - sumX * sumX);
  return { offset: (sumY - slope * sumX) / length, slope, length, partLength: length / pieces.length };
}

/** Splits a chain where it bends most, until its parts are straight. */
function straightPieces(chain: Chain): Chain[] {
  const { start, heights } = chain;
  if (heights.length < SHORTEST) return [];
  const { offset, slope } = lineThrough([chain]);
  const straying = heights.reduce((sum, y, step) => sum + (y - offset - slope * (start + step)) ** 2, 0);
  if (Math.sqrt(straying / heights.length) <= STRAIGHT / 2) return Math.abs(slope) <= STEEPEST ? [chain] : [];
  const chord = (heights.at(-1)! - heights[0]) / (heights.length - 1);
  const bends = heights.map((y, step) => Math.abs(y - heights[0] - chord * step));
  const cut = bends.indexOf(Math.max(...bends));
  const before = { start, heights: heights.slice(0, cut) };
  const after = { start: start + cut + 1, heights: heights.slice(cut + 1) };
  return [before, after].flatMap(straightPieces);
}

/** Joins the pieces that lie on one line, as a horizon does on both sides of a boat. */
function joined(pieces: Chain[]): Line[] {
  const left = new Set(pieces.toSorted((a, b) => b.heights.length - a.heights.length).slice(0, MOST_PIECES));
  const lines: Line[] = [];
  for (const seed of left) {
    const parts = [seed];
    left.delete(seed);
    let line = lineThrough(parts);
    // A short piece points only roughly, so the nearest join first.
    for (const piece of [...left].sort((a, b) => Math.abs(a.start - seed.start) - Math.abs(b.start - seed.start))) {
      const { start, heights } = piece;
      const reach = IN_LINE + Math.abs(start - seed.start) / line.length;
      const isOn = (step: number, { offset, slope }: Line, within: number): boolean =>
        Math.abs(heights[step] - offset - slope * (start + step)) <= within;
      const ends = [0, heights.length - 1];
      if (!ends.every((step) => isOn(step, line, Math.min(reach, 3 * IN_LINE)))) continue;
      const longer = lineThrough([...parts, piece]);
      if (!ends.every((step) => isOn(step, longer, IN_LINE))) continue;
      if (Math.abs(lineThrough([piece]).slope - longer.slope) > IN_LINE / heights.length) continue;
      parts.push(piece);
      left.delete(piece);
      line = longer;
    }
    lines.push(line);
  }
  return lines;
}

function levelLines(grey: Plane): Line[] {
  const { width, height } = grey;
  const unit = Math.max(width, height) / 2;
  return joined(chainsOf(boxMean(grey, 1)).flatMap(straightPieces)).map(({ offset, slope, length, partLength }) => ({
    offset: (offset + slope * (width - 1) / 2 - (height - 1) / 2) / unit,
    slope,
    length: length / unit,
    partLength: partLength / unit,
  }));
}

/** `rgb` is interleaved, with 8 bits. About 800 pixels on the long edge is enough. */
export function findLines({ rgb, width, height }: { rgb: ArrayLike<number>; width: number; height: number }): Lines {
  const [grey, transposed] = [newPlane({ width, height }), newPlane({ width: height, height: width })];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      grey.values[at] = transposed.values[x * height + y] = (rgb[3 * at] + 2 * rgb[3 * at + 1] + rgb[3 * at + 2]) / 4;
    }
  }
  const unit = Math.max(width, height) / 2;
  return { level: levelLines(grey), plumb: levelLines(transposed), width: width / unit, height: height / unit };
}
