// Develop settings as a Lightroom catalog stores them: a Lua table, and the orientation beside it.
import { applyPatch, defaultsOf, type Settings, userOrientation } from "../settings.ts";
import { editsIn, turnsTo, type XmpPhoto } from "./camera_raw.ts";
import { fromAdobe } from "./convert.ts";

/** Lightroom's names for EXIF orientations 1 to 8. */
export const LIGHTROOM_ORIENTATIONS = ["AB", "BA", "CD", "DC", "CB", "BC", "AD", "DA"];

/** A catalog leaves these out when they are 0, and 0 is not a raw's default. */
const OMITTED_AT_ZERO = { Sharpness: 0, ColorNoiseReduction: 0 };

/** `orientation` is the EXIF orientation that Lightroom shows the photo in. */
export function readCatalogSettings(
  table: Record<string, unknown>,
  photo: XmpPhoto,
  orientation: number,
): { settings: Settings; unsupported: string[] } {
  const turns = turnsTo(photo, orientation);
  const values = Object.keys(table).length > 0 ? { ...OMITTED_AT_ZERO, ...table } : {};
  const { patch, unsupported } = fromAdobe(values, photo, userOrientation(turns));
  // A table holds both kinds of white balance, and only a raw goes by Kelvin.
  for (const key of photo.raw ? [] : ["wb.temp", "wb.tint"]) delete patch[key];
  return { settings: applyPatch(editsIn(patch, photo), turns, defaultsOf(photo)), unsupported };
}
