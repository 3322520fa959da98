// The stages that each row goes through, in order.
import { SRGB_TO_WORKING, WORKING_TO_SRGB } from "../image/color_spaces.ts";
import { IDENTITY, type Matrix, multiply, transform } from "../image/matrix.ts";
import { chain, type Curve, inverseOf } from "./curves.ts";
import { MaskStages } from "./local/mask_stage.ts";
import { type Adjustments, type Mask, masksOf } from "./masks.ts";
import { pointCurves, pointCurvesOf } from "./look.ts";
import type { Scene } from "./scene.ts";
import { type Settings, sliderValue } from "./settings.ts";
import { balanceMatrix, blownWhiteStage, calibrationMatrix, lightFor } from "./stages/balance.ts";
import { shadowTintStage, shiftMatrix } from "./stages/balance.ts";
import { defaultCurve, TYPICAL_CURVE_INVERSE, TYPICAL_WHITE } from "./stages/default_curve.ts";
import { dehazeStage } from "./stages/dehaze.ts";
import { type Detail, outputSharpening } from "./stages/detail.ts";
import { gradingStage } from "./stages/grading.ts";
import { grainStage } from "./stages/grain.ts";
import { lensShadingStage } from "./stages/lens_shading.ts";
import { lightingOf } from "./stages/lighting.ts";
import { localToneStage, readsGuide, regionGain } from "./stages/local_tone.ts";
import { marginStage } from "./stages/margin.ts";
import { blackAndWhiteStage, mixerStage } from "./stages/mixer.ts";
import { deepBlueStage, gainTableStage, hueTableAt, hueTableStage, profileCurve } from "./stages/profile.ts";
import type { RowStage } from "./stages/row.ts";
import { saturationStage, vibranceStage } from "./stages/saturation.ts";
import { channelCurveStages, onLinearLight, shoulder, toneStage, unfoldShoulder } from "./stages/tone.ts";
import { endpointCurve, parametricCurves, shownCurves, type ToneAmounts } from "./stages/tone_sliders.ts";
import { vignetteStage } from "./stages/vignette.ts";

/** What settings do to each row: a matrix out of the source's channels, then stages in order. */
interface RowPlan {
  matrix: Matrix;
  stages: RowStage[];
}

type Stages = (RowStage | undefined)[];

/** The brightness of the rows once white balance and exposure have been applied. */
interface RowLight {
  /** Exposure, in stops. */
  exposure: number;
  /** From the source's values to the row's. */
  gain: number;
  /** The row's value that the tone curve will make white. */
  white: number;
  /** Whether the row holds scene light, which has a raw's tone curve still to come. */
  isScene: boolean;
}

/** Whether any control in use, on the whole photo or in a mask, looks at a pixel's surroundings. */
export function needsGuide(settings: Settings): boolean {
  return [adjustmentsOf(settings), ...masksOf(settings).map(({ adjust }) => adjust)].some(readsGuide);
}

/** The whole photo's values of the sliders that masks have too. */
function adjustmentsOf(settings: Settings): Adjustments {
  const value = (id: string): number => sliderValue(settings, id);
  return {
    contrast: value("light.contrast"),
    highlights: value("light.highlights"),
    shadows: value("light.shadows"),
    whites: value("light.whites"),
    blacks: value("light.blacks"),
    clarity: value("effects.clarity"),
    dehaze: value("effects.dehaze"),
    texture: value("effects.texture"),
    sharpness: value("detail.sharpenAmount"),
  };
}

const scaled = (matrix: Matrix, gain: number): Matrix => matrix.map((value) => value * gain);
const present = (stages: Stages): RowStage[] => stages.filter((stage) => stage !== undefined);

function toneAmounts({ contrast = 0, whites = 0, blacks = 0 }: Adjustments): ToneAmounts {
  return { contrast: contrast / 100, whites: whites / 100, blacks: blacks / 100 };
}

