import { block, paint, paste } from "./drawing.ts";
import type { Size } from "./orientation.ts";
import { type Raster, samplesOf } from "./raster.ts";
import { loadTypesetter } from "./text.ts";

const BACKGROUND = 38;
const GAP = 8;
const CAPTION = 24;
const WHITE = [240, 240, 240];
const HISTOGRAM = { width: 256, height: 110 };

/** A run of a caption in one colour. */
export interface Words {
  text: string;
  color?: number[];
}

/** One cell of a contact sheet. Without a picture it says that the photo could not be shown. */
interface Tile {
  picture?: Raster;
  caption: Words[];
}

/** The cells of a sheet: how many across, how wide each is, and how high the pictures of each row are. */
interface Grid {
  columns: number;
  width: number;
  heights: number[];
}

/** A grid in which each row is as high as its highest picture. */
export function gridFor(heights: number[], columns: number, width: number): Grid {
  const rows = Array.from(
    { length: Math.ceil(heights.length / columns) },
    (_, row) => heights.slice(row * columns, (row + 1) * columns),
  );
  return { columns, width, heights: rows.map((row) => Math.max(...row)) };
}

const topOf = ({ heights }: Grid, row: number): number =>
  heights.slice(0, row).reduce((sum, height) => sum + height + CAPTION + GAP, GAP);

export function sheetSize(grid: Grid): Size {
  return { width: GAP + grid.columns * (grid.width + GAP), height: topOf(grid, grid.heights.length) };
}

export const histogramGrid = (count: number): Grid =>
  gridFor(Array(count).fill(HISTOGRAM.height), Math.min(count, 4), HISTOGRAM.width);

async function drawCells(
  canvas: Raster,
  grid: Grid,
  captions: Words[][],
  fill: (index: number, left: number, top: number, height: number) => void,
): Promise<void> {
  const typeset = await loadTypesetter();
  samplesOf(canvas).fill(BACKGROUND);
  captions.forEach((caption, index) => {
    const row = Math.floor(index / grid.columns);
    const left = GAP + index % grid.columns * (grid.width + GAP);
    const top = topOf(grid, row);
    fill(index, left, top, grid.heights[row]);
    const inks = caption.map(({ text }) => typeset(text, 16));
    let pen = left + Math.max(0, grid.width - inks.reduce((sum, { width }) => sum + width, 0) >> 1);
    inks.forEach((ink, i) => {
      paint(canvas, ink, caption[i].color ?? WHITE, pen, top + grid.heights[row] + 2);
      pen += ink.width;
    });
  });
}

/** Draws a contact sheet on a canvas of `sheetSize`. Each picture stands on its caption. */
export function drawSheet(canvas: Raster, grid: Grid, tiles: Tile[]): Promise<void> {
  return drawCells(canvas, grid, tiles.map(({ caption }) => caption), (index, left, top, height) => {
    const { picture } = tiles[index];
    if (picture) paste(canvas, picture, left + (grid.width - picture.width >> 1), top + height - picture.height);
    else paint(canvas, block(grid.width, height), [70, 40, 40], left, top);
  });
}

/** Draws two pictures of one size, labelled, on a canvas twice as wide and a seam more. */
export async function drawSideBySide(canvas: Raster, before: Raster, after: Raster): Promise<void> {
  const typeset = await loadTypesetter();
  samplesOf(canvas).fill(BACKGROUND);
  for (const [picture, label, left] of [[before, "Before", 0], [after, "After", canvas.width - after.width]] as const) {
    paste(canvas, picture, left, 0);
    const ink = typeset(label, 14);
    if (picture.width < 2 * ink.width) continue;
    paint(canvas, block(ink.width + 8, ink.height + 4), [0, 0, 0], left, 0, 0.6);
    paint(canvas, ink, WHITE, left + 4, 2);
  }
}

/** Draws each photo's red, green and blue histograms, added as light, on a `histogramGrid`. */
export function drawHistograms(canvas: Raster, photos: { label: string; channels: number[][] }[]): Promise<void> {
  const samples = samplesOf(canvas);
  return drawCells(
    canvas,
    histogramGrid(photos.length),
    photos.map(({ label }) => [{ text: label }]),
    (index, left, top) => {
      const { channels } = photos[index];
      // A spike at either end would flatten all the rest.
      const peak = Math.max(1e-3, ...channels.flatMap((shares) => shares.slice(3, 253)));
      channels.forEach((shares, channel) =>
        shares.forEach((share, x) => {
          for (let y = 0; y < HISTOGRAM.height; y++) {
            const filled = HISTOGRAM.height - y <= Math.ceil(share / peak * HISTOGRAM.height);
            samples[((top + y) * canvas.width + left + x) * 3 + channel] = filled ? 215 : x % 64 === 0 ? 50 : 16;
          }
        })
      );
    },
  );
}
