// Measures noise and lateral chromatic aberration in small patches all over a picture.
import { solveLinear } from "../matrix.ts";
import type { Size } from "../orientation.ts";
import { type Raster, samplesOf } from "../raster.ts";
import { PEDESTAL, type SensorValues } from "./sensor_values.ts";

/** A patch has this many samples each way, at every second pixel. */
const SIDE = 20;
const PATCHES_ACROSS = 18;
/** Below this, in pixels at the corner, a fringe does not show. */
const VISIBLE_SHIFT = 0.2;
/** No lens is worse than this share of the radius. */
const MAX_SHIFT = 0.003;

/** Red or blue at every second pixel, with green at the same places, as square roots of light. */
interface Patch {
  color: Float32Array;
  green: Float32Array;
}

/** A picture that patches can be read from. */
interface PatchReader extends Size {
  /** `color` is 0 for red or 2 for blue. Returns false if the patch has blown pixels. */
  read(left: number, top: number, color: number, patch: Patch): boolean;
}

export function sensorPatches(values: SensorValues): PatchReader {
  const { width, height, pattern, blacks, scales, limits } = values;
  const samples = new Uint16Array(values.buffer);
  const greenBlack = pattern ? (blacks[pattern.indexOf(1)] + blacks[pattern.lastIndexOf(1)]) / 2 : 0;
  const read: PatchReader["read"] = (left, top, color, patch) => {
    const site = pattern?.indexOf(color) ?? 0;
    for (let i = 0; i < SIDE * SIDE; i++) {
      const at = (top + 2 * (i / SIDE | 0) + (site >> 1)) * width + left + 2 * (i % SIDE) + (site & 1);
      const own = (pattern ? samples[at] - blacks[site] : samples[3 * at + color]) * scales[color];
      const around = pattern
        ? (samples[at - 1] + samples[at + 1] + samples[at - width] + samples[at + width]) / 4
        : samples[3 * at + 1];
      const green = (around - greenBlack) * scales[1];
      if (own > 0.95 * limits[color] || green > 0.95 * limits[1]) return false;
      patch.color[i] = Math.sqrt(Math.max(0, own + PEDESTAL));
      patch.green[i] = Math.sqrt(Math.max(0, green + PEDESTAL));
    }
    return true;
  };
  return { width, height, read };
}

/** A finished picture's stored values are near enough to square roots. */
export function rasterPatches(raster: Raster): PatchReader {
  const { width, height } = raster;
  const [samples, top] = [samplesOf(raster), 2 ** raster.bits - 1];
  const read: PatchReader["read"] = (left, above, color, patch) => {
    for (let i = 0; i < SIDE * SIDE; i++) {
      const at = 3 * ((above + 2 * (i / SIDE | 0)) * width + left + 2 * (i % SIDE));
      patch.color[i] = samples[at + color] / top;
      patch.green[i] = samples[at + 1] / top;
    }
    return true;
  };
  return { width, height, read };
}

/** Calls `visit` for each unblown patch of a colour, with its centre in pixels from the picture's. */
function forEachPatch(
  picture: PatchReader,
  color: number,
  across: number,
  visit: (patch: Patch, x: number, y: number) => void,
): void {
  const [roomX, roomY] = [picture.width, picture.height].map((side) => side - 2 * SIDE - 6);
  if (Math.min(roomX, roomY) < 0) return;
  const patch = { color: new Float32Array(SIDE * SIDE), green: new Float32Array(SIDE * SIDE) };
  for (let i = 0; i < across * across; i++) {
    const left = 2 + 2 * Math.floor((i % across + 0.5) / across * roomX / 2);
    const top = 2 + 2 * Math.floor((Math.floor(i / across) + 0.5) / across * roomY / 2);
    if (picture.read(left, top, color, patch)) {
      visit(patch, left + SIDE - picture.width / 2, top + SIDE - picture.height / 2);
    }
  }
}

/** The standard deviation of colour noise, from the second differences of colour minus green in the calmer patches. */
export function measureNoise(picture: PatchReader): number {
  const noises = [0, 2].map((color) => {
    const spreads: number[] = [];
    forEachPatch(picture, color, 8, ({ color, green }) => {
      let sum = 0;
      for (let i = SIDE; i < SIDE * (SIDE - 1); i++) {
        sum += Math.abs(
          2 * (color[i] - green[i]) - color[i - SIDE] + green[i - SIDE] - color[i + SIDE] + green[i + SIDE],
        );
      }
      // A second difference has six times the variance, and a normal variable's mean size is 0.8 of its deviation.
      spreads.push(sum / (SIDE * (SIDE - 2)) / (0.8 * Math.sqrt(6)));
    });
    return spreads.sort((a, b) => a - b)[Math.floor(0.4 * spreads.length)] ?? 0;
  });
  return Math.hypot(...noises) / Math.SQRT2;
}

