// Brings a photo to the look of a reference, by what the two have in common.
import type { Darkroom, Sample } from "../develop/darkroom.ts";
import type { Picture } from "../develop/picture.ts";
import type { Rect } from "../develop/setting_values.ts";
import { sliderValue } from "../develop/settings.ts";
import { WorkerPool } from "../image/worker_pool.ts";
import { localMs } from "../metadata/capture_time.ts";
import type { Vision } from "../vision/vision.ts";
import type { AlignmentJobs } from "./alignment_worker.ts";
import { framingOnly, inCommonFrame, type PicturedPhoto } from "./common_frame.ts";
import { type CommonGround, sameDistribution, sameSkin, sameSurfaces, unblownShare } from "./common_ground.ts";
import type { Keypoints } from "./keypoints.ts";
import { luminancesOf, quantilesOf } from "./samples.ts";
import { FACES_SIZE, findSkin } from "./skin.ts";
import { type Correction, DETAIL_SIZE, SAMPLE_SIZE, type SliderMoves, solve, trialOf } from "./solver.ts";

/** A photo to match, or the reference. */
interface Frame extends PicturedPhoto {
  shot: { camera?: string; captured?: string; iso?: number; aperture?: number; shutterSpeed?: number };
}

/** The reference is larger, so that a close-up of a part of it is still found. */
const KEYPOINT_SIZES = { photo: 320, reference: 640 };

/** How far a match may move these. A photo that needs more is of another subject, and would only be spoilt. */
const REACHES = { "light.exposure": 5, "wb.tintShift": 60 };
/** The solver pays a small penalty for these, so that they move only when exposure and white balance will not do. */
const STYLE_REACHES: SliderMoves = { "light.contrast": 70, "color.saturation": 100 };
const STYLE_COST = 0.007 / 100;
/** Moves that nobody would see. If all are smaller, the photo matches already. */
const UNSEEN = { exposure: 0.06, others: 4 };
/** A gap that shows when the photos are side by side. A patch with a larger one is something that has moved. */
const VISIBLY_APART = 0.04;
/** Distributions that end up this close are of the same things. */
const SAME_DISTRIBUTION = 0.015;
/** A photo gets a warning if its unblown area is below this share of the reference's, and below the other is refused. */
const LEFT = { little: 0.8, tooLittle: 0.1 };
/** Darkened by more stops than this, large blown areas turn grey. */
const DARKEST_BLOWN = -1.5;
/** Light is taken to stay the same for this long. */
const SAME_LIGHT_MS = 10 * 60_000;

type Fit = Correction & { apart: number };

const workers = new WorkerPool<AlignmentJobs>(new URL("./alignment_worker.ts", import.meta.url), 2);

export class Matcher {
  #keypoints?: Promise<Keypoints>;
  #skin?: Promise<Rect[]>;

  constructor(readonly darkroom: Darkroom, readonly vision: Vision, readonly reference: Frame) {}

  /** Tries each kind of common ground, the surest first. With none, it changes nothing and says so. */
  async match(frame: Frame): Promise<Correction> {
    const { picture } = frame;
    const fit = await this.#bySurfaces(picture) ?? await this.#byDistribution(frame) ?? await this.#bySkin(picture) ??
      bySettings(frame, this.reference) ??
      { change: {}, warning: "it is too unlike the reference to be matched, and was left as it is." };
    const isSeen = ([id, move]: [string, number]): boolean =>
      Math.abs(move) >= UNSEEN[id === "light.exposure" ? "exposure" : "others"];
    return { change: Object.entries(fit.change).some(isSeen) ? fit.change : {}, warning: fit.warning };
  }

