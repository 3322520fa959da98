import { linearToSrgb } from "../../engine/image/color_spaces.ts";
import { seeded } from "./seeded.ts";
import { paintPng } from "../engine/develop/pixels.ts";

const [WIDTH, HEIGHT] = [480, 320];

/** Overlapping cards, a third of them grey, from black to white. They give corners to align by and neutrals to judge by. */
function cards(seed: number, tint: number[]) {
  const random = seeded(seed);
  const light = new Array<number[]>(WIDTH * HEIGHT).fill([0.18, 0.18, 0.18]);
  for (let card = 0; card < 260; card++) {
    const [x0, y0, side, level] = [
      random() * WIDTH,
      random() * HEIGHT,
      10 + random() * 50,
      0.01 + 0.9 * random() ** 2.5,
    ];
    const color = tint.map((share) => level * (card % 3 === 0 ? 1 : share * (0.4 + 0.6 * random())));
    for (let y = y0 | 0; y < Math.min(HEIGHT, y0 + 0.7 * side); y++) {
      light.fill(color, y * WIDTH + (x0 | 0), y * WIDTH + Math.min(WIDTH, (x0 + side) | 0));
    }
  }
  return light;
}

/** Writes a generated scene. `gains` spoil its light, `tint` colours its things, and `rect` frames a part of it. */
export function paintScene(
  folder: string,
  { seed = 1, gains = [1, 1, 1], tint = [1, 1, 1], rect = [0, 0, 1, 1] } = {},
) {
  const light = cards(seed, tint);
  const [x0, y0, x1, y1] = rect.map((edge, i) => Math.round(edge * (i % 2 ? HEIGHT : WIDTH)));
  return paintPng(
    folder,
    x1 - x0,
    y1 - y0,
    (x, y) =>
      light[(y0 + y) * WIDTH + x0 + x].map((it, c) => Math.round(255 * linearToSrgb(Math.min(1, it * gains[c])))),
  );
}
