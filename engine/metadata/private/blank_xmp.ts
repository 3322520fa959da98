import { Buffer } from "node:buffer";
import { attempt } from "../../image/attempt.ts";
import { decodePacket } from "../xmp/decode_packet.ts";
import { XmpPacket } from "../xmp/packet.ts";
import { CannotBlank, isPrivateProperty, type Removal } from "./private_data.ts";

const [START, END] = ["<rdf:RDF", "</rdf:RDF>"];

/** Takes the private properties out of a packet, at any depth, and says whether there were any. */
export function removePrivateProperties(packet: XmpPacket, removal: Removal): boolean {
  return packet.removeWhere(({ name, namespace }) => isPrivateProperty(removal, name, namespace), { nested: true });
}

/**
 * Blanks every XMP packet in a file, in place. They are found by their text, which also finds those of previews and
 * the old ones that editors leave behind. One that cannot be read is left for the final check.
 */
export function blankPackets(file: Buffer, removal: Removal): void {
  for (let end = 0, from = 0; (end = file.indexOf(END, from)) >= 0; from = end + END.length) {
    const start = from + file.subarray(from, end).lastIndexOf(START);
    if (start < from) continue;
    const room = file.subarray(start, end + END.length);
    const packet = attempt(() => XmpPacket.parse(decodePacket(room, "embedded")));
    if (!packet || !removePrivateProperties(packet, removal)) continue;
    const text = Buffer.from(packet.toString().trimEnd());
    if (text.length > room.length) throw new CannotBlank("its XMP does not fit in its place once it is rewritten");
    room.fill(" ").set(text);
  }
}
