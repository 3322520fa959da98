import { COLOR_SPACES, type ColorSpaceName, fromLinear, workingMatrix } from "../../image/color_spaces.ts";
import { invert } from "../../image/matrix.ts";
import { type Raster, type Samples, samplesOf } from "../../image/raster.ts";
import { matrixStage } from "./balance.ts";
import { hash, type Row } from "./row.ts";

const DITHER_LENGTH = 4096;
/** Under half a step, so that a value that was whole stays what it was, while gradients lose their bands. */
const DITHER = Float32Array.from({ length: DITHER_LENGTH }, (_, i) => 0.5 + 0.84 * hash(i, 1));

const tables = new Map<string, Float32Array>();

/** Stored values, by the square root of linear light. */
function encodingTable(space: ColorSpaceName, bits: number): Float32Array {
  const key = `${space} ${bits}`;
  if (!tables.has(key)) {
    const steps = bits === 8 ? 8191 : 262143, { parameters } = COLOR_SPACES[space];
    const table = new Float32Array(steps + 1);
    for (let i = 0; i <= steps; i++) table[i] = fromLinear(parameters, (i / steps) ** 2) * (2 ** bits - 1);
    tables.set(key, table);
  }
  return tables.get(key)!;
}

function storeRow({ rgb, y, to }: Row, table: Float32Array, out: Samples, line: number): void {
  const last = table.length - 1, scale = last * last / 2, dither = DITHER, phase = hash(y, 2) * DITHER_LENGTH | 0;
  for (let x = 0, i = 0, at = line * to * 3; x < to; x++, i += 3, at += 3) {
    const noise = dither[x + phase & DITHER_LENGTH - 1], r = rgb[i], g = rgb[i + 1], b = rgb[i + 2];
    out[at] = table[Math.min(last, Math.sqrt((r + Math.abs(r)) * scale) + 0.5 | 0)] + noise | 0;
    out[at + 1] = table[Math.min(last, Math.sqrt((g + Math.abs(g)) * scale) + 0.5 | 0)] + noise | 0;
    out[at + 2] = table[Math.min(last, Math.sqrt((b + Math.abs(b)) * scale) + 0.5 | 0)] + noise | 0;
  }
}

/** Converts a row to the output's colour space, clips it to that gamut, and stores it as a line of `target`. */
export function outputStage(space: ColorSpaceName, target: Raster): (row: Row, line: number) => void {
  const convert = matrixStage(invert(workingMatrix(COLOR_SPACES[space].toXyz)));
  const table = encodingTable(space, target.bits);
  const out = samplesOf(target);
  return (row, line) => {
    convert?.(row);
    storeRow(row, table, out, line);
  };
}
