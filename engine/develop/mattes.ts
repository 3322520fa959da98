// What models have found for a photo's masks. It is kept beside the settings, which hold only what was asked for.
import { inverseOrientation, type Size } from "../image/orientation.ts";
import { orientShape } from "./mask_geometry.ts";
import { isContentShape, type Mask, masksOf, type Shape } from "./masks.ts";
import { type Settings, userOrientation } from "./settings.ts";

/**
 * How much of each pixel is the thing, from 0 to 255, deflated. It fits the file's own picture: upright, but before lens
 * correction and the user's turns. It has no pixels if the photo has no such thing.
 */
export interface Matte extends Size {
  packed: Uint8Array;
  /** Tells it from every other matte. */
  digest: string;
}

/** A photo's mattes, by `matteKey`. */
export type Mattes = Record<string, Matte>;

export const NOTHING_FOUND: Matte = { width: 0, height: 0, packed: new Uint8Array(), digest: "nothing" };

/** Stands for what a shape asks for, however the photo is turned. The background is what the subject leaves. */
export function matteKey(shape: Shape, orientation: number): string {
  const { kind, box, points, exclude, name, part } = orientShape(shape, inverseOrientation(orientation));
  return JSON.stringify({ kind: kind === "background" ? "subject" : kind, box, points, exclude, name, part });
}

/** The shapes of a photo's masks that need a matte, each with its key. */
export function contentShapes(settings: Settings): { key: string; shape: Shape; mask: Mask }[] {
  const orientation = userOrientation(settings);
  return masksOf(settings).flatMap((mask) =>
    mask.shapes.filter(isContentShape).map((shape) => ({ key: matteKey(shape, orientation), shape, mask }))
  );
}

/** The settings without the masks that have a shape still to be found, which would cover the wrong area. */
export function withoutUnfoundMasks(settings: Settings, mattes: Mattes = {}): Settings {
  const unfound = new Set(contentShapes(settings).filter(({ key }) => !mattes[key]).map(({ mask }) => mask));
  return unfound.size === 0 ? settings : { ...settings, masks: masksOf(settings).filter((mask) => !unfound.has(mask)) };
}
