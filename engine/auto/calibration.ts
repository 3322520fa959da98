import { clamp } from "../image/clamp.ts";
import { linearToSrgb, luminance } from "../image/color_spaces.ts";
import { IDENTITY, multiply, solveLinear } from "../image/matrix.ts";
import type { CameraProfile } from "../develop/camera_profile.ts";
import { spline } from "../develop/curves.ts";

/** The same pixels, in linear light, as we render them and as the camera did. */
export interface Pair {
  ours: number[];
  theirs: number[];
}

const CURVE_POINTS = 17;

export function neutralProfile(camera: string): CameraProfile {
  const curve = Array.from({ length: CURVE_POINTS }, (_, i) => i / (CURVE_POINTS - 1));
  return { version: 1, camera, matrix: [...IDENTITY], curve };
}

/** The mean difference, out of 255. */
export function meanError({ ours, theirs }: Pair): number {
  return 255 * ours.reduce((sum, value, i) => sum + Math.abs(linearToSrgb(value) - linearToSrgb(theirs[i])), 0) /
    ours.length;
}

const lightAt = (pixels: number[], i: number): number => luminance(pixels[i], pixels[i + 1], pixels[i + 2]);

/** Histogram matching: the curve that gives our tones the camera's distribution, which a slight misalignment does not disturb. */
function toneCorrection(pair: Pair): (tone: number) => number {
  const [ours, theirs] = [pair.ours, pair.theirs].map((pixels) =>
    Float32Array.from({ length: pixels.length / 3 }, (_, p) => linearToSrgb(lightAt(pixels, 3 * p))).sort()
  );
  const points = [[0, 0]];
  for (let share = 0.01; share < 1; share += 0.02) {
    const at = Math.floor(share * ours.length);
    if (ours[at] - points.at(-1)![0] > 0.06 && ours[at] < 0.94) points.push([ours[at], theirs[at]]);
  }
  return spline([...points, [1, 1]]);
}

/** Ridge regression for the white-preserving matrix that takes our colours to the camera's, at equal brightness. */
function colorCorrection({ ours, theirs }: Pair): number[] {
  return [0, 1, 2].flatMap((channel) => {
    const others = [(channel + 1) % 3, (channel + 2) % 3];
    // The ridge term keeps colours that the photos do not show from being changed.
    const rows = [[ours.length * 2e-4, 0, 0], [0, ours.length * 2e-4, 0]];
    for (let i = 0; i < ours.length; i += 3) {
      const [light, theirLight] = [lightAt(ours, i), lightAt(theirs, i)];
      if (Math.min(light, theirLight) < 0.01 || Math.max(...ours.slice(i, i + 3), ...theirs.slice(i, i + 3)) > 0.9) {
        continue;
      }
      const terms = others.map((other) => (ours[i + other] - ours[i + channel]) / light);
      terms.push(theirs[i + channel] / theirLight - ours[i + channel] / light);
      rows.forEach((row, r) => terms.forEach((term, c) => row[c] += Math.sqrt(light) * terms[r] * term));
    }
    const [first, second] = solveLinear(rows);
    return [0, 1, 2].map((column) => column === channel ? 1 - first - second : column === others[0] ? first : second);
  });
}

/** A better profile, from what is left over when photos are rendered with this one. */
export function refineProfile(profile: CameraProfile, pair: Pair): CameraProfile {
  const tone = toneCorrection(pair);
  const tidy = (value: number): number => Number(value.toFixed(5));
  // A gap in the photos' tones would leave a step in the curve, which shows in other photos as a band.
  const smooth = (curve: number[]): number[] =>
    curve.map((value, i) => i % (curve.length - 1) ? (curve[i - 1] + 2 * value + curve[i + 1]) / 4 : value);
  return {
    ...profile,
    matrix: multiply(colorCorrection(pair), profile.matrix).map(tidy),
    curve: smooth(smooth(profile.curve.map((value) => clamp(tone(value), 0, 1)))).map(tidy),
  };
}
