import { Buffer } from "node:buffer";
import { uint } from "./bytes.ts";

/** The tags that say in EXIF what IPTC and XMP also say. */
export const CREDIT_TAGS = { caption: 0x10e, creator: 0x13b, copyright: 0x8298 };

/** The IPTC-IIM block among Photoshop's resources. */
export function iptcResource(resources: Uint8Array): Uint8Array {
  const block = Buffer.from(resources);
  const parts = [] as Uint8Array[];
  for (let at = 0; (at = block.indexOf("8BIM\x04\x04", at, "latin1")) >= 0;) {
    const start = at + 10 + (block[at + 6] + 2 & ~1);
    parts.push(block.subarray(start, at = start + uint(block.subarray(start - 4, start))));
  }
  return Buffer.concat(parts);
}
