import type { XmpPacket } from "./packet.ts";
import type { XmpValue } from "./rdf.ts";

const fieldOf = (value: XmpValue | undefined, name: string): XmpValue | undefined =>
  typeof value === "object" && !Array.isArray(value) ? value[name] : undefined;

function regionsOf(structure: XmpValue | undefined, list: string): XmpValue[] {
  return [fieldOf(structure, list) ?? []].flat();
}

/** The names on face regions, in the form of Lightroom, digiKam and Apple and in that of Windows, and IPTC's two lists. */
export function readPeople(packet: XmpPacket): string[] | undefined {
  const [standard, windows] = [packet.get("mwg-rs:Regions"), packet.get("MP:RegionInfo")];
  const listed = packet.list("Iptc4xmpExt:PersonInImage");
  const described = packet.get("Iptc4xmpExt:PersonInImageWDetails");
  if ([standard, windows, listed, described].every((it) => it === undefined)) return undefined;
  // Other regions are pets, bar codes and points of focus.
  const faces = regionsOf(standard, "RegionList").filter((region) => (fieldOf(region, "Type") ?? "Face") === "Face");
  return [
    ...faces.map((region) => fieldOf(region, "Name")),
    ...regionsOf(windows, "Regions").map((region) => fieldOf(region, "PersonDisplayName")),
    ...listed ?? [],
    ...[described].flat().map((person) => fieldOf(person, "PersonName")),
  ].filter((name) => typeof name === "string");
}
