// Estimates the colour of the light that is left in a picture, and how sure that is. Each possible cast gets a score from
// several signs, and the scores become probabilities: Bayesian colour constancy on a log-chroma grid (Barron, 2015).
// Colours are `chromaOf`'s pairs: how amber, and how magenta.
import { chromaOf } from "../develop/cast.ts";
import type { Sample } from "../develop/darkroom.ts";
import { clamp } from "../image/clamp.ts";
import { chromaAt, floorsOf, luminancesOf, mean, peaksOf, quantilesOf, washedOutShare } from "./samples.ts";

interface LightColor {
  cast: number[];
  /** The standard deviation of the estimate, on the amber axis. */
  doubt: number;
}

const [COLUMNS, ROWS] = [61, 41];
const STEPS = [0.04, 0.02];
/** The spread of the casts that one meets. */
const USUAL_CASTS = [0.6, 0.15];
/** Skin of any complexion under neutral light, its spread, and the squared number of spreads that is still skin. */
const SKIN = { color: [1.05, 0.13], spread: [0.3, 0.05], oddest: 3 };
/** What each sign counts for. They were fitted to photos with known casts. */
const WEIGHTS = { channelPeaks: 1.17, paleTones: 1.17, brightest: 0.46, toneBands: 0.85, skin: 1.2 };
/** With this share of the picture clipped, the channels' peaks are all white whatever the light. */
const TOO_CLIPPED = 0.08;
/** A picture with this `washedOutShare` is overexposed. */
const WASHED_OUT = 0.035;
/** In such a picture, the most tint that is believed, and the largest share that may be turned green. */
const IF_WASHED_OUT = { tint: 0.04, green: 0.015 };
/** A pale colour's darkest channel has at least this share of its brightest. */
const PALE = 0.3;
const BANDS = 4;
const STOPS_PER_BAND = 1.25;

const CASTS = Array.from({ length: COLUMNS * ROWS }, (_, cell) => [
  (cell % COLUMNS - (COLUMNS - 1) / 2) * STEPS[0],
  (Math.floor(cell / COLUMNS) - (ROWS - 1) / 2) * STEPS[1],
]);

function distanceSquared(a: number[], b: number[], spread: number[]): number {
  return ((a[0] - b[0]) / spread[0]) ** 2 + ((a[1] - b[1]) / spread[1]) ** 2;
}

/** The score of a cast by its distance from `centre`. The tails are heavy, so that one wrong sign is overruled. */
function around(centre: number[], spread: number[]): (cell: number) => number {
  return (cell) => -Math.log1p(distanceSquared(CASTS[cell], centre, spread));
}

