import { isUtf8 } from "node:buffer";

/** Random access to a file or a block, so that headers are read without the pixels. */
export interface Bytes {
  size: number;
  /** Throws if the range passes the end. */
  at(offset: number, length: number): Uint8Array;
}

const WINDOW = 64 * 1024;

/** The error for a file that stops before its own structure does. */
export const truncated = (): Error => new Error("it is truncated (it ends before the picture does)");

/** The error for a file whose structure makes no sense. */
export const damaged = (sign: string): Error => new Error(`it is damaged (${sign})`);

/** Whether this can be the type of a box or a chunk. Zeros, as a failed copy leaves them, cannot. */
export const isFourCharacterCode = (type: string): boolean => /^[\w ]{4}$/.test(type);

/** Random access to a block in memory. */
export function blockBytes(block: Uint8Array): Bytes {
  return {
    size: block.length,
    at(offset, length): Uint8Array {
      if (offset < 0 || length < 0 || offset + length > block.length) throw truncated();
      return block.subarray(offset, offset + length);
    },
  };
}

/** Random access to an open file. */
export function fileBytes(file: Deno.FsFile, size: number): Bytes {
  let start = 0;
  let window = new Uint8Array();
  return {
    size,
    at(offset, length): Uint8Array {
      if (offset < 0 || length < 0 || offset + length > size) throw truncated();
      if (offset < start || offset + length > start + window.length) {
        [start, window] = [offset, new Uint8Array(Math.min(Math.max(length, WINDOW), size - offset))];
        file.seekSync(offset, Deno.SeekMode.Start);
        for (let filled = 0; filled < window.length;) {
          const count = file.readSync(window.subarray(filled));
          if (!count) throw truncated();
          filled += count;
        }
      }
      return window.subarray(offset - start, offset - start + length);
    },
  };
}

/** The unsigned integer that these bytes spell. */
export function uint(bytes: Uint8Array, littleEndian = false): number {
  const append = (value: number, byte: number): number => value * 256 + byte;
  return littleEndian ? bytes.reduceRight(append, 0) : bytes.reduce(append, 0);
}

const utf8Decoder = new TextDecoder();
const latinDecoder = new TextDecoder("latin1");

export const utf8 = (bytes: Uint8Array): string => utf8Decoder.decode(bytes);
/** One character per byte: for signatures. */
export const latin = (bytes: Uint8Array): string => latinDecoder.decode(bytes);
/** Text in EXIF or IPTC. Neither marks its encoding reliably, so the Metadata Working Group says to go by validity. */
export const legacyText = (bytes: Uint8Array): string => isUtf8(bytes) ? utf8(bytes) : latin(bytes);
