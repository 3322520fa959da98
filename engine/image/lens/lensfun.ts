// Works out a correction from Lensfun's measurements of a lens, as Lensfun's manual describes.
import { byRadius, FULL_FRAME_RADIUS, type LensCorrection, polynomial } from "./correction.ts";
import { findLens, type LensfunLens, type LensQuery, type Measurement } from "./lensfun_database.ts";

/** For each kind of fisheye: how far from the centre it puts light from an angle, in focal lengths. */
const PROJECTIONS: Record<string, (angle: number) => number> = {
  fisheye: (angle) => angle,
  equisolid: (angle) => 2 * Math.sin(angle / 2),
  stereographic: (angle) => 2 * Math.tan(angle / 2),
  orthographic: Math.sin,
};

/**
 * The terms at a focal length, by Catmull-Rom's spline. Terms fall with the focal length, so it runs through their
 * products with it. `constants` are the indexes of those that do not.
 */
function termsAt(measurements: Measurement[], focal: number, constants: number[]): number[] {
  const sorted = measurements.toSorted((a, b) => a[0] - b[0]);
  const next = sorted.findIndex(([own]) => own > focal);
  if (next <= 0) return sorted.at(next)!.slice(1);
  const [before, start, end, after] = [-2, -1, 0, 1].map((offset) => sorted[next + offset]);
  const t = (focal - start[0]) / (end[0] - start[0]);
  return start.slice(1).map((_, i) => {
    const isConstant = constants.includes(i);
    const value = (it: Measurement): number => it[i + 1] * (isConstant ? 1 : it[0]);
    const rise = value(end) - value(start);
    const leaving = before ? (value(end) - value(before)) / 2 : rise;
    const arriving = after ? (value(after) - value(start)) / 2 : rise;
    const found = value(start) + rise * t * t * (3 - 2 * t) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
    return isConstant ? found : found / focal;
  });
}

/** Inverse distance weighting over focal length, aperture and distance. Nothing, if no measurement is near. */
function vignettingAt(measurements: Measurement[], focal: number, aperture: number): number[] | undefined {
  const focals = measurements.map(([own]) => own);
  const range = Math.max(...focals) - Math.min(...focals) || Infinity;
  // Files seldom give the subject's distance, so it is taken to be far.
  const distances = measurements.map(([f, a, d]) => Math.hypot((f - focal) / range, 4 / a - 4 / aperture, 0.1 / d));
  if (Math.min(...distances) > 1) return undefined;
  const weights = distances.map((distance) => Math.max(distance, 1e-4) ** -3.5);
  const total = weights.reduce((a, b) => a + b);
  return [3, 4, 5].map((term) => measurements.reduce((sum, it, i) => sum + it[term] * weights[i], 0) / total);
}

/** The picture's corner in Lensfun's unit for geometry, which is half the short side of the measured frame. */
const cornerOf = (lens: LensfunLens, crop: number): number => lens.crop / crop * Math.hypot(1, lens.aspect);

function distortionRatios(lens: LensfunLens, crop: number, focal: number): number[] {
  const terms = lens.distortion.length > 0 ? termsAt(lens.distortion, focal, [0]) : [1];
  const project = PROJECTIONS[lens.projection ?? ""];
  const widest = cornerOf(lens, crop);
  return byRadius((radius) => {
    const tangent = Math.max(1e-6, radius * FULL_FRAME_RADIUS / crop / focal);
    const ratio = project ? project(Math.atan(tangent)) / tangent : 1;
    // The polynomial was not measured past the corner.
    return ratio * polynomial(terms, Math.min(1.1, radius * ratio) * widest);
  });
}

/** Nothing, if the database does not know the lens. */
export function lensfunCorrection(
  shot: LensQuery & { focalLength?: number; aperture?: number },
): LensCorrection | undefined {
  const found = findLens(shot);
  if (!found) return undefined;
  const { entries, crop } = found;
  const focals = new Set(entries.flatMap((it) => it.distortion.map(([own]) => own)));
  const focal = shot.focalLength || (focals.size === 1 ? [...focals][0] : 0);
  if (!focal) return undefined;
  const bent = entries.find((it) => it.distortion.length > 0 || (it.projection ?? "") in PROJECTIONS);
  const fringed = entries.find((it) => it.aberration.length > 0);
  const shaded = entries.find((it) => it.vignetting.length > 0);
  const correction: LensCorrection = bent ? { distortion: { ratios: distortionRatios(bent, crop, focal) } } : {};
  if (fringed) {
    const terms = termsAt(fringed.aberration, focal, [0, 3]), corner = cornerOf(fringed, crop);
    correction.aberration = {
      ratios: [0, 3].map((at) => byRadius((radius) => polynomial(terms.slice(at, at + 3), radius * corner))),
    };
  }
  const light = shaded && shot.aperture && vignettingAt(shaded.vignetting, focal, shot.aperture);
  if (light) {
    const gainAt = (radius: number): number =>
      1 / polynomial([1, ...light], (Math.min(1, radius) * shaded.crop / crop) ** 2);
    correction.vignetting = { gains: byRadius(gainAt) };
  }
  return correction;
}
