import { Buffer, isUtf8 } from "node:buffer";
import { latin } from "../../image/header/bytes.ts";

type PacketPlace = "sidecar" | "embedded";

/** A packet starts with a byte order mark or with ASCII, so its first bytes show a wide encoding (XML 1.0, appendix F). */
const WIDE_ENCODINGS: [start: RegExp, encoding: string][] = [
  [/^(fffe|..00)0000/, "utf-32le"],
  [/^0000(feff|00[^0].|000[^0])/, "utf-32be"],
  [/^(fffe|[^0].00|0[^0]00)/, "utf-16le"],
  [/^(feff|00[^0].|000[^0])/, "utf-16be"],
];
const DECLARED_ENCODING = /^\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)/;
/** The end of the outermost element, or of the packet; and the two places in which such text ends nothing. */
const ENDS = /<!\[CDATA\[|<!--|<\/[\w-]+:x[ma]pmeta\s*>|<\?xpacket\s+end[^<>]*>/g;
const CLOSINGS: Record<string, string> = { "<![CDATA[": "]]>", "<!--": "-->" };

/**
 * The text of a packet, in its own encoding and up to its own end. A program that writes a shorter packet over a
 * longer one leaves the rest of the old one behind.
 */
export function decodePacket(bytes: Uint8Array, place: PacketPlace): string {
  const start = Buffer.from(bytes.subarray(0, 4)).toString("hex");
  const wide = WIDE_ENCODINGS.find(([pattern]) => pattern.test(start))?.[1];
  if (wide) return upToEnd(wide.startsWith("utf-32") ? decodeUtf32(bytes, wide) : decode(bytes, wide), place);

  // With one character for each byte, the end can be found without decoding what lies beyond it.
  const packet = bytes.subarray(0, upToEnd(latin(bytes), place).length);
  // Editors save as UTF-8 and leave the declaration as it was. Other text is almost never valid UTF-8 by chance.
  if (isUtf8(packet)) return decode(packet, "utf-8");
  const declared = DECLARED_ENCODING.exec(latin(packet.subarray(0, 200)))?.[1];
  if (declared && !/^utf/i.test(declared)) return decode(packet, declared);
  // A sidecar is saved again, and a wrong guess with it. Inside a file we take the text as we do EXIF's.
  if (place === "sidecar") throw new Error("it is not UTF-8 text, and names no other encoding. Save it as UTF-8.");
  return latin(packet);
}

function upToEnd(text: string, place: PacketPlace): string {
  const ends = new RegExp(ENDS);
  for (let match; (match = ends.exec(text));) {
    const closing = CLOSINGS[match[0]];
    if (closing) {
      const at = text.indexOf(closing, ends.lastIndex);
      if (at < 0) break;
      ends.lastIndex = at;
      continue;
    }
    // A sidecar keeps its trailer and comments. One with a second packet is left whole, for the parser to refuse.
    const rest = text.slice(ends.lastIndex);
    const goesOn = /^\s*<(\?xpacket\s+end|!--)/.test(rest) || /<[\w-]+:RDF[\s>]/.test(rest);
    if (place === "embedded" || !goesOn) return text.slice(0, ends.lastIndex);
  }
  return text.replace(/(?<!\0)\0+$/, "");
}

function decode(bytes: Uint8Array, encoding: string): string {
  try {
    return new TextDecoder(encoding).decode(bytes);
  } catch {
    throw new Error(`it is in the unknown encoding "${encoding}". Save it as UTF-8.`);
  }
}

/** `TextDecoder` has no UTF-32. */
function decodeUtf32(bytes: Uint8Array, encoding: string): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const points = Array.from({ length: bytes.length >> 2 }, (_, i) => view.getUint32(4 * i, encoding === "utf-32le"));
  return points.map((point) => String.fromCodePoint(point > 0x10ffff ? 0xfffd : point)).join("").replace(/^\ufeff/, "");
}
