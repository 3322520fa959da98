import { RADIUS_STEP, valueAt } from "../../image/lens/correction.ts";
import { allocate, kernels } from "../../kernels/kernels.ts";
import { locate } from "../layout.ts";
import { throughLens } from "../lens_warp.ts";
import type { Scene } from "../scene.ts";
import { sliderValue } from "../settings.ts";
import { amplify, type RowStage } from "./row.ts";

/** The gain is exact on a grid with so many cells along the photo, and linear between. */
const CELLS = 128;

/** The manual slider's gain, by the square of a radius that is 1 in the corner. */
function manualGain(amount: number, squared: number): number {
  const falloff = (1 + 0.8 * Math.abs(amount) / 100 * squared * (0.4 + 0.6 * squared)) ** 2;
  return amount > 0 ? falloff : 1 / falloff;
}

/** Corrects a lens's fall-off, by its profile and by the manual slider. Both follow the uncropped photo. */
export function lensShadingStage({ settings, layout, vignetting }: Scene): RowStage | undefined {
  const amount = sliderValue(settings, "optics.vignetting");
  if (!amount && !vignetting) return undefined;
  const { window, photo, lens } = layout;
  const corner = Math.hypot(photo.width, photo.height) / 2;
  const radiusOf = ([x, y]: number[], [centreX, centreY] = [0.5, 0.5]): number =>
    Math.hypot((x - centreX) * photo.width, (y - centreY) * photo.height) / corner;
  const inFile = lens && throughLens(lens, 1);
  const gainAt = (x: number, y: number): number => {
    const point = locate(layout, window.left + x + 0.5, window.top + y + 0.5);
    const profiled = vignetting
      ? valueAt(vignetting.gains, radiusOf(inFile?.(point) ?? point, vignetting.centre) / RADIUS_STEP)
      : 1;
    return profiled * manualGain(amount, Math.min(1, radiusOf(point) ** 2));
  };

  const cell = Math.ceil(layout.longEdge / CELLS);
  const lines = [0, 1].map(() => ({ index: -1, gains: allocate(window.width + cell) }));
  const lineAt = (index: number): number => {
    const line = lines[index % 2];
    for (let left = 0, start = gainAt(0, index * cell); line.index !== index && left < window.width; left += cell) {
      const end = gainAt(left + cell, index * cell);
      for (let x = 0; x < cell; x++) line.gains[left + x] = start + (end - start) * x / cell;
      start = end;
    }
    line.index = index;
    return line.gains.byteOffset;
  };
  const gains = allocate(window.width);
  return (row) => {
    const above = Math.floor(row.y / cell);
    kernels.mixLists(lineAt(above), lineAt(above + 1), window.width, row.y / cell - above, gains.byteOffset);
    amplify(row, gains);
  };
}
