import { linearToSrgb, srgbToLinear } from "../../image/color_spaces.ts";
import { clamp, type Curve, type LightTable, lightTable, lookUp, smoothstep, spline } from "../curves.ts";
import { type CurvePoints, type Settings, sliderValue } from "../settings.ts";
import { larger, type Row, type RowStage, smaller } from "./row.ts";

/** Middle grey as sRGB stores it. */
const PIVOT = 0.46;

/** Bends the range up to `white` into the range up to `ceiling`, leaving all below the knee alone. */
export function shoulder(white: number, ceiling: number, lowestKnee = 0.55): Curve | undefined {
  if (white <= ceiling * 1.0001) return undefined;
  const knee = ceiling * Math.max(lowestKnee, 1 - 1.5 * (white / ceiling - 1));
  const room = ceiling - knee, bend = 1 - room / (white - knee);
  return (light) => light <= knee ? light : knee + (light - knee) / (1 + bend * (light - knee) / room);
}

/**
 * A finished picture's brightest tones were squeezed under its camera's shoulder. Darkening it by `stops` lets them
 * out again, so its `white` falls a third as far as the rest and a blown sky does not turn grey.
 */
export function unfoldShoulder(white: number, stops: number): Curve | undefined {
  if (stops >= 0 || white >= 1) return undefined;
  const knee = 0.55 * white, rise = Math.min(1, white * 2 ** (-0.65 * stops)) - white;
  return (light) => light + rise * clamp((light - knee) / (white - knee), 0, 1) ** 2;
}

/** A raw's default rendering: a toe for rich blacks and a long shoulder, as film and cameras have. */
export function filmCurve(white: number): Curve {
  const toe: Curve = (light) => light * (light + 0.02) / (light + 0.065) * 1.15;
  const top = shoulder(toe(white), 1, 0.32);
  return top ? (light) => top(toe(light)) : toe;
}

function contrastCurve(amount: number): Curve {
  const slope = 2 ** (amount / 100 * 0.7);
  const half = (t: number): number => t / (slope - (slope - 1) * t);
  return (p) => p < PIVOT ? PIVOT * half(p / PIVOT) : 1 - (1 - PIVOT) * half((1 - p) / (1 - PIVOT));
}

/** Contrast, whites and blacks, on sRGB's scale. */
export function basicCurves(contrast: number, whites: number, blacks: number): Curve[] {
  return [
    whites && ((p: number) => p + whites / 100 * (whites > 0 ? 0.3 : 0.16) * p ** 3),
    contrast && contrastCurve(contrast),
    blacks && ((p: number) => p + blacks / 100 * (blacks > 0 ? 0.1 : 0.14) * (1 - p) ** 4),
  ].filter((curve) => curve !== 0);
}

/** The four regions of the parametric curve, each a bump that is too gentle to reverse tones. */
export function parametricCurves(settings: Settings): Curve[] {
  const [low, middle, high] = ["Shadows", "Mid", "Highlights"]
    .map((name) => sliderValue(settings, `curve.split${name}`) / 100).sort((a, b) => a - b);
  const regions = {
    shadows: [0, 0.7 * low, middle],
    darks: [0, (low + middle) / 2, (high + 1) / 2],
    lights: [low / 2, (middle + high) / 2, 1],
    highlights: [middle, 1 - 0.7 * (1 - high), 1],
  };
  return Object.entries(regions).flatMap(([name, [from, peak, to]]): Curve[] => {
    const amount = sliderValue(settings, `curve.${name}`) / 100;
    const height = amount * Math.min(0.16, 0.5 * (peak - from), 0.5 * (to - peak));
    const bump: Curve = (p) => p < peak ? smoothstep(from, peak, p) : smoothstep(to, peak, p);
    return amount ? [(p) => p + height * bump(p)] : [];
  });
}

/** A point curve, on sRGB's scale; none if the key is at its default. */
export function pointCurves(points: CurvePoints | undefined): Curve[] {
  return points ? [spline(points.map(([x, y]) => [x / 255, y / 255]))] : [];
}

/** Chains curves on sRGB's scale into one on linear light. Light above white keeps its distance from white. */
export function onLinearLight(curves: Curve[]): Curve | undefined {
  if (curves.length === 0) return undefined;
  return (light) => {
    const shaped = curves.reduce((p, curve) => clamp(curve(p), 0, 1), linearToSrgb(Math.min(1, light)));
    return srgbToLinear(shaped) + Math.max(0, light - 1);
  };
}

/** The curve moves the largest and the smallest channel; the third keeps its place between them, and so the hue. */
function toneRow({ rgb, from, to }: Row, { values, range, scale, endSlope }: LightTable): void {
  for (let i = 3 * from, end = 3 * to; i < end; i += 3) {
    const r = rgb[i], g = rgb[i + 1], b = rgb[i + 2];
    const high = larger(larger(r, g), b), low = smaller(smaller(r, g), b);
    const newHigh = lookUp(values, range, scale, endSlope, high);
    // Outside sRGB a channel is negative. Unless it shrinks with the largest, it outweighs it and the colour goes black.
    const shrunk = low < 0 && high > 1 ? low * clamp(newHigh, 1, high) / high : low;
    const newLow = lookUp(values, range, scale, endSlope, shrunk), stretch = (newHigh - newLow) / (high - low + 1e-9);
    rgb[i] = newLow + (r - low) * stretch;
    rgb[i + 1] = newLow + (g - low) * stretch;
    rgb[i + 2] = newLow + (b - low) * stretch;
  }
}

/** Applies curves on linear light in turn, through one table that reaches up to `white`. */
export function toneStage(white: number, wanted: (Curve | undefined)[]): RowStage | undefined {
  const curves = wanted.filter((curve) => curve !== undefined);
  if (curves.length === 0) return undefined;
  const table = lightTable(Math.max(1, white), (light) => curves.reduce((value, curve) => curve(value), light));
  return (row) => toneRow(row, table);
}

/** The red, green and blue point curves. */
export function channelCurveStages(settings: Settings): RowStage[] {
  return ["red", "green", "blue"].flatMap((name, channel): RowStage[] => {
    const curve = onLinearLight(pointCurves(settings[`curve.${name}`] as CurvePoints | undefined));
    if (!curve) return [];
    const { values, range, scale, endSlope } = lightTable(1, curve);
    return [({ rgb, from, to }) => {
      for (let i = 3 * from + channel; i < 3 * to; i += 3) rgb[i] = lookUp(values, range, scale, endSlope, rgb[i]);
    }];
  });
}
