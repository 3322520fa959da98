// How well photos survive being mosaiced and demosaiced. BENCH_PHOTOS names a folder of photos to use.
import { join } from "node:path";
import { linearToSrgb, srgbToLinear, toLinear } from "../../engine/image/color_spaces.ts";
import { demosaic } from "../../engine/image/raw/demosaic.ts";
import { PEDESTAL } from "../../engine/image/raw/sensor_values.ts";
import { withVips } from "../../engine/image/vips.ts";
import { releaseKernelMemory } from "../../engine/kernels/kernels.ts";
import { sharedPhoto } from "../support/shared.ts";
import type { Row } from "./timing.ts";

const FOLDER = Deno.env.get("BENCH_PHOTOS") ?? sharedPhoto("camera");
const BORDER = 12;
export const PATTERN = [0, 1, 1, 2];

/** A photo at half its size or less, which takes out its own demosaicing and its JPEG's coarser colour. */
function truthOf(path: string) {
  return withVips((vips) => {
    const image = vips.Image.newFromBuffer(Deno.readFileSync(path)).colourspace("srgb").extractBand(0, { n: 3 });
    const small = image.resize(Math.min(0.5, 1200 / Math.max(image.width, image.height)));
    const [width, height] = [small.width & ~1, small.height & ~1];
    return { width, height, levels: small.crop(0, 0, width, height).cast("uchar").writeToMemory() };
  });
}

/** Linear light, interleaved, from a mosaic of it that runs to 65535 at twice white. */
function ours(mosaic: Uint16Array, width: number, height: number): ArrayLike<number> {
  const scales = Array(3).fill(1 / 65535);
  const values = {
    width,
    height,
    buffer: mosaic.buffer,
    pattern: PATTERN,
    blacks: [0, 0, 0, 0],
    scales,
    limits: [1, 1, 1],
  };
  const out = new Uint16Array(3 * width * height);
  demosaic(new Int32Array(1), values, 1, { width, height, bits: 16, buffer: out.buffer });
  releaseKernelMemory();
  const curve = { parameters: [2, Math.sqrt(1 + PEDESTAL), 0, 0, 0, -PEDESTAL, 0] };
  return Float32Array.from(out, (stored) => 2 * toLinear(curve, stored / 65535));
}

/** For each photo, the peak signal-to-noise ratio in sRGB. */
export async function peakRatios(method = ours): Promise<number[]> {
  const ratios = [];
  for (
    const name of [...Deno.readDirSync(FOLDER)].map((it) => it.name).filter((it) => /\.(jpe?g|png)$/i.test(it)).sort()
  ) {
    const { width, height, levels } = await truthOf(join(FOLDER, name));
    const mosaic = new Uint16Array(width * height).map((_, i) => {
      const color = PATTERN[(Math.floor(i / width) & 1) * 2 + (i % width & 1)];
      return 32767.5 * srgbToLinear(levels[3 * i + color] / 255) + 0.5;
    });
    const light = method(mosaic, width, height);
    let [sum, count] = [0, 0];
    for (let y = BORDER; y < height - BORDER; y++) {
      for (let i = 3 * (y * width + BORDER); i < 3 * ((y + 1) * width - BORDER); i++, count++) {
        sum += (255 * linearToSrgb(Math.max(0, Math.min(1, light[i]))) - levels[i]) ** 2;
      }
    }
    ratios.push(10 * Math.log10(255 ** 2 * count / sum));
  }
  return ratios;
}

export async function* measure(): AsyncGenerator<Row> {
  const ratios = await peakRatios();
  yield {
    job: `Mean PSNR of ${ratios.length} photos`,
    ours: ratios.reduce((a, b) => a + b) / ratios.length,
    unit: "dB",
  };
}
