// What two frames have in common, as numbers that should be equal once they look alike.
import type { Sample } from "../develop/darkroom.ts";
import type { Rect } from "../develop/setting_values.ts";
import { aligned, type Alignment } from "./alignment.ts";
import { colorIn, mean, peaksOf } from "./samples.ts";
import { skinColor } from "./skin.ts";

export interface CommonGround {
  /** How far a rendering of the photo is from the reference. The numbers come in threes: red, green and blue. */
  gaps(sample: Sample): number[];
  /** How much of it is not blown out in the photo, as a share of what is not in the reference. */
  left: number;
}

/** A pixel with a channel this bright, in linear light, is clipped or squeezed flat under its camera's shoulder. */
const BLOWN = 0.9;
const PATCHES_ACROSS = 16;
/** Each quantile is the mean of the pixels between two of these shares, which is steadier than any one pixel. */
const QUANTILE_EDGES = [0.02, 0.15, 0.35, 0.55, 0.75, 0.92];

export function unblownShare(sample: Sample): number {
  return mean(peaksOf(sample).map((peak) => Number(peak <= BLOWN)));
}

/** A picture that is 1 where this one is blown out. */
function blownParts(sample: Sample): Sample {
  const peaks = peaksOf(sample);
  return { ...sample, pixels: sample.pixels.map((_, at) => Number(peaks[Math.floor(at / 3)] > BLOWN)) };
}

/** Square roots are near to how different two tones look. */
const gapsBetween = (color: number[], wanted: number[]): number[] =>
  color.map((it, c) => Math.sqrt(it) - Math.sqrt(wanted[c]));

/**
 * The same surfaces in both, in a grid of patches over the part that they share. `unedited` is the photo's file, since
 * what is blown there says nothing of its light.
 */
export function sameSurfaces(unedited: Sample, reference: Sample, alignment: Alignment): CommonGround | undefined {
  const zoom = Math.hypot(alignment.cos, alignment.sin);
  const side = 1 / PATCHES_ACROSS / Math.max(1, zoom);
  const squareAt = (
    { width, height }: Sample,
    [x, y]: number[],
    half: number,
  ): Rect => [x - half, (y - half) * width / height, x + half, (y + half) * width / height];
  const isInside = (rect: Rect): boolean => rect.every((edge) => edge >= -0.001 && edge <= 1.001);
  const patches: { own: Rect; theirs: Rect }[] = [];
  for (let y = side / 2; y < unedited.height / unedited.width; y += side) {
    for (let x = side / 2; x < 1; x += side) {
      const [own, theirs] = [
        squareAt(unedited, [x, y], side / 2),
        squareAt(reference, aligned(alignment, [x, y]), zoom * side / 2),
      ];
      if (isInside(own) && isInside(theirs)) patches.push({ own, theirs });
    }
  }
  const [ownBlown, theirsBlown] = [unedited, reference].map(blownParts);
  const usable = patches.filter(({ own }) => colorIn(ownBlown, own)[0] < 0.1)
    .map(({ own, theirs }) => ({ own, wanted: colorIn(reference, theirs) }));
  const sound = patches.filter(({ theirs }) => colorIn(theirsBlown, theirs)[0] < 0.1);
  if (usable.length < 12) return undefined;
  const gaps = (sample: Sample): number[] =>
    usable.flatMap(({ own, wanted }) => gapsBetween(colorIn(sample, own), wanted));
  return { gaps, left: usable.length / sound.length };
}

export function sameSkin(skin: Rect[], reference: Sample, referenceSkin: Rect[]): CommonGround {
  const wanted = skinColor(reference, referenceSkin);
  return { gaps: (sample) => gapsBetween(skinColor(sample, skin), wanted), left: 1 };
}

/**
 * Each channel's distribution, which is common ground only if the frames show much the same things. What is not blown in
 * the photo is compared with as large a share of the reference, from its dark end.
 */
export function sameDistribution(unedited: Sample, reference: Sample): CommonGround {
  const share = unblownShare(unedited);
  const darkest = (sample: Sample): Uint32Array => {
    const peaks = peaksOf(sample);
    return Uint32Array.from(peaks.keys()).sort((a, b) => peaks[a] - peaks[b]).slice(0, Math.ceil(share * peaks.length));
  };
  const quantiles = ({ pixels }: Sample, chosen: Uint32Array): number[] => {
    const channels = [0, 1, 2].map((c) => Float32Array.from(chosen, (p) => Math.sqrt(pixels[3 * p + c])).sort());
    return QUANTILE_EDGES.slice(1).flatMap((edge, i) =>
      channels.map((values) =>
        mean(values.subarray(Math.floor(QUANTILE_EDGES[i] * values.length), Math.ceil(edge * values.length)))
      )
    );
  };
  const [chosen, wanted] = [darkest(unedited), quantiles(reference, darkest(reference))];
  const gaps = (sample: Sample): number[] => quantiles(sample, chosen).map((value, i) => value - wanted[i]);
  return { gaps, left: share && share / unblownShare(reference) };
}
