import { IDENTITY, type Matrix, multiply, transform } from "../image/matrix.ts";
import type { Adjustments, Mask } from "./masks.ts";
import type { Scene } from "./scene.ts";
import { type CurvePoints, type Settings, sliderValue } from "./settings.ts";
import { blownWhiteStage, calibrationMatrix, matrixStage, shadowTintStage } from "./stages/balance.ts";
import { shiftMatrix, whiteBalanceMatrix } from "./stages/balance.ts";
import { type Detail, outputSharpening } from "./stages/detail.ts";
import { marginStage } from "./stages/geometry.ts";
import { gradingStage } from "./stages/grading.ts";
import { grainStage } from "./stages/grain.ts";
import { lightingOf, RAW_GAIN } from "./stages/lighting.ts";
import { dehazeStage, gainAtClip, localToneStage, readsGuide, type Surroundings } from "./stages/local_tone.ts";
import { maskStage } from "./stages/masking.ts";
import { blackAndWhiteStage, mixerStage } from "./stages/mixer.ts";
import type { RowStage } from "./stages/row.ts";
import { saturationStage } from "./stages/saturation.ts";
import { basicCurves, channelCurveStages, filmCurve, onLinearLight, parametricCurves } from "./stages/tone.ts";
import { pointCurves, shoulder, toneStage, unfoldShoulder } from "./stages/tone.ts";
import { lensVignettingStage, vignetteStage } from "./stages/vignette.ts";

/** What settings do to each row: a matrix out of the source's channels, then stages in order. */
export interface RowPlan {
  matrix: Matrix;
  stages: RowStage[];
}

/** Whether any control in use, on the whole photo or in a mask, looks at a pixel's surroundings. */
export function needsGuide(settings: Settings): boolean {
  const masks = (settings.masks ?? []) as Mask[];
  return [localAmounts(settings), ...masks.map(({ adjust }) => adjust)].some(readsGuide);
}

/** The whole photo's values of the sliders that `localStages` applies. */
function localAmounts(settings: Settings): Adjustments {
  const value = (id: string): number => sliderValue(settings, id);
  return {
    highlights: value("light.highlights"),
    shadows: value("light.shadows"),
    clarity: value("effects.clarity"),
    dehaze: value("effects.dehaze"),
    texture: value("effects.texture"),
    sharpness: value("detail.sharpenAmount"),
  };
}

const scaled = (matrix: Matrix, gain: number): Matrix => matrix.map((value) => value * gain);
const isFilmic = ({ source, settings }: Scene): boolean => !!source.sensor && settings.profile !== "linear";
const present = (stages: (RowStage | undefined)[]): RowStage[] => stages.filter((stage) => stage !== undefined);

/** The stages that whole photos and masks share. `gain` is from the source's values to the row's. */
function localStages(scene: Scene, detail: Detail, gain: number, amounts: Adjustments): (RowStage | undefined)[] {
  const { highlights = 0, shadows = 0, clarity = 0, dehaze = 0, texture = 0, sharpness = 0 } = amounts;
  const { top, clip } = lightingOf(scene.source);
  const around = (): Surroundings => ({
    guide: scene.guide!,
    layout: scene.layout,
    top: top * gain,
    clip: clip * gain,
  });
  return [
    dehazeStage(dehaze, around),
    localToneStage(highlights, shadows, clarity, around),
    detail.stage("texture", texture / 100 * (texture > 0 ? 1.6 : 1)),
    detail.stage("sharpen", sharpness / 100 * (sharpness > 0 ? 2 : 1)),
  ];
}

