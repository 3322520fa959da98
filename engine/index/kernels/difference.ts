import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type Pixels, readPreview, resized } from "../../vision/preview.ts";

const BLOCK = 8;

/** By the digest of their files. A frame is compared with several others, and decoding it is most of the work. */
const halves = new LRUCache<string, Pixels>({ max: 32 });

async function halfOf(preview: string): Promise<Pixels> {
  const key = hash("sha1", Deno.readFileSync(preview));
  if (!halves.has(key)) {
    const pixels = await readPreview(preview);
    halves.set(
      key,
      await resized(pixels, { width: Math.ceil(pixels.width / 2), height: Math.ceil(pixels.height / 2) }),
    );
  }
  return halves.get(key)!;
}

/**
 * How many levels two previews differ by, in the block where they differ most. They are compared at half the smaller
 * one's size, which hides resampling and compression, and still shows a blink or a blurred face.
 */
export async function worstDifference(preview: string, other: string): Promise<number> {
  const [a, b] = [await halfOf(preview), await halfOf(other)];
  const [width, height] = [Math.min(a.width, b.width), Math.min(a.height, b.height)];
  const first = (await resized(a, { width, height })).rgb;
  const second = (await resized(b, { width, height })).rgb;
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
