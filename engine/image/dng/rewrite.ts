import { Buffer } from "node:buffer";
import { blockBytes } from "../header/bytes.ts";
import { openTiff } from "../header/tiff_directory.ts";
import { appendDirectories, bytesEntry, keptInPlace, shortEntry, textEntry } from "../tiff_writer.ts";

const [ORIENTATION, XMP] = [274, 700];

/** New values for a DNG's first directory. */
export interface DngChanges {
  xmp: string;
  orientation: number;
  /** Texts by their tag. An empty one takes the tag away, whatever it held. */
  texts: Map<number, string>;
}

/** A DNG whose first directory is written anew at the end, so that everything else keeps its offset. */
export function rewriteDng(dng: Uint8Array, { xmp, orientation, texts }: DngChanges): Uint8Array {
  const isBigTiff = dng.subarray(2, 4).includes(43);
  if (isBigTiff) throw new Error("it is a BigTIFF DNG, which can only be exported as original");
  const tiff = openTiff(blockBytes(dng));
  const { tags, next } = tiff.directory(tiff.firstOffset);
  for (const [tag, { offset, length }] of tags) {
    // Some programs find XMP by scanning the file, and no old value may be left for them.
    if (tag === XMP || texts.has(tag)) dng.fill(0x20, offset, offset! + length!);
  }
  const main = new Map([...tags].map(([tag, entry]) => [tag, keptInPlace(entry)]));
  main.set(XMP, bytesEntry(Buffer.from(xmp)));
  main.set(ORIENTATION, shortEntry(orientation));
  for (const [tag, text] of texts) {
    if (text) main.set(tag, textEntry(text));
    else main.delete(tag);
  }
  return appendDirectories(dng, { main }, next);
}
