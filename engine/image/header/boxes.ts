import { blockBytes, type Bytes, damaged, isFourCharacterCode, latin, truncated, uint } from "./bytes.ts";

/** A box of the ISO base media file format, which HEIC, AVIF and CR3 are built on. It begins `at`, and `start` is past its header. */
export interface Box {
  type: string;
  at: number;
  start: number;
  end: number;
}

/** A video that is written in fragments has about 15,000 an hour. */
const MAX_BOXES = 200_000;
/** A box that is read whole holds notes or a table, never pixels. */
const MAX_BODY_BYTES = 64 << 20;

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
    if (boxes.length === MAX_BOXES) throw damaged(`it has more than ${MAX_BOXES} parts`);
    boxes.push({ type, at, start: at + (short === 1 ? 16 : 8), end: at + length });
    at += length;
  }
  return boxes;
}

export function boxBody(source: Bytes, { start, end }: Box): Uint8Array {
  if (end - start > MAX_BODY_BYTES) throw damaged("a part of its header is absurdly large");
  return source.at(start, end - start);
}

/** Returns a function that reads the box's next unsigned integer of so many bytes, and throws at its end. */
export function boxReader(source: Bytes, box: Box): (length: number) => number {
  const body = blockBytes(boxBody(source, box));
  let at = 0;
  return (length) => uint(body.at((at += length) - length, length));
}
