import { COLOUR_SIDE, GRID_SIDE, HASH_BYTES, type Measures } from "../measures.ts";
import type { Pixels } from "../../vision/preview.ts";

/** Every this-many-th row and column is read. An edge that matters crosses several. */
const LINE_STEP = 5;
const TILES = 16;
/** A subject is taken to fill at least this many tiles, so a sharp eye in a soft picture counts as sharp. */
const SUBJECT_TILES = 6;
/** Added to a tile's broad contrast, so that a flat wall's grain does not pass for fine detail. */
const FLAT = 1500;

/** For each tile, in one direction: the energy of pixel-fine detail, and of edges however soft. */
interface TileDetail {
  fine: Float64Array;
  broad: Float64Array;
  samples: Float64Array;
}

const line = new Int32Array(4096);

/** Four times each pixel's brightness. */
function readLine(rgb: Uint8Array, start: number, step: number, length: number): void {
  for (let n = 0, at = start; n < length; n++, at += step) line[n] = rgb[at] + 2 * rgb[at + 1] + rgb[at + 2];
}

function addDetail({ fine, broad, samples }: TileDetail, length: number, firstTile: number, tileStep: number): void {
  for (let part = 0, tile = firstTile; part < TILES; part++, tile += tileStep) {
    const from = Math.max(2, part * length / TILES | 0), to = Math.min(length - 2, (part + 1) * length / TILES | 0);
    let bends = 0, slopes = 0;
    for (let n = from; n < to; n++) {
      const bend = line[n - 1] + line[n + 1] - 2 * line[n], slope = line[n + 2] - line[n - 2];
      bends += bend * bend;
      slopes += slope * slope;
    }
    fine[tile] += bends;
    broad[tile] += slopes;
    samples[tile] += Math.max(0, to - from);
  }
}

function detailOf({ rgb, width, height }: Pixels, down: boolean): TileDetail {
  const [fine, broad, samples] = [0, 1, 2].map(() => new Float64Array(TILES ** 2));
  const detail = { fine, broad, samples };
  const [lines, length] = down ? [width, height] : [height, width];
  for (let n = LINE_STEP >> 1; n < lines; n += LINE_STEP) {
    const part = n * TILES / lines | 0;
    readLine(rgb, 3 * (down ? n : n * width), down ? 3 * width : 3, length);
    addDetail(detail, length, down ? part : part * TILES, down ? TILES : 1);
  }
  for (let tile = 0; tile < samples.length; tile++) {
    fine[tile] /= samples[tile] || 1;
    broad[tile] /= samples[tile] || 1;
  }
  return detail;
}

const ALL_TILES = Array.from({ length: TILES ** 2 }, (_, tile) => tile);
const isCentral = (place: number): boolean => Math.abs(place + 0.5 - TILES / 2) < TILES / 5;
const CENTRE_TILES = ALL_TILES.filter((tile) => isCentral(tile % TILES) && isCentral(tile / TILES | 0));

/** Fine detail over broad contrast where there is most of it. Being a ratio, it hardly changes with exposure. */
function sharpnessOf({ fine, broad }: TileDetail, tiles: number[], gain: number): number {
  const least = Float64Array.from(tiles, (tile) => fine[tile]).sort()[tiles.length - SUBJECT_TILES];
  let bends = 0, slopes = 0;
  for (const tile of tiles) {
    if (fine[tile] < least) continue;
    bends += fine[tile];
    slopes += broad[tile] + FLAT * gain * gain;
  }
  return Math.sqrt(bends / slopes);
}