/** The stages that look at a pixel's neighbours. Whole photos and masks share them. */
function localStages(scene: Scene, detail: Detail, { gain, exposure }: RowLight, amounts: Adjustments): Stages {
  const { dehaze = 0, texture = 0, sharpness = 0 } = amounts;
  return [
    dehazeStage(scene, dehaze, gain),
    localToneStage(scene, amounts, exposure),
    detail.stage("texture", texture / 100 * (texture > 0 ? 1.6 : 1)),
    detail.stage("sharpen", sharpness / 100 * (sharpness > 0 ? 2 : 1)),
  ];
}

/** Contrast, whites and blacks for light that has been through a tone curve already. Light above 1 is left alone. */
function finishedToneCurve({ statistics }: Scene, amounts: ToneAmounts): Curve | undefined {
  const shown = onLinearLight(shownCurves(amounts, statistics));
  if (amounts.whites <= 0 && amounts.blacks >= 0) return shown;
  const ends = chain(TYPICAL_CURVE_INVERSE, endpointCurve(amounts, statistics, TYPICAL_WHITE, 1));
  return chain((light) => ends(light) + Math.max(0, light - 1), shown);
}

/** The same for scene light, which it leaves as scene light: the curve is applied, and then taken back. */
function sceneToneCurve({ statistics }: Scene, amounts: ToneAmounts, { white, exposure }: RowLight): Curve | undefined {
  if (!Object.values(amounts).some(Boolean)) return undefined;
  const shown = onLinearLight(shownCurves(amounts, statistics));
  return chain(endpointCurve(amounts, statistics, white, 2 ** exposure), shown, inverseOf(defaultCurve(white), white));
}

/** Masks work before the tone curve, so they can bring back highlights; each rolls its own excess off below white. */
function adjustmentStage(masking: MaskStages, detail: Detail, light: RowLight, mask: Mask): RowStage | undefined {
  const { scene } = masking;
  const { exposure = 0, warmth = 0, tint = 0, saturation = 0 } = mask.adjust;
  const inside = { ...light, exposure: light.exposure + exposure, gain: light.gain * 2 ** exposure };
  const ceiling = Math.max(1, light.white);
  const reached = light.white * 2 ** exposure;
  const amounts = toneAmounts(mask.adjust);
  const tone = light.isScene ? sceneToneCurve(scene, amounts, light) : finishedToneCurve(scene, amounts);
  const stages = present([
    ...localStages(scene, detail, inside, mask.adjust),
    toneStage(reached, [shoulder(reached, ceiling), tone]),
    saturationStage(saturation),
  ]);
  const matrix = scaled(shiftMatrix(warmth, tint), 2 ** exposure);
  return masking.adjusting(mask, matrix, stages, light.isScene ? defaultCurve(light.white) : (value) => value);
}

/** As in Lightroom, the colour sliders rest while the picture is black and white. */
function colorStages(settings: Settings): Stages {
  if (settings["bw.enabled"]) return [blackAndWhiteStage(settings)];
  return [
    mixerStage(settings),
    vibranceStage(sliderValue(settings, "color.vibrance")),
    saturationStage(sliderValue(settings, "color.saturation")),
  ];
}

