import { inflateSync } from "node:zlib";

/** As for a sidecar. */
const MAX_BYTES = 32 << 20;

/** A long text of a catalog. Newer ones store it as its length in four bytes, and then a zlib stream. */
export function storedText(value: unknown): string {
  if (!(value instanceof Uint8Array)) return String(value ?? "");
  return inflateSync(value.subarray(4), { maxOutputLength: MAX_BYTES }).toString();
}
