// Automatic tone. Each slider has a band of pictures that it leaves alone, so a sound photo gets little or nothing.
// Tones are on sRGB's scale, from 0 to 1.
import type { Sample } from "../develop/darkroom.ts";
import type { Rect } from "../develop/setting_values.ts";
import { clamp } from "../image/clamp.ts";
import { linearToSrgb, luminance, srgbToLinear } from "../image/color_spaces.ts";
import { autoWhiteBalance, type Tolerance } from "./balance.ts";
import { isMoody } from "./mood.ts";
import {
  colorIn,
  floorsOf,
  luminancesOf,
  mean,
  peaksOf,
  quantilesOf,
  ramp,
  tonesOf,
  washedOutShare,
} from "./samples.ts";
import { type Correction, DETAIL_SIZE, type SliderMoves, solve, type Trial } from "./solver.ts";

/** Warm light is usually what the photographer came for, so it takes more of it to count as a fault. */
const LENIENT: Tolerance = { cool: [0.12, 0.25], warm: [0.2, 0.38] };
/** Where the brightest things in a finished photo lie. */
const WHITE = 0.97;
/** Exposure never takes the middle tone higher than this, and an overexposed one comes back to the other. */
const MIDDLE = { highest: 0.62, usual: 0.47 };
/** The brighter part of well exposed skin, from the darkest complexion to the lightest. Auto brightens it to fair. */
const SKIN = { darkest: 0.42, fair: 0.7, lightest: 0.84 };
const MOST_STOPS = { up: 2.5, down: 1, moody: 0.2, atNight: 0.7 };

const stopsFrom = (tone: number, wanted: number): number =>
  Math.log2(srgbToLinear(wanted) / Math.max(srgbToLinear(tone), 1e-4));

/** The brightest channel of nearly the brightest pixel. Luminance would take a vivid red for a dark tone. */
const peakOf = (sample: Sample): number => linearToSrgb(quantilesOf(peaksOf(sample))(0.998));
const clippedShare = (sample: Sample): number => mean(peaksOf(sample).map((peak) => Number(peak > 0.96)));
const whiteShare = (sample: Sample): number => mean(floorsOf(sample).map((floor) => Number(floor > 0.9)));

function skinTone(sample: Sample, skin: Rect[]): number {
  return linearToSrgb(
    Math.max(...skin.map((patch) => luminance(...colorIn(sample, patch) as [number, number, number]))),
  );
}

/** By how many stops the picture is overexposed. One that is bright throughout and not clipped is meant to be. */
function excessStops(sample: Sample): number {
  const tone = tonesOf(sample);
  const [clipped, washedOut] = [clippedShare(sample), washedOutShare(sample)];
  const isBright = ramp(clipped, 0.05, 0.12) * ramp(tone(0.5), 0.5, 0.6) * ramp(tone(0.2), 0.3, 0.45);
  const byTones = isBright * Math.min(-stopsFrom(tone(0.5), MIDDLE.usual), 0.7 + 3 * whiteShare(sample));
  const byColors = 0.65 * ramp(washedOut, 0.025, 0.06) + 0.2 * ramp(washedOut, 0.08, 0.3);
  // Where nearly all is clipped, darkening only shows the false colours.
  return Math.max(byTones, byColors) * (1 - 0.7 * ramp(clipped, 0.6, 0.9));
}

/** How many stops the picture asks for. `asShot` is from before its white balance, which hides what was clipped. */
function wantedStops(sample: Sample, asShot: Sample, skin: Rect[]): number {
  const tone = tonesOf(sample);
  // Unused highlights are the surest sign of underexposure. Unlike the mean, they do not mistake snow for grey.
  const headroom = stopsFrom(peakOf(sample), WHITE);
  // Snow and sand have no dark tones, and look dull with even a little room left.
  const isPale = tone(0.05) > 0.7 * tone(0.5);
  const room = isPale ? headroom : Math.min(headroom, Math.max(0, stopsFrom(tone(0.5), MIDDLE.highest)));
  let stops = room * (isPale ? ramp(headroom, 0.15, 0.3) : ramp(headroom, 0.28, 0.5));
  const excess = excessStops(asShot);
  if (excess > 0) stops = -excess;
  if (skin.length > 0) {
    const face = skinTone(sample, skin);
    // A backlit face is worth some highlights. How dark its skin really is cannot be known, so this is gentle.
    const forFace = Math.min(stopsFrom(face, SKIN.darkest), headroom + 0.8);
    stops = Math.min(Math.max(stops, forFace), Math.max(0, stopsFrom(face, SKIN.fair)), stopsFrom(face, SKIN.lightest));
    if (stops < 0 && excess === 0 && face < SKIN.lightest + 0.03) stops = 0;
  }
  return clamp(stops, -MOST_STOPS.down, MOST_STOPS.up);
}

