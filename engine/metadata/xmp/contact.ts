// The creator's contact is one structure in XMP (IPTC Core), and a field for each of its parts here.
import type { XmpPacket } from "./packet.ts";

const PROPERTY = "Iptc4xmpCore:CreatorContactInfo";

export const CONTACT_PARTS = {
  creatorAddress: "CiAdrExtadr",
  creatorCity: "CiAdrCity",
  creatorState: "CiAdrRegion",
  creatorPostalCode: "CiAdrPcode",
  creatorCountry: "CiAdrCtry",
  creatorPhone: "CiTelWork",
  creatorEmail: "CiEmailWork",
  creatorUrl: "CiUrlWork",
} as const;

export type ContactField = keyof typeof CONTACT_PARTS;

export function readContact(packet: XmpPacket, field: ContactField): string | undefined {
  return partsIn(packet)[CONTACT_PARTS[field]];
}

/** Changes one part and keeps the others. `undefined` takes it out. */
export function writeContact(packet: XmpPacket, field: ContactField, text: string | undefined): void {
  const parts = Object.entries({ ...partsIn(packet), [CONTACT_PARTS[field]]: text })
    .filter((part): part is [string, string] => part[1] !== undefined);
  if (parts.length === 0) packet.remove(PROPERTY);
  else packet.setStructures(PROPERTY, Object.fromEntries(parts));
}

function partsIn(packet: XmpPacket): Record<string, string | undefined> {
  const value = packet.get(PROPERTY);
  if (typeof value !== "object" || Array.isArray(value)) return {};
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, [part].flat().join(", ")]));
}
