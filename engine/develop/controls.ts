import { closest, distance } from "fastest-levenshtein";
import { clamp } from "./curves.ts";

/** The part of the pipeline that a control feeds, in the order they run. */
export type Stage = "geometry" | "noise" | "balance" | "local" | "tone" | "color" | "finish";

/** One slider. */
export interface Control {
  id: string;
  /** The first part of the id. */
  section: string;
  min: number;
  max: number;
  /** `null` means "as shot": the default belongs to the photo. */
  default: number | null;
  step: number;
  stage: Stage;
  /** The key in Lightroom's SDK and, after `crs:`, in XMP. */
  adobe: string;
}

export const BANDS = ["red", "orange", "yellow", "green", "aqua", "blue", "purple", "magenta"] as const;
export const WHEELS = ["shadows", "midtones", "highlights", "global"] as const;

type Row = [name: string, adobe: string, min?: number, max?: number, initial?: number | null, step?: number];

function section(section: string, stage: Stage, rows: Row[]): Control[] {
  return rows.map(([name, adobe, min = -100, max = 100, initial = 0, step = 1]) => (
    { id: `${section}.${name}`, section, min, max, default: initial, step, stage, adobe }
  ));
}

const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** Every slider, in the order of Lightroom's panels. */
export const CONTROLS: readonly Control[] = [
  ...section("light", "balance", [["exposure", "Exposure2012", -5, 5, 0, 0.01]]),
  ...section("light", "tone", [["contrast", "Contrast2012"]]),
  ...section("light", "local", [["highlights", "Highlights2012"], ["shadows", "Shadows2012"]]),
  ...section("light", "tone", [["whites", "Whites2012"], ["blacks", "Blacks2012"]]),
  ...section("wb", "balance", [
    ["temp", "Temperature", 2000, 50000, null],
    ["tint", "Tint", -150, 150, null],
    ["warmth", "IncrementalTemperature"],
    ["tintShift", "IncrementalTint"],
  ]),
  ...section("color", "color", [["vibrance", "Vibrance"], ["saturation", "Saturation"]]),
  ...section("curve", "tone", [
    ...["highlights", "lights", "darks", "shadows"].map((name): Row => [name, `Parametric${capital(name)}`]),
    ["splitShadows", "ParametricShadowSplit", 10, 70, 25],
    ["splitMid", "ParametricMidtoneSplit", 20, 80, 50],
    ["splitHighlights", "ParametricHighlightSplit", 30, 90, 75],
  ]),
  ...section(
    "mixer",
    "color",
    BANDS.flatMap((band): Row[] => [
      [`${band}.hue`, `HueAdjustment${capital(band)}`],
      [`${band}.sat`, `SaturationAdjustment${capital(band)}`],
      [`${band}.lum`, `LuminanceAdjustment${capital(band)}`],
    ]),
  ),
  ...section("bw", "color", BANDS.map((band): Row => [band, `GrayMixer${capital(band)}`])),
  ...section("grading", "color", [
    ["shadows.hue", "SplitToningShadowHue", 0, 360],
    ["shadows.sat", "SplitToningShadowSaturation", 0],
    ["shadows.lum", "ColorGradeShadowLum"],
    ["midtones.hue", "ColorGradeMidtoneHue", 0, 360],
    ["midtones.sat", "ColorGradeMidtoneSat", 0],
    ["midtones.lum", "ColorGradeMidtoneLum"],
    ["highlights.hue", "SplitToningHighlightHue", 0, 360],
    ["highlights.sat", "SplitToningHighlightSaturation", 0],
    ["highlights.lum", "ColorGradeHighlightLum"],
    ["global.hue", "ColorGradeGlobalHue", 0, 360],
    ["global.sat", "ColorGradeGlobalSat", 0],
    ["global.lum", "ColorGradeGlobalLum"],
    ["balance", "SplitToningBalance"],
    ["blending", "ColorGradeBlending", 0, 100, 50],
  ]),
  ...section("effects", "local", [["texture", "Texture"], ["clarity", "Clarity2012"], ["dehaze", "Dehaze"]]),
  ...section("vignette", "finish", [
    ["amount", "PostCropVignetteAmount"],
    ["roundness", "PostCropVignetteRoundness"],
    ["midpoint", "PostCropVignetteMidpoint", 0, 100, 50],
    ["feather", "PostCropVignetteFeather", 0, 100, 50],
    ["highlights", "PostCropVignetteHighlightContrast", 0],
  ]),
  ...section("grain", "finish", [
    ["amount", "GrainAmount", 0],
    ["size", "GrainSize", 0, 100, 25],
    ["roughness", "GrainFrequency", 0, 100, 50],
  ]),
  ...section("detail", "local", [
    ["sharpenAmount", "Sharpness", 0, 150],
    ["sharpenRadius", "SharpenRadius", 0.5, 3, 1, 0.1],
    ["sharpenDetail", "SharpenDetail", 0, 100, 25],
    ["sharpenMasking", "SharpenEdgeMasking", 0],
  ]),
  ...section("detail", "noise", [
    ["nrLuminance", "LuminanceSmoothing", 0],
    ["nrDetail", "LuminanceNoiseReductionDetail", 0, 100, 50],
    ["nrColor", "ColorNoiseReduction", 0],
  ]),
  ...section("optics", "geometry", [["distortion", "LensManualDistortionAmount"]]),
  ...section("optics", "balance", [["vignetting", "VignetteAmount"]]),
  ...section("optics", "noise", [
    ["defringePurple", "DefringePurpleAmount", 0, 20],
    ["defringeGreen", "DefringeGreenAmount", 0, 20],
  ]),
  ...section("geometry", "geometry", [
    ["vertical", "PerspectiveVertical"],
    ["horizontal", "PerspectiveHorizontal"],
    ["aspect", "PerspectiveAspect"],
    ["offsetX", "PerspectiveX", -100, 100, 0, 0.1],
    ["offsetY", "PerspectiveY", -100, 100, 0, 0.1],
    ["rotate", "PerspectiveRotate", -10, 10, 0, 0.1],
    ["scale", "PerspectiveScale", 50, 150, 100],
  ]),
  ...section("crop", "geometry", [["angle", "CropAngle", -45, 45, 0, 0.01]]),
  ...section("calibration", "balance", [
    ["shadowsTint", "ShadowTint"],
    ...["red", "green", "blue"].flatMap((primary): Row[] => [
      [`${primary}Hue`, `${capital(primary)}Hue`],
      [`${primary}Sat`, `${capital(primary)}Saturation`],
    ]),
  ]),
];

