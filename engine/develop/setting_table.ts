// The one table of develop settings. Ranges, defaults, Adobe's names, cache keys, and what a copy or a sidecar carries
// all follow from it.
import { z } from "zod";
import { maskSchema, MAX_MASKS, MAX_SPOTS, spotSchema } from "./masks.ts";
import type { SettingValue } from "./setting_values.ts";
import {
  cropRectSchema,
  curveSchema,
  lookSchema,
  MIN_CROP_SHARE,
  numeric,
  PROFILES,
  WB_MODES,
} from "./setting_values.ts";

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
  /** What it does and which way it goes, for an agent. */
  effect: string;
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
function slider(id: string, adobe: string, effect: string, more: Partial<Control> = {}): Control {
  return {
    id,
    section: sectionOf(id),
    adobe,
    effect,
    min: -100,
    max: 100,
    default: 0,
    step: 1,
    stage: "rows",
    ...more,
  };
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
/** In the order of Adobe's numbers. Guided needs lines that the user has drawn in Lightroom. */
export const UPRIGHT_MODES = ["off", "auto", "full", "level", "vertical", "guided"];
const AUTOMATIC_UPRIGHT = UPRIGHT_MODES.slice(0, -1);
const WHEEL_EFFECTS = {
  hue: "The tint's colour: 0 red, 40 orange, 120 green, 220 blue",
  sat: "Higher tints more strongly",
  lum: "Higher is brighter",
};
const HUE = { min: 0, max: 360 };

/** Every setting. The sliders come first, in the order of Lightroom's panels. */
export const SETTINGS: readonly SettingDefinition[] = [
  slider("light.exposure", "Exposure2012", "Higher is brighter; 1 is one stop", { min: -5, max: 5, step: 0.01 }),
  slider("light.contrast", "Contrast2012", "Higher darkens darks and brightens lights"),
  slider("light.highlights", "Highlights2012", "Lower brings back bright areas"),
  slider("light.shadows", "Shadows2012", "Higher opens dark areas"),
  slider("light.whites", "Whites2012", "Higher brightens the brightest tones, until they clip"),
  slider("light.blacks", "Blacks2012", "Lower deepens the darkest tones, until they clip"),

  slider("wb.temp", "Temperature", "The light that a raw is balanced for, in Kelvin; higher is warmer", {
    min: 2000,
    max: 50000,
    default: null,
    needsPhoto: true,
  }),
  slider("wb.tint", "Tint", "A raw's balance; higher is more magenta, lower greener", {
    min: -150,
    max: 150,
    default: null,
    needsPhoto: true,
  }),
  slider("wb.warmth", "IncrementalTemperature", "Higher is yellower, lower bluer", { needsPhoto: true }),
  slider("wb.tintShift", "IncrementalTint", "Higher is more magenta, lower greener", { needsPhoto: true }),

  slider("color.vibrance", "Vibrance", "Higher strengthens dull colours most, and spares skin"),
  slider("color.saturation", "Saturation", "Higher strengthens all colours; -100 is grey"),

  ...["highlights", "lights", "darks", "shadows"].map((name) =>
    slider(`curve.${name}`, `Parametric${capital(name)}`, `Higher brightens the ${name}`)
  ),
  slider("curve.splitShadows", "ParametricShadowSplit", "Higher widens what curve.shadows reaches", {
    min: 10,
    max: 70,
    default: 25,
  }),
  slider("curve.splitMid", "ParametricMidtoneSplit", "Higher widens darks and narrows lights", {
    min: 20,
    max: 80,
    default: 50,
  }),
  slider("curve.splitHighlights", "ParametricHighlightSplit", "Higher narrows what curve.highlights reaches", {
    min: 30,
    max: 90,
    default: 75,
  }),

  ...BANDS.flatMap((band, index) => [
    slider(
      `mixer.${band}.hue`,
      `HueAdjustment${capital(band)}`,
      `Higher turns it towards ${BANDS[(index + 1) % BANDS.length]}`,
    ),
    slider(`mixer.${band}.sat`, `SaturationAdjustment${capital(band)}`, "Higher is more vivid"),
    slider(`mixer.${band}.lum`, `LuminanceAdjustment${capital(band)}`, "Higher is brighter"),
  ]),
  ...BANDS.map((band) =>
    slider(`bw.${band}`, `GrayMixer${capital(band)}`, "Higher is a lighter grey, with bw.enabled")
  ),

  slider("grading.shadows.hue", "SplitToningShadowHue", WHEEL_EFFECTS.hue, HUE),
  slider("grading.shadows.sat", "SplitToningShadowSaturation", WHEEL_EFFECTS.sat, { min: 0 }),
  slider("grading.shadows.lum", "ColorGradeShadowLum", WHEEL_EFFECTS.lum),
  slider("grading.midtones.hue", "ColorGradeMidtoneHue", WHEEL_EFFECTS.hue, HUE),
  slider("grading.midtones.sat", "ColorGradeMidtoneSat", WHEEL_EFFECTS.sat, { min: 0 }),
  slider("grading.midtones.lum", "ColorGradeMidtoneLum", WHEEL_EFFECTS.lum),
  slider("grading.highlights.hue", "SplitToningHighlightHue", WHEEL_EFFECTS.hue, HUE),
  slider("grading.highlights.sat", "SplitToningHighlightSaturation", WHEEL_EFFECTS.sat, { min: 0 }),
  slider("grading.highlights.lum", "ColorGradeHighlightLum", WHEEL_EFFECTS.lum),
  slider("grading.global.hue", "ColorGradeGlobalHue", WHEEL_EFFECTS.hue, HUE),
  slider("grading.global.sat", "ColorGradeGlobalSat", WHEEL_EFFECTS.sat, { min: 0 }),
  slider("grading.global.lum", "ColorGradeGlobalLum", WHEEL_EFFECTS.lum),
  slider("grading.balance", "SplitToningBalance", "Higher gives more tones the highlights' tint"),
  slider("grading.blending", "ColorGradeBlending", "Higher overlaps the wheels more", { min: 0, default: 50 }),

  slider("effects.texture", "Texture", "Higher brings out fine detail, lower smooths skin"),
  slider("effects.clarity", "Clarity2012", "Higher adds local contrast, lower softens"),
  slider("effects.dehaze", "Dehaze", "Higher removes haze and darkens, lower adds mist"),

  slider("vignette.amount", "PostCropVignetteAmount", "Lower darkens the edges of the crop, higher lightens them"),
  slider("vignette.roundness", "PostCropVignetteRoundness", "Higher is rounder, lower squarer"),
  slider("vignette.midpoint", "PostCropVignetteMidpoint", "Higher keeps it nearer the corners", {
    min: 0,
    default: 50,
  }),
  slider("vignette.feather", "PostCropVignetteFeather", "Higher softens its edge", { min: 0, default: 50 }),
  slider("vignette.highlights", "PostCropVignetteHighlightContrast", "Higher spares highlights from a dark vignette", {
    min: 0,
  }),

  slider("grain.amount", "GrainAmount", "Higher adds film grain", { min: 0 }),
  slider("grain.size", "GrainSize", "Higher is coarser", { min: 0, default: 25 }),
  slider("grain.roughness", "GrainFrequency", "Higher is more uneven", { min: 0, default: 50 }),

  slider("detail.sharpenAmount", "Sharpness", "Higher is sharper", { min: 0, max: 150, rawDefault: 40 }),
  slider("detail.sharpenRadius", "SharpenRadius", "Higher sharpens wider edges, in pixels", {
    min: 0.5,
    max: 3,
    default: 1,
    step: 0.1,
  }),
  slider("detail.sharpenDetail", "SharpenDetail", "Higher lets sharpening go further", { min: 0, default: 25 }),
  slider("detail.sharpenMasking", "SharpenEdgeMasking", "Higher sharpens only edges", { min: 0 }),
  slider("detail.nrLuminance", "LuminanceSmoothing", "Higher smooths grainy noise", { min: 0, stage: "noise" }),
  slider("detail.nrDetail", "LuminanceNoiseReductionDetail", "Higher keeps more detail under nrLuminance", {
    min: 0,
    default: 50,
    stage: "noise",
  }),
  slider("detail.nrColor", "ColorNoiseReduction", "Higher removes more colour speckle", {
    min: 0,
    rawDefault: 25,
    stage: "noise",
  }),

  slider(
    "optics.lensProfile",
    "LensProfileEnable",
    "1 corrects the lens's distortion and vignetting; unset, a raw follows its camera",
    { ...SWITCH, rawDefault: null, stage: "lens" },
  ),
  slider(
    "optics.lensDistortion",
    "LensProfileDistortionScale",
    "Percent of the profile's distortion correction",
    LENS_AMOUNT,
  ),
  slider(
    "optics.lensVignetting",
    "LensProfileVignettingScale",
    "Percent of the profile's vignetting correction",
    LENS_AMOUNT,
  ),
  slider("optics.lateralCA", "AutoLateralCA", "1 removes colour fringes towards the corners", {
    ...SWITCH,
    rawDefault: 1,
    stage: "lens",
  }),
  slider(
    "optics.distortion",
    "LensManualDistortionAmount",
    "Higher straightens lines that bulge outwards, lower inwards",
    { stage: "layout" },
  ),
  slider("optics.vignetting", "VignetteAmount", "Higher brightens the uncropped photo's corners"),
  slider("optics.defringePurple", "DefringePurpleAmount", "Higher removes purple fringes at edges", {
    min: 0,
    max: 20,
    stage: "noise",
  }),
  slider("optics.defringeGreen", "DefringeGreenAmount", "Higher removes green fringes at edges", {
    min: 0,
    max: 20,
    stage: "noise",
  }),

  slider("geometry.vertical", "PerspectiveVertical", "Lower widens the top, for buildings that lean inwards", FRAMING),
  slider("geometry.horizontal", "PerspectiveHorizontal", "Lower enlarges the left side, higher the right", FRAMING),
  slider("geometry.aspect", "PerspectiveAspect", "Higher stretches upwards, lower sideways", FRAMING),
  slider("geometry.offsetX", "PerspectiveX", "Higher moves the picture right", { ...FRAMING, step: 0.1 }),
  slider("geometry.offsetY", "PerspectiveY", "Higher moves the picture up", { ...FRAMING, step: 0.1 }),
  slider("geometry.rotate", "PerspectiveRotate", "Higher turns the picture clockwise, in degrees", {
    ...FRAMING,
    min: -10,
    max: 10,
    step: 0.1,
  }),
  slider("geometry.scale", "PerspectiveScale", "Higher zooms in", { ...FRAMING, min: 50, max: 150, default: 100 }),
  slider("crop.angle", "CropAngle", "Higher turns the picture anticlockwise, in degrees", {
    ...FRAMING,
    min: -45,
    max: 45,
    step: 0.01,
    needsPhoto: true,
  }),

  slider("calibration.shadowsTint", "ShadowTint", "Higher makes shadows more magenta, lower greener"),
  ...[["red", "orange"], ["green", "aqua"], ["blue", "purple"]].flatMap(([primary, next]) => [
    slider(`calibration.${primary}Hue`, `${capital(primary)}Hue`, `Higher turns this primary towards ${next}`),
    slider(`calibration.${primary}Sat`, `${capital(primary)}Saturation`, "Higher makes this primary more vivid"),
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
  setting("look", { name: "", amount: 100, settings: {} }, { savedAs: "own", schema: lookSchema }),
  setting("cameraProfile", "", { lightroomOnly: ["CameraProfile", "Look"], schema: z.string().min(1).max(200) }),
  setting("upright", "off", {
    adobe: "PerspectiveUpright",
    stage: "layout",
    needsPhoto: true,
    // Adobe's numbers are taken too.
    schema: z.preprocess((mode) => UPRIGHT_MODES[mode as number] ?? mode, z.enum(AUTOMATIC_UPRIGHT)),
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
