import { fileBytes } from "./bytes.ts";

const CODEC_HEADER = 32 << 10;

/** Reused, since fresh pages cost more than all the rest. It is zeros but for the ranges that were last `filled`. */
let [room, filled] = [new Uint8Array(), [] as number[][]];

/**
 * A raw without its pixels, but for the start of each run of them, where a codec's own header is. They are zeros,
 * or left off where nothing follows them: LibRaw's binding copies all that it is given. Valid until
 * the next call.
 */
export function readWithoutPixels(path: string, pixelRanges: number[][]): Uint8Array {
  using file = Deno.openSync(path);
  const source = fileBytes(file, file.statSync().size);
  const kept: number[][] = [];
  let from = 0;
  for (const [start, end] of pixelRanges.toSorted((a, b) => a[0] - b[0])) {
    if (from === 0 || start > from + 16) kept.push([from, start + CODEC_HEADER]);
    else if (end - start > 16 * CODEC_HEADER) kept.push([start, start + CODEC_HEADER]);
    from = Math.max(from, end);
  }
  if (from + 16 < source.size) kept.push([from, source.size]);
  const length = Math.min(source.size, kept.reduce((most, [, end]) => Math.max(most, end), 0));
  if (length > room.length) room = new Uint8Array(length);
  else for (const [start, end] of filled) room.fill(0, start, end);
  filled = kept;
  for (const [start, end] of kept) room.set(source.at(start, Math.min(end, length) - start), start);
  return room.subarray(0, length);
}