const byName = new Map(CONTROLS.flatMap((control) => [[control.id, control], [control.adobe, control]]));

/** The control with this id or Adobe name, if there is one. */
export function controlNamed(name: string): Control | undefined {
  return byName.get(name);
}

/** The error for a name that is no control, with the nearest known name when one is near. */
export function unknownControl(name: string, otherNames: readonly string[] = []): Error {
  const names = [...byName.keys(), ...otherNames];
  const typed = name.slice(0, 80);
  const nearest = closest(typed, names);
  const guess = names.find((known) => known.toLowerCase().endsWith(`.${typed.toLowerCase()}`)) ??
    names.find((known) => [typed.toLowerCase(), `${typed.toLowerCase()}2012`].includes(known.toLowerCase())) ??
    (distance(typed, nearest) <= Math.max(2, typed.length / 2.5) ? nearest : undefined);
  const hint = guess ? ` Did you mean "${guess}"?` : "";
  return new Error(`Unknown control "${typed}".${hint} list_controls shows them all.`);
}

/** The control with this id or Adobe name. Throws, with a suggestion, if there is none. */
export function findControl(name: string): Control {
  const control = byName.get(name);
  if (!control) throw unknownControl(name);
  return control;
}

/** The nearest value that the slider can stand at. */
export function onSlider({ min, max, step }: Control, value: number): number {
  return clamp(Number(value.toFixed(step < 1 ? 2 : 0)), min, max);
}
