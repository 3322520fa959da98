// libvips encodes a JPEG on one core. A JPEG's coding starts afresh at each restart marker, so bands of a picture can be
// encoded as JPEGs of their own, on every core, and then joined. The pixels are those of a JPEG encoded whole.
import { Buffer } from "node:buffer";
import { blockBytes } from "./header/bytes.ts";
import { readJpeg } from "./header/jpeg.ts";

/** Large enough that libvips's cost for each file is small, and small enough that the cores finish together. */
const BAND_PIXELS = 500_000;
/** The side of a coding unit, without and with halved colour resolution. */
const [FINE_UNIT, COARSE_UNIT] = [8, 16];
const MAX_RESTART_INTERVAL = 65535;
const FRAME = [0xc0, 0xc1];
const SCAN = [0xda];
const RESTART = 0xd0;
const RESTART_INTERVAL = 0xdd;
const END = 0xd9;
const EXIF_HEIGHT = 0xa003;

/** The rows in each band but the last: `wanted` or more, if a restart interval can span so many. */
export function bandRows(width: number, wanted: number): number {
  const most = Math.floor(MAX_RESTART_INTERVAL / Math.ceil(width / FINE_UNIT) * FINE_UNIT / COARSE_UNIT);
  return COARSE_UNIT * Math.min(most, Math.ceil(Math.max(wanted, BAND_PIXELS / width) / COARSE_UNIT));
}

function segment(jpeg: Buffer, markers: number[]): { start: number; end: number } {
  for (let start = 2;;) {
    const end = start + 2 + jpeg.readUInt16BE(start + 2);
    if (markers.includes(jpeg[start + 1])) return { start, end };
    start = end;
  }
}

/** One JPEG, with the first band's metadata. The bands must have one quality, and the standard Huffman tables. */
export function joinBands(bands: Uint8Array[], height: number): Uint8Array {
  const files = bands.map((band) => Buffer.from(band.buffer, band.byteOffset, band.length));
  const [first] = files;
  const frame = segment(first, FRAME).start;
  const scan = segment(first, SCAN);
  const unit = FINE_UNIT * (first[frame + 11] & 15);
  const units = Math.ceil(first.readUInt16BE(frame + 5) / unit) * Math.ceil(first.readUInt16BE(frame + 7) / unit);
  first.writeUInt16BE(height, frame + 5);
  restateHeight(first, height);
  return Buffer.concat([
    first.subarray(0, scan.start),
    Uint8Array.of(0xff, RESTART_INTERVAL, 0, 4, units >> 8, units),
    first.subarray(scan.start, scan.end),
    ...files.flatMap((file, index) => [
      file.subarray(segment(file, SCAN).end, -2),
      Uint8Array.of(0xff, index === files.length - 1 ? END : RESTART + index % 8),
    ]),
  ]);
}

function restateHeight(jpeg: Uint8Array, height: number): void {
  const entry = readJpeg(blockBytes(jpeg)).exif?.photo.get(EXIF_HEIGHT);
  if (!entry) return;
  const { buffer, byteOffset, length } = entry.bytes();
  new DataView(buffer, byteOffset)[length === 2 ? "setUint16" : "setUint32"](0, height, entry.littleEndian);
}
