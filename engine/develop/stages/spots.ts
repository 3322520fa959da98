import type { DecodedImage } from "../../image/raster.ts";
import { clamp, smoothstep } from "../curves.ts";
import type { Layout } from "../layout.ts";
import type { Spot } from "../masks.ts";
import { type Upright, upright } from "./sampling.ts";

/** Points around a healed spot at which it is matched to its surroundings. */
const RIM_POINTS = 24;

function retouch({ samples, width, height, origin, right, down }: Upright, spot: Spot, top: number): void {
  const indexOf = (x: number, y: number): number =>
    origin + clamp(Math.floor(x), 0, width - 1) * right + clamp(Math.floor(y), 0, height - 1) * down;
  const [centreX, centreY, radius] = [spot.at[0] * width, spot.at[1] * height, spot.radius * Math.max(width, height)];
  const [shiftX, shiftY] = [width, height].map((side, i) => Math.round((spot.source[i] - spot.at[i]) * side));
  // The feather lies outside the radius, so that all of the blemish is covered.
  const reach = radius * (1 + (spot.feather ?? 50) / 200) + 0.5;

  const rim = Array.from({ length: spot.mode === "heal" ? RIM_POINTS : 0 }, (_, point) => {
    const at = (turn: number, distance: number): number[] => {
      const angle = 2 * Math.PI * (point + turn) / RIM_POINTS;
      return [centreX + distance * Math.cos(angle), centreY + distance * Math.sin(angle)];
    };
    const patch = [-0.33, 0, 0.33].flatMap((turn) => [1, 1.08, 1.16].map((ring) => at(turn, reach * ring)));
    const [r, g, b] = [0, 1, 2].map((c) =>
      patch.reduce(
        (sum, [x, y]) => sum + samples[indexOf(x, y) + c] - samples[indexOf(x + shiftX, y + shiftY) + c],
        0,
      ) /
      patch.length
    );
    const [x, y] = at(0, reach * 1.08);
    return { x, y, r, g, b };
  });

  const [left, above] = [Math.max(0, Math.floor(centreX - reach)), Math.max(0, Math.floor(centreY - reach))];
  const [columns, rows] = [
    Math.min(width, Math.ceil(centreX + reach)) - left,
    Math.min(height, Math.ceil(centreY + reach)) - above,
  ];
  // The source may overlap the spot, so nothing is written until all is read.
  const patched = new Uint16Array(columns * rows * 3);
  for (let i = 0; i < columns * rows; i++) {
    const x = left + i % columns + 0.5, y = above + Math.floor(i / columns) + 0.5;
    const cover = smoothstep(reach, radius - 0.5, Math.hypot(x - centreX, y - centreY)) * (spot.opacity ?? 100) / 100;
    let total = 1e-30, r = 0, g = 0, b = 0;
    for (const point of cover > 0 ? rim : []) {
      // Poisson's kernel: the smoothest surface that meets the rim.
      const weight = 1 / ((x - point.x) ** 2 + (y - point.y) ** 2 + 1e-6);
      total += weight, r += weight * point.r, g += weight * point.g, b += weight * point.b;
    }
    const here = indexOf(x, y), there = indexOf(x + shiftX, y + shiftY), correction = [r, g, b];
    for (let c = 0; c < 3; c++) {
      const wanted = samples[there + c] + correction[c] / total;
      patched[3 * i + c] = clamp(Math.round(samples[here + c] + cover * (wanted - samples[here + c])), 0, top);
    }
  }
  for (let i = 0; i < columns * rows; i++) {
    const here = indexOf(left + i % columns, above + Math.floor(i / columns));
    for (let c = 0; c < 3; c++) samples[here + c] = patched[3 * i + c];
  }
}

/** Heals and clones spots, in order, in the source's own pixels. */
export function applySpots(source: DecodedImage, layout: Layout, spots: Spot[]): void {
  for (const spot of spots) retouch(upright(source, layout), spot, 2 ** source.bits - 1);
}
