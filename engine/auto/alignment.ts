// How one frame of a scene lies on another: keypoints are paired, and the move that most pairs agree on is found by
// RANSAC (Fischler and Bolles, 1981).
import { DESCRIPTOR_LENGTH, type Keypoints } from "./keypoints.ts";
import { mean } from "./samples.ts";

/** A zoom, a turn and a shift. Places are in shares of each picture's width. */
export interface Alignment {
  cos: number;
  sin: number;
  x: number;
  y: number;
}

type Place = [x: number, y: number];
type Pair = { from: Place; to: Place; zoom: number };

/** The best partner must be this much nearer than any other place (Lowe's ratio test). */
const DISTINCT = 0.85;
/** The pairs that are tried as the two which fix an alignment. They are the surest. */
const TRIED_PAIRS = 60;
const LEAST_AGREEING = 7;
const TOLERANCE = 0.02;
const MOST_TURN = Math.PI / 8;

export function aligned({ cos, sin, x, y }: Alignment, [fromX, fromY]: readonly number[]): Place {
  return [x + cos * fromX - sin * fromY, y + sin * fromX + cos * fromY];
}

const apart = (a: Place, b: Place): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
const placeOf = ({ places }: Keypoints, index: number): Place => [places[3 * index], places[3 * index + 1]];

/** The surest first. */
function pairsOf(from: Keypoints, to: Keypoints): Pair[] {
  const pairs: (Pair & { ratio: number })[] = [];
  const likeness = new Float32Array(to.places.length / 3);
  for (let i = 0; i < from.places.length / 3; i++) {
    let best = 0;
    for (let j = 0; j < likeness.length; j++) {
      let dot = 0;
      for (let a = i * DESCRIPTOR_LENGTH, b = j * DESCRIPTOR_LENGTH, end = a + DESCRIPTOR_LENGTH; a < end; a++, b++) {
        dot += from.descriptors[a] * to.descriptors[b];
      }
      likeness[j] = dot;
      if (dot > likeness[best]) best = j;
    }
    // The same corner at the next level is no rival.
    const [place, pixel] = [placeOf(to, best), to.places[3 * best + 2]];
    let rival = 0;
    for (let j = 0; j < likeness.length; j++) {
      if (likeness[j] > rival && apart(placeOf(to, j), place) > 6 * pixel) rival = likeness[j];
    }
    const ratio = Math.sqrt(Math.max(0, 1 - likeness[best]) / Math.max(1e-6, 1 - rival));
    if (ratio < DISTINCT) {
      pairs.push({ from: placeOf(from, i), to: place, zoom: pixel / from.places[3 * i + 2], ratio });
    }
  }
  return pairs.sort((a, b) => a.ratio - b.ratio);
}

/** The alignment that suits the pairs best, by least squares. */
function fitted(pairs: Pair[]): Alignment {
  const centre = (side: "from" | "to"): number[] => [0, 1].map((axis) => mean(pairs.map((pair) => pair[side][axis])));
  const [[fromX, fromY], [toX, toY]] = [centre("from"), centre("to")];
  let [cos, sin, spread] = [0, 0, 1e-12];
  for (const { from, to } of pairs) {
    const [a, b, c, d] = [from[0] - fromX, from[1] - fromY, to[0] - toX, to[1] - toY];
    cos += a * c + b * d;
    sin += a * d - b * c;
    spread += a * a + b * b;
  }
  const turn = { cos: cos / spread, sin: sin / spread, x: 0, y: 0 };
  const [x, y] = aligned(turn, [fromX, fromY]);
  return { ...turn, x: toX - x, y: toY - y };
}

function agreeing(pairs: Pair[], alignment: Alignment): Pair[] {
  const zoom = Math.hypot(alignment.cos, alignment.sin);
  if (Math.abs(Math.atan2(alignment.sin, alignment.cos)) > MOST_TURN) return [];
  const tolerance = TOLERANCE * Math.min(1, zoom);
  return pairs.filter((pair) =>
    Math.abs(Math.log(pair.zoom / zoom)) < 0.4 && apart(aligned(alignment, pair.from), pair.to) < tolerance
  );
}

/** What takes a place in the first picture to the same thing in the second. Nothing, if they show too little in common. */
export function align(from: Keypoints, to: Keypoints): Alignment | undefined {
  const pairs = pairsOf(from, to);
  const tried = pairs.slice(0, TRIED_PAIRS);
  let best: Pair[] = [];
  for (const [index, first] of tried.entries()) {
    for (const second of tried.slice(index + 1)) {
      const agreed = agreeing(pairs, fitted([first, second]));
      if (agreed.length > best.length) best = agreed;
    }
  }
  // One corner that is found at several levels is one piece of evidence.
  const spots = new Set(best.map(({ from }) => from.map((it) => Math.round(it / 0.04)).join()));
  if (spots.size < LEAST_AGREEING) return undefined;
  const refined = agreeing(pairs, fitted(best));
  return fitted(refined.length >= best.length ? refined : best);
}
