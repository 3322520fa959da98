// What `removeLocation` takes out of an export: where the photo was taken, and what ties it to a camera or its owner.

/** All private data, or only the GPS position, which goes whenever the user has changed or cleared it. */
export type Removal = "private" | "position";

/** The body's and the lens's serial numbers, as EXIF, DNG and Camera Raw have them. */
export const SERIAL_TAGS = [0xa431, 0xa435, 0xc62f, 0xfde9];
/** With the picture's unique ID and the owner's name, in the same three. */
export const PRIVATE_TAGS = [...SERIAL_TAGS, 0xa420, 0xc65d, 0xa430, 0xfde8];

/** IPTC-IIM's content location and its code, city, sublocation, state, country and its code, and owner ID. */
export const PRIVATE_DATASETS = [26, 27, 90, 92, 95, 100, 101, 188];

const POSITION = /^gps|^(\w*altitude|\w*latitude|\w*longitude)$/i;
const PLACE = /^((sub)?location\w*|city|(province)?state|country(code|name)?|worldregion)$/i;
const IDENTITY = /serialnumber$|^(camera)?ownername$|^imageuniqueid$|^ownersdeviceid$/i;
/** The cell tower that a phone was using. */
const CELL_NAMESPACE = "http://developer.sonyericsson.com/cell/1.0/";

/**
 * Whether an XMP property has to go. Its name decides, in any namespace, since every drone and phone maker has one of
 * its own. The address in the creator's contact has other names, and stays.
 */
export function isPrivateProperty(removal: Removal, name: string, namespace = ""): boolean {
  if (POSITION.test(name)) return true;
  return removal === "private" && (PLACE.test(name) || IDENTITY.test(name) || namespace === CELL_NAMESPACE);
}

/** The error for a file that cannot be blanked with certainty. */
export class CannotBlank extends Error {
  constructor(reason: string, isVideo = false) {
    super(
      `Its location and serial numbers cannot be removed safely, because ${reason}. ` +
        `${isVideo ? "Pass" : "Choose another format, or pass"} removeLocation: false to export it with them.`,
    );
  }
}