/** The masks, the colour sliders, and then the curves that take the row's white to the output's. */
function toneStages(scene: Scene, detail: Detail, light: RowLight, masking: MaskStages): Stages {
  const { source, settings, profile, statistics } = scene;
  const { white, exposure } = light;
  const masks = masksOf(settings);
  const masked = (some: Mask[], white: number): Stages =>
    some.map((mask) => adjustmentStage(masking, detail, { ...light, white }, mask));
  const amounts = toneAmounts(adjustmentsOf(settings));
  const calibration = pointCurves(profile?.curve.map((y, i) => [255 * i / (profile.curve.length - 1), 255 * y]));
  const curves = [...parametricCurves(settings), ...pointCurvesOf(settings, "curve.master")];
  if (light.isScene) {
    const shown = onLinearLight([...calibration, ...shownCurves(amounts, statistics), ...curves]);
    const tone = toneStage(white, [
      endpointCurve(amounts, statistics, white, 2 ** exposure),
      profileCurve(source.sensor!.profile),
      shown,
    ]);
    return [
      ...masked(masks, white),
      hueTableStage(source.sensor!.profile.lookTable, 1),
      ...colorStages(settings),
      tone,
    ];
  }
  const finishing = [finishedToneCurve(scene, amounts), onLinearLight(curves)];
  const unfold = source.sensor ? undefined : unfoldShoulder(white, exposure);
  const brightening = masks.findIndex(({ adjust: { exposure = 0 } }) => exposure > 0);
  if (!unfold || brightening < 0) {
    return [
      ...masked(masks, white),
      ...colorStages(settings),
      toneStage(white, [unfold ?? shoulder(white, 1), ...finishing]),
    ];
  }
  // Unfolded afterwards, the midtones that a mask has brightened would be taken for highlights and blown out.
  return [
    ...masked(masks.slice(0, brightening), white),
    toneStage(white, [unfold]),
    ...masked(masks.slice(brightening), unfold(white)),
    ...colorStages(settings),
    toneStage(1, finishing),
  ];
}

/** `tinted` is what white balance makes of a finished picture's white. */
function rowLightOf(scene: Scene, tinted: readonly number[]): RowLight {
  const { source, settings, statistics } = scene;
  const { toScene, clip } = lightingOf(source);
  const exposure = sliderValue(settings, "light.exposure");
  if (source.sensor && settings.profile !== "linear") {
    // The curve ends where the sensor's last channel clips, or sooner in a photo that stays far below that.
    const white = Math.min(toScene(1), Math.max(1, 2 * statistics.peak));
    return { exposure, gain: toScene(1) * 2 ** exposure, white: white * 2 ** exposure, isScene: true };
  }
  const highlights = regionGain(scene, sliderValue(settings, "light.highlights"), 0, exposure)(clip);
  const white = Math.max(...tinted) * 2 ** exposure * highlights;
  return { exposure, gain: 2 ** exposure / clip, white, isScene: false };
}

/** The parts of a raw's profile that come before the sliders. */
function profileStages(scene: Scene, { isScene, exposure, gain }: RowLight): Stages {
  const { sensor } = scene.source;
  if (!sensor) return [];
  const hues = hueTableAt(sensor.profile, lightFor(sensor, scene.settings).temp);
  return [
    hueTableStage(hues, gain * sensor.saturation),
    ...isScene ? [deepBlueStage, gainTableStage(scene, exposure)] : [],
  ];
}

export function planRows(scene: Scene, detail: Detail): RowPlan {
  const { source, settings, layout, profile } = scene;
  const calibrated = multiply(SRGB_TO_WORKING, profile?.matrix ?? IDENTITY, WORKING_TO_SRGB);
  const color = multiply(calibrationMatrix(settings), calibrated, balanceMatrix(source, settings));
  const tinted = source.sensor ? [1, 1, 1] : transform(color, [1, 1, 1]);
  const light = rowLightOf(scene, tinted);
  const masking = new MaskStages(scene);
  const stages = present([
    blownWhiteStage(tinted.map((value) => value * light.gain)),
    lensShadingStage(scene),
    ...profileStages(scene, light),
    shadowTintStage(sliderValue(settings, "calibration.shadowsTint")),
    ...localStages(scene, detail, light, adjustmentsOf(settings)),
    detail.stage("output", outputSharpening(scene)),
    ...toneStages(scene, detail, light, masking),
    ...channelCurveStages(settings),
    gradingStage(settings),
    vignetteStage(settings, layout),
    grainStage(settings, layout),
    masking.overlay(),
    marginStage(layout),
  ]);
  return { matrix: scaled(color, light.gain), stages };
}
