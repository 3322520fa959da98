import type { Darkroom, Sample } from "../develop/darkroom.ts";
import type { Picture } from "../develop/picture.ts";
import { FRAMING_GROUPS, groupOf, sliderValue } from "../develop/settings.ts";
import { peaksOf } from "./corrections.ts";
import { inCommonFrame, type PicturedPhoto } from "./common_frame.ts";
import { type Correction, SAMPLE_SIZE, type SliderMoves, solve, trialOf } from "./solver.ts";

/** How far a match may move these. A photo that needs more is of another subject, and would only be spoilt. */
const REACHES = { "light.exposure": 5, "wb.tintShift": 60 };
/** The solver pays a small penalty for these, so that they move only when exposure and white balance will not do. */
const STYLE_REACHES: SliderMoves = { "light.contrast": 70, "color.saturation": 100 };
const STYLE_COST = 0.04 / 100;
/** Each quantile is the mean of the pixels between two of these shares, which is steadier than any one pixel. */
const QUANTILE_EDGES = [0.02, 0.15, 0.35, 0.55, 0.75, 0.92];

/** A pixel with a channel this bright, in linear light, is clipped or squeezed flat under its camera's shoulder. */
const BLOWN = 0.9;
/** A photo gets a warning if its unblown area is below this share of the reference's. */
const LITTLE_LEFT = 0.8;
/** Below this share it is refused. */
const TOO_LITTLE_LEFT = 0.1;
/** Darkened by more stops than this, large blown areas turn grey. */
const DARKEST_BLOWN = -1.5;
/** A difference between two looks that shows when the photos are side by side. */
const VISIBLY_APART = 0.04;

/** A correction, and how badly it explains the difference between two pictures. */
type Fit = Correction & { misfit: number };

const unblownShare = (peaks: Float32Array): number => peaks.filter((peak) => peak <= BLOWN).length / peaks.length;

/** The indexes of the darkest `share` of a picture's pixels. */
function darkest(peaks: Float32Array, share: number): Uint32Array {
  return Uint32Array.from(peaks.keys()).sort((a, b) => peaks[a] - peaks[b]).slice(0, Math.ceil(share * peaks.length));
}

/** What pictures must share to look alike: each channel's distribution over `chosen`, and how colourful those are. */
function colorStatistics({ pixels }: Sample, chosen: Uint32Array): number[] {
  const channels = [0, 1, 2].map((c) =>
    new Float32Array(chosen.length).map((_, i) => Math.sqrt(pixels[3 * chosen[i] + c]))
  );
  const mean = (values: Float32Array): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const [red, green, blue] = channels;
  const colorfulness = mean(red.map((r, i) => Math.max(r, green[i], blue[i]) - Math.min(r, green[i], blue[i])));
  const quantiles = channels.flatMap((values) => {
    values.sort();
    return QUANTILE_EDGES.slice(1).map((edge, i) =>
      mean(values.subarray(Math.floor(QUANTILE_EDGES[i] * values.length), Math.ceil(edge * values.length)))
    );
  });
  return [...quantiles, 2 * colorfulness];
}

/**
 * Brings a picture to the look of `model`. What is blown in the file says nothing of its light, so the rest is
 * compared with as large a share of the reference, from its dark end.
 */
async function fitLook(darkroom: Darkroom, picture: Picture, model: Picture): Promise<Fit> {
  const reference = await darkroom.sample(model, { size: SAMPLE_SIZE });
  const framing = Object.entries(picture.settings).filter(([key]) => FRAMING_GROUPS.includes(groupOf(key)));
  const peaks = peaksOf(
    await darkroom.sample({ ...picture, settings: Object.fromEntries(framing) }, { size: SAMPLE_SIZE }),
  );
  const [share, referencePeaks] = [unblownShare(peaks), peaksOf(reference)];
  const left = share && share / unblownShare(referencePeaks);
  const blown = `${Math.round(100 * (1 - share))}% of it is blown out`;
  if (left < TOO_LITTLE_LEFT) throw new Error(`This photo cannot be matched: ${blown}. Edit it by eye.`);

  const sound = darkest(peaks, share);
  const trial = await trialOf(darkroom, picture);
  // A style fitted to the dark end alone would wash out the rest.
  const styles = left < LITTLE_LEFT ? {} : STYLE_REACHES;
  const reaches = { ...trial.balanceReaches, ...REACHES, ...styles };
  const wanted = colorStatistics(reference, darkest(referencePeaks, share));
  const gaps = (sample: Sample): number[] => colorStatistics(sample, sound).map((value, i) => value - wanted[i]);
  const costs = (moved: SliderMoves): number[] => Object.keys(styles).map((id) => STYLE_COST * moved[id]);
  const change = await solve(trial, reaches, (sample, moved) => [...gaps(sample), ...costs(moved)]);
  const remaining = gaps(await trial(change));
  const misfit = Math.hypot(...remaining, ...costs(change));
  if (left < LITTLE_LEFT) {
    const floor = Math.min(0, DARKEST_BLOWN - sliderValue(picture.settings, "light.exposure"));
    change["light.exposure"] = Math.max(floor, change["light.exposure"]);
    return { change, misfit, warning: `${blown}, and no setting brings that back.` };
  }
  const apart = Math.hypot(...remaining) / Math.sqrt(wanted.length);
  const strained = Object.entries(reaches).some(([id, reach]) =>
    id !== "color.saturation" && Math.abs(change[id]) === reach
  );
  if (apart < VISIBLY_APART && !strained) return { change, misfit };
  return { change, misfit, warning: "it is too unlike the reference to be matched closely. Look at it, or undo." };
}

/**
 * Brings a photo to the look of `reference`. Unlike crops may each follow the subject, or show different parts of one
 * scene, which must not be taken for different light. So both readings are tried, and the one that fits better wins.
 */
export async function matchLook(darkroom: Darkroom, photo: PicturedPhoto, reference: PicturedPhoto): Promise<Fit> {
  const asShown = fitLook(darkroom, photo.picture, reference.picture);
  const common = inCommonFrame(photo, reference);
  if (!common) return asShown;
  const outcomes = await Promise.allSettled([asShown, fitLook(darkroom, ...common)]);
  const fits = outcomes.flatMap((it) => it.status === "fulfilled" ? it.value : []);
  return fits.sort((a, b) => a.misfit - b.misfit)[0] ?? asShown;
}
