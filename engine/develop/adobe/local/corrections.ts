// One of our masks, and one of Adobe's corrections: an entry of `MaskGroupBasedCorrections` or of its forerunners.
import { hash } from "node:crypto";
import { clamp } from "../../../image/clamp.ts";
import { inverseOrientation, orientSize } from "../../../image/orientation.ts";
import { orientShape, rounded } from "../../mask_geometry.ts";
import { type Adjustments, type Mask, maskSchema } from "../../masks.ts";
import type { OrientedPhoto } from "../crop.ts";
import { complement, componentsFromShapes, shapesFromComponents } from "./shapes.ts";
import { type AdobeTable, flagIn, NoEquivalent, numberIn, tablesIn } from "./table.ts";

/** Adobe's name for each adjustment. Its values run from -1 to 1. Blur has none. */
const SLIDERS: [keyof Adjustments, string][] = [
  ["exposure", "LocalExposure2012"],
  ["contrast", "LocalContrast2012"],
  ["highlights", "LocalHighlights2012"],
  ["shadows", "LocalShadows2012"],
  ["whites", "LocalWhites2012"],
  ["blacks", "LocalBlacks2012"],
  ["warmth", "LocalTemperature"],
  ["tint", "LocalTint"],
  ["saturation", "LocalSaturation"],
  ["texture", "LocalTexture"],
  ["clarity", "LocalClarity2012"],
  ["dehaze", "LocalDehaze"],
  ["sharpness", "LocalSharpness"],
];
/** These only refine another slider, or describe the correction. */
const INERT = /^Local(ToningHue|CurveRefineSaturation|InputDigest.*|ColorVariance|Grain.+)$/;

const limitOf = (adjustment: string): number => adjustment === "exposure" ? 4 : 100;

/** Throws `NoEquivalent` unless every component can be read: a part of a mask would change the wrong area. */
export function maskFromCorrection(correction: AdobeTable, id: number, photo: OrientedPhoto): Mask {
  const components = tablesIn(correction.CorrectionMasks);
  // Before 2021 a range belonged to the whole correction.
  const [range] = tablesIn([correction.CorrectionRangeMask]);
  if (Number(range?.Type) > 0) {
    components.push({ What: "Mask/RangeMask", MaskBlendMode: 1, MaskInverted: true, CorrectionRangeMask: range });
  }
  const shapes = shapesFromComponents(components, orientSize(photo, photo.orientation));
  const amount = numberIn(correction, "CorrectionAmount", 1);
  const adjust = SLIDERS.flatMap(([ours, theirs]) => {
    const share = clamp(amount * numberIn(correction, theirs, 0), -1, 1);
    return share === 0 ? [] : [[ours, Number((share * limitOf(ours)).toFixed(4))]];
  });
  const { data } = maskSchema.safeParse({
    id,
    ...(typeof correction.CorrectionName === "string" && { name: correction.CorrectionName.slice(0, 200) }),
    shapes: shapes.map((shape) => orientShape(shape, photo.orientation)),
    adjust: Object.fromEntries(adjust),
  });
  if (data) return data;
  throw new NoEquivalent("shapes beyond Lighthand's limits");
}

export const isActive = (correction: AdobeTable): boolean => flagIn(correction, "CorrectionActive", true);

/** Adobe's names for what a correction adjusts and a mask cannot. */
export function unrenderedAdjustments(correction: AdobeTable): string[] {
  const isSet = (value: unknown): boolean => Array.isArray(value) ? value.length > 0 : Boolean(Number(value));
  return Object.keys(correction).filter((name) =>
    /^Local|Curve$/.test(name) && !INERT.test(name) && !SLIDERS.some(([, it]) => it === name) && isSet(correction[name])
  );
}

/** The fields of a correction that say what it is called and what it adjusts. */
export function adjustmentFields({ id, name, adjust }: Mask): AdobeTable {
  const sliders = SLIDERS.map(([ours, theirs]) => [theirs, rounded((adjust[ours] ?? 0) / limitOf(ours))]);
  return { CorrectionAmount: 1, CorrectionName: name ?? `Mask ${id}`, ...Object.fromEntries(sliders) };
}

/** Throws `NoEquivalent` if Adobe has no form for one of the shapes. A blur is left out. */
export function correctionFromMask(mask: Mask, photo: OrientedPhoto): AdobeTable {
  const toStored = inverseOrientation(photo.orientation);
  const shapes = (mask.invert ? complement(mask.shapes) : mask.shapes).map((shape) => orientShape(shape, toStored));
  const components = componentsFromShapes(shapes, orientSize(photo, photo.orientation));
  const syncId = (part: number): string => hash("md5", JSON.stringify([mask.id, shapes, part])).toUpperCase();
  return {
    What: "Correction",
    CorrectionActive: true,
    CorrectionSyncID: syncId(-1),
    ...adjustmentFields(mask),
    CorrectionMasks: components.map((component, index) => ({ ...component, MaskSyncID: syncId(index) })),
  };
}
