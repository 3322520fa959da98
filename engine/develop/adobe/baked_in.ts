import { isRawName } from "../../image/file_names.ts";
import { isOn } from "./switches.ts";

/** Where a packet is: beside the photo, inside it, or in a file whose settings are lent to it. */
export type XmpOrigin = "sidecar" | "embedded" | "borrowed";

/** The first Camera Raw that could edit a finished picture, and that wrote `AlreadyApplied`. */
const FIRST_TO_EDIT_JPEGS = 4;

/** Whether a packet's `crs:` values are in the photo's pixels already. */
export function isBakedIn(values: Record<string, unknown>, raw: boolean, origin: XmpOrigin): boolean {
  if (isOn(values.AlreadyApplied)) return true;
  if (raw || origin === "borrowed") return false;
  const madeForRaw = isRawName(`${values.RawFileName}`);
  if (values.AlreadyApplied === undefined) return madeForRaw || parseFloat(`${values.Version}`) < FIRST_TO_EDIT_JPEGS;
  // Some programs copy a raw's sidecar whole into the picture that they make of it. Only a raw has a Kelvin value.
  return origin === "embedded" && madeForRaw && "Temperature" in values;
}
