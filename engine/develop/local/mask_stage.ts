import { isIdentity, type Matrix } from "../../image/matrix.ts";
import { allocate, kernels, upload } from "../../kernels/kernels.ts";
import type { Curve } from "../curves.ts";
import { locate } from "../layout.ts";
import { throughLens } from "../lens_warp.ts";
import type { Mask } from "../masks.ts";
import type { Scene } from "../scene.ts";
import { addressOf, newRow, pixelsOf, type Row, type RowStage } from "../stages/row.ts";
import { rowPositions } from "./positions.ts";
import { type Locator, maskWeights } from "./weights.ts";

/** Red in working colour, and how much of it is laid over the picture. */
const OVERLAY = { r: 0.53, g: 0.1, b: 0.02, opacity: 0.7 };

/** Skipping fewer pixels than this costs more than it saves. */
const SHORTEST_GAP = 48;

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
   * Copies each span that the mask touches through `matrix`, runs `stages` on the copy, and blends that back by the
   * mask's weight. `shown` is the tone curve that the row has still to go through.
   */
  adjusting(mask: Mask, matrix: Matrix, stages: RowStage[], shown: Curve): RowStage | undefined {
    const { layout: { window: { width }, photo }, layers, overlay } = this.scene;
    const isShown = overlay?.mask === mask.id;
    if (!layers?.[mask.id] || (isIdentity(matrix) && stages.length === 0 && !isShown)) return undefined;
    const weightsOf = maskWeights(layers[mask.id], mask.invert ?? false, { width, photo, locate: this.#locate, shown });
    const terms = upload(matrix);
    const copy = this.#copy;
    const adjustSpan = (row: Row, weights: number): void => {
      const [r, g, b, count] = pixelsOf(copy);
      const red = addressOf(row.r, copy.from), green = addressOf(row.g, copy.from), blue = addressOf(row.b, copy.from);
      kernels.mixChannels(r, g, b, count, terms, red, green, blue);
      for (const stage of stages) stage(copy);
      kernels.blendPlane(red, r, weights, count);
      kernels.blendPlane(green, g, weights, count);
      kernels.blendPlane(blue, b, weights, count);
    };
    return (row) => {
      const weights = weightsOf(row);
      if (isShown) this.#shown.set(weights);
      // What lies past the row's end is left over from other work.
      kernels.fillPlane(addressOf(weights, width), 3, 0);
      copy.y = row.y;
      copy.level = row.level;
      copy.start = row.start;
      copy.from = kernels.spanStart(weights.byteOffset, 0, width);
      while (copy.from < width) {
        copy.to = kernels.spanEnd(weights.byteOffset, copy.from, width, SHORTEST_GAP);
        adjustSpan(row, addressOf(weights, copy.from));
        copy.from = kernels.spanStart(weights.byteOffset, copy.to, width);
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
        for (let x = 0; x < weights.length; x++) {
          plane[x] = overlay.alone ? weights[x] : plane[x] + OVERLAY.opacity * weights[x] * (OVERLAY[name] - plane[x]);
        }
      }
    };
  }
}
