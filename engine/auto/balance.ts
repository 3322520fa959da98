// White balance: automatic, or from a patch that should be grey.
import { chromaOf, meanColor } from "../develop/cast.ts";
import type { Sample } from "../develop/darkroom.ts";
import type { Rect } from "../develop/setting_values.ts";
import { estimateLight } from "./light_color.ts";
import { isMoody } from "./mood.ts";
import { chromaAt, mean, peaksOf, ramp } from "./samples.ts";
import { skinColor } from "./skin.ts";
import { type Correction, DETAIL_SIZE, solve, type Trial } from "./solver.ts";

/** On `chromaOf`'s scale. */
const VISIBLE_CAST = 0.08;
const NEARLY_GREY = 0.15;
const UNSURE =
  "it has no clear white, grey or skin, so its colour may be the scene's own, and was changed little or not " +
  "at all. To neutralize it, give develop.wb a point that should be grey.";
const MOODY = "its colour looks like the mood of dusk or a storm, and was kept. To neutralize it, give develop.wb a " +
  "point that should be grey.";

/** How large a cast must be for any of it to be removed, and for all of it. */
export interface Tolerance {
  cool: [from: number, to: number];
  warm: [from: number, to: number];
}

/** For someone who has asked for white balance. */
const STRICT: Tolerance = { cool: [0.07, 0.16], warm: [0.1, 0.22] };

/** The share of a picture, of what is neither blown nor black, that would be grey without this cast. */
function greyShare(sample: Sample, cast: number[]): number {
  return mean(
    peaksOf(sample).map((peak, p) => {
      const [amber, magenta] = chromaAt(sample, p);
      return Number(peak > 0.02 && peak < 0.95 && Math.hypot(amber - cast[0], 2.5 * (magenta - cast[1])) < NEARLY_GREY);
    }),
  );
}

/** The share of a picture that would be violet or pink without this cast. */
function violetShare(sample: Sample, cast: number[]): number {
  return mean(
    peaksOf(sample).map((peak, p) => {
      const [amber, magenta] = chromaAt(sample, p).map((it, axis) => it - cast[axis]);
      return Number(peak > 0.05 && magenta > 0.12 && amber < 2 * magenta);
    }),
  );
}

/** Moves the colour of the weighted pixels by `shift`. */
async function shiftColor(
  trial: Trial,
  shift: (present: number[]) => number[],
  weights?: Float32Array,
): Promise<Correction> {
  const colorOf = ({ pixels }: Sample): number[] => chromaOf(meanColor(pixels, weights));
  const wanted = shift(colorOf(await trial({})));
  const gap = (sample: Sample): number[] => colorOf(sample).map((it, axis) => it - wanted[axis]);
  const change = await solve(trial, trial.balanceReaches, gap);
  if (Math.hypot(...gap(await trial(change))) < VISIBLE_CAST) return { change };
  return {
    change,
    warning: "white balance could not make it neutral: the colour is too strong, or comes from an edit.",
  };
}

/** Removes the light's colour, as far as the picture's greys and skin show it. */
export async function autoWhiteBalance(trial: Trial, skin: Rect[], tolerance: Tolerance = STRICT): Promise<Correction> {
  const start = await trial({});
  if (isMoody(start, skin)) return { change: {}, warning: MOODY };
  const large = await trial({}, DETAIL_SIZE);
  const { cast, doubt } = estimateLight(large, skin.length > 0 ? skinColor(large, skin) : undefined);
  const size = Math.hypot(cast[0], 2 * cast[1]);
  const [from, to] = cast[0] > 0 ? tolerance.warm : tolerance.cool;
  const needed = ramp(size, from, to);
  // A sunset or a green leaf looks like a cast too, but taking it away would leave hardly anything grey.
  const [greyNow, greyAfter] = [greyShare(large, [0, 0]), greyShare(large, cast)];
  const revealsGrey = skin.length > 0 ? 1 : ramp(greyAfter, 0.004, 0.015) * ramp(greyAfter / (greyNow + 1e-4), 0.5, 1);
  // A low sun may pass for a white too, but making it one would turn its sky violet.
  const sparesSky = 1 - ramp(violetShare(large, cast) - violetShare(large, [0, 0]), 0.15, 0.3);
  const sure = revealsGrey * sparesSky * (1 - ramp(doubt / Math.max(size, 0.3), 0.75, 1.1));
  const warning = needed > 0.5 && sure < 0.5 ? UNSURE : undefined;
  if (needed * sure === 0) return { change: {}, warning };

  // The sliders are solved on what is nearest to grey, in tones that no curve has squeezed.
  const weights = peaksOf(start).map((peak, p) => {
    const [amber, magenta] = chromaAt(start, p);
    return peak > 0.8 ? 1e-6 : 1 / (1 + ((amber - cast[0]) / 0.3) ** 2 + ((magenta - cast[1]) / 0.12) ** 2);
  });
  const solved = await shiftColor(trial, (color) => color.map((it, axis) => it - needed * sure * cast[axis]), weights);
  return { change: solved.change, warning: warning ?? solved.warning };
}

/** Makes the whole of a small patch neutral. */
export async function neutralize(patch: Trial): Promise<Correction> {
  const peak = Math.max(...meanColor((await patch({})).pixels));
  if (peak > 0.97 || peak < 0.004) {
    throw new Error(`That point is ${peak > 0.5 ? "blown out" : "black"}, so it has no colour to go by. Pick a grey.`);
  }
  return shiftColor(patch, () => [0, 0]);
}
