import type { Size } from "./orientation.ts";
import { bilinearTaps } from "./plane.ts";

/** A grid whose cells each hold `channels` weighted sums, followed by their total weight. */
export interface WeightedGrid extends Size {
  channels: number;
  sums: Float32Array;
}

export function newGrid({ width, height }: Size, channels: number): WeightedGrid {
  return { width, height, channels, sums: new Float32Array(width * height * (channels + 1)) };
}

/**
 * Push-pull interpolation (Gortler and others, 1996). Turns each cell's sums into means, and fills the cells that have
 * less than `enough` weight from those around them, however far away.
 */
export function fillGaps(grid: WeightedGrid, enough: number): void {
  const { width, height, channels, sums } = grid;
  const stride = channels + 1;
  const coarse = newGrid({ width: width + 1 >> 1, height: height + 1 >> 1 }, channels);
  if (width * height > 1) {
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const to = ((y >> 1) * coarse.width + (x >> 1)) * stride;
        for (let channel = 0; channel < stride; channel++) coarse.sums[to + channel] += sums[at++];
      }
    }
    fillGaps(coarse, enough);
  }
  const columns = bilinearTaps(coarse.width, width), rows = bilinearTaps(coarse.height, height);
  const means = coarse.sums;
  for (let y = 0, at = 0; y < height; y++) {
    const above = rows.before[y] * coarse.width, below = rows.after[y] * coarse.width, down = rows.share[y];
    for (let x = 0; x < width; x++, at += stride) {
      const weight = sums[at + channels];
      const lacking = enough - weight;
      if (lacking <= 0) {
        for (let channel = 0; channel < channels; channel++) sums[at + channel] /= weight;
        continue;
      }
      const a = (above + columns.before[x]) * stride, b = (above + columns.after[x]) * stride;
      const c = (below + columns.before[x]) * stride, d = (below + columns.after[x]) * stride;
      const right = columns.share[x];
      for (let channel = 0; channel < channels; channel++) {
        const upper = means[a + channel] + right * (means[b + channel] - means[a + channel]);
        const lower = means[c + channel] + right * (means[d + channel] - means[c + channel]);
        sums[at + channel] = (sums[at + channel] + lacking * (upper + down * (lower - upper))) / (weight + lacking);
      }
    }
  }
}
