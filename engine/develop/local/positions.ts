import type { Point } from "../../image/orientation.ts";
import { allocate, kernels } from "../../kernels/kernels.ts";

/** Positions are exact at every this-many-th pixel, as the kernel `fillFromKnots` expects. */
export const RUN = 16;

/** Where each pixel of a row lies, from 0 to 1. */
export interface Positions {
  u: Float32Array;
  v: Float32Array;
}

/** Works out a row's positions from those of a few of its pixels, and only once for all masks. */
export function rowPositions(width: number, pointAt: (x: number, y: number) => Point): (y: number) => Positions {
  const knots = [0, 1].map(() => allocate(Math.ceil(width / RUN) + 1));
  const [u, v] = knots.map(() => allocate(width + RUN));
  let known = NaN;
  return (y) => {
    if (y === known) return { u, v };
    known = y;
    for (let knot = 0; knot < knots[0].length; knot++) {
      const point = pointAt(knot * RUN, y);
      knots[0][knot] = point[0];
      knots[1][knot] = point[1];
    }
    kernels.fillFromKnots(knots[0].byteOffset, width, u.byteOffset);
    kernels.fillFromKnots(knots[1].byteOffset, width, v.byteOffset);
    return { u, v };
  };
}