/** Blurs the inside of a patch by 1 2 1 both ways, which lets shifts of two pixels be measured. */
function soften(plane: Float32Array): void {
  for (const step of [1, SIDE]) {
    for (let i = 0; i < plane.length - 2 * step; i++) {
      plane[i] = (plane[i] + 2 * plane[i + step] + plane[i + 2 * step]) / 4;
    }
  }
}

/**
 * Lucas and Kanade's method along the radius: how many pixels further out a patch's colour lies than its green, and how
 * sure that is. Nothing, where the two do not show the same detail.
 */
function radialShift({ color, green }: Patch, x: number, y: number): { shift: number; weight: number } | undefined {
  soften(color);
  soften(green);
  const outX = x / Math.hypot(x, y) / 4, outY = y / Math.hypot(x, y) / 4;
  // Sums for the regression of colour on green and on green's slope.
  let n = 0, c = 0, g = 0, s = 0, cc = 0, gg = 0, ss = 0, cg = 0, cs = 0, gs = 0;
  for (let row = 1; row < SIDE - 3; row++) {
    for (let i = row * SIDE + 1; i < (row + 1) * SIDE - 3; i++) {
      const slope = outX * (green[i + 1] - green[i - 1]) + outY * (green[i + SIDE] - green[i - SIDE]);
      n++, c += color[i], g += green[i], s += slope;
      cc += color[i] * color[i], gg += green[i] * green[i], ss += slope * slope;
      cg += color[i] * green[i], cs += color[i] * slope, gs += green[i] * slope;
    }
  }
  cc -= c * c / n, gg -= g * g / n, ss -= s * s / n;
  cg -= c * g / n, cs -= c * s / n, gs -= g * s / n;
  const [gain, lean] = solveLinear([[gg, gs, cg], [gs, ss, cs]]);
  const unexplained = cc - gain * cg - lean * cs;
  if (!(gain > 0.5 && gain < 2 && unexplained < 0.15 * cc)) return undefined;
  // Neighbours are not independent, and no patch is surer than a tenth of a pixel.
  const variance = 8 * unexplained / n / (ss - gs * gs / gg) / gain ** 2 + 0.01;
  return variance > 0 ? { shift: -lean / gain, weight: 1 / variance } : undefined;
}

/** `[a, b]`, such that a colour lies at `1 + a + b * r^2` times green's radius, where r is 1 in the corner. */
function fitShifts(picture: PatchReader, color: number): number[] {
  const corner = Math.hypot(picture.width, picture.height) / 2;
  const found: { r: number; shift: number; weight: number }[] = [];
  forEachPatch(picture, color, PATCHES_ACROSS, (patch, x, y) => {
    const r = Math.hypot(x, y) / corner;
    const measured = r > 0.2 && radialShift(patch, x, y);
    if (measured) found.push({ r, ...measured });
  });
  if (found.length < 16) return [0, 0];
  let terms = [0, 0];
  for (const tolerance of [3, 1, 0.5, 0.4]) {
    // Iteratively reweighted least squares. The ridge on the second term keeps the corners from running away.
    const rows = [[10, 0, 0], [0, 30, 0]];
    for (const { r, shift, weight } of found) {
      const miss = shift - terms[0] * r - terms[1] * r ** 3;
      const factors = [r, r ** 3, shift];
      rows.forEach((row, i) =>
        factors.forEach((factor, j) => row[j] += weight * factors[i] * factor / (1 + (miss / tolerance) ** 2))
      );
    }
    terms = solveLinear(rows);
  }
  const largest = Math.max(Math.abs(terms[0] + terms[1]), Math.abs(0.6 * terms[0] + 0.216 * terms[1]));
  return largest > VISIBLE_SHIFT && largest < MAX_SHIFT * corner ? terms.map((term) => term / corner) : [0, 0];
}

/** The terms of `fitShifts` for red and for blue. Nothing, if no fringe would show. */
export function measureLateralAberration(picture: PatchReader): number[][] | undefined {
  const terms = [0, 2].map((color) => fitShifts(picture, color));
  return terms.flat().some(Boolean) ? terms : undefined;
}
