// Renders a chart with each of the settings that Adobe Camera Raw was measured with, and compares the patches.
import { join } from "node:path";
import { fromAdobe } from "../../../engine/develop/adobe/convert.ts";
import { deltaE00, labOf } from "../../support/delta_e.ts";
import { SHARED } from "../../support/shared.ts";
import { decodePixels, exported, type Pixels } from "./pixels.ts";

const CHART = join(SHARED, "camera-raw", "chart.dng");
const ROWS = { ramp: 0, colorchecker: 11 };

/** The cases that no table or formula was fitted to, which show whether the models interpolate and combine. */
export const HELD_OUT =
  /^(contrast\+50|highlights\+60|shadows-60|dehaze.50|temperature|tint|pair-(exp|contrast-50-wh|high)|parametric-darks-50-)/;

export interface CaseResult {
  name: string;
  settings: Record<string, string>;
  /** The mean ΔE00 over the case's patches. */
  difference: number;
}

export const isLocal = ({ settings }: CaseResult) =>
  Object.keys(settings).some((name) => /^(Highlights|Shadows|Dehaze)/.test(name));

function patchColor({ at }: Pixels, column: number, row: number): number[] {
  const sums = [0, 0, 0];
  for (let i = 0; i < 256; i++) {
    at(40 + 38 * column + i % 16, 40 + 38 * row + (i >> 4)).forEach((value, c) => sums[c] += value);
  }
  return sums.map((sum) => sum / 256 / 65535);
}

export async function chartResults(): Promise<CaseResult[]> {
  const { cases, base_settings } = JSON.parse(Deno.readTextFileSync(join(SHARED, "camera-raw", "measurements.json")));
  const results = [];
  for (const [name, measured] of Object.entries(cases)) {
    const { settings } = fromAdobe({ ...base_settings, ...measured.settings }, {
      width: 970,
      height: 742,
      orientation: 1,
      raw: true,
    });
    const pixels = await decodePixels(await exported(CHART, settings, { format: "tiff", bitDepth: 16, longEdge: 0 }));
    const differences = Object.entries(ROWS).flatMap(([patches, row]) =>
      (measured[patches] ?? []).map((color, column) =>
        deltaE00(labOf(color.map((value) => value / 65535)), labOf(patchColor(pixels, column, row)))
      )
    );
    const difference = differences.reduce((a, b) => a + b) / differences.length;
    results.push({ name, settings: measured.settings, difference });
  }
  return results;
}
