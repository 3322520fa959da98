// Resampling with Lanczos's three-lobed filter, first down and then across.
import { allocate, copyIn, kernels, scratchLike, upload } from "../kernels/kernels.ts";
import { type Raster, rasterBytes } from "./raster.ts";
import { claimStrips } from "./strips.ts";

const LOBES = 3;
/** About so many source rows are copied into the kernels' memory at once. */
const SOURCE_ROWS = 96;

/** For each output pixel along one side: its first source pixel, and the weights of `taps` pixels from there. */
interface Filter {
  taps: number;
  starts: Float32Array;
  weights: Float32Array;
}

const sinc = (x: number): number => x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
/** Sines for every tap of every pixel would take longer than a small resize itself. */
const LANCZOS = Float32Array.from({ length: 1024 * LOBES + 1 }, (_, i) => sinc(i / 1024) * sinc(i / 1024 / LOBES));

function filterFor(from: number, to: number): Filter {
  const width = Math.max(1, from / to);
  const taps = Math.min(from, Math.ceil(2 * LOBES * width));
  const starts = new Float32Array(to);
  const weights = new Float32Array(to * taps);
  for (let i = 0; i < to; i++) {
    const centre = (i + 0.5) * from / to - 0.5;
    starts[i] = Math.max(0, Math.min(from - taps, Math.floor(centre - LOBES * width) + 1));
    let total = 0;
    for (let tap = 0; tap < taps; tap++) {
      const place = Math.round(Math.abs(starts[i] + tap - centre) / width * 1024);
      total += weights[i * taps + tap] = LANCZOS[Math.min(place, 1024 * LOBES)];
    }
    for (let tap = 0; tap < taps; tap++) weights[i * taps + tap] /= total;
  }
  return { taps, starts, weights };
}

/** Fills this thread's share of `target`, which has the depth of `source`. */
export function resize(counter: Int32Array, source: Raster, target: Raster): void {
  const { bits } = source;
  const across = filterFor(source.width, target.width);
  const down = filterFor(source.height, target.height);
  const [starts, acrossWeights, downWeights] = [across.starts, across.weights, down.weights].map(upload);
  const row = allocate(3 * source.width + 8).byteOffset;
  const [sourceLine, targetLine] = [source, target].map(({ width }) => rasterBytes({ width, height: 1 }, bits));
  const rows = Math.ceil(SOURCE_ROWS * target.height / source.height);
  for (const { top, bottom } of claimStrips(counter, target.height, rows)) {
    const first = down.starts[top];
    const count = down.starts[bottom - 1] + down.taps - first;
    const lines = copyIn("resize source", new Uint8Array(source.buffer, first * sourceLine, count * sourceLine));
    const strip = new Uint8Array(target.buffer, top * targetLine, (bottom - top) * targetLine);
    const out = scratchLike("resize target", strip);
    for (let y = top; y < bottom; y++) {
      const from = lines.byteOffset + (down.starts[y] - first) * sourceLine;
      kernels.weighRows(from, sourceLine, bits, downWeights + 4 * y * down.taps, down.taps, row, 3 * source.width);
      const to = out.byteOffset + (y - top) * targetLine;
      kernels.weighColumns(row, starts, acrossWeights, across.taps, to, bits, target.width);
    }
    strip.set(out);
  }
}
