// How a sky is put together from the models' answers, which are painted here.
import assert from "node:assert/strict";
import { OUTLINE_SIZE } from "../../../engine/vision/outliner.ts";
import { valueAt } from "../../../engine/vision/regions.ts";
import { skyMatte } from "../../../engine/vision/sky.ts";

const [SIDE, GRID] = [256, { width: 32, height: 32 }];
const [SKY, CLOUD, GROUND] = [[110, 150, 220], [250, 250, 250], [50, 60, 30]];

/** `paint` takes x and y from 0 to 1. */
const paintedValues = ({ width, height }, paint) =>
  Array.from({ length: width * height }, (_, at) => paint((at % width + 0.5) / width, (at / width) / height));
const plane = (size, paint) => ({ ...size, values: Float32Array.from(paintedValues(size, paint)) });

function matteOf(colour, probability, parts) {
  const size = { width: SIDE, height: SIDE };
  const outline = ({ points: [point] }) => {
    const isInside = parts.find((part) => part(...point));
    return [{ score: 1, logits: plane(OUTLINE_SIZE, (x, y) => isInside(x, y) ? 9 : -9) }];
  };
  const rgb = Uint8Array.from(paintedValues(size, colour).flat());
  return skyMatte({ ...size, rgb }, plane(GRID, probability), outline);
}

Deno.test("a part that a mast cuts off is sky if it is plain, though the rough map doubts most of it", async () => {
  const [isOpen, isCutOff] = [(x, y) => x < 0.6 && y < 0.5, (x, y) => x > 0.65 && y < 0.5];
  const probability = (x, y) => isOpen(x, y) ? 0.99 : !isCutOff(x, y) ? 0 : x > 0.9 && y < 0.1 ? 0.8 : 0.4;
  const coverageOf = async (paint) => {
    const colour = (x, y) => isOpen(x, y) ? SKY : isCutOff(x, y) ? paint(y) : GROUND;
    return valueAt(await matteOf(colour, probability, [isOpen, isCutOff]), [0.8, 0.3]);
  };
  assert(await coverageOf(() => CLOUD) > 0.9);
  assert(await coverageOf((y) => Math.floor(y * SIDE) % 4 < 2 ? [250, 60, 20] : GROUND) < 0.1);
});

Deno.test("a pond of the sky's colour, far below it, is no gap of sky", async () => {
  const [isOpen, isPond] = [(_, y) => y < 0.4, (x, y) => Math.hypot(x - 0.5, y - 0.8) < 0.06];
  const colour = (x, y) => isOpen(x, y) || isPond(x, y) ? SKY : GROUND;
  const matte = await matteOf(colour, (x, y) => isOpen(x, y) ? 0.99 : isPond(x, y) ? 0.3 : 0, [isOpen]);
  assert(valueAt(matte, [0.5, 0.2]) > 0.9 && valueAt(matte, [0.5, 0.8]) < 0.1);
});
