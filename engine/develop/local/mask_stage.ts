import { allocate, kernels } from "../../kernels/kernels.ts";
import type { Curve } from "../curves.ts";
import { locate } from "../layout.ts";
import { throughLens } from "../lens_warp.ts";
import type { Mask } from "../masks.ts";
import type { Scene } from "../scene.ts";
import { addressOf, newRow, type Row, type RowStage } from "../stages/row.ts";
import { type Locator, maskWeights, rowPositions } from "./weights.ts";

/** Red in working colour, and how much of it is laid over the picture. */
const OVERLAY = { r: 0.53, g: 0.1, b: 0.02, opacity: 0.7 };

/** The stages of one scene's masks. */
export class MaskStages {
  readonly #locate: Locator;
  readonly #copy: Row;
  /** The weights of the mask that the scene shows, for the row in hand. */
  readonly #shown: Float32Array;

  constructor(readonly scene: Scene) {
    const { layout } = scene;
    const { left, top, width } = layout.window;
    const inPhoto = (x: number, y: number): [number, number] => locate(layout, left + x + 0.5, top + y + 0.5);
    const lens = layout.lens && throughLens(layout.lens, 1);
    const photoRows = rowPositions(width, inPhoto);
    const sourceRows = lens ? rowPositions(width, (x, y) => lens(inPhoto(x, y))) : photoRows;
    this.#locate = (y, inSource) => inSource ? sourceRows(y) : photoRows(y);
    this.#copy = newRow(width);
    this.#shown = allocate(width).fill(0);
  }

  /**
   * Runs `stages` on a copy of the columns that the mask touches, and blends the copy back by the mask's weight. `shown`
   * is the tone curve that the row has still to go through.
   */
  adjusting(mask: Mask, stages: RowStage[], shown: Curve): RowStage | undefined {
    const { layout: { window: { width }, photo }, layers, overlay } = this.scene;
    const isShown = overlay?.mask === mask.id;
    if (!layers?.[mask.id] || (stages.length === 0 && !isShown)) return undefined;
    const weightsOf = maskWeights(layers[mask.id], mask.invert ?? false, { width, photo, locate: this.#locate, shown });
    const copy = this.#copy;
    return (row) => {
      const weights = weightsOf(row);
      if (isShown) this.#shown.set(weights);
      // What lies past the row's end is left over from other work.
      new Float32Array(weights.buffer, addressOf(weights, width), 3).fill(0);
      const from = kernels.firstWeighted(weights.byteOffset, width);
      if (from >= width) return;
      const to = Math.min(width, kernels.afterWeighted(weights.byteOffset, width));
      Object.assign(copy, { y: row.y, level: row.level, start: row.start, from, to });
      for (const plane of ["r", "g", "b"] as const) copy[plane].set(row[plane].subarray(from, to), from);
      for (const stage of stages) stage(copy);
      for (const plane of ["r", "g", "b"] as const) {
        kernels.blendPlane(
          addressOf(row[plane], from),
          addressOf(copy[plane], from),
          addressOf(weights, from),
          to - from,
        );
      }
    };
  }

  /** Shows the scene's chosen mask: in red over the picture, or alone, with its weight as the light. It comes last. */
  overlay(): RowStage | undefined {
    const { overlay } = this.scene;
    if (!overlay) return undefined;
    const weights = this.#shown;
    return (row) => {
      for (const name of ["r", "g", "b"] as const) {
        const plane = row[name];
        if (overlay.alone) plane.set(weights);
        else {for (let x = 0; x < weights.length; x++) {
            plane[x] += OVERLAY.opacity * weights[x] * (OVERLAY[name] - plane[x]);
          }}
      }
    };
  }
}