  async #bySurfaces(picture: Picture): Promise<Correction | undefined> {
    const theirs = this.#keypoints ??= this.#keypointsOf(this.reference.picture, KEYPOINT_SIZES.reference);
    const own = await this.#keypointsOf(framingOnly(picture), KEYPOINT_SIZES.photo);
    const alignment = await workers.run("align", own, await theirs);
    if (!alignment) return undefined;
    // Small samples lose contrast in their fine detail, so the reference is shrunk to the scale of the trials.
    const [small, whole] = [await this.#sample(framingOnly(picture)), await this.#sample(this.reference.picture)];
    const size = SAMPLE_SIZE * small.width / whole.width / Math.hypot(alignment.cos, alignment.sin);
    const reference = await this.#sample(this.reference.picture, Math.min(Math.round(size), KEYPOINT_SIZES.reference));
    const ground = sameSurfaces(await this.#sample(framingOnly(picture), DETAIL_SIZE), reference, alignment);
    return ground && this.#fit(picture, ground, STYLE_REACHES);
  }

  /** Unlike crops may each follow the subject, or show different parts of one scene. Both readings are tried. */
  async #byDistribution(frame: Frame): Promise<Correction | undefined> {
    const readings = [[frame.picture, this.reference.picture], inCommonFrame(frame, this.reference)];
    const outcomes = await Promise.allSettled(
      readings.filter((it) => it !== undefined).map(async ([picture, reference]) => {
        const ground = sameDistribution(await this.#sample(framingOnly(picture)), await this.#sample(reference));
        return this.#fit(picture, ground, {});
      }),
    );
    const fits = outcomes.flatMap((it) => it.status === "fulfilled" ? it.value : []).sort((a, b) => a.apart - b.apart);
    if (fits.length === 0) throw (outcomes[0] as PromiseRejectedResult).reason;
    return fits[0].apart < SAME_DISTRIBUTION ? fits[0] : undefined;
  }

  async #bySkin(picture: Picture): Promise<Correction | undefined> {
    const skinOf = async (it: Picture): Promise<Rect[]> => findSkin(this.vision, await this.#sample(it, FACES_SIZE));
    const theirs = await (this.#skin ??= skinOf(this.reference.picture));
    const own = theirs.length > 0 ? await skinOf(framingOnly(picture)) : [];
    if (own.length === 0) return undefined;
    const ground = sameSkin(own, await this.#sample(this.reference.picture, DETAIL_SIZE), theirs);
    const { change } = await this.#fit(picture, ground, {});
    return {
      change,
      warning: "it shares only faces with the reference, so its skin was matched. If they are other people, undo.",
    };
  }

  async #fit(picture: Picture, ground: CommonGround, styleReaches: SliderMoves): Promise<Fit> {
    const blownShare = 1 - unblownShare(await this.#sample(framingOnly(picture)));
    const blown = `${Math.round(100 * blownShare)}% of it is blown out`;
    if (ground.left < LEFT.tooLittle) throw new Error(`This photo cannot be matched: ${blown}. Edit it by eye.`);
    const trial = await trialOf(this.darkroom, picture);
    // A style fitted to the dark end alone would wash out the rest.
    const styles = ground.left < LEFT.little ? {} : styleReaches;
    const light = { ...trial.balanceReaches, ...REACHES };
    const rough = await solve(trial, light, ground.gaps);
    const weights = trustIn(ground.gaps(await trial(rough)));
    const cost = STYLE_COST * Math.sqrt(weights.length);
    const change = await solve(trial, { ...light, ...styles }, (sample, moved) => [
      ...ground.gaps(sample).map((gap, i) => gap * weights[i]),
      ...Object.keys(styles).map((id) => cost * moved[id]),
    ], rough);
    const apart = quantilesOf(Float32Array.from(ground.gaps(await trial(change)), Math.abs))(0.75);

    if (ground.left < LEFT.little) {
      const floor = Math.min(0, DARKEST_BLOWN - sliderValue(picture.settings, "light.exposure"));
      change["light.exposure"] = Math.max(floor, change["light.exposure"]);
      return { change, apart, warning: `${blown}, and no setting brings that back.` };
    }
    const isStrained = Object.entries(light).some(([id, reach]) => Math.abs(change[id]) === reach);
    if (apart < VISIBLY_APART && !isStrained) return { change, apart };
    return { change, apart, warning: "it is too unlike the reference to be matched closely. Look at it, or undo." };
  }

  async #keypointsOf(picture: Picture, size: number): Promise<Keypoints> {
    const sample = await this.#sample(picture, size);
    return workers.run("findKeypoints", { values: luminancesOf(sample), width: sample.width, height: sample.height });
  }

  #sample(picture: Picture, size = SAMPLE_SIZE): Promise<Sample> {
    return this.darkroom.sample(picture, { size });
  }
}

/** For each gap, how far to trust its patch (Cauchy's weights). Someone may have walked into it. */
function trustIn(gaps: number[]): number[] {
  return gaps.map((_, i) => {
    const patch = gaps.slice(i - i % 3, i - i % 3 + 3);
    return 1 / Math.hypot(1, Math.hypot(...patch) / VISIBLY_APART);
  });
}

/** Two frames from one camera, moments apart, had the same light. So their settings say how their exposures differ. */
function bySettings(frame: Frame, reference: Frame): Correction | undefined {
  const stopsOf = ({ shot: { iso, aperture, shutterSpeed }, photo }: Frame): number =>
    Math.log2(iso! * shutterSpeed! / aperture! ** 2) + sliderValue(photo.settings, "light.exposure");
  const [own, theirs] = [frame.shot, reference.shot];
  const isSameLight = own.camera && own.camera === theirs.camera && own.captured && theirs.captured &&
    Math.abs(localMs(own.captured) - localMs(theirs.captured)) <= SAME_LIGHT_MS;
  const stops = stopsOf(reference) - stopsOf(frame);
  if (!isSameLight || !(Math.abs(stops) <= 2)) return undefined;
  return {
    change: { "light.exposure": stops },
    warning:
      "it shares nothing visible with the reference, so only its exposure was matched, by the camera's settings.",
  };
}
