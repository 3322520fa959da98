import { Buffer } from "node:buffer";
import { hash } from "node:crypto";
import { uint } from "./bytes.ts";
import type { Container } from "./container.ts";

/** The tags that say in EXIF what IPTC and XMP also say. */
export const CREDIT_TAGS = { caption: 0x10e, creator: 0x13b, copyright: 0x8298 };

/** The TIFF tags for IPTC-IIM: alone, and among Photoshop's resources. */
export const IPTC_TAGS = { alone: 33723, resources: 34377 };

/** The ids of Photoshop's resources. */
export const RESOURCES = { iptc: 0x404, iptcDigest: 0x425, exif: 0x422, moreExif: 0x423 };

/** Photoshop's resources in a block. Each `body` is a view of that block. */
export function* photoshopResources(resources: Uint8Array): Generator<{ id: number; body: Uint8Array }> {
  const block = Buffer.from(resources.buffer, resources.byteOffset, resources.length);
  let at = block.indexOf("8BIM");
  while (at >= 0 && at + 12 <= block.length) {
    // After the id comes a name, padded to an even length, and then the body's length.
    const start = at + 10 + (block[at + 6] + 2 & ~1);
    const end = start + uint(block.subarray(start - 4, start));
    yield { id: block.readUInt16BE(at + 4), body: block.subarray(start, end) };
    at = block.indexOf("8BIM", end);
  }
}

/** The IPTC-IIM block among Photoshop's resources, and the digest that is stored with it. */
export function iptcAmong(resources: Uint8Array): Pick<Container, "iptc" | "iptcDigest"> {
  const byId = Map.groupBy(photoshopResources(resources), ({ id }) => id);
  const parts = byId.get(RESOURCES.iptc)?.map(({ body }) => body) ?? [];
  return { iptc: Buffer.concat(parts), iptcDigest: byId.get(RESOURCES.iptcDigest)?.[0].body };
}

export const iptcDigestOf = (iptc: Uint8Array): Buffer => hash("md5", iptc, "buffer");
