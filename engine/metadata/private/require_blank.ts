import type { Buffer } from "node:buffer";
import { attempt } from "../../image/attempt.ts";
import type { Container } from "../../image/header/container.ts";
import { tagText } from "../../image/header/tiff_directory.ts";
import { readIptc } from "../iptc.ts";
import { decodePacket } from "../xmp/decode_packet.ts";
import { XmpPacket } from "../xmp/packet.ts";
import { removePrivateProperties } from "./blank_xmp.ts";
import { CannotBlank, PRIVATE_DATASETS, PRIVATE_TAGS, type Removal, SERIAL_TAGS } from "./private_data.ts";

/** Parts of XMP's names, for packets that are damaged or cut into pieces. */
const POSITION_NAMES = [":GPSLatitude", ":GPSLongitude", ":GpsLatitude"];
const OTHER_NAMES = ["shop:City", "shop:State", "shop:Country", "Core:Location", "Ext:Location", "SerialNumber="]
  .concat("SerialNumber>", "aux:OwnerName");

/** Reads a blanked file as another program would, searches its bytes, and refuses it if anything is left. */
export function requireBlank(file: Buffer, after: Container, before: Container, removal: Removal): void {
  const all = removal === "private";
  const { exif, iptc, xmp } = after;
  const packet = xmp && attempt(() => XmpPacket.parse(decodePacket(xmp, "embedded")));
  const datasets = iptc ? readIptc(iptc) : new Map();
  const left = {
    "its EXIF": exif && (exif.gps.size > 0 || (all && PRIVATE_TAGS.some((tag) => exif.photo.has(tag)))),
    "its IPTC": all && PRIVATE_DATASETS.some((dataset) => datasets.has(dataset)),
    "its XMP": (packet && removePrivateProperties(packet, removal)) ||
      [...POSITION_NAMES, ...all ? OTHER_NAMES : []].some((name) => file.includes(name)),
    "data of an unknown kind": all && serialNumbers(before).some((serial) => file.includes(serial)),
  };
  const place = Object.entries(left).find(([, found]) => found)?.[0];
  if (place) throw new CannotBlank(`some are in a part of ${place} that cannot be rewritten`);
}

/** Short and monotonous ones, such as a lens's row of zeros, would be found in pixels too. */
function serialNumbers({ exif }: Container): string[] {
  const texts = exif ? SERIAL_TAGS.flatMap((tag) => tagText(exif.photo, tag) ?? tagText(exif.main, tag) ?? []) : [];
  return texts.filter((text) => text.length >= 7 && new Set(text).size >= 4);
}
