// The one table of develop settings. Ranges, defaults, Adobe's names, cache keys, and what a copy or a sidecar carries
// all follow from it.
import { z } from "zod";
import { maskSchema, MAX_MASKS, MAX_SPOTS, spotSchema } from "./masks.ts";
import type { SettingValue } from "./setting_values.ts";
import { cropRectSchema, curveSchema, MIN_CROP_SHARE, numeric, PROFILES, WB_MODES } from "./setting_values.ts";

/**
 * The stage of the pipeline that reads a setting, in the order they run. A stage whose result is cached is given its own
 * settings only, and they are its cache key.
 */
export type PipelineStage = "lens" | "spots" | "layout" | "noise" | "rows";

interface Definition {
  id: string;
  /** The first part of the id. */
  section: string;
  stage: PipelineStage;
  /** The key in Lightroom's SDK and, after `crs:`, in XMP. */
  adobe?: string;
  /** How XMP holds a setting that has no such key: as Adobe's crop edges, as the orientation, or as our own JSON. */
  savedAs?: "cropEdges" | "orientation" | "own";
  /** Its Adobe form cannot be worked out without the photo's size or its other settings. */
  needsPhoto?: boolean;
  /** It suits one photo only: it chooses what is shown, or it retouches a place. Copies leave it out unless asked. */
  perPhoto?: "framing" | "retouching";
  /** Only Lightroom renders it. The list has Adobe's names for what it stands for. */
  lightroomOnly?: string[];
}

/** One slider. */
export interface Control extends Definition {
  adobe: string;
  min: number;
  max: number;
  /** `null` means "as shot": the default belongs to the photo. */
  default: number | null;
  /** Where a raw's default is another, in our own rendering. `null` means as the camera would have it. */
  rawDefault?: number | null;
  /** It is 0 or 1, and also takes false and true. */
  isSwitch?: boolean;
  /** The smallest move. */
  step: number;
}

/** A setting that is not a slider. */
export interface StructuredSetting extends Definition {
  default: SettingValue;
  schema: z.ZodType;
  /** What an error says it must be. Without this, the error quotes the schema's own complaint. */
  expects?: string;
  isPointCurve?: boolean;
}

export type SettingDefinition = Control | StructuredSetting;

export const BANDS = ["red", "orange", "yellow", "green", "aqua", "blue", "purple", "magenta"] as const;
export const WHEELS = ["shadows", "midtones", "highlights", "global"] as const;

const sectionOf = (id: string): string => id.split(".")[0];
const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);
const distinctIds = (items: { id: number }[]): boolean => new Set(items.map(({ id }) => id)).size === items.length;

/** A slider from -100 to 100 that rests at 0, unless `more` says otherwise. */
function slider(id: string, adobe: string, more: Partial<Control> = {}): Control {
  return { id, section: sectionOf(id), adobe, min: -100, max: 100, default: 0, step: 1, stage: "rows", ...more };
}

function setting(
  id: string,
  initial: SettingValue,
  more: Partial<StructuredSetting> & { schema: z.ZodType },
): StructuredSetting {
  return { id, section: sectionOf(id), default: initial, stage: "rows", ...more };
}

function pointCurve(id: string, adobe: string): StructuredSetting {
  const expects = "two or more [x, y] points from 0 to 255, with x rising";
  return setting(id, [[0, 0], [255, 255]], {
    adobe,
    schema: curveSchema,
    expects,
    isPointCurve: true,
    needsPhoto: true,
  });
}

const FRAMING = { stage: "layout", perPhoto: "framing" } as const;
const BOOLEAN = { schema: z.boolean(), expects: "true or false" };
const SWITCH = { min: 0, max: 1, isSwitch: true };
const LENS_AMOUNT = { min: 0, max: 200, default: 100, stage: "lens" } as const;
const AUTOMATIC_UPRIGHT = ["off", "auto", "level", "vertical", "full"] as const;
const HUE = { min: 0, max: 360 };

