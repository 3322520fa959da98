import { clamp } from "../image/clamp.ts";
import { solveLinear } from "../image/matrix.ts";
import type { Darkroom, Sample } from "../develop/darkroom.ts";
import { findControl, onSlider } from "../develop/controls.ts";
import type { Picture } from "../develop/picture.ts";
import { type Rect, type SettingsPatch, sliderValue } from "../develop/settings.ts";
import { type EditedPhoto, shiftFromPresent } from "../develop/white_balance.ts";

/** How far to move sliders from where they are, by id. */
export type SliderMoves = Record<string, number>;

/** A change, and what the user should know if it falls short of its aim. */
export interface Correction {
  change: SliderMoves;
  warning?: string;
}

/** Shows a picture with a change on top of its settings. */
export interface Trial {
  (change: SliderMoves, size?: number): Promise<Sample>;
  raw: boolean;
  /** How far white balance can move. */
  balanceReaches: SliderMoves;
}

/** Small enough to render in a millisecond or two, and large enough for steady statistics. */
export const SAMPLE_SIZE = 128;
/** For judging a picture by its small whites, which the other size would blur away. */
export const DETAIL_SIZE = 192;
const PATCH_SIZE = 24;

const ROUNDS = 7;
// These three are shares of a slider's reach.
/** The move that measures a slider's effect. */
const NUDGE = 0.04;
const LONGEST_STEP = 0.5;
/** A step too short to matter. */
const SETTLED = 0.004;
/** Keeps a slider that has no effect where it is. */
const DAMPING = 1e-4;

/** On a raw, white balance becomes Kelvin, which goes from any light to any other: much further than `wb.warmth`. */
const isUnbounded = (id: string, raw: boolean): boolean => raw && id.startsWith("wb.");

export async function trialOf(darkroom: Darkroom, { path, settings }: Picture, region?: Rect): Promise<Trial> {
  const { raw } = await darkroom.inspect(path);
  const show = (change: SliderMoves, size = region ? PATCH_SIZE : SAMPLE_SIZE): Promise<Sample> => {
    const moved = Object.entries(change).map(([id, delta]) => {
      const { min, max } = findControl(id);
      const value = sliderValue(settings, id) + delta;
      return [id, isUnbounded(id, raw) ? value : clamp(value, min, max)];
    });
    return darkroom.sample({ path, settings: { ...settings, ...Object.fromEntries(moved) } }, { size, region });
  };
  return Object.assign(show, { raw, balanceReaches: { "wb.warmth": raw ? 250 : 100, "wb.tintShift": 100 } });
}

function sumOf(a: SliderMoves, b: SliderMoves): SliderMoves {
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((id) => [id, (a[id] ?? 0) + (b[id] ?? 0)]));
}

/** Finds a correction for the picture as it would be after `first`, and answers both moves together. */
export async function solveAfter(
  trial: Trial,
  first: SliderMoves,
  correct: (trial: Trial) => Promise<Correction>,
): Promise<Correction> {
  const moved = Object.assign((change: SliderMoves, size?: number) => trial(sumOf(first, change), size), { ...trial });
  const { change, warning } = await correct(moved);
  return { change: sumOf(first, change), warning };
}

/**
 * The moves that bring `errors` nearest to zero, by damped Gauss-Newton steps on real renderings. `reaches` names the
 * sliders, each with the furthest that it may move.
 */
export async function solve(
  trial: Trial,
  reaches: SliderMoves,
  errors: (sample: Sample, change: SliderMoves) => number[],
  start: SliderMoves = {},
): Promise<SliderMoves> {
  const ids = Object.keys(reaches);
  const changeOf = (shares: number[]): SliderMoves => ({
    ...start,
    ...Object.fromEntries(ids.map((id, i) => [id, shares[i] * reaches[id]])),
  });
  const errorsAt = async (shares: number[]): Promise<number[]> =>
    errors(await trial(changeOf(shares)), changeOf(shares));
  const dot = (a: number[], b: number[]): number => a.reduce((sum, value, i) => sum + value * b[i], 0);
  let shares = ids.map((id) => (start[id] ?? 0) / reaches[id]);
  let present = await errorsAt(shares);
  for (let round = 0; round < ROUNDS; round++) {
    const slopes = await Promise.all(ids.map(async (_, k) => {
      const nudge = shares[k] > 0 ? -NUDGE : NUDGE;
      return (await errorsAt(shares.with(k, shares[k] + nudge))).map((value, i) => (value - present[i]) / nudge);
    }));
    const step = solveLinear(
      slopes.map((a, i) => [...slopes.map((b, j) => dot(a, b) + (i === j ? DAMPING : 0)), -dot(a, present)]),
    );
    const before = shares;
    const longest = Math.max(...step.map(Math.abs));
    for (const stride of [1, 0.4, 0.15].map((share) => share * Math.min(1, LONGEST_STEP / longest))) {
      const candidate = before.map((share, i) => clamp(share + stride * step[i], -1, 1));
      const left = await errorsAt(candidate);
      if (dot(left, left) >= dot(present, present)) continue;
      [shares, present] = [candidate, left];
      break;
    }
    if (shares === before || longest < SETTLED) break;
  }
  return changeOf(shares);
}

/** The patch that adds a change to a photo's settings, in whole steps and as far as each slider goes. */
export function addChange(photo: EditedPhoto, change: SliderMoves): SettingsPatch {
  const moves = Object.entries(change).filter(([id, delta]) => Math.abs(delta) >= findControl(id).step);
  const values = moves.map(([id, delta]) => {
    const value = sliderValue(photo.settings, id) + delta;
    return [id, isUnbounded(id, photo.raw && photo.asShot !== undefined) ? value : onSlider(findControl(id), value)];
  });
  return shiftFromPresent(Object.fromEntries(values), photo);
}
