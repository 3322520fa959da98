import { clamp } from "../develop/curves.ts";
import type { Sample } from "../develop/darkroom.ts";

const around = (count: number, distance: number): number[][] =>
  Array.from({ length: count }, (_, i) => [Math.cos, Math.sin].map((wave) => distance * wave(2 * Math.PI * i / count)));

/** The nearby place that best covers a spot: its surroundings look the same, and it has no blemish of its own. */
export function findSpotSource({ width, height, pixels }: Sample, at: readonly number[], radius: number): number[] {
  const reach = Math.max(1.5, 1.3 * radius * Math.max(width, height));
  const [x, y] = [at[0] * width, at[1] * height];
  const color = (x: number, y: number): number[] => {
    const i = 3 * (clamp(y | 0, 0, height - 1) * width + clamp(x | 0, 0, width - 1));
    return [...pixels.subarray(i, i + 3)].map(Math.sqrt);
  };
  const apart = (a: number[], b: number[]): number => a.reduce((sum, value, c) => sum + (value - b[c]) ** 2, 0);
  const cost = ([u, v]: number[]): number => {
    const overhang = Math.max(0, reach - u, reach - v, u + reach - width, v + reach - height);
    return 10 * overhang + around(24, reach).reduce((sum, [dx, dy]) => {
      const rim = color(u + dx, v + dy);
      const inside = apart(rim, color(u + dx / 2, v + dy / 2)) + apart(rim, color(u, v));
      return sum + apart(rim, color(x + dx, y + dy)) + 0.3 * inside;
    }, 0);
  };
  const [{ place }] = [2.1, 3, 4.2].flatMap((distance) => around(16, distance * reach))
    .map(([dx, dy]) => ({ place: [x + dx, y + dy], cost: cost([x + dx, y + dy]) })).sort((a, b) => a.cost - b.cost);
  return [place[0] / width, place[1] / height].map((share) => Number(clamp(share, 0, 1).toFixed(4)));
}
