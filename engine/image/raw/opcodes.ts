// A DNG's opcodes, which are corrections that the file asks for. They are always big-endian.
import { orWarn } from "../attempt.ts";
import type { TiffDirectory } from "../header/tiff_directory.ts";

/** The lists for stored values, for linear values, and for after demosaicing. */
const LISTS = [51008, 51009, 51022];
/** Several times the most that a camera writes. */
const MAX_OPCODES = 64;

export const OPCODES = {
  warpRectilinear: 1,
  warpFisheye: 2,
  fixVignetteRadial: 3,
  fixBadPixelsConstant: 4,
  fixBadPixelsList: 5,
  mapPolynomial: 8,
  gainMap: 9,
};

export interface Opcode {
  id: number;
  /** From 1 to 3. */
  list: number;
  optional: boolean;
  /** Its parameters. Reading past them throws. */
  data: DataView;
}

function readList(bytes: Uint8Array, list: number): Opcode[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (view.getUint32(0) > MAX_OPCODES) throw new RangeError();
  let at = 4;
  return Array.from({ length: view.getUint32(0) }, () => {
    const [id, , flags, length] = [0, 4, 8, 12].map((offset) => view.getUint32(at + offset));
    const start = at + 16;
    at = start + length;
    if (at > bytes.length) throw new RangeError();
    return {
      id,
      list,
      optional: (flags & 1) === 1,
      data: new DataView(bytes.buffer, bytes.byteOffset + start, length),
    };
  });
}

/** The opcodes of a DNG's raw directory, in order. */
export function readOpcodes(picture: TiffDirectory | undefined, warnings: string[]): Opcode[] {
  return LISTS.flatMap((tag, index) => {
    const entry = picture?.get(tag);
    return entry && orWarn(warnings, `opcode list ${index + 1}`, () => readList(entry.bytes(), index + 1)) || [];
  });
}

export const wordsOf = (data: DataView, at: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => data.getUint32(at + 4 * i));

export const doublesOf = (data: DataView, at: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => data.getFloat64(at + 8 * i));
