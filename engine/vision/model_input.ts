import type { Input } from "./onnx.ts";
import { type Pixels, resized } from "./preview.ts";

/** What a model subtracts from each channel, and then divides it by, with white at 1. */
interface Normalising {
  mean: number[];
  std: number[];
}

export const IMAGENET: Normalising = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };

/** The picture squeezed into a square, or with `crop` its middle square. */
export async function squared(pixels: Pixels, side: number, fit: "crop" | "squeeze" = "squeeze"): Promise<Pixels> {
  if (fit === "squeeze") return await resized(pixels, { width: side, height: side });
  const scaled = (length: number): number => Math.floor(length * side / Math.min(pixels.width, pixels.height));
  const { rgb, width, height } = await resized(pixels, { width: scaled(pixels.width), height: scaled(pixels.height) });
  const middle = new Uint8Array(3 * side * side);
  for (let y = 0; y < side; y++) {
    const start = 3 * ((y + ((height - side) >> 1)) * width + ((width - side) >> 1));
    middle.set(rgb.subarray(start, start + 3 * side), 3 * side * y);
  }
  return { rgb: middle, width: side, height: side };
}

/** A picture as red, green and blue planes. */
export function planesOf({ rgb, width, height }: Pixels, { mean, std }: Normalising): Input {
  const area = width * height;
  const data = new Float32Array(3 * area);
  for (let channel = 0; channel < 3; channel++) {
    const gain = 1 / 255 / std[channel];
    const offset = mean[channel] / std[channel];
    for (let at = 0; at < area; at++) data[channel * area + at] = rgb[3 * at + channel] * gain - offset;
  }
  return { data, shape: [1, 3, height, width] };
}
