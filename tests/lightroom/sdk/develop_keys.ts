// The develop keys that Lightroom knows, each with its default and, for a slider, its range.
const BANDS = ["Red", "Orange", "Yellow", "Green", "Aqua", "Blue", "Purple", "Magenta"];
const cross = (starts, ends) => starts.flatMap((start) => ends.map((end) => start + end));
const list = (names) => names.trim().split(/\s+/);

export const COLOUR_ONLY = [
  ...cross(["HueAdjustment", "SaturationAdjustment", "LuminanceAdjustment"], BANDS),
  "Vibrance",
  "Saturation",
];
export const MONOCHROME_ONLY = cross(["GrayMixer"], BANDS);
export const RAW_ONLY = ["Temperature", "Tint"];
export const NON_RAW_ONLY = ["IncrementalTemperature", "IncrementalTint"];
/** Listed only once they have been set, and then for good. */
export const OPTIONAL = ["AutoTone", "LensProfileName", "UprightTransform_0", "DepthMapInfo", "AILook"];
export const INERT = ["Exposure", "Contrast", "Clarity", "Brightness"];

const sliders = (names, min, max, initial = 0) => names.map((name) => [name, { min, max, initial }]);
const others = (names, initial) => names.map((name) => [name, { initial }]);

export const KEYS = Object.fromEntries([
  ...sliders(["Exposure2012"], -5, 5),
  ...sliders(
    [
      ...list(`Contrast2012 Highlights2012 Shadows2012 Whites2012 Blacks2012 Clarity2012 Texture Dehaze ShadowTint
        SplitToningBalance PostCropVignetteAmount PostCropVignetteRoundness LensManualDistortionAmount VignetteAmount`),
      ...COLOUR_ONLY,
      ...MONOCHROME_ONLY,
      ...NON_RAW_ONLY,
      ...INERT,
      ...cross(cross(["ColorGrade"], ["Shadow", "Midtone", "Highlight", "Global"]), ["Lum"]),
      ...cross(["Red", "Green", "Blue"], ["Hue", "Saturation"]),
      ...cross(["Parametric"], ["Shadows", "Darks", "Lights", "Highlights"]),
      ...cross(["Perspective"], ["Vertical", "Horizontal", "Aspect", "X", "Y"]),
    ],
    -100,
    100,
  ),
  ...sliders(list("SplitToningShadowHue SplitToningHighlightHue ColorGradeMidtoneHue ColorGradeGlobalHue"), 0, 360),
  ...sliders(
    list(`SplitToningShadowSaturation SplitToningHighlightSaturation ColorGradeMidtoneSat ColorGradeGlobalSat
      SharpenEdgeMasking LuminanceSmoothing ColorNoiseReduction GrainAmount PostCropVignetteHighlightContrast`),
    0,
    100,
  ),
  ...sliders(
    list(`ColorGradeBlending GrainFrequency PostCropVignetteMidpoint PostCropVignetteFeather
      LuminanceNoiseReductionDetail`),
    0,
    100,
    50,
  ),
  ...sliders(["SharpenDetail", "GrainSize"], 0, 100, 25),
  ...sliders(["Sharpness"], 0, 150),
  ...sliders(["SharpenRadius"], 0.5, 3, 1),
  ...sliders(["ParametricShadowSplit"], 10, 70, 25),
  ...sliders(["ParametricMidtoneSplit"], 20, 80, 50),
  ...sliders(["ParametricHighlightSplit"], 30, 90, 75),
  ...sliders(["DefringePurpleAmount", "DefringeGreenAmount"], 0, 20),
  ...sliders(["PerspectiveRotate"], -10, 10),
  ...sliders(["PerspectiveScale"], 50, 150, 100),
  ...sliders(["LensProfileDistortionScale", "LensProfileVignettingScale"], 0, 200, 100),
  ...sliders(["LensProfileEnable", "AutoLateralCA", "CropLeft", "CropTop"], 0, 1),
  ...sliders(["CropRight", "CropBottom"], 0, 1, 1),
  ...sliders(["CropAngle"], -45, 45),
  ...sliders(["Temperature"], 2000, 50000, 5200),
  ...sliders(["Tint"], -150, 150, 8),
  ...others(cross(["ToneCurvePV2012"], ["", "Red", "Green", "Blue"]), [0, 0, 255, 255]),
  ...others(["MaskGroupBasedCorrections", "RetouchAreas", "Look"], []),
  ...others(["RetouchInfo", "RemoveAreas", "RedEyeInfo", "FilterList", "LensBlur", "PointColors"], []),
  ...others(
    cross(
      ["Enable"],
      list(`Calibration ColorAdjustments Detail Effects GrayscaleMix LensCorrections RedEye Retouch
      MaskGroupBasedCorrections SplitToning ToneCurve Transform`),
    ),
    true,
  ),
  ...others(["AutoTone", "CropConstrainAspectRatio"], false),
  ...others(["LensProfileName", "UprightTransform_0"], ""),
  ...others(["DepthMapInfo", "AILook"], []),
  ...sliders(["PerspectiveUpright"], 0, 5),
  ...sliders(["CropConstrainToWarp"], 0, 1),
  ...others(["ToneCurveName2012"], "Linear"),
  ...others(["ConvertToGrayscale"], false),
  ...others(["WhiteBalance"], "As Shot"),
  ...others(["CameraProfile"], "Embedded"),
  ...others(["ProcessVersion"], "15.4"),
]);

/** Lightroom sharpens raws and removes their colour noise before anyone edits them. */
export const RAW_DEFAULTS = { Sharpness: 40, ColorNoiseReduction: 25, CameraProfile: "Adobe Standard" };
