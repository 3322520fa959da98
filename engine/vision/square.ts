import { clamp } from "../image/clamp.ts";
import type { Input } from "./onnx.ts";
import type { Pixels } from "./preview.ts";

/** A square of the picture, in pixels, that may be turned. */
export interface Square {
  x: number;
  y: number;
  side: number;
  radians: number;
}

/** Where a point of a square, from 0 to 1, lies in the picture. */
export function pointIn({ x, y, side, radians }: Square, u: number, v: number): number[] {
  const cos = side * Math.cos(radians), sin = side * Math.sin(radians);
  return [x + (u - 0.5) * cos - (v - 0.5) * sin, y + (u - 0.5) * sin + (v - 0.5) * cos];
}

/** A square as planes from `black` to `white`. `levels` are the picture at its size, at half that, and so on. */
export function cutOut(levels: Pixels[], square: Square, side: number, black: number, white = 1): Input {
  const level = clamp(Math.round(Math.log2(square.side / side)), 0, levels.length - 1);
  const { rgb, width, height } = levels[level];
  const scale = width / levels[0].width;
  const [originX, originY] = pointIn(square, 0.5 / side, 0.5 / side).map((it) => it * scale - 0.5);
  const stepX = Math.cos(square.radians) * square.side / side * scale;
  const stepY = Math.sin(square.radians) * square.side / side * scale;
  const data = new Float32Array(3 * side * side).fill(black);
  const gain = (white - black) / 255;
  for (let v = 0, to = 0; v < side; v++) {
    for (let u = 0; u < side; u++, to++) {
      const x = originX + u * stepX - v * stepY, y = originY + u * stepY + v * stepX;
      if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) continue;
      const right = x - (x | 0), low = y - (y | 0);
      for (let channel = 0, at = 3 * ((y | 0) * width + (x | 0)); channel < 3; channel++, at++) {
        const upper = rgb[at] + right * (rgb[at + 3] - rgb[at]);
        const lower = rgb[at + 3 * width] + right * (rgb[at + 3 * width + 3] - rgb[at + 3 * width]);
        data[channel * side * side + to] = black + gain * (upper + low * (lower - upper));
      }
    }
  }
  return { data, shape: [1, 3, side, side] };
}

export const distance = (a: number[], b: number[]): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const midway = (a: number[], b: number[]): number[] => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
