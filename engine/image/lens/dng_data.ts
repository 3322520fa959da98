// The lens corrections in a DNG: its warp and vignette opcodes, and the distortion that Adobe notes in its XMP.
import { clamp } from "../clamp.ts";
import { tagNumbers, type TiffDirectory } from "../header/tiff_directory.ts";
import type { Point } from "../orientation.ts";
import { doublesOf, type Opcode, OPCODES } from "../raw/opcodes.ts";
import {
  byRadius,
  type Distortion,
  type LensCorrection,
  polynomial,
  RADIUS_STEP,
  throughKnots,
  type Vignetting,
} from "./correction.ts";

const TAGS = { width: 256, height: 257, cropOrigin: 50719, cropSize: 50720, activeArea: 50829 };

/** An opcode's centre on the picture, and the picture's corner in the opcode's unit of radius. */
function placeOn(picture: TiffDirectory, [x, y]: number[]): { centre: Point; unit: number } {
  const [storedWidth, storedHeight] = [TAGS.width, TAGS.height].map((tag) => tagNumbers(picture, tag)[0]);
  const [top = 0, left = 0, bottom = storedHeight, right = storedWidth] = tagNumbers(picture, TAGS.activeArea);
  const [width, height] = [right - left, bottom - top];
  const [cropLeft = 0, cropTop = 0] = tagNumbers(picture, TAGS.cropOrigin);
  const [cropWidth = width, cropHeight = height] = tagNumbers(picture, TAGS.cropSize);
  const farthest = Math.hypot(Math.max(x, 1 - x) * width, Math.max(y, 1 - y) * height);
  return {
    centre: [(x * width - cropLeft) / cropWidth, (y * height - cropTop) / cropHeight],
    unit: Math.hypot(cropWidth, cropHeight) / 2 / farthest,
  };
}

function readWarp({ id, data }: Opcode, picture: TiffDirectory): LensCorrection {
  const isFisheye = id === OPCODES.warpFisheye;
  const [planes, count] = [data.getUint32(0), isFisheye ? 4 : 6];
  if (planes !== 1 && planes !== 3) throw new RangeError();
  const { centre, unit } = placeOn(picture, doublesOf(data, 4 + 8 * count * planes, 2));
  const terms = [0, 1, 2].map((plane) => doublesOf(data, 4 + 8 * count * (plane % planes), count));
  const [red, green, blue] = terms.map((own) =>
    byRadius((radius) => {
      // Beyond the furthest corner, the ratio stays as it is there.
      const r = clamp(radius * unit, 1e-6, 1);
      const angle = Math.atan(r);
      return isFisheye ? angle * polynomial(own, angle * angle) / r : polynomial(own.slice(0, 4), r * r);
    })
  );
  const [down = 0, across = 0] = terms[1].slice(4);
  const tangential: Point = [across * unit, down * unit];
  const remedy = { centre, byDefault: true };
  const bends = green.some((ratio) => ratio !== 1) || tangential.some(Boolean);
  const ratios = [red, blue].map((own) => own.map((ratio, i) => ratio / green[i]));
  return {
    ...(bends && { distortion: { ...remedy, ratios: green, tangential, isFramed: true } }),
    ...(ratios.flat().some((ratio) => ratio !== 1) && { aberration: { ...remedy, ratios } }),
  };
}

/** A vignette that is listed after a warp goes by the radius in the corrected picture, and ours by that in the file. */
function readVignette({ data }: Opcode, picture: TiffDirectory, after?: Distortion): Vignetting {
  const { centre, unit } = placeOn(picture, doublesOf(data, 40, 2));
  const terms = [1, ...doublesOf(data, 0, 5)];
  const gains = byRadius((radius) => polynomial(terms, Math.min(1, radius * unit) ** 2));
  if (!after) return { centre, byDefault: true, gains };
  const radiiInFile = after.ratios.map((ratio, step) => ratio * step * RADIUS_STEP);
  return { centre, byDefault: true, gains: byRadius(throughKnots(radiiInFile, gains)) };
}

/** Throws if an opcode is damaged. */
export function readLensOpcodes(opcodes: Opcode[], picture: TiffDirectory): LensCorrection {
  const warpAt = opcodes.findIndex(({ id }) => id === OPCODES.warpRectilinear || id === OPCODES.warpFisheye);
  const vignetteAt = opcodes.findIndex(({ id }) => id === OPCODES.fixVignetteRadial);
  const warp = warpAt < 0 ? {} : readWarp(opcodes[warpAt], picture);
  if (vignetteAt < 0) return warp;
  const earlier = warpAt < vignetteAt ? warp.distortion : undefined;
  return { ...warp, vignetting: readVignette(opcodes[vignetteAt], picture, earlier) };
}

/** `aux:LensDistortInfo`, which is four fractions. Adobe writes the camera's own correction there. */
export function readDistortInfo(text: string): Distortion {
  const terms = text.trim().split(/\s+/).map((fraction) => fraction.split("/").map(Number)).map(([a, b = 1]) => a / b);
  if (terms.length !== 4) throw new RangeError();
  return { ratios: byRadius((radius) => polynomial(terms, radius * radius)), isFramed: true, byDefault: true };
}
