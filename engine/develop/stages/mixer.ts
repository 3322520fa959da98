// The colour mixer and black and white, in the HSV of working colour, fitted to measurements of Adobe Camera Raw.
import { kernels, upload } from "../../kernels/kernels.ts";
import { BANDS } from "../controls.ts";
import { type Curve, smoothstep } from "../curves.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { larger, pixelsOf, type RowStage, smaller } from "./row.ts";

/** The hue of each band in degrees, and of red again. */
const CENTRES = [0, 26, 59, 93, 160, 230.5, 272.5, 315, 360];

/** How much of one channel a pure hue holds. Red peaks at 0, green at 2 and blue at 4. */
export function hueChannel(hue: number, peak: number): number {
  const turn = hue - peak + 12, distance = Math.abs(turn - 6 * (turn / 6 + 0.5 | 0));
  return smaller(larger(2 - distance, 0), 1);
}

/** A function of hue in degrees as the kernels' `byHue` reads it, by its address. */
function hueTable(valueAt: Curve): number {
  return upload(Array.from({ length: 362 }, (_, degree) => valueAt(degree % 360)));
}

/** A table that passes smoothly from band to band. `valueOf` is given each band's slider, from -1 to 1, and its index. */
function bandTable(
  settings: Settings,
  key: (band: string) => string,
  valueOf: (amount: number, index: number) => number,
): number {
  const values = BANDS.map((band, index) => valueOf(sliderValue(settings, key(band)) / 100, index));
  return hueTable((hue) => {
    const band = CENTRES.findLastIndex((centre) => centre <= hue);
    const share = smoothstep(CENTRES[band], CENTRES[band + 1], hue);
    return values[band] + share * (values[(band + 1) % BANDS.length] - values[band]);
  });
}

/** The end of a hue slider takes its band most of the way to the next band. */
function hueShift(amount: number, band: number): number {
  const start = amount > 0 ? band : (band + BANDS.length - 1) % BANDS.length;
  return 0.885 * amount * (CENTRES[start + 1] - CENTRES[start]) / 60;
}

/** Stops for a colour of endless chroma. The kernels give a real one a third of this at most. */
const stopsFor = (amount: number): number => amount * (amount > 0 ? 5.65 : 6.7);

/** The colour mixer: hue, saturation and luminance by band. */
export function mixerStage(settings: Settings): RowStage | undefined {
  if (!Object.keys(settings).some((key) => key.startsWith("mixer."))) return undefined;
  const shifts = bandTable(settings, (band) => `mixer.${band}.hue`, hueShift);
  const saturations = bandTable(settings, (band) => `mixer.${band}.sat`, (amount) => amount);
  const stops = bandTable(settings, (band) => `mixer.${band}.lum`, stopsFor);
  return (row) => kernels.mixBands(...pixelsOf(row), shifts, saturations, stops);
}

/** Black and white, with each band's own brightness. */
export function blackAndWhiteStage(settings: Settings): RowStage {
  const stops = bandTable(settings, (band) => `bw.${band}`, stopsFor);
  return (row) => kernels.mixGrey(...pixelsOf(row), stops);
}