/** The mean colour of each cell of the grid, and how many samples have each level in their brightest channel. */
function survey({ rgb, width, height }: Pixels): { cells: Float32Array; histogram: Uint32Array } {
  const [cells, histogram] = [new Float32Array(3 * GRID_SIDE ** 2), new Uint32Array(256)];
  const across = 7;
  const places = (side: number): Int32Array =>
    new Int32Array(GRID_SIDE * across).map((_, n) => (n + 0.5) * side / (GRID_SIDE * across));
  const [columns, rows] = [places(width), places(height)];
  for (let row = 0; row < rows.length; row++) {
    for (let column = 0, cell = 3 * GRID_SIDE * (row / across | 0); column < columns.length; cell += 3) {
      let red = 0, green = 0, blue = 0;
      for (const end = column + across; column < end; column++) {
        const at = 3 * (rows[row] * width + columns[column]), r = rgb[at], g = rgb[at + 1], b = rgb[at + 2];
        red += r;
        green += g;
        blue += b;
        histogram[Math.max(r, g, b)]++;
      }
      cells[cell] += red / across ** 2;
      cells[cell + 1] += green / across ** 2;
      cells[cell + 2] += blue / across ** 2;
    }
  }
  return { cells, histogram };
}

const WAVES = Array.from(
  { length: 8 },
  (_, wave) => new Float32Array(GRID_SIDE).map((_, at) => Math.cos(Math.PI * (wave + 1) * (at + 0.5) / GRID_SIDE)),
);

/** pHash (Zauner, 2010): a bit for each of the 8 by 8 lowest DCT coefficients, set if it is above their median. */
function perceptualHash(grid: Uint8Array): Uint8Array {
  const strengths = new Float32Array(64);
  for (let y = 0; y < GRID_SIDE; y++) {
    for (let u = 0; u < 8; u++) {
      let sum = 0;
      for (let x = 0; x < GRID_SIDE; x++) sum += grid[y * GRID_SIDE + x] * WAVES[u][x];
      for (let v = 0; v < 8; v++) strengths[8 * v + u] += sum * WAVES[v][y];
    }
  }
  const [median, hash] = [strengths.toSorted()[32], new Uint8Array(HASH_BYTES)];
  strengths.forEach((strength, bit) => hash[bit % 8] |= Number(strength >= median) << (bit >> 3));
  return hash;
}

export function measurePixels(pixels: Pixels): Measures {
  const { cells, histogram } = survey(pixels);
  const [grid, blocks] = [new Uint8Array(GRID_SIDE ** 2), new Float32Array(3 * COLOUR_SIDE ** 2)];
  const span = GRID_SIDE / COLOUR_SIDE;
  for (let cell = 0; cell < grid.length; cell++) {
    grid[cell] = (cells[3 * cell] + 2 * cells[3 * cell + 1] + cells[3 * cell + 2]) / 4 + 0.5;
    const block = (cell / GRID_SIDE / span | 0) * COLOUR_SIDE + (cell % GRID_SIDE / span | 0);
    for (let channel = 0; channel < 3; channel++) blocks[3 * block + channel] += cells[3 * cell + channel] / span ** 2;
  }
  const total = histogram.reduce((sum, count) => sum + count);
  const share = (from: number, to: number): number => histogram.subarray(from, to).reduce((a, b) => a + b) / total;
  const brightness = grid.reduce((sum, level) => sum + level, 0) / grid.length / 255;
  let highlights = 255;
  for (let above = histogram[255]; above < total / 200;) above += histogram[--highlights];
  const details = [detailOf(pixels, false), detailOf(pixels, true)];
  const sharpness = (tiles: number[]): number[] =>
    details.map((detail) => sharpnessOf(detail, tiles, Math.max(brightness, 0.1) / 0.45));
  const [peak, centre] = [sharpness(ALL_TILES), sharpness(CENTRE_TILES)];
  return {
    // Shake smears one direction only, and the geometric mean shows that.
    sharpness: Math.sqrt(peak[0] * peak[1]),
    centreSharpness: Math.sqrt(centre[0] * centre[1]),
    brightness,
    highlights: highlights / 255,
    blown: share(250, 256),
    blocked: share(0, 6),
    aspect: pixels.width / pixels.height,
    hash: perceptualHash(grid),
    colours: Uint8Array.from(blocks),
    grid,
  };
}
