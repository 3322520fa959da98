// Contrast, Whites, Blacks and the parametric curve, fitted to measurements of Adobe Camera Raw. Amounts run from -1 to 1.
import { clamp } from "../../image/clamp.ts";
import { type Curve, spline } from "../curves.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { defaultCurve } from "./default_curve.ts";
import type { Statistics } from "./statistics.ts";

const KNOTS = [0, 4, 8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 255];
const shiftsAtKnots = (shifts: number[]): Curve => spline(KNOTS.map((level, i) => [level / 255, shifts[i] / 255]));

/** How far the end of a slider moves each of those levels, out of 255. */
// deno-fmt-ignore
const SHIFTS = {
  lessContrast: shiftsAtKnots(
    [0, 8.8, 13.3, 17.1, 19.9, 22.1, 24.5, 24.6, 22.7, 19, 13.8, 7.3, -0.4, -7.4, -13.4, -17.4, -19, -17.4, -11.4, 0]),
  moreContrast: shiftsAtKnots(
    [0, -3.6, -7.2, -13.8, -19.4, -23.4, -27.6, -29.2, -28.3, -24.9, -19, -10.5, 0.8, 10.1, 17.2, 20.4, 20.3, 16.8, 9.8, 0]),
  lowerWhites: shiftsAtKnots(
    [0, 0, -0.1, -0.1, -0.2, -0.5, -1.1, -1.9, -3, -4.5, -6.5, -8.9, -11.3, -13.9, -16.7, -19.9, -23.3, -26.1, -24.3, 0]),
  higherBlacks: shiftsAtKnots(
    [0, 6.1, 8.4, 13.1, 17.3, 20.2, 23, 23.8, 23.8, 23.2, 22, 19.8, 16.4, 13.1, 10, 7, 4.4, 2.2, 0.7, 0]),
};
/** The level at which the two contrast rows change sign. */
const MEASURED_PIVOT = 0.561;

/** The measured S-curve, bent by a power so that it turns at the photo's own pivot. */
function contrastCurve(amount: number, pivot: number): Curve {
  const shift = amount > 0 ? SHIFTS.moreContrast : SHIFTS.lessContrast;
  const power = Math.log(MEASURED_PIVOT) / Math.log(pivot);
  return (level) => Math.max(0, level ** power + Math.abs(amount) * shift(level ** power)) ** (1 / power);
}

export interface ToneAmounts {
  contrast: number;
  whites: number;
  blacks: number;
}

/** The part of the three that acts after the default curve, on sRGB's scale: all but raising Whites and lowering Blacks. */
export function shownCurves({ contrast, whites, blacks }: ToneAmounts, { pivot }: Statistics): Curve[] {
  const curves: Curve[] = [];
  if (blacks > 0) curves.push((level) => level + blacks ** 1.3 * SHIFTS.higherBlacks(level));
  if (whites < 0) curves.push((level) => level - whites * SHIFTS.lowerWhites(level));
  if (contrast) curves.push(contrastCurve(contrast, pivot));
  return curves;
}

/** Subtracts a black level from scene light, with a parabola where the two meet, as the DNG SDK's exposure ramp does. */
function lowerBlacks(black: number, white: number): Curve {
  const ease = 0.35 * black;
  return (light) => {
    const above = light - black;
    return (above > ease ? above : Math.max(0, above + ease) ** 2 / (4 * ease)) / (1 - black / white);
  };
}

/**
 * The default curve with the part that moves its ends. `white` is where it would end, and `gain` is what Exposure has
 * multiplied the photo by.
 */
export function endpointCurve(
  { whites, blacks }: ToneAmounts,
  { high, mean }: Statistics,
  white: number,
  gain: number,
): Curve {
  // Adobe's black follows the photo. The measured chart has a mean of 0.2, and a darker photo loses less.
  const deepest = 0.043 * clamp(mean / 0.2, 0.15, 1.5) ** 0.7;
  const black = blacks < 0 ? Math.min(white / 4, deepest * gain * (-blacks) ** 1.85) : 0;
  const lowered = black > 0 ? lowerBlacks(black, white) : (light: number): number => light;
  if (whites <= 0) {
    const curve = defaultCurve(white);
    return (light) => curve(lowered(light));
  }
  // At 100, white lands on a third of an aim that follows the photo's own highlights.
  const aim = Math.min(white, 0.343 * clamp(2 * high, 0.25, 1) * gain);
  const progress = whites ** 0.68;
  const newWhite = white * (aim / white) ** progress;
  const span = Math.log2(white / newWhite) + progress * Math.max(0, -Math.log2(gain));
  const stops = 0.843 * span * whites;
  const curve = defaultCurve(newWhite * 2 ** stops);
  return (light) => {
    const kept = lowered(light);
    return curve(kept * 2 ** (stops * Math.min(1, kept / newWhite) ** 0.755));
  };
}

/** How fast a region moves each level u within it: `height * u^rise * (1 - u)^fall`. */
type Bump = [height: number, rise: number, fall: number];

/** Each region's span at the default splits, and its bumps for a negative and for a positive amount. */
const REGIONS: Record<string, { from: number; to: number; down: Bump; up: Bump }> = {
  shadows: { from: 0, to: 0.5, down: [0.829, 0.47, 1.864], up: [1.104, 1.026, 1.348] },
  darks: { from: 0, to: 1, down: [0.729, 0.451, 1.793], up: [1.071, 1.035, 1.699] },
  lights: { from: 0, to: 1, down: [2.328, 2.586, 1.223], up: [1.664, 2.677, 0.738] },
  highlights: { from: 0.5, to: 1, down: [1.926, 1.937, 1.147], up: [1.262, 1.929, 0.686] },
};
const FLOW_STEPS = 16;
const FLOW_KNOTS = 64;

/** The parametric curve. Levels flow along the sum of the regions' bumps in small steps, so tones are never reversed. */
export function parametricCurves(settings: Settings): Curve[] {
  const moves = Object.entries(REGIONS)
    .map(([name, region]) => ({ ...region, amount: sliderValue(settings, `curve.${name}`) / 100 }))
    .filter(({ amount }) => amount !== 0);
  if (moves.length === 0) return [];
  const speed = (level: number): number =>
    moves.reduce((sum, { from, to, down, up, amount }) => {
      const [height, rise, fall] = amount > 0 ? up : down;
      const u = clamp((level - from) / (to - from), 0, 1);
      return sum + amount * height * (to - from) * u ** rise * (1 - u) ** fall;
    }, 0);
  const flow = (level: number): number => {
    for (let step = 0; step < FLOW_STEPS; step++) level = clamp(level + speed(level) / FLOW_STEPS, 0, 1);
    return level;
  };
  // The splits stretch the scale, so that each region's bump lies where they put it.
  const splits = ["Shadows", "Mid", "Highlights"].map((name) => sliderValue(settings, `curve.split${name}`) / 100);
  const places = [0, ...splits.sort((a, b) => a - b).map((split, i) => split + (i - 1) * 1e-6), 1];
  const placeOf = spline(places.map((place, i) => [i / 4, place]));
  const levels = Array.from({ length: FLOW_KNOTS + 1 }, (_, i) => smoothEnds(i / FLOW_KNOTS));
  return [spline(levels.map((level) => [placeOf(level), placeOf(flow(level))]))];
}

/** Puts more knots near black and white, where the curve bends most. */
const smoothEnds = (share: number): number => (1 - Math.cos(Math.PI * share)) / 2;
