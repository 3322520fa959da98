// What a picture's edges say of its scene: buildings have upright lines, land has level ones, and a close-up has few.
import type { Sample } from "../develop/darkroom.ts";
import { luminancesOf, mean } from "./samples.ts";

/** The side of a block, in pixels of a picture that is about 450 long. */
const BLOCK = 14;

/** The edges in one block, from its structure tensor. */
interface Block {
  /** From 0 at the top of the picture to 1 at the bottom. */
  height: number;
  /** From 0 for a smooth block to 1 for a busy one. */
  detail: number;
  /** From 0 for a texture to 1 for one straight edge. */
  straightness: number;
  /** From 1 for an upright edge to -1 for a level one. */
  uprightness: number;
}

function blocksOf(sample: Sample): Block[] {
  const { width, height } = sample;
  const lights = luminancesOf(sample);
  const floor = 0.2 * mean(lights) + 1e-4;
  const levels = lights.map((light) => Math.log(light + floor));
  const blocks: Block[] = [];
  for (let top = 1; top + BLOCK < height; top += BLOCK) {
    for (let left = 1; left + BLOCK < width; left += BLOCK) {
      let xx = 0, xy = 0, yy = 0;
      for (let y = top; y < top + BLOCK; y++) {
        for (let at = y * width + left; at < y * width + left + BLOCK; at++) {
          const across = levels[at + 1] - levels[at - 1];
          const down = levels[at + width] - levels[at - width];
          xx += across * across;
          xy += across * down;
          yy += down * down;
        }
      }
      const lopsided = Math.hypot(xx - yy, 2 * xy) + 1e-9;
      blocks.push({
        height: top / height,
        detail: Math.tanh(5 * Math.sqrt((xx + yy) / BLOCK ** 2)),
        straightness: lopsided / (xx + yy + 1e-6),
        uprightness: (xx - yy) / lopsided,
      });
    }
  }
  return blocks;
}

/** Two of a scene's traits: which way its edges run, and where its detail is. */
export function structureOf(sample: Sample): { lines: number[]; detail: number[] } {
  const blocks = blocksOf(sample);
  const allDetail = mean(blocks.map(({ detail }) => detail)) + 1e-3;
  const shareOf = (fits: (block: Block) => boolean): number =>
    Math.sqrt(mean(blocks.map((block) => fits(block) ? block.detail : 0)) / allDetail);
  const upright = shareOf(({ straightness, uprightness }) => straightness > 0.7 && uprightness > 0.95);
  const level = shareOf(({ straightness, uprightness }) => straightness > 0.4 && uprightness < -0.8);
  const slanted = shareOf(({ straightness, uprightness }) => straightness > 0.6 && Math.abs(uprightness) < 0.8);
  const thirds = Map.groupBy(blocks, ({ height }) => Math.floor(3 * height));
  return {
    lines: [3 * upright, 2 * level, 2 * slanted],
    detail: [0, 1, 2].map((third) => mean(thirds.get(third)?.map(({ detail }) => detail) ?? [])),
  };
}
