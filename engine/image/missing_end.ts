import { Buffer } from "node:buffer";
import type { Container } from "./header/container.ts";

const JPEG_END = Uint8Array.of(0xff, 0xd9);
const PNG_END = Buffer.from("\0\0\0\0IEND\xaeB`\x82", "latin1");
/** libjpeg reads this far past the last pixel. */
const READ_AHEAD = 16;

/** A JPEG or PNG that lacks its end marker, ended so that it decodes if all its pixels are there, and only then. */
export function withEnding(file: Uint8Array, { fileType, progressive }: Container): Uint8Array {
  if (fileType === "png") return Buffer.concat([file, PNG_END]);
  // A failed copy leaves zeros, which would decode as pixels.
  const data = file.subarray(0, file.findLastIndex((byte) => byte !== 0) + 3);
  // Before a marker, missing pixels are only a warning, which libvips overlooks in a baseline JPEG's last rows.
  return Buffer.concat([data, progressive ? JPEG_END : new Uint8Array(READ_AHEAD)]);
}
