// ExifTool as the judge of what an exported file gives away.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { exiftool, writeWithExiftool } from "./exiftool.ts";

export const CR2 = "/usr/share/doc/rawtran/IMG_5952.CR2";

const PRIVATE_TAG =
  /:(GPS\w+|(?!Creator|Licensor)\w*(City|SerialNumber|OwnerName|UniqueID)|Country[\w-]*|(Province-)?State|(Sub-)?location|Location(Shown|Created)\w*|MCCData)$/i;
/** The values that `plantSecrets` writes. Each would be found in a file's bytes. */
const PLANTED = [
  "Hiddenton",
  "Hidden Lane",
  "Hiddenshire",
  "Hiddenia",
  "SN-7391482",
  "LN-5520917",
  "Hidden Owner",
  "c0ffee12",
];

/** Writes a place, serial numbers and an owner wherever this kind of file can hold them. */
export function plantSecrets(...paths: string[]) {
  return writeWithExiftool(
    ...["-GPS:GPSLatitude=12.3456", "-GPS:GPSLatitudeRef=N", "-GPS:GPSLongitude=65.4321"],
    ...["-GPS:GPSLongitudeRef=E", "-GPS:GPSAreaInformation=Hiddenton", "-XMP-exif:GPSLatitude=12.3456"],
    ...["-XMP-exif:GPSLongitude=65.4321", "-XMP-drone-dji:GpsLatitude=12.3456", "-IPTC:City=Hiddenton"],
    ...["-IPTC:Sub-location=Hidden Lane", "-IPTC:Country-PrimaryLocationCode=HID", "-IPTC:Credit=An agency"],
    ...["-XMP-photoshop:City=Hiddenton", "-XMP-photoshop:State=Hiddenshire", "-XMP-photoshop:Country=Hiddenia"],
    ...["-XMP-iptcExt:LocationShownCity=Hiddenton", "-XMP-iptcExt:LocationCreatedSublocation=Hidden Lane"],
    ...["-ExifIFD:SerialNumber=SN-7391482", "-ExifIFD:LensSerialNumber=LN-5520917", "-XMP-aux:SerialNumber=SN-7391482"],
    ...["-ExifIFD:OwnerName=Hidden Owner", "-Canon:OwnerName=Hidden Owner", "-XMP-exifEX:OwnerName=Hidden Owner"],
    ...["-ExifIFD:ImageUniqueID=c0ffee12c0ffee12c0ffee12c0ffee12", "-XMP-iptcCore:CreatorCity=Studiotown", ...paths],
  );
}

/** Every tag of each file, those of its previews and its unknown ones too, as `Group:Tag`. */
export function allTags(...paths: string[]): Promise<Record<string, unknown>[]> {
  return exiftool("-a", "-u", "-G1:3:4", "-ee3", "-m", ...paths);
}

export const privateTags = (tags: object): [string, unknown][] =>
  Object.entries(tags).filter(([name]) => PRIVATE_TAG.test(name));

/** Fails if ExifTool finds a private tag in these files, or their bytes hold a planted value or one of `values`. */
export async function assertNoLeaks(paths: string[], values: string[] = []) {
  for (const [index, tags] of (await allTags(...paths)).entries()) {
    assert.deepEqual(privateTags(tags), [], paths[index]);
    const bytes = Buffer.from(Deno.readFileSync(paths[index]));
    assert.deepEqual([...PLANTED, ...values].filter((value) => bytes.includes(value)), [], paths[index]);
  }
}
