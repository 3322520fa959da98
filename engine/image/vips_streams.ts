import { Buffer } from "node:buffer";
import type Vips from "wasm-vips";
import type { Size } from "./orientation.ts";
import { type Raster, rasterBytes, samplesOf } from "./raster.ts";
import { type Libvips, toVips, type VipsImage } from "./vips.ts";

/** An 8-bit picture that arrives from top to bottom. It can be read once, so it cannot have a size limit. */
export interface StripStream extends Size {
  strips: Iterator<Uint8Array>;
}

/** Above this many pixels, nothing whole is put in libvips's heap, which ends at 2 GB and never shrinks. */
const STREAM_PIXELS = 12e6;
const CHUNK = 1 << 20;
/** The most that a TIFF can address. */
const MAX_FILE_BYTES = 2 ** 32 - 1;

export const isLarge = ({ width, height }: Size): boolean => width * height > STREAM_PIXELS;

/** A raster's bytes as PPM has them, which is big-endian. */
function* ppmBytes(raster: Raster): Generator<Uint8Array> {
  const bytes = new Uint8Array(raster.buffer, 0, rasterBytes(raster, raster.bits));
  if (raster.bits === 8) return yield bytes;
  const swapped = Buffer.alloc(CHUNK);
  for (let at = 0; at < bytes.length; at += CHUNK) {
    swapped.set(bytes.subarray(at, at + CHUNK));
    yield swapped.swap16().subarray(0, bytes.length - at);
  }
}

/** A picture as an image that can be read once, from top to bottom. */
export function imageOf(vips: Libvips, picture: Raster | StripStream): VipsImage {
  if (!("strips" in picture) && !isLarge(picture)) return toVips(vips, picture);
  const [strips, bits] = "strips" in picture ? [picture.strips, 8] : [ppmBytes(picture), picture.bits];
  let pending: Uint8Array = new TextEncoder().encode(`P6\n${picture.width} ${picture.height}\n${2 ** bits - 1}\n`);
  const source = new vips.SourceCustom();
  source.onRead = (length): Uint8Array => {
    if (pending.length === 0) pending = strips.next().value ?? pending;
    const chunk = pending.subarray(0, length);
    pending = pending.subarray(length);
    return chunk;
  };
  return vips.Image.ppmloadSource(source, { access: "sequential", fail_on: "truncated" });
}

/** Computes an RGB image into `buffer`. A large one comes row by row, which is slower. */
export function fromVips(vips: Libvips, image: VipsImage, buffer: ArrayBufferLike): Raster {
  const raster: Raster = { width: image.width, height: image.height, bits: image.format === "ushort" ? 16 : 8, buffer };
  if (!isLarge(raster)) {
    samplesOf(raster).set(image.writeToMemory());
    return raster;
  }
  const bytes = new Uint8Array(buffer);
  const target = new vips.TargetCustom();
  let written = 0;
  target.onWrite = (chunk): number => {
    bytes.set(chunk, written);
    written += chunk.length;
    return chunk.length;
  };
  image.rawsaveTarget(target);
  return raster;
}

/** Has `write` make a file outside libvips's heap, and returns what `copy` makes of its bytes, which are then freed. */
export function collectFile(
  vips: Libvips,
  write: (target: Vips.Target) => void,
  copy: (file: Uint8Array) => Uint8Array,
): Uint8Array {
  const buffer = new ArrayBuffer(0, { maxByteLength: MAX_FILE_BYTES });
  const bytes = new Uint8Array(buffer);
  const target = new vips.TargetCustom();
  let [at, size] = [0, 0];
  target.onWrite = (chunk): number => {
    size = Math.max(size, at + chunk.length);
    if (size > buffer.byteLength) buffer.resize(Math.min(size + 16 * CHUNK, MAX_FILE_BYTES));
    bytes.set(chunk, at);
    at += chunk.length;
    return chunk.length;
  };
  target.onRead = (length): Uint8Array => bytes.slice(at, at = Math.max(at, Math.min(size, at + length)));
  target.onSeek = (offset, whence): number => at = [0, at, size][whence] + Number(offset);
  try {
    write(target);
    return copy(bytes.subarray(0, size));
  } finally {
    buffer.resize(0);
  }
}
