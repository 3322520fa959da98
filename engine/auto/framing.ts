// Where a frame of another shape goes, so that it keeps the heads and the subject.
import type { Darkroom } from "../develop/darkroom.ts";
import type { Picture } from "../develop/picture.ts";
import type { Rect } from "../develop/setting_values.ts";
import { clamp } from "../image/clamp.ts";
import { type Box, centreOf, contains } from "../vision/boxes.ts";
import { headOf } from "../vision/interest.ts";
import type { Pixels } from "../vision/preview.ts";
import type { Vision } from "../vision/vision.ts";

export const FRAMING_SIZE = 640;
const CELLS = 40;
const PLACES = 200;
/** A frame that keeps this much of the picture has no choice worth looking for. */
const NEARLY_WHOLE = 0.97;
/** The share of a frame that is near each edge, and of a head's box that still holds the whole face. */
const EDGE = 0.25;
const ONLY_HAIR = 0.8;
const ACCENT = { most: 4, timesUsual: 3.5, reach: 0.1 };
/** What each aim counts for, where keeping all of the picture's detail counts 1. */
const WEIGHTS = { keptHead: 4, cutHead: 3, wholeAccent: 0.05, composition: 1.5, offCentre: 0.12 };

/** What draws the eye in a picture. */
interface Attention {
  heads: Box[];
  subject?: Box;
  /** For each cell of a grid, in rows. They add up to 1. */
  detail: Float32Array;
  /** Whether there were no faces, and no model to find the subject with. */
  isGuess: boolean;
}

/** Things that are in focus and unlike the rest in colour. Eyes and faces of animals are both. */
function detailOf({ rgb, width, height }: Pixels, subject?: Box): Float32Array {
  const [edges, colors] = [new Float32Array(CELLS ** 2), new Float32Array(3 * CELLS ** 2)];
  const perCell = width * height / CELLS ** 2;
  for (let y = 1; y < height; y++) {
    for (let x = 1, at = 3 * (y * width + 1); x < width; x++, at += 3) {
      const cell = (y * CELLS / height | 0) * CELLS + (x * CELLS / width | 0);
      edges[cell] += ((rgb[at + 1] - rgb[at - 2]) ** 2 + (rgb[at + 1] - rgb[at + 1 - 3 * width]) ** 2) / perCell;
      for (let channel = 0; channel < 3; channel++) colors[3 * cell + channel] += rgb[at + channel] / perCell;
    }
  }
  const usual = [0, 1, 2].map((channel) => edges.map((_, cell) => colors[3 * cell + channel]).sort()[CELLS ** 2 / 2]);
  const detail = edges.map((energy, cell) => {
    const unlike = Math.hypot(...usual.map((level, channel) => colors[3 * cell + channel] - level));
    const place = [(cell % CELLS + 0.5) / CELLS, (Math.floor(cell / CELLS) + 0.5) / CELLS];
    // An animal's or a person's head is usually at the top.
    const onSubject = subject && contains(subject, place)
      ? 30 - 20 * (place[1] - subject[1]) / (subject[3] - subject[1])
      : 1;
    return (Math.sqrt(energy) + 0.3) * (unlike + 10) * onSubject;
  });
  const total = detail.reduce((sum, it) => sum + it);
  return detail.map((it) => it / total);
}

/** Boxes around the few places with far more detail than the rest, such as an animal's eyes. */
function accentsOf(detail: Float32Array): Box[] {
  const placeOf = (cell: number): number[] => [cell % CELLS, Math.floor(cell / CELLS)].map((it) => (it + 0.5) / CELLS);
  const accents: Box[] = [];
  for (const cell of [...detail.keys()].sort((a, b) => detail[b] - detail[a])) {
    if (accents.length === ACCENT.most || detail[cell] * CELLS ** 2 < ACCENT.timesUsual) break;
    if (accents.some((box) => contains(box, placeOf(cell)))) continue;
    accents.push([-ACCENT.reach, ACCENT.reach].flatMap((reach) => placeOf(cell).map((it) => clamp(it + reach, 0, 1))));
  }
  return accents;
}

export async function findAttention(darkroom: Darkroom, vision: Vision, picture: Picture): Promise<Attention> {
  const [pixels, dino] = [await darkroom.pixels(picture, FRAMING_SIZE), await vision.subjectModelAtHand()];
  const { faces, subject } = await vision.run("findInterest", pixels, dino);
  return { heads: faces.map(headOf), subject, detail: detailOf(pixels, subject), isGuess: !dino && faces.length === 0 };
}

export const leavesChoice = ([x0, y0, x1, y1]: Rect): boolean => Math.min(x1 - x0, y1 - y0) < NEARLY_WHOLE;

/**
 * Slides a centred frame to its best place. `shown` is the part of the whole that `attention` is of. Also says whether a
 * head had to be cut or left out.
 */
export function placeFrame(
  centred: Rect,
  attention: Attention,
  shown: Rect = [0, 0, 1, 1],
): { rect: Rect; losesHead: boolean } {
  const axis = centred[2] - centred[0] < centred[3] - centred[1] ? 0 : 1;
  const length = centred[axis + 2] - centred[axis];
  const inWhole = (share: number): number => shown[axis] + share * (shown[axis + 2] - shown[axis]);
  const heads = attention.heads.map((box) => [inWhole(box[axis]), inWhole(box[axis + 2])]);
  const accents = accentsOf(attention.detail).map((box) => [inWhole(box[axis]), inWhole(box[axis + 2])]);
  const strips = new Float32Array(CELLS);
  attention.detail.forEach((it, cell) => strips[axis ? Math.floor(cell / CELLS) : cell % CELLS] += it);
  const keptShare = ([from, to]: number[], start: number): number =>
    Math.max(0, Math.min(to, start + length) - Math.max(from, start)) / (to - from);

  const scoreOf = (start: number): number => {
    // Detail counts in full only away from the frame's edges, so that nothing is kept by a hair.
    let score = strips.reduce((sum, detail, strip) => {
      const place = (inWhole((strip + 0.5) / CELLS) - start) / length;
      return sum + detail * clamp(Math.min(place, 1 - place) / EDGE + 0.2, 0, 1);
    }, -WEIGHTS.offCentre * Math.abs(start - centred[axis]) / (1 - length));
    score += WEIGHTS.wholeAccent * accents.filter((accent) => keptShare(accent, start) > 0.999).length;
    for (const head of heads) {
      const share = keptShare(head, start);
      score += WEIGHTS.keptHead * share - (share > 0.05 && share < ONLY_HAIR ? WEIGHTS.cutHead : 0);
    }
    const held = attention.heads.filter((_, at) => keptShare(heads[at], start) > 0.5).map((box) =>
      inWhole(centreOf(box)[axis])
    );
    if (held.length === 0) return score;
    // Heads go in the middle from side to side, and a third of the way down.
    const place = ((Math.min(...held) + Math.max(...held)) / 2 - start) / length;
    return score - WEIGHTS.composition * Math.abs(place - (axis ? 0.36 : 0.5));
  };
  const starts = [centred[axis], ...Array.from({ length: PLACES + 1 }, (_, step) => step / PLACES * (1 - length))];
  const scores = starts.map(scoreOf);
  const start = clamp(starts[scores.indexOf(Math.max(...scores))], 0, 1 - length);
  return {
    rect: centred.with(axis, start).with(axis + 2, start + length) as Rect,
    losesHead: heads.some((head) => keptShare(head, start) < ONLY_HAIR),
  };
}
