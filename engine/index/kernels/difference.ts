import { type Pixels, resized } from "../../vision/preview.ts";

const BLOCK = 8;

/**
 * How many levels two pictures differ by, in the block where they differ most. They are compared at half the smaller
 * one's size, which hides resampling and compression, and still shows a blink or a blurred face.
 */
export async function worstDifference(a: Pixels, b: Pixels): Promise<number> {
  const [width, height] = (["width", "height"] as const).map((side) => Math.ceil(Math.min(a[side], b[side]) / 2));
  const [first, second] = [(await resized(a, { width, height })).rgb, (await resized(b, { width, height })).rgb];
  const columns = Math.ceil(width / BLOCK);
  const blocks = new Float32Array(columns * Math.ceil(height / BLOCK));
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 3) {
      const gap = first[at] - second[at] + 2 * (first[at + 1] - second[at + 1]) + first[at + 2] - second[at + 2];
      blocks[(y / BLOCK | 0) * columns + (x / BLOCK | 0)] += Math.abs(gap) / 4 / BLOCK ** 2;
    }
  }
  return blocks.reduce((most, it) => Math.max(most, it));
}
