import { type Layout, locateRow } from "../layout.ts";
import type { RowStage } from "./row.ts";

/** Paints what lies outside the photo white. It comes last, so that no control tints it. */
export function marginStage(layout: Layout): RowStage | undefined {
  const { warp, window } = layout;
  if (!warp?.leavesMargin) return undefined;
  const positions = new Float64Array(2 * window.width);
  return ({ r, g, b, y }) => {
    locateRow(layout, window.left + 0.5, window.top + y + 0.5, 1, positions);
    for (let x = 0; x < window.width; x++) {
      const inside = Math.abs(positions[2 * x] - 0.5) < 0.5 && Math.abs(positions[2 * x + 1] - 0.5) < 0.5;
      if (!inside) r[x] = g[x] = b[x] = 1;
    }
  };
}
