import { BANDS } from "../controls.ts";
import { smoothstep, tabulate } from "../curves.ts";
import { type Settings, sliderValue } from "../settings.ts";
import { brightness, larger, luminance, type Row, type RowStage, smaller } from "./row.ts";
import { fullness } from "./saturation.ts";

/** The hue of each band, and of red again. Green and blue sit where foliage and skies do. */
const CENTRES = [0, 28, 58, 110, 178, 222, 272, 315, 360];

/** The hue, from 0 to 6 round the circle, of channels on a perceptual scale. */
export function hueOf(r: number, g: number, b: number): number {
  const span = larger(larger(r, g), b) - smaller(smaller(r, g), b) + 1e-12;
  if (r >= g && r >= b) return g >= b ? (g - b) / span : 6 + (g - b) / span;
  return g >= b ? 2 + (b - r) / span : 4 + (r - g) / span;
}

/** How much of one channel a pure hue holds. Red peaks at 0, green at 2 and blue at 4. */
export function hueChannel(hue: number, peak: number): number {
  const turn = hue - peak + 12, distance = Math.abs(turn - 6 * (turn / 6 + 0.5 | 0));
  return smaller(larger(2 - distance, 0), 1);
}

/** One value for each degree of hue, passing smoothly from band to band. */
function byHue(settings: Settings, key: (band: string) => string): Float64Array {
  const values = BANDS.map((band) => sliderValue(settings, key(band)) / 100);
  return tabulate(360, (turn) => {
    const band = Math.min(7, CENTRES.findLastIndex((centre) => centre <= turn * 360));
    return values[band] +
      (values[(band + 1) % 8] - values[band]) * smoothstep(CENTRES[band], CENTRES[band + 1], turn * 360);
  });
}

/** Brightens or darkens by up to 1.5 stops: less for a colour so faint that its hue is noise, and never past white. */
function bandGain(amount: number, rootHigh: number, rootLow: number): number {
  const chroma = (rootHigh - rootLow) / (rootHigh + 0.08);
  const push = amount * 2.6 * chroma * chroma / (chroma * chroma + 0.05);
  return push < 0 ? 1 / (1 - push) : (1 + push) / (1 + push * smaller(rootHigh * rootHigh, 1));
}

function mixRow({ rgb, from, to }: Row, hues: Float64Array, saturations: Float64Array, luminances: Float64Array): void {
  for (let i = 3 * from, end = 3 * to; i < end; i += 3) {
    const outside = smaller(smaller(smaller(rgb[i], rgb[i + 1]), rgb[i + 2]), 0);
    let r = Math.sqrt(Math.abs(rgb[i] - outside)), g = Math.sqrt(Math.abs(rgb[i + 1] - outside));
    let b = Math.sqrt(Math.abs(rgb[i + 2] - outside));
    const hue = hueOf(r, g, b), degree = hue * 60 + 0.5 | 0;
    if (hues[degree] === 0 && saturations[degree] === 0 && luminances[degree] === 0) continue;
    const high = larger(larger(r, g), b), low = smaller(smaller(r, g), b), turned = hue + 0.5 * hues[degree];
    r = (low + (high - low) * hueChannel(turned, 0)) ** 2 + outside;
    g = (low + (high - low) * hueChannel(turned, 2)) ** 2 + outside;
    b = (low + (high - low) * hueChannel(turned, 4)) ** 2 + outside;
    const light = luminance(r, g, b), rise = 2 * larger(saturations[degree], 0);
    const full = fullness(high * high + outside, low * low + outside, light, 1);
    const factor = (1 + rise + smaller(saturations[degree], 0)) / (1 + 0.9 * full * rise);
    const gain = bandGain(luminances[degree], high, low);
    rgb[i] = gain * (light + (r - light) * factor);
    rgb[i + 1] = gain * (light + (g - light) * factor);
    rgb[i + 2] = gain * (light + (b - light) * factor);
  }
}

/** The colour mixer: hue, saturation and luminance by band. */
export function mixerStage(settings: Settings): RowStage | undefined {
  if (!Object.keys(settings).some((key) => key.startsWith("mixer."))) return undefined;
  const [hues, saturations, luminances] = ["hue", "sat", "lum"].map((part) =>
    byHue(settings, (band) => `mixer.${band}.${part}`)
  );
  return (row) => mixRow(row, hues, saturations, luminances);
}

function greyRow({ rgb, from, to }: Row, luminances: Float64Array): void {
  for (let i = 3 * from, end = 3 * to; i < end; i += 3) {
    const r = Math.sqrt(larger(rgb[i], 0)), g = Math.sqrt(larger(rgb[i + 1], 0)), b = Math.sqrt(larger(rgb[i + 2], 0));
    const gain = bandGain(
      luminances[hueOf(r, g, b) * 60 + 0.5 | 0],
      larger(larger(r, g), b),
      smaller(smaller(r, g), b),
    );
    rgb[i] = rgb[i + 1] = rgb[i + 2] = gain * brightness(rgb[i], rgb[i + 1], rgb[i + 2]);
  }
}

/** Black and white, with each band's own brightness. */
export function blackAndWhiteStage(settings: Settings): RowStage {
  const luminances = byHue(settings, (band) => `bw.${band}`);
  return (row) => greyRow(row, luminances);
}
