import { iptcAmong, iptcDigestOf, photoshopResources, RESOURCES } from "../../image/header/iptc.ts";
import { iptcRecords } from "../iptc.ts";
import { PRIVATE_DATASETS } from "./private_data.ts";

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
  const { iptc, iptcDigest } = iptcAmong(resources);
  const wasInStep = iptcDigest && iptcDigestOf(iptc!).equals(iptcDigest);
  for (const { id, body } of photoshopResources(resources)) {
    if (id === RESOURCES.iptc) blankIptc(body);
    else if (id === RESOURCES.exif || id === RESOURCES.moreExif) blankExif(body);
  }
  // With the old digest, readers would take the IIM's shortened texts for newer than the XMP's.
  if (wasInStep) iptcDigest.set(iptcDigestOf(iptcAmong(resources).iptc!));
}
