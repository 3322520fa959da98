import type { Layout } from "../layout.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { hash, larger, type Row, type RowStage, smaller, workingLuminance } from "./row.ts";

/** Smooth noise from -0.5 to 0.5 with features one unit wide, for positions that are not negative. */
function valueNoise(x: number, y: number): number {
  const column = x | 0, line = y | 0, u = x - column, v = y - line;
  const across = u * u * (3 - 2 * u), down = v * v * (3 - 2 * v);
  const topLeft = hash(column, line), bottomLeft = hash(column, line + 1);
  const top = topLeft + across * (hash(column + 1, line) - topLeft);
  return top + down * (bottomLeft + across * (hash(column + 1, line + 1) - bottomLeft) - top);
}

function grainRow(
  { r, g, b, from, to }: Row,
  left: number,
  y: number,
  step: number,
  fine: number,
  coarse: number,
): void {
  for (let x = from; x < to; x++) {
    const u = (left + x) * step, v = y * step;
    // Both layers are turned against the pixel grid, with which they would otherwise beat.
    const noise = fine * valueNoise(0.8 * u + 0.6 * v, 0.8 * v - 0.6 * u + 1e5) +
      coarse * valueNoise(0.44 * u - 0.17 * v + 1e5, 0.17 * u + 0.44 * v);
    const root = Math.sqrt(smaller(larger(workingLuminance(r[x], g[x]), 0), 1));
    const factor = 1 + noise * (1.05 - root) / (root + 0.25), gain = factor * factor;
    r[x] *= gain;
    g[x] *= gain;
    b[x] *= gain;
  }
}

/** Film grain, strongest in the midtones. It has the same pattern at every output size. */
export function grainStage(settings: Settings, { frame, window }: Layout): RowStage | undefined {
  const [amount, size, roughness] = ["amount", "size", "roughness"].map((name) =>
    sliderValue(settings, `grain.${name}`) / 100
  );
  if (!amount) return undefined;
  const pixels = (0.8 + 3.2 * size) * Math.max(frame.width, frame.height) / 2400;
  // Grain that is finer than a pixel averages out, as it would if the export were scaled down.
  const visible = (width: number): number => width / Math.hypot(width, 0.75);
  const fine = 0.42 * amount * (1 - 0.4 * roughness) * visible(pixels),
    coarse = 0.36 * amount * roughness * visible(2.1 * pixels);
  return (row) => grainRow(row, window.left + 0.5, window.top + row.y + 0.5, 1 / pixels, fine, coarse);
}
