import type { Curve } from "../curves.ts";
import { type Layout, locateRow } from "../layout.ts";
import { isContentShape, type Mask, type Shape } from "../masks.ts";
import { coverageOf } from "./mask_shapes.ts";
import { newRow, type RowStage } from "./row.ts";

const PLANES = ["r", "g", "b"] as const;

function combine(weights: Float64Array, cover: Float64Array, op: Shape["op"], invert = false): void {
  const offset = invert ? 1 : 0, sign = invert ? -1 : 1;
  if (op === "intersect") { for (let x = 0; x < cover.length; x++) weights[x] *= offset + sign * cover[x]; }
  else if (op === "subtract") { for (let x = 0; x < cover.length; x++) weights[x] *= 1 - offset - sign * cover[x]; }
  else for (let x = 0; x < cover.length; x++) weights[x] += (1 - weights[x]) * (offset + sign * cover[x]);
}

function blend(plane: Float32Array, adjusted: Float32Array, weights: Float64Array, from: number, to: number): void {
  for (let x = from; x < to; x++) plane[x] += weights[x] * (adjusted[x] - plane[x]);
}

/**
 * Runs `stages` on a copy of the columns that the mask touches, and blends the copy back by the mask's weight.
 * `shown` is the tone curve that the row has still to go through, which a luminance range allows for.
 */
export function maskStage(
  { shapes, invert }: Mask,
  layout: Layout,
  stages: RowStage[],
  shown: Curve,
): RowStage | undefined {
  if (stages.length === 0 || shapes.some(isContentShape)) return undefined;
  const { width, left, top } = layout.window;
  const coverages = shapes.map((shape) => coverageOf(shape, layout.photo, shown));
  const [positions, weights, cover] = [2 * width, width, width].map((length) => new Float64Array(length));
  const copy = newRow(width);
  return (row) => {
    locateRow(layout, left + 0.5, top + row.y + 0.5, 1, positions);
    // A first shape that subtracts or intersects does so with the whole photo.
    weights.fill((shapes[0].op ?? "add") === "add" ? 0 : 1);
    shapes.forEach((shape, i) => {
      coverages[i](positions, row, cover);
      combine(weights, cover, shape.op, shape.invert);
    });
    if (invert) { for (let x = 0; x < width; x++) weights[x] = 1 - weights[x]; }
    let [from, to] = [0, width];
    while (from < to && weights[from] < 1e-6) from++;
    while (to > from && weights[to - 1] < 1e-6) to--;
    if (from === to) return;
    Object.assign(copy, row, { from, to, r: copy.r, g: copy.g, b: copy.b });
    for (const plane of PLANES) copy[plane].set(row[plane].subarray(from, to), from);
    for (const stage of stages) stage(copy);
    for (const plane of PLANES) blend(row[plane], copy[plane], weights, from, to);
  };
}