/** Masks work before the shoulder, so they can bring back highlights; each rolls its own excess off below `white`. */
function adjustmentStage(scene: Scene, detail: Detail, gain: number, white: number, mask: Mask): RowStage | undefined {
  const { exposure = 0, warmth = 0, tint = 0, contrast = 0, whites = 0, blacks = 0, saturation = 0 } = mask.adjust;
  const ceiling = Math.max(1, white);
  const reached = white * 2 ** exposure * Math.max(1, gainAtClip(mask.adjust.highlights ?? 0, white));
  const stages = present([
    matrixStage(scaled(shiftMatrix(warmth, tint), 2 ** exposure)),
    ...localStages(scene, detail, gain * 2 ** exposure, mask.adjust),
    toneStage(reached, [shoulder(reached, ceiling), onLinearLight(basicCurves(contrast, whites, blacks))]),
    saturationStage(saturation, 0, ceiling),
  ]);
  return maskStage(mask, scene.layout, stages);
}

/** The masks, and then the curves that take `white` to the output's. */
function toneStages(scene: Scene, detail: Detail, gain: number, white: number): (RowStage | undefined)[] {
  const { source, settings, profile } = scene;
  const value = (name: string): number => sliderValue(settings, `light.${name}`);
  const masks = (settings.masks ?? []) as Mask[];
  const masked = (some: Mask[], white: number): (RowStage | undefined)[] =>
    some.map((mask) => adjustmentStage(scene, detail, gain, white, mask));
  const curves = onLinearLight([
    ...pointCurves(profile?.curve.map((y, i) => [255 * i / (profile.curve.length - 1), 255 * y])),
    ...basicCurves(value("contrast"), value("whites"), value("blacks")),
    ...parametricCurves(settings),
    ...pointCurves(settings["curve.master"] as CurvePoints | undefined),
  ]);
  if (isFilmic(scene)) return [...masked(masks, white), toneStage(1.2 * white, [filmCurve(1.2 * white), curves])];
  const unfold = source.sensor ? undefined : unfoldShoulder(white, value("exposure"));
  const brightening = masks.findIndex(({ adjust: { exposure = 0 } }) => exposure > 0);
  if (!unfold || brightening < 0) {
    return [...masked(masks, white), toneStage(white, [unfold ?? shoulder(white, 1), curves])];
  }
  // Unfolded afterwards, the midtones that a mask has brightened would be taken for highlights and blown out.
  return [
    ...masked(masks.slice(0, brightening), white),
    toneStage(white, [unfold]),
    ...masked(masks.slice(brightening), unfold(white)),
    toneStage(1, [curves]),
  ];
}

export function planRows(scene: Scene, detail: Detail): RowPlan {
  const { source, settings, layout, profile } = scene;
  const value = (id: string): number => sliderValue(settings, id);
  const { sensor, encoding } = source;
  const unit = sensor ? (isFilmic(scene) ? RAW_GAIN * 2 ** sensor.baselineExposure : 1) / sensor.saturation : 1;
  const gain = unit * 2 ** value("light.exposure");
  const balance = whiteBalanceMatrix(source, settings);
  const color = multiply(calibrationMatrix(settings), profile?.matrix ?? IDENTITY, balance);
  const clip = lightingOf(source).clip * gain;
  const tinted = sensor ? [clip, clip, clip] : transform(color, [clip, clip, clip]);
  const white = Math.max(...tinted) * gainAtClip(value("light.highlights"), clip);
  const stages = present([
    blownWhiteStage(tinted),
    lensVignettingStage(value("optics.vignetting"), layout),
    shadowTintStage(value("calibration.shadowsTint")),
    ...localStages(scene, detail, gain, localAmounts(settings)),
    detail.stage("output", outputSharpening(scene)),
    ...toneStages(scene, detail, gain, white),
    // As in Lightroom, the colour sliders rest while the picture is black and white.
    ...settings["bw.enabled"]
      ? [blackAndWhiteStage(settings)]
      : [mixerStage(settings), saturationStage(value("color.saturation"), value("color.vibrance"))],
    ...channelCurveStages(settings),
    gradingStage(settings),
    vignetteStage(settings, layout),
    grainStage(settings, layout),
    marginStage(layout),
  ]);
  return { matrix: scaled(multiply(color, encoding.toWorking), gain), stages };
}
