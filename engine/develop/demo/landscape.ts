import { clamp } from "../../image/clamp.ts";
import type { Size } from "../../image/orientation.ts";
import { smoothstep } from "../curves.ts";
import { hash } from "../stages/row.ts";
import { fractalMap, readMap } from "./fractal.ts";

/** Linear RGB. */
type Color = readonly number[];

/** A place and its light. */
export interface Landscape extends Size {
  /** Where on the fractal map the camera stands. */
  place: number;
  /** The horizon's row, as a share of the height. */
  horizon: number;
  /** The height of the mountains. */
  relief: number;
  snowLine: number;
  lake: boolean;
  /** The sun's direction: x to the right and y up, per unit ahead. Outside the frame it still lights the land. */
  sun: readonly number[];
  sunlight: Color;
  zenith: Color;
  haze: Color;
  mist: number;
  clouds: number;
  vegetation: Color;
}

let ridges: Float32Array, billows: Float32Array;

function mix(color: Float64Array, r: number, g: number, b: number, share: number): void {
  color[0] += share * (r - color[0]);
  color[1] += share * (g - color[1]);
  color[2] += share * (b - color[2]);
}

function paintSky(
  { sun, sunlight, zenith, haze, clouds, place }: Landscape,
  x: number,
  up: number,
  color: Float64Array,
): void {
  const fromSun = (x - sun[0]) ** 2 + (up - sun[1]) ** 2;
  const glow = 0.004 / (fromSun + 0.006) + 0.05 / (fromSun * 3 + 0.25) +
    (fromSun < 0.0002 ? 3 * smoothstep(0.0002, 0.0001, fromSun) : 0);
  const low = 1 / (1 + 9 * up + 40 * up * up);
  for (let c = 0; c < 3; c++) color[c] = zenith[c] + low * (haze[c] - zenith[c]) + 0.35 * glow * sunlight[c];
  const depth = 0.16 / (up + 0.06), u = place + x * depth;
  const density = readMap(billows, u, depth + place) + 0.1 * readMap(billows, 5 * u, 5 * depth) - 0.72 + 0.3 * clouds;
  if (density <= 0) return;
  const lit = clamp(
    0.5 + 5 * (readMap(billows, u, depth + place) - readMap(billows, u + 0.01 * sun[0], depth + place - 0.014)) -
      1.6 * density,
    0.04,
    1,
  ) + 0.5 * glow;
  const cover = smoothstep(0, 0.12, density) * smoothstep(0, 0.1, up);
  for (let c = 0; c < 3; c++) {
    color[c] += cover * (0.3 * haze[c] + 0.3 * zenith[c] + 0.42 * lit * sunlight[c] - color[c]);
  }
}

/** The land's height above the water, `z` ahead of the camera. */
function heightAt({ place, relief, lake }: Landscape, x: number, z: number): number {
  const u = place + 0.055 * x, v = 2 * place + 0.055 * z;
  const rise = smoothstep(lake ? 2.4 : 1, 11, z + Math.sqrt(x * x + 0.6) * 1.3 - 0.8);
  const rock = readMap(ridges, u, v) + 0.07 * readMap(ridges, 5.6 * u + 4.2 * v, 5.6 * v - 4.2 * u);
  return relief * rise * rock + 0.16 * readMap(billows, 2.5 * u, 2.5 * v) - (lake ? 0.13 : 0);
}