/** Every setting. The sliders come first, in the order of Lightroom's panels. */
export const SETTINGS: readonly SettingDefinition[] = [
  slider("light.exposure", "Exposure2012", { min: -5, max: 5, step: 0.01 }),
  ...["contrast", "highlights", "shadows", "whites", "blacks"].map((name) =>
    slider(`light.${name}`, `${capital(name)}2012`)
  ),

  slider("wb.temp", "Temperature", { min: 2000, max: 50000, default: null, needsPhoto: true }),
  slider("wb.tint", "Tint", { min: -150, max: 150, default: null, needsPhoto: true }),
  slider("wb.warmth", "IncrementalTemperature", { needsPhoto: true }),
  slider("wb.tintShift", "IncrementalTint", { needsPhoto: true }),

  slider("color.vibrance", "Vibrance"),
  slider("color.saturation", "Saturation"),

  ...["highlights", "lights", "darks", "shadows"].map((name) => slider(`curve.${name}`, `Parametric${capital(name)}`)),
  slider("curve.splitShadows", "ParametricShadowSplit", { min: 10, max: 70, default: 25 }),
  slider("curve.splitMid", "ParametricMidtoneSplit", { min: 20, max: 80, default: 50 }),
  slider("curve.splitHighlights", "ParametricHighlightSplit", { min: 30, max: 90, default: 75 }),

  ...BANDS.flatMap((band) => [
    slider(`mixer.${band}.hue`, `HueAdjustment${capital(band)}`),
    slider(`mixer.${band}.sat`, `SaturationAdjustment${capital(band)}`),
    slider(`mixer.${band}.lum`, `LuminanceAdjustment${capital(band)}`),
  ]),
  ...BANDS.map((band) => slider(`bw.${band}`, `GrayMixer${capital(band)}`)),

  slider("grading.shadows.hue", "SplitToningShadowHue", HUE),
  slider("grading.shadows.sat", "SplitToningShadowSaturation", { min: 0 }),
  slider("grading.shadows.lum", "ColorGradeShadowLum"),
  slider("grading.midtones.hue", "ColorGradeMidtoneHue", HUE),
  slider("grading.midtones.sat", "ColorGradeMidtoneSat", { min: 0 }),
  slider("grading.midtones.lum", "ColorGradeMidtoneLum"),
  slider("grading.highlights.hue", "SplitToningHighlightHue", HUE),
  slider("grading.highlights.sat", "SplitToningHighlightSaturation", { min: 0 }),
  slider("grading.highlights.lum", "ColorGradeHighlightLum"),
  slider("grading.global.hue", "ColorGradeGlobalHue", HUE),
  slider("grading.global.sat", "ColorGradeGlobalSat", { min: 0 }),
  slider("grading.global.lum", "ColorGradeGlobalLum"),
  slider("grading.balance", "SplitToningBalance"),
  slider("grading.blending", "ColorGradeBlending", { min: 0, default: 50 }),

  slider("effects.texture", "Texture"),
  slider("effects.clarity", "Clarity2012"),
  slider("effects.dehaze", "Dehaze"),

  slider("vignette.amount", "PostCropVignetteAmount"),
  slider("vignette.roundness", "PostCropVignetteRoundness"),
  slider("vignette.midpoint", "PostCropVignetteMidpoint", { min: 0, default: 50 }),
  slider("vignette.feather", "PostCropVignetteFeather", { min: 0, default: 50 }),
  slider("vignette.highlights", "PostCropVignetteHighlightContrast", { min: 0 }),

  slider("grain.amount", "GrainAmount", { min: 0 }),
  slider("grain.size", "GrainSize", { min: 0, default: 25 }),
  slider("grain.roughness", "GrainFrequency", { min: 0, default: 50 }),

  slider("detail.sharpenAmount", "Sharpness", { min: 0, max: 150, rawDefault: 40 }),
  slider("detail.sharpenRadius", "SharpenRadius", { min: 0.5, max: 3, default: 1, step: 0.1 }),
  slider("detail.sharpenDetail", "SharpenDetail", { min: 0, default: 25 }),
  slider("detail.sharpenMasking", "SharpenEdgeMasking", { min: 0 }),
  slider("detail.nrLuminance", "LuminanceSmoothing", { min: 0, stage: "noise" }),
  slider("detail.nrDetail", "LuminanceNoiseReductionDetail", { min: 0, default: 50, stage: "noise" }),
  slider("detail.nrColor", "ColorNoiseReduction", { min: 0, rawDefault: 25, stage: "noise" }),

  slider("optics.lensProfile", "LensProfileEnable", { ...SWITCH, rawDefault: null, stage: "lens" }),
  slider("optics.lensDistortion", "LensProfileDistortionScale", LENS_AMOUNT),
  slider("optics.lensVignetting", "LensProfileVignettingScale", LENS_AMOUNT),
  slider("optics.lateralCA", "AutoLateralCA", { ...SWITCH, rawDefault: 1, stage: "lens" }),
  slider("optics.distortion", "LensManualDistortionAmount", { stage: "layout" }),
  slider("optics.vignetting", "VignetteAmount"),
  slider("optics.defringePurple", "DefringePurpleAmount", { min: 0, max: 20, stage: "noise" }),
  slider("optics.defringeGreen", "DefringeGreenAmount", { min: 0, max: 20, stage: "noise" }),

  slider("geometry.vertical", "PerspectiveVertical", FRAMING),
  slider("geometry.horizontal", "PerspectiveHorizontal", FRAMING),
  slider("geometry.aspect", "PerspectiveAspect", FRAMING),
  slider("geometry.offsetX", "PerspectiveX", { ...FRAMING, step: 0.1 }),
  slider("geometry.offsetY", "PerspectiveY", { ...FRAMING, step: 0.1 }),
  slider("geometry.rotate", "PerspectiveRotate", { ...FRAMING, min: -10, max: 10, step: 0.1 }),
  slider("geometry.scale", "PerspectiveScale", { ...FRAMING, min: 50, max: 150, default: 100 }),
  slider("crop.angle", "CropAngle", { ...FRAMING, min: -45, max: 45, step: 0.01, needsPhoto: true }),

  slider("calibration.shadowsTint", "ShadowTint"),
  ...["red", "green", "blue"].flatMap((primary) => [
    slider(`calibration.${primary}Hue`, `${capital(primary)}Hue`),
    slider(`calibration.${primary}Sat`, `${capital(primary)}Saturation`),
  ]),

  setting("crop.rect", [0, 0, 1, 1], {
    ...FRAMING,
    savedAs: "cropEdges",
    needsPhoto: true,
    schema: cropRectSchema,
    expects: `[x0, y0, x1, y1] from 0 to 1, at least ${MIN_CROP_SHARE} wide and high`,
  }),
  setting("rotation", 0, {
    ...FRAMING,
    savedAs: "orientation",
    schema: numeric.pipe(z.literal([0, 90, 180, 270])),
    expects: "0, 90, 180 or 270",
  }),
  setting("mirrored", false, { ...FRAMING, ...BOOLEAN, savedAs: "orientation" }),
  setting("wb.mode", "asShot", {
    adobe: "WhiteBalance",
    needsPhoto: true,
    schema: z.enum(WB_MODES),
    expects: `one of ${WB_MODES.join(", ")}`,
  }),
  setting("bw.enabled", false, { ...BOOLEAN, adobe: "ConvertToGrayscale" }),
  pointCurve("curve.master", "ToneCurvePV2012"),
  pointCurve("curve.red", "ToneCurvePV2012Red"),
  pointCurve("curve.green", "ToneCurvePV2012Green"),
  pointCurve("curve.blue", "ToneCurvePV2012Blue"),
  setting("profile", "standard", {
    savedAs: "own",
    schema: z.union([z.enum(PROFILES), z.string().max(200).regex(/^[^/\\]+\.dcp$/i)]),
    expects: `one of ${PROFILES.join(", ")}, or the name of a .dcp file`,
  }),
  setting("cameraProfile", "", { lightroomOnly: ["CameraProfile", "Look"], schema: z.string().min(1).max(200) }),
  setting("upright", "off", {
    lightroomOnly: ["PerspectiveUpright"],
    schema: z.enum(AUTOMATIC_UPRIGHT),
    expects: `one of ${AUTOMATIC_UPRIGHT.join(", ")}`,
  }),
  setting("denoise", 0, {
    lightroomOnly: [],
    perPhoto: "retouching",
    schema: numeric.pipe(z.int().min(0).max(100)),
    expects: "a whole number from 0 to 100",
  }),
  setting("masks", [], {
    savedAs: "own",
    perPhoto: "retouching",
    schema: z.array(maskSchema).max(MAX_MASKS).refine(distinctIds, "ids must differ"),
  }),
  setting("spots", [], {
    stage: "spots",
    savedAs: "own",
    perPhoto: "retouching",
    schema: z.array(spotSchema).max(MAX_SPOTS).refine(distinctIds, "ids must differ"),
  }),
];

const byId = new Map(SETTINGS.map((definition) => [definition.id, definition]));

/** The row of the table with this id, if there is one. */
export const definitionOf = (id: string): SettingDefinition | undefined => byId.get(id);

export const isControl = (definition: SettingDefinition): definition is Control => "min" in definition;
