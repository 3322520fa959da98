import {
  COLOR_SPACES,
  type ColorSpaceName,
  fromLinear,
  srgbMatrix,
  WORKING_TO_SRGB,
} from "../../image/color_spaces.ts";
import { invert, multiply } from "../../image/matrix.ts";
import { kernels, upload } from "../../kernels/kernels.ts";
import type { Scene } from "../scene.ts";
import { hash, pixelsOf, type Row } from "./row.ts";

const DITHER_LENGTH = 4096;
/** Under half a step, so that a value that was whole stays what it was, while gradients lose their bands. */
const DITHER = Float32Array.from({ length: DITHER_LENGTH }, (_, i) => 0.84 * hash(i, 1));
const STEPS = 4096;

const tables = new Map<string, Float32Array>();

/** Stored values, by the square root of linear light. */
function encodingTable(space: ColorSpaceName, bits: number): Float32Array {
  const key = `${space} ${bits}`;
  if (!tables.has(key)) {
    const { parameters } = COLOR_SPACES[space];
    const stored = (i: number): number => fromLinear(parameters, Math.min(1, i / STEPS) ** 2) * (2 ** bits - 1);
    tables.set(key, Float32Array.from({ length: STEPS + 2 }, (_, i) => stored(i)));
  }
  return tables.get(key)!;
}

/** Converts a row to the output's colour space and gamut, and stores it as integers at an address of the kernels'. */
export function outputStage({ colorSpace: space, source }: Scene, bits: number): (row: Row, address: number) => void {
  const matrix = upload(multiply(invert(srgbMatrix(COLOR_SPACES[space].toXyz)), WORKING_TO_SRGB));
  const [table, dither] = [upload(encodingTable(space, bits)), upload(DITHER)];
  return (row, address) => {
    kernels.toOutputGamut(...pixelsOf(row), matrix, !source.sensor);
    kernels.storeRow(...pixelsOf(row), table, STEPS, dither, hash(row.y, 2) * DITHER_LENGTH | 0, address, bits);
  };
}
