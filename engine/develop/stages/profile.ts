// The parts of a DNG camera profile that are not matrices.
import { clamp } from "../../image/clamp.ts";
import { linearToSrgb } from "../../image/color_spaces.ts";
import { combineOrientations, type Point, toStored } from "../../image/orientation.ts";
import { type ColorProfile, coolShare, type HueTable } from "../../image/raw/color_profile.ts";
import type { GainTable } from "../../image/raw/gain_table.ts";
import { allocate, kernels } from "../../kernels/kernels.ts";
import { chain, type Curve, inverseOf, naturalSpline } from "../curves.ts";
import { locateRow } from "../layout.ts";
import type { Scene } from "../scene.ts";
import { defaultCurve } from "./default_curve.ts";
import { pixelsOf, type Row, type RowStage } from "./row.ts";
import { lightTable } from "./tone.ts";

/** A table as `mapHues` reads it, by its address. */
function uploadHueTable({ hues, saturations, values, encodedValues, entries }: HueTable): number {
  const table = allocate(4 * values * (hues + 1) * saturations);
  for (let i = 0; i < table.length / 4; i++) {
    const line = Math.floor(i / saturations), value = Math.floor(line / (hues + 1));
    const from = 3 * ((value * hues + line % (hues + 1) % hues) * saturations + i % saturations);
    table[4 * i] = entries[from] / 60;
    table[4 * i + 1] = entries[from + 1];
    // A factor for an encoded value is near enough to this power of it for a linear one.
    table[4 * i + 2] = encodedValues && values > 1 ? entries[from + 2] ** 2.2 : entries[from + 2];
    table[4 * i + 3] = 0;
  }
  return table.byteOffset;
}

/** `white` is the row's value for the end of the table's value axis. */
export function hueTableStage(table: HueTable | undefined, white: number): RowStage | undefined {
  if (!table) return undefined;
  const { hues, saturations, values, encodedValues } = table;
  const placeOf = (light: number): number =>
    (values - 1) * (encodedValues ? linearToSrgb(light / white) : light / white);
  const [entries, axis, work] = [uploadHueTable(table), lightTable(white, placeOf), allocate(16).byteOffset];
  return (row) => kernels.mapHues(...pixelsOf(row), entries, hues, saturations, values, axis, work);
}

export const deepBlueStage: RowStage = (row) => kernels.liftDeepBlues(...pixelsOf(row));

/** The profile's hue table for a light between its two illuminants. */
export function hueTableAt(profile: ColorProfile, temp: number): HueTable | undefined {
  const [warm, cool] = [profile.calibrations[0].hueTable, profile.calibrations.at(-1)!.hueTable];
  if (!warm || !cool) return warm ?? cool;
  const share = coolShare(profile, temp);
  return { ...warm, entries: warm.entries.map((entry, i) => entry + share * (cool.entries[i] - entry)) };
}

/** What turns the default curve's result into that of the profile's own curve, which keeps the default's shoulder. */
export function profileCurve({ toneCurve }: ColorProfile): Curve | undefined {
  return toneCurve && chain(inverseOf(defaultCurve(1), 1), naturalSpline(toneCurve), (light) => clamp(light, 0, 1));
}

function applyGains({ r, g, b, from, to }: Row, table: GainTable, places: Float64Array, unit: number): void {
  const { points: [rows, columns], levels, gains, gamma } = table;
  const [red, green, blue, smallest, largest] = table.weights.map((weight) => weight / unit);
  for (let x = from; x < to; x++) {
    const extremes = smallest * Math.min(r[x], g[x], b[x]) + largest * Math.max(r[x], g[x], b[x]);
    const light = clamp(red * r[x] + green * g[x] + blue * b[x] + extremes, 0, 1);
    const level = Math.min(levels - 1, (gamma === 1 ? light : light ** gamma) * levels);
    const across = clamp(places[2 * x], 0, columns - 1), down = clamp(places[2 * x + 1], 0, rows - 1);
    const column = across | 0, row = down | 0, below = level | 0;
    const at = (row * columns + column) * levels + below;
    const up = below < levels - 1 ? 1 : 0, right = column < columns - 1 ? levels : 0;
    let gain = 0;
    for (let side = 0; side < 2; side++) {
      const i = row + side < rows ? at + side * columns * levels : at;
      const near = gains[i] + (level - below) * (gains[i + up] - gains[i]);
      const far = gains[i + right] + (level - below) * (gains[i + right + up] - gains[i + right]);
      gain += (side ? down - row : 1 - down + row) * (near + (across - column) * (far - near));
    }
    r[x] *= gain;
    g[x] *= gain;
    b[x] *= gain;
  }
}

/** ProRAW's local tone map. `exposure` is the user's, in stops, which the table must not see. */
export function gainTableStage({ source, layout }: Scene, exposure: number): RowStage | undefined {
  const table = source.sensor?.gainTable;
  if (!table) return undefined;
  const { left, top, width } = layout.window;
  const orientation = combineOrientations(source.orientation, layout.orientation);
  const onGrid = (point: Point): Point => {
    const [x, y] = toStored(point, orientation);
    return [(x - table.origin[1]) / table.spacing[1] || 0, (y - table.origin[0]) / table.spacing[0] || 0];
  };
  const places = new Float64Array(2 * width);
  return (row) =>
    applyGains(row, table, locateRow(layout, left + 0.5, top + row.y + 0.5, 1, places, onGrid), 2 ** exposure);
}
