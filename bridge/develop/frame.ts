// Which way up a photo is. Lightroom tells only the sum of the camera's orientation and the user's turns, so
// `rotation` counts from how the photo stood when Lighthand first turned it.
import type { OrientedPhoto } from "../../engine/develop/adobe/crop.ts";
import { orientSize, turnOrientation } from "../../engine/image/orientation.ts";
import type { LightroomRecords } from "../records.ts";
import type { Row } from "../reading/rows.ts";

/** Lightroom's names for EXIF orientations 1 to 8. */
const ORIENTATIONS = ["AB", "BA", "CD", "DC", "CB", "BC", "AD", "DA"];

export interface Frame {
  /** Before `rotation`, and as Lightroom shows it now. */
  unturned: OrientedPhoto;
  shown: OrientedPhoto;
  rotation: number;
}

export function shownPhoto({ dimensions, develop }: Row): OrientedPhoto {
  const orientation = Math.max(0, ORIENTATIONS.indexOf(develop?.orientation as string)) + 1;
  return { width: dimensions?.width ?? 0, height: dimensions?.height ?? 0, orientation };
}

export function frameOf(records: LightroomRecords, id: number, row: Row): Frame {
  const shown = shownPhoto(row);
  const first = records.recall<number>("firstOrientation", id) ?? shown.orientation;
  // No turn fits if the user has flipped the photo since.
  const rotation = [90, 180, 270].find((degrees) => turnOrientation(first, degrees) === shown.orientation) ?? 0;
  const unturned = {
    ...orientSize(shown, turnOrientation(1, rotation)),
    orientation: turnOrientation(shown.orientation, 360 - rotation),
  };
  return { unturned, shown, rotation };
}

/** Call it before turning a photo, so that the turn can be read back. */
export function noteFirstOrientation(records: LightroomRecords, id: number, { unturned }: Frame): void {
  records.note(unturned.orientation, "firstOrientation", id);
}
