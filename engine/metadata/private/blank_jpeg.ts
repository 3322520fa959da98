import type { Buffer } from "node:buffer";
import { latin } from "../../image/header/bytes.ts";
import { blankResources } from "./blank_iptc.ts";
import { blankExifBlock } from "./blank_tiff.ts";
import { CannotBlank } from "./private_data.ts";

const [FIRST_APP, LAST_APP, PHOTOSHOP, END] = [0xe0, 0xef, 0xed, 0xd9];
const START = "\xff\xd8\xff";
/**
 * The application segments that say how to show the picture, and those that are blanked by their content. The others
 * are makers' own: GoPro's holds a track, and Content Credentials repeat the EXIF.
 */
const KEPT = /^(JFIF|JFXX|Exif\0.(II|MM)|http:\/\/ns\.adobe\.com\/x|ICC_PROFILE|MPF|urn:iso|AROT|Photoshop|Adobe)/s;

/**
 * Blanks a JPEG's segments, and what follows its picture. Further JPEGs there, such as an HDR gain map, stay where they
 * are. EXIF and XMP are left to the search of the whole file.
 */
export function blankJpeg(file: Buffer): void {
  let end = blankSegments(file, 0);
  // Without an end marker, Samsung's notes cannot be told from the picture.
  if (end === undefined && latin(file.subarray(-4)) === "SEFT") throw new CannotBlank("its picture has no clear end");
  if (end !== undefined) refuseVideo(file.subarray(end));
  while (end !== undefined && end < file.length) {
    const next = file.indexOf(START, end, "latin1");
    file.fill(0, end, next < 0 ? file.length : next);
    if (next < 0) return;
    end = blankSegments(file, next) ?? next;
    if (end === next) return void file.fill(0, next);
  }
}

/** A Motion Photo's video has a location of its own, and blanking it would lose it. */
export function refuseVideo(data: Buffer): void {
  if (["ftypmp4", "ftypiso", "ftypqt "].some((brand) => data.includes(brand))) {
    throw new CannotBlank("it holds a video");
  }
}

/** Returns where the JPEG that starts here ends, if it has an end marker. */
function blankSegments(file: Buffer, start: number): number | undefined {
  for (let at = start + 2; (at = file.indexOf(0xff, at)) >= 0 && at + 2 <= file.length;) {
    const marker = file[at + 1];
    if (marker === END) return at + 2;
    // In the coded data, 0xff is followed only by zero or a restart marker, and those have no length.
    const hasLength = marker >= 0xc0 && marker < 0xff && (marker < 0xd0 || marker > END);
    if (!hasLength || at + 4 > file.length) {
      at++;
      continue;
    }
    const body = file.subarray(at + 4, at += 2 + file.readUInt16BE(at + 2));
    if (marker < FIRST_APP || marker > LAST_APP) continue;
    if (!KEPT.test(latin(body.subarray(0, 32)))) body.fill(0);
    else if (marker === PHOTOSHOP) blankResources(body, (exif) => blankExifBlock(exif, "private"));
  }
}
