import { smoothstep, tabulate } from "../curves.ts";
import type { Layout } from "../layout.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { larger, type Row, type RowStage, smaller, workingLuminance } from "./row.ts";

const STEPS = 4096;

function shadeRow(
  { r, g, b, from, to }: Row,
  columns: Float64Array,
  line: number,
  table: Float64Array,
  lighten: boolean,
  spare: number,
): void {
  for (let x = from; x < to; x++) {
    const value = table[Math.sqrt(Math.sqrt(columns[x] + line)) * STEPS + 0.5 | 0];
    const light = smaller(larger(workingLuminance(r[x], g[x]), 0), 1);
    const gain = lighten ? 1 - value : value + (1 - value) * spare * light, veil = lighten ? value : 0;
    r[x] = r[x] * gain + veil;
    g[x] = g[x] * gain + veil;
    b[x] = b[x] * gain + veil;
  }
}

/** The creative vignette, which follows the crop. */
export function vignetteStage(settings: Settings, { frame, window }: Layout): RowStage | undefined {
  const sliders = ["amount", "roundness", "midpoint", "feather", "highlights"];
  const [amount, roundness, midpoint, feather, highlights] = sliders.map((name) =>
    sliderValue(settings, `vignette.${name}`) / 100
  );
  if (!amount) return undefined;
  // A superellipse: stretched into a circle by positive roundness, and squared off by negative.
  const power = 2 + 6 * Math.max(0, -roundness) ** 2;
  const stretch = (frame.width / frame.height) ** (Math.max(0, roundness) / 2);
  const term = (pixel: number, side: number, factor: number): number =>
    Math.abs((2 * (pixel + 0.5) / side - 1) * factor) ** power;
  const corner = stretch ** power + stretch ** -power;
  const columns = Float64Array.from(
    { length: window.width },
    (_, x) => term(window.left + x, frame.width, stretch) / corner,
  );
  const [middle, softness] = [0.55 + 0.8 * midpoint, 0.02 + 0.95 * feather];
  const table = tabulate(STEPS, (root) => {
    const depth = smoothstep(Math.max(0, middle - softness), middle + softness, (root ** 4 * corner) ** (1 / power));
    return amount > 0 ? (amount * depth) ** 2 * 0.7 + amount * depth * 0.3 : (1 + 0.95 * amount * depth) ** 2;
  });
  return (row) =>
    shadeRow(row, columns, term(window.top + row.y, frame.height, 1 / stretch) / corner, table, amount > 0, highlights);
}
