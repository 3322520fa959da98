import type { Pixels } from "./preview.ts";
import { cutOut, distance, midway } from "./square.ts";

/** The width in pixels of the smallest eye that is judged, and the width that it is judged at. */
const SMALLEST_EYE = 12;
const EYE_SIDE = 24;

/**
 * The eye aspect ratio (Soukupova and Cech, 2016), which alone takes narrow eyes for closed ones. So the height of the
 * eye's darkest part is added: an iris lies above the line between the corners, and closed lashes lie below it.
 */
export function opennessOf(levels: Pixels[], [outer, inner, ...lids]: number[][]): number | undefined {
  const side = distance(outer, inner);
  if (side < SMALLEST_EYE) return undefined;
  const [x, y] = midway(outer, inner);
  const radians = Math.atan((inner[1] - outer[1]) / (inner[0] - outer[0]));
  const green = cutOut(levels, { x, y, side, radians }, EYE_SIDE, 0).data.subarray(EYE_SIDE ** 2) as Float32Array;
  const middleOf = (row: number): number =>
    green.subarray((row + 0.25) * EYE_SIDE, (row + 0.75) * EYE_SIDE).reduce((sum, level) => sum + level);
  // Rows further out would take in the brow.
  const rows = Array.from({ length: 14 }, (_, step) => step + EYE_SIDE / 2 - 7);
  const usual = rows.map(middleOf).sort((a, b) => a - b)[rows.length / 2];
  let [darkness, heights] = [1e-9, 0];
  for (const row of rows) {
    const weight = Math.max(0, usual - middleOf(row)) ** 2;
    darkness += weight;
    heights += weight * (0.5 - (row + 0.5) / EYE_SIDE);
  }
  return (distance(lids[0], lids[1]) + distance(lids[2], lids[3])) / 2 / side + heights / darkness;
}
