// For a camera that LibRaw has no colour matrix for, one is fitted to the JPEG that the camera put in the raw.
import { srgbToLinear } from "../color_spaces.ts";
import { solveLinear } from "../matrix.ts";
import type { Size } from "../orientation.ts";
import { withVips } from "../vips.ts";

/** Both pictures are compared as a grid of cells, which is coarse enough that lens corrections do not matter. */
const GRID = { width: 64, height: 48 };
const FEWEST_CELLS = 100;
const ROUNDS = 5;

/** Each cell's linear colour in the JPEG. Black bars that pad a preview to another shape are cut off. */
export function jpegCells(jpeg: Uint8Array, shape: Size): Promise<number[][]> {
  return withVips((vips) => {
    const image = vips.Image.newFromBuffer(jpeg).colourspace("srgb");
    const scale = Math.min(image.width / shape.width, image.height / shape.height);
    const [width, height] = [Math.floor(shape.width * scale), Math.floor(shape.height * scale)];
    const small = image.crop(image.width - width >> 1, image.height - height >> 1, width, height)
      .resize(GRID.width / width, { vscale: GRID.height / height }).writeToMemory();
    return Array.from(
      { length: GRID.width * GRID.height },
      (_, i) => [0, 1, 2].map((c) => srgbToLinear(small[3 * i + c] / 255)),
    );
  });
}

/** Each cell's mean, from a function that gives the channels at a share of the picture's width and height. */
export function sensorCells(channelsAt: (x: number, y: number) => number[]): number[][] {
  const offsets = Array.from({ length: 16 }, (_, i) => [(i % 4 + 0.5) / 4, ((i >> 2) + 0.5) / 4]);
  return Array.from({ length: GRID.width * GRID.height }, (_, cell) => {
    const [column, row] = [cell % GRID.width, Math.floor(cell / GRID.width)];
    const samples = offsets.map(([x, y]) => channelsAt((column + x) / GRID.width, (row + y) / GRID.height));
    return samples[0].map((_, c) => samples.reduce((sum, sample) => sum + sample[c], 0) / samples.length);
  });
}

const total = (values: number[]): number => values.reduce((a, b) => a + b);
const dot = (a: number[], b: number[]): number => total(a.map((value, i) => value * b[i]));

/** Histogram matching: the curve that takes the values of `from` to those of `to` with the same rank. */
function rankCurve(from: number[], to: number[]): (value: number) => number {
  const [inputs, outputs] = [from, to].map((values) => [0, ...values.toSorted((a, b) => a - b)]);
  const knots = Array.from({ length: 25 }, (_, i) => Math.round(i / 24 * (inputs.length - 1)));
  return (value) => {
    const found = knots.findIndex((knot) => inputs[knot] > value);
    if (found <= 0) return value * outputs.at(-1)! / inputs.at(-1)!;
    const [before, after] = [knots[found - 1], knots[found]];
    const share = (value - inputs[before]) / (inputs[after] - inputs[before]);
    return outputs[before] + share * (outputs[after] - outputs[before]);
  };
}

/** Roughly the light that a raw's default curve shows as this. */
const sceneLight = (shown: number): number => 0.235 * (shown / (1 - shown)) ** 0.6;

/** Least squares for one output channel. A small ridge keeps it tame where the photo has few colours. */
function fitRow(cells: number[][], wanted: number[], weights: number[], start: number[]): number[] {
  const ridge = 1e-4 * total(cells.map((cell, i) => weights[i] * dot(cell, cell)));
  return solveLinear(start.map((initial, row) => [
    ...start.map((_, column) =>
      total(cells.map((cell, i) => weights[i] * cell[row] * cell[column])) + (row === column ? ridge : 0)
    ),
    total(cells.map((cell, i) => weights[i] * cell[row] * wanted[i])) + ridge * initial,
  ]));
}

/**
 * The three rows of the matrix from a sensor's three or four channels to linear sRGB, balanced and exposed as the JPEG is. It
 * alternates between undoing the JPEG's tone curve and least squares. Sensor values run from 0 to 1.
 */
export function fitMatrix(sensor: number[][], jpeg: number[][]): number[][] {
  const usable = sensor.map((_, i) => i).filter((i) =>
    Math.max(...sensor[i], ...jpeg[i]) < 0.92 && total(jpeg[i]) > 0.02
  );
  if (usable.length < FEWEST_CELLS) {
    throw new Error("its camera's colours are not known, and its JPEG is too dark or too bright to show them");
  }
  const [cells, shown] = [sensor, jpeg].map((all) => usable.map((i) => all[i]));
  const channels = cells[0].map((_, c) => c);
  let lights = cells.map((cell) => total(cell) / cell.length);
  let rows: number[][] = [];
  let weights = lights.map((light) => 1 / (light + 0.01));
  for (let round = 0; round < ROUNDS; round++) {
    const untoned = rankCurve(shown.map((color) => total(color) / 3), lights);
    const wanted = shown.map((color) => color.map(untoned));
    rows = [0, 1, 2].map((c) => {
      // Where the photo does not tell, each of three channels is taken for its own colour.
      const gain = total(wanted.map((color) => color[c])) / total(cells.map((cell) => cell[c]));
      const start = channels.map((channel) => channels.length > 3 ? gain / 4 : channel === c ? gain : 0);
      return fitRow(cells, wanted.map((color) => color[c]), weights, start);
    });
    const found = cells.map((cell) => rows.map((row) => dot(row, cell)));
    lights = found.map((color) => Math.max(1e-4, total(color) / 3));
    // Cells that fit badly lie on edges, where the two pictures do not line up.
    weights = found.map((color, i) => {
      const miss = Math.hypot(...color.map((value, c) => value - wanted[i][c])) / (lights[i] + 0.01);
      return 1 / (lights[i] + 0.01) / (1 + (miss / 0.25) ** 2);
    });
  }
  const gains = shown.map((color, i) => sceneLight(total(color) / 3) / lights[i]).sort((a, b) => a - b);
  return rows.map((row) => row.map((factor) => factor * gains[gains.length >> 1]));
}
