// Metadata for tests, without a file around it.
import { Buffer } from "node:buffer";
import { textEntry } from "../../../engine/image/tiff_writer.ts";
import { parseTakeout } from "../../../engine/metadata/takeout.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { xmp } from "../library/photos.ts";

const NAMESPACES = Object.entries({
  exif: "http://ns.adobe.com/exif/1.0/",
  aux: "http://ns.adobe.com/exif/1.0/aux/",
  xmpDM: "http://ns.adobe.com/xmp/1.0/DynamicMedia/",
  digiKam: "http://www.digikam.org/ns/1.0/",
  darktable: "http://darktable.sf.net/",
  MicrosoftPhoto: "http://ns.microsoft.com/photo/1.0",
  MP: "http://ns.microsoft.com/photo/1.2/",
  MPRI: "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
  MPReg: "http://ns.microsoft.com/photo/1.2/t/Region#",
  "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
}).map(([prefix, name]) => `xmlns:${prefix}="${name}"`).join(" ");

/** A packet's text, with other programs' prefixes declared too. */
export const packetText = (attributes: string, elements = "") => xmp(`${NAMESPACES} ${attributes}`, elements);
export const packet = (attributes: string, elements = "") => XmpPacket.parse(packetText(attributes, elements));

/** Tags by number; a string stands for a text entry. */
export function exif(main = {}, gps = {}) {
  const directory = (tags) =>
    new Map(Object.entries(tags).map(([tag, it]) => [Number(tag), typeof it === "string" ? textEntry(it) : it]));
  return { main: directory(main), photo: new Map(), gps: directory(gps), interop: new Map() };
}

export const iptc = (datasets) =>
  new Map(Object.entries(datasets).map(([number, texts]) => [Number(number), new Set([texts].flat())]));

export const takeoutText = (taken: string, rest = {}) =>
  JSON.stringify({ title: "a.jpg", photoTakenTime: { timestamp: `${Date.parse(taken) / 1000}` }, ...rest });
export const takeout = (taken: string, rest = {}) => parseTakeout(Buffer.from(takeoutText(taken, rest)));

/** Face regions as Lightroom and digiKam write them, from pairs of type and name. */
export function regions(...items: string[][]): string {
  const list = items.map(([type, name]) =>
    `<rdf:li><rdf:Description mwg-rs:Type="${type}" mwg-rs:Name="${name}"/></rdf:li>`
  );
  return `<mwg-rs:Regions rdf:parseType="Resource">
    <mwg-rs:RegionList><rdf:Bag>${list.join("")}</rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>`;
}