/** The score of a cast by the share of these colours that it would make grey. `blur` is in cells. */
function byShareOf(colors: number[][], blur: number, floor: number): (cell: number) => number {
  const counts = new Map<number, number>();
  for (const [amber, magenta] of colors) {
    const column = Math.round(amber / STEPS[0]) + (COLUMNS - 1) / 2;
    const row = Math.round(magenta / STEPS[1]) + (ROWS - 1) / 2;
    const cell = row * COLUMNS + column;
    if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  const shares = new Float32Array(CASTS.length);
  const reach = Math.ceil(3 * blur);
  const bell = Array.from(
    { length: reach + 1 },
    (_, at) => Math.exp(-0.5 * (at / blur) ** 2) / blur / Math.sqrt(2 * Math.PI),
  );
  for (const [cell, count] of counts) {
    const [column, row] = [cell % COLUMNS, Math.floor(cell / COLUMNS)];
    for (let y = Math.max(0, row - reach); y <= Math.min(ROWS - 1, row + reach); y++) {
      for (let x = Math.max(0, column - reach); x <= Math.min(COLUMNS - 1, column + reach); x++) {
        shares[y * COLUMNS + x] += count / colors.length * bell[Math.abs(x - column)] * bell[Math.abs(y - row)];
      }
    }
  }
  return (cell) => Math.log(shares[cell] + floor);
}

type Sign = [weight: number, score: (cell: number) => number];

/** True greys are found among the brightest things, and at every level of brightness. A coloured surface is not. */
function signsOfGrey(sample: Sample, peaks: Float32Array): Sign[] {
  const lights = luminancesOf(sample);
  const usable = [...peaks.keys()].filter((p) => peaks[p] < 0.95 && lights[p] > 0.008);
  if (usable.length < 50) return [];
  const colorsOf = (chosen: number[] = []): number[][] => chosen.map((p) => chromaAt(sample, p));
  const quantile = quantilesOf(Float32Array.from(usable, (p) => lights[p]));
  const [bright, top] = [quantile(0.99), quantile(0.995)];
  const bands = Map.groupBy(usable, (p) => Math.max(0, Math.floor(Math.log2(top / lights[p]) / STOPS_PER_BAND)));
  return [
    [WEIGHTS.brightest, byShareOf(colorsOf(usable.filter((p) => lights[p] >= bright)), 1.5, 3e-4)],
    ...Array.from(
      { length: BANDS },
      (_, band): Sign => [WEIGHTS.toneBands / BANDS, byShareOf(colorsOf(bands.get(band)), 1.2, 2e-4)],
    ),
  ];
}

/**
 * Overexposure clips the light's strongest channel first. So the channels of the pale things are compared at the highest
 * rank at which none is clipped yet.
 */
function signOfPaleTones(sample: Sample, peaks: Float32Array): Sign {
  const floors = floorsOf(sample);
  const pale = [...peaks.keys()].filter((p) => floors[p] > PALE * peaks[p]);
  const channels = [0, 1, 2].map((channel) => Float32Array.from(pale, (p) => sample.pixels[3 * p + channel]));
  const rank = Math.min(...channels.map((values) => mean(values.map((value) => Number(value < 0.93)))));
  const color = channels.map((values) => quantilesOf(values)(0.99 * rank));
  return [WEIGHTS.paleTones, around(chromaOf(color), [0.12, 0.04])];
}

/** As much of a cast as can be removed without making the skin less like skin. Pale faces can pass for white. */
function sparingSkin(cast: number[], skin: number[]): number[] {
  const oddness = (share: number): number =>
    distanceSquared(chromaOf(skin).map((it, axis) => it - share * cast[axis]), SKIN.color, SKIN.spread);
  let share = 1;
  while (share > 0 && oddness(share) > Math.max(oddness(0), SKIN.oddest)) share -= 0.125;
  return cast.map((it) => share * it);
}

/** A clipped red or blue has lost the excess that white balance takes from it, and would turn walls and skies green. */
function sparingClipped([amber, magenta]: number[], sample: Sample, peaks: Float32Array): number[] {
  const cast = [amber, clamp(magenta, -IF_WASHED_OUT.tint, IF_WASHED_OUT.tint)];
  const clipped = [...peaks.keys()].filter((p) => peaks[p] > 0.96).map((p) => chromaAt(sample, p));
  const greenShare = (share: number): number => {
    const isGreen = (color: number[]): boolean =>
      share * cast[1] - color[1] > Math.abs(color[0] - share * cast[0]) / 2 + 0.05;
    return clipped.filter(isGreen).length / peaks.length;
  };
  let share = 1;
  while (share > 0 && greenShare(share) > greenShare(0) + IF_WASHED_OUT.green) share -= 0.125;
  return cast.map((it) => share * it);
}

/** `skin` is the mean colour of the faces, if there are any. */
export function estimateLight(sample: Sample, skin?: number[]): LightColor {
  const peaks = peaksOf(sample);
  const signs = signsOfGrey(sample, peaks);
  const isWashedOut = washedOutShare(sample) > WASHED_OUT;
  if (isWashedOut) signs.push(signOfPaleTones(sample, peaks));
  else if (mean(peaks.map((peak) => Number(peak > 0.98))) < TOO_CLIPPED) {
    // In most scenes something reflects nearly all of the red, something the green and something the blue.
    const channelPeak = (channel: number): number =>
      quantilesOf(peaks.map((_, p) => sample.pixels[3 * p + channel]))(0.999);
    signs.push([WEIGHTS.channelPeaks, around(chromaOf([0, 1, 2].map(channelPeak)), [0.08, 0.03])]);
  }
  if (skin) signs.push([WEIGHTS.skin, around(chromaOf(skin).map((it, axis) => it - SKIN.color[axis]), SKIN.spread)]);

  const odds = CASTS.map((cast, cell) =>
    Math.exp(
      signs.reduce(
        (sum, [weight, score]) => sum + weight * score(cell),
        -distanceSquared(cast, [0, 0], USUAL_CASTS) / 2,
      ),
    )
  );
  const total = odds.reduce((sum, it) => sum + it, 0);
  const expected = (valueOf: (cast: number[]) => number): number =>
    CASTS.reduce((sum, cast, cell) => sum + odds[cell] * valueOf(cast), 0) / total;
  const cast = [0, 1].map((axis) => expected((it) => it[axis]));
  const doubt = Math.sqrt(expected((it) => distanceSquared(it, cast, [1, 0.5])));
  const removable = isWashedOut ? sparingClipped(cast, sample, peaks) : cast;
  return { cast: skin ? sparingSkin(removable, skin) : removable, doubt };
}
