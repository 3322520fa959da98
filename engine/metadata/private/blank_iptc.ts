import { Buffer } from "node:buffer";
import { uint } from "../../image/header/bytes.ts";
import { iptcRecords } from "../iptc.ts";
import { PRIVATE_DATASETS } from "./private_data.ts";

const [IPTC_RESOURCE, EXIF_RESOURCES] = [0x404, [0x422, 0x423]];

/** Takes the places out of an IPTC-IIM block. The other datasets move up, and zeros follow them. */
export function blankIptc(block: Uint8Array): void {
  const unwanted = iptcRecords(block).filter(({ record, dataset }) =>
    record === 2 && PRIVATE_DATASETS.includes(dataset)
  );
  for (const { start, end } of unwanted.toArray().reverse()) {
    block.copyWithin(start, end).fill(0, block.length - (end - start));
  }
}

/** Blanks the IPTC and the EXIF among Photoshop's resources. */
export function blankResources(resources: Uint8Array, blankExif: (block: Uint8Array) => void): void {
  const block = Buffer.from(resources.buffer, resources.byteOffset, resources.length);
  for (let at = 0; (at = block.indexOf("8BIM", at, "latin1")) >= 0 && at + 12 <= block.length;) {
    const id = block.readUInt16BE(at + 4);
    // The resource's name is padded to an even length.
    const start = at + 10 + (block[at + 6] + 2 & ~1);
    const body = block.subarray(start, at = start + uint(block.subarray(start - 4, start)));
    if (id === IPTC_RESOURCE) blankIptc(body);
    else if (EXIF_RESOURCES.includes(id)) blankExif(body);
  }
}