/** Adobe's Exposure has a shoulder, so the slider is solved for the same change in the middle tones. */
async function exposureFor(trial: Trial, start: SliderMoves, stops: number): Promise<SliderMoves> {
  const middleOf = (sample: Sample): number => Math.log2(quantilesOf(luminancesOf(sample))(0.5) + 0.002);
  const before = await trial(start);
  const light = quantilesOf(luminancesOf(before))(0.5);
  if (light < 0.01 || light * 2 ** stops > 0.6) return { ...start, "light.exposure": stops };
  const wanted = Math.log2(light * 2 ** stops + 0.002);
  const solved = await solve(trial, { "light.exposure": 5 }, (sample) => [middleOf(sample) - wanted], start);
  return { ...start, "light.exposure": clamp(solved["light.exposure"], stops - 0.3, stops + 0.3) };
}

/** The other tone sliders, for the picture at its new exposure. `before` is the picture as it came. */
function tonalRange(before: Sample, sample: Sample, skin: Rect[], raw: boolean): SliderMoves {
  const tone = tonesOf(sample);
  const isHighKey = tone(0.25) > 0.65;
  const lostHighlights = clippedShare(sample) - clippedShare(before);
  // A raw has more behind its white. A JPEG's clipped sky would only turn grey.
  const recoverable = raw ? ramp(tone(0.96), 0.88, 0.98) : 0;
  // Much of the picture is dark and yet not black, as in a street against the sky.
  const inShade = ramp(tone(0.7), 0.5, 0.3) * ramp(tone(0.25), 0.04, 0.1) * ramp(tone(0.97), 0.5, 0.8);
  const darkFace = skin.length > 0 ? ramp(skinTone(sample, skin), SKIN.darkest, 0.25) : 0;
  const haze = isHighKey ? 0 : ramp(tone(0.005), 0.17, 0.35) * (1 - colorfulness(sample));
  return {
    "light.highlights": -32 * Math.max(ramp(lostHighlights, 0.005, 0.06), recoverable),
    "light.shadows": 45 * (skin.length > 0 ? darkFace : inShade),
    "light.whites": isHighKey ? 0 : 25 * ramp(peakOf(sample), 0.86, 0.7),
    "light.blacks": -70 * haze,
    "light.contrast": isHighKey ? 0 : 25 * haze * ramp(tone(0.95) - tone(0.05), 0.65, 0.4),
    "effects.dehaze": 18 * haze,
  };
}

/** From 0 to 1. Haze is pale, and a vivid picture without blacks is not hazy. */
function colorfulness(sample: Sample): number {
  return ramp(linearToSrgb(quantilesOf(floorsOf(sample))(0.02)), 0.2, 0.08);
}

/** Corrects a plain colour cast, the exposure and the tonal range. */
export async function autoTone(trial: Trial, skin: Rect[], atNight: boolean): Promise<Correction> {
  const before = await trial({});
  const moody = isMoody(before, skin);
  const balance = await autoWhiteBalance(trial, skin, LENIENT);
  const balanced = await trial(balance.change, DETAIL_SIZE);
  const most = moody ? MOST_STOPS.moody : atNight && skin.length === 0 ? MOST_STOPS.atNight : Infinity;
  const stops = Math.min(wantedStops(balanced, await trial({}, DETAIL_SIZE), skin), most);
  const change = Math.abs(stops) < 0.1 ? balance.change : await exposureFor(trial, balance.change, stops);
  if (moody) return { change, warning: balance.warning };
  const range = tonalRange(before, await trial(change), skin, trial.raw);
  const noticeable = Object.entries(range).filter(([, move]) => Math.abs(move) >= 4);
  return { change: { ...change, ...Object.fromEntries(noticeable) }, warning: balance.warning };
}