function paintLand(land: Landscape, x: number, z: number, color: Float64Array): void {
  const { sun, sunlight, zenith, haze, vegetation } = land;
  const height = heightAt(land, x, z), step = 0.002 * z + 0.004;
  const grit = readMap(billows, 0.9 * x, 0.9 * z + 2 * height) + 0.6 * readMap(billows, 6.1 * x, 6.1 * z + 9 * height) -
    0.75;
  const slopeX = (heightAt(land, x + step, z) - height) / step, slopeZ = (heightAt(land, x, z + step) - height) / step;
  const flatness = 1 / Math.sqrt(1 + slopeX * slopeX + slopeZ * slopeZ);
  const behind = Math.abs(sun[0]) < 1 ? 0.8 : -0.5;
  const facing = (sun[1] + 0.1 - slopeX * sun[0] - slopeZ * behind) * flatness /
    Math.sqrt(sun[0] ** 2 + sun[1] ** 2 + 0.5);
  const wooded = 1 - 0.68 * smoothstep(0.44, 0.5, readMap(billows, 0.21 * x, 0.21 * z) + 0.25 * grit);
  for (let c = 0; c < 3; c++) color[c] = vegetation[c] * wooded * (1 + 2 * grit);
  const stone = 0.15 * (1 + 1.6 * grit);
  mix(color, stone * 1.1, stone, stone * 0.9, smoothstep(0.9, 1.3, height * 0.5 + 1.5 * (1 - flatness) + grit));
  mix(
    color,
    0.75,
    0.77,
    0.8,
    smoothstep(0, 0.12, height - land.snowLine + grit) * smoothstep(0.5, 0.68, flatness + 0.6 * grit),
  );
  for (let c = 0; c < 3; c++) {
    color[c] *= 1.1 * Math.max(0, facing) * sunlight[c] + flatness * (0.55 * zenith[c] + 0.3 * haze[c]);
  }
  const air = land.mist * z * (0.5 + 1 / (1 + 3 * Math.abs(height)));
  mix(
    color,
    0.6 * haze[0] + 0.3 * zenith[0],
    0.6 * haze[1] + 0.3 * zenith[1],
    0.6 * haze[2] + 0.35 * zenith[2],
    air * air / (0.6 + air * air),
  );
}

/** Walks away from the camera along one column, painting the land as it rises into view. */
function paintColumn(land: Landscape, column: number, pixels: Float32Array, color: Float64Array): void {
  const { width, height } = land;
  const focal = 0.95 * Math.max(width, height), x = (column - width / 2) / focal, horizon = land.horizon * height;
  const eye = land.lake ? 0.05 : 0.42;
  const put = (row: number, share = 1): void => {
    for (let c = 0, at = 3 * (row * width + column); c < 3; c++) pixels[at + c] += share * (color[c] - pixels[at + c]);
  };
  let top = height;
  let shore = height;
  let lastRow = 4 * height;
  let lastZ = 0.4;
  const depths: number[] = [];
  for (let z = 0.45; z < 24; z *= 1.005) {
    const ground = heightAt(land, x * z, z);
    const trees = ground > 0.01 && ground < 0.6 && z > 2 ? 0.014 * hash(x * z * 110 + 9e3 | 0, z * 40 | 0) : 0;
    const row = horizon + focal * (eye - Math.max(0, ground + trees)) / z;
    for (; top > 0 && top - 1 >= row; top--) {
      if (ground <= 0 && shore === top) shore--;
      else depths[top - 1] = z + (lastZ - z) * clamp((top - 1 - row) / (lastRow - row), 0, 1);
    }
    lastRow = row, lastZ = z;
  }
  for (let row = 0; row < shore; row++) {
    if (row <= top) paintSky(land, x, Math.max(0, horizon - row) / focal, color);
    else paintLand(land, x * depths[row], depths[row], color);
    put(row);
    // Softening each ridge line stands in for a lens.
    if (row > 0 && row >= top && !(Math.abs(depths[row - 1] / depths[row] - 1) < 0.04)) put(row - 1, 0.3);
  }
  for (let row = shore; row < height; row++) {
    const down = (row - horizon + 4) / focal, z = eye / down;
    const ripple = readMap(billows, 1.6 * x * z, 5 * z) + 0.6 * readMap(billows, 5 * x * z, 17 * z) - 0.75;
    const mirrored = clamp(shore + horizon - row + ripple * (6 + 0.3 * (row - shore)), 0, shore - 2);
    const at = 3 * (Math.floor(mirrored) * width + column), shine = 0.78 / (1 + 4 * down) * (1 + 0.3 * ripple);
    for (let c = 0; c < 3; c++) {
      color[c] = shine * (pixels[at + c] + pixels[at + 3 * width + c]) / 2 + 0.03 * land.zenith[c];
    }
    put(row);
  }
}

/** Renders a landscape as interleaved linear RGB. */
export function paintLandscape(land: Landscape): Float32Array {
  ridges ??= fractalMap(true);
  billows ??= fractalMap(false);
  const pixels = new Float32Array(land.width * land.height * 3);
  const color = new Float64Array(3);
  for (let column = 0; column < land.width; column++) paintColumn(land, column, pixels, color);
  return pixels;
}
