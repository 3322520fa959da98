import { hash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

/** So much is read at a file's start, in its middle and at its end. */
const SAMPLE_BYTES = 16 << 10;

/** What tells a file from all others at any path, and is quick to take of a large one. */
export interface Fingerprint {
  bytes: number;
  /** Of the size and three samples: the metadata, with the capture time, and some of the picture. */
  digest: string;
  /** The file's date in milliseconds. It is no part of the identity, but shows when to look again. */
  modified: number;
}

/** Undefined if the file cannot be read. */
export function fingerprintOf(path: string): Fingerprint | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size: bytes, mtimeMs } = fstatSync(file);
    const samples = new Uint8Array(3 * SAMPLE_BYTES);
    const last = Math.max(0, bytes - SAMPLE_BYTES);
    for (const [index, start] of [0, Math.floor(last / 2), last].entries()) {
      readSync(file, samples, index * SAMPLE_BYTES, SAMPLE_BYTES, start);
    }
    return {
      bytes,
      digest: `${bytes} ${hash("sha256", samples, "base64").slice(0, 22)}`,
      modified: Math.floor(mtimeMs),
    };
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
