// Adobe adds settings with every release, so the rule is inverted: a setting counts as changing the picture unless we
// know that it does not.
import { isOldTone } from "./process.ts";
import { isOn } from "./switches.ts";

/** Settings that describe the file, the preset or the program, or cache what another setting has computed. */
const BOOKKEEPING = [
  /Version$|Digest|^UUID$|^What$|^Converter$|^RawFileName$|^orientation$|^(Has|Already|Enable|Supports|Requires|Show)/,
  /^(Preset|PresetType|Cluster|(Short|Sort)?Name|Group|Description|Copyright|ContactInfo|CameraModelRestriction)$/,
  /^(Crop|Clipboard|Upright|ToggleStyle|ToneCurveName|Default|NegativeCache|Table_|AsShot|Custom)/,
  /^(GrainSeed|OverrideLookVignette|DNGIgnoreSidecars|AllowFilters|(JPEG|TIFF)Handling)$|MapInfo$/,
  /^(Depth|RangeMask)Map|^LensProfile(Setup|Name|Filename|IsEmbedded|ChromaticAberrationScale)$/,
];

/** Settings that only refine another, and that one. They are named only if it is rendered and on. */
const REFINEMENTS: [refinement: RegExp, refined: string][] = [
  [/^(SDR|HDRMax|ExtendedToneCurve)/, "HDREditMode"],
  [/^ColorVariance$/, "PointColors"],
  [/^ColorNoiseReduction./, "ColorNoiseReduction"],
  [/^LuminanceNoiseReduction/, "LuminanceSmoothing"],
  [/^DefringePurple/, "DefringePurpleAmount"],
  [/^DefringeGreen/, "DefringeGreenAmount"],
  [/^Vignette/, "VignetteAmount"],
  [/^PostCropVignette/, "PostCropVignetteAmount"],
  [/^AutoGrayscaleMix$/, "ConvertToGrayscale"],
];

/** The defaults that are not 0, false or empty, as patterns for a value's text. */
const DEFAULTS = new Map(Object.entries({
  CameraProfile: /^(Adobe Standard|Embedded|ACR |Default)/,
  ColorNoiseReductionDetail: /^50$/,
  ColorNoiseReductionSmoothness: /^50$/,
  CurveRefineSaturation: /^100$/,
  DefringePurpleHueLo: /^30$/,
  DefringePurpleHueHi: /^70$/,
  DefringeGreenHueLo: /^40$/,
  DefringeGreenHueHi: /^60$/,
  VignetteMidpoint: /^50$/,
  // Highlight priority, which is what ours does.
  PostCropVignetteStyle: /^1$/,
  // Lightroom writes an unused swatch as a row of -1.
  PointColors: /^[-1.0, ]+$/,
}));

/** Real settings of Adobe's that have no control, besides the refinements and defaults above. */
const WITHOUT_CONTROL =
  /^(Defringe|PointColors|LensBlur|HDREditMode|Look|AutoTone|ChromaticAberration[RB]|RedEyeInfo|LensProfile\w+|\w+Corrections|Retouch\w+|ToneCurve\w*)$/;

/** Whether a name is one of Adobe's settings that cannot be set by that name, rather than a mistake. */
export function isAdobeSetting(name: string): boolean {
  return WITHOUT_CONTROL.test(name) || isOldTone(name) || DEFAULTS.has(name) ||
    /^(SDR[A-Z]|HDRMax|LuminanceNoiseReductionContrast$)/.test(name);
}

/** The settings that change the picture in Adobe's programs, less those that `isRendered` claims. */
export function unrenderedSettings(values: Record<string, unknown>, isRendered: (name: string) => boolean): string[] {
  return Object.keys(values).filter((name) => {
    if (isRendered(name) || isOldTone(name) || !isOn(values[name])) return false;
    if (BOOKKEEPING.some((pattern) => pattern.test(name))) return false;
    if (DEFAULTS.get(name)?.test(textOf(values[name]))) return false;
    const refined = REFINEMENTS.find(([pattern]) => pattern.test(name))?.[1];
    return !refined || (isRendered(refined) && isOn(values[refined]));
  });
}

function textOf(value: unknown): string {
  return [value].flat().map((item) => typeof item === "object" ? "a structure" : item).join();
}

/** Adobe's names as a person would say them: `LensBlur` is "Lens Blur". */
export function inWords(names: readonly string[]): string {
  return names.map((name) => name.replace(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ")).join(", ");
}
