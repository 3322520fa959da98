import { blockBytes, type Bytes, isFourCharacterCode, latin, truncated, uint } from "./bytes.ts";

/** A box of the ISO base media file format, which HEIC, AVIF and CR3 are built on. It begins `at`, and `start` is past its header. */
export interface Box {
  type: string;
  at: number;
  start: number;
  end: number;
}

/** The boxes that lie side by side in a range. */
export function readBoxes(source: Bytes, start: number, end: number): Box[] {
  const boxes: Box[] = [];
  for (let at = start; at + 8 <= end;) {
    const short = uint(source.at(at, 4));
    const type = latin(source.at(at + 4, 4));
    // Some phones append data of their own after the last box.
    if (!isFourCharacterCode(type.replace(/^©/, "c"))) break;
    const length = short === 1 ? uint(source.at(at + 8, 8)) : short || end - at;
    if (length < 8 || at + length > end) throw truncated();
    boxes.push({ type, at, start: at + (short === 1 ? 16 : 8), end: at + length });
    at += length;
  }
  return boxes;
}

export const boxBody = (source: Bytes, { start, end }: Box): Uint8Array => source.at(start, end - start);

/** Returns a function that reads the box's next unsigned integer of so many bytes, and throws at its end. */
export function boxReader(source: Bytes, box: Box): (length: number) => number {
  const body = blockBytes(boxBody(source, box));
  let at = 0;
  return (length) => uint(body.at((at += length) - length, length));
}
