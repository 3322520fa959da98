// Chooses where each segment of a spot takes its pixels from.
import { clamp } from "../../image/clamp.ts";
import { boxMean, mapPlane, type Plane } from "../../image/plane.ts";
import type { Raster } from "../../image/raster.ts";
import { boundsOf, distanceTo, pointsAround, reachOf, type Segment } from "./segments.ts";

/** Sources are tried in this many directions, at these distances in reaches, and the best few are then nudged. */
const DIRECTIONS = 32;
const DISTANCES = [2.1, 2.7, 3.5, 4.6, 6, 8];
const NUDGED = 4;
const NUDGES = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];
/** What lies under a blemish is guessed along this many axes. */
const AXES = 12;
/** What taking a pixel from a blemish or from beyond the border costs: more than any mismatch. */
const FORBIDDEN = 1e6;

export class SourceFinder {
  readonly #rgb: Uint8Array;
  readonly #grey: Float32Array;
  readonly #width: number;
  readonly #height: number;
  /** How much each pixel stands out from its surroundings, as a speck or a line does. */
  readonly #contrast: Float32Array;
  readonly #blemished: Uint8Array;

  /** `grey` is the picture's brightness. No source is taken from `blemishes`. */
  constructor({ width, height, buffer }: Raster, grey: Plane, blemishes: Segment[]) {
    this.#rgb = new Uint8Array(buffer, 0, 3 * width * height);
    this.#grey = grey.values;
    this.#width = width;
    this.#height = height;
    const broad = boxMean(grey, Math.max(4, Math.round(Math.max(width, height) / 100))).values;
    this.#contrast = mapPlane(boxMean(grey, 1), (level, at) => Math.abs(level - broad[at])).values;
    this.#blemished = new Uint8Array(width * height);
    for (const blemish of blemishes) {
      const [left, top, right, bottom] = boundsOf(blemish, blemish.radius, width, height);
      for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) {
          if (distanceTo(blemish, x + 0.5, y + 0.5) <= blemish.radius) this.#blemished[y * width + x] = 1;
        }
      }
    }
  }

  /** The offset to a place whose surroundings look the same, and that has nothing in it which they do not suggest. */
  offsetFor(segment: Segment, feather?: number): number[] {
    const reach = Math.max(1.5, reachOf(segment.radius, feather));
    const cost = this.#costFor(segment, reach);
    const length = Math.hypot(segment.to[0] - segment.from[0], segment.to[1] - segment.from[1]);
    const tried = [...DISTANCES.map((it) => it * reach), length + 3 * reach].flatMap((distance) =>
      Array.from({ length: DIRECTIONS }, (_, step) => {
        const offset = [Math.cos, Math.sin].map((wave) => Math.round(distance * wave(2 * Math.PI * step / DIRECTIONS)));
        return { offset, cost: cost(offset) };
      })
    );
    const byCost = (a: { cost: number }, b: { cost: number }): number => a.cost - b.cost;
    const nudged = tried.sort(byCost).slice(0, NUDGED).map((best) => {
      for (let step = Math.ceil(reach / 3); step >= 1; step = Math.floor(step / 2)) {
        for (const [dx, dy] of [...NUDGES, ...NUDGES]) {
          const offset = [best.offset[0] + step * dx, best.offset[1] + step * dy];
          const near = { offset, cost: cost(offset) };
          if (near.cost < best.cost) best = near;
        }
      }
      return best;
    });
    return nudged.sort(byCost)[0].offset;
  }

  #indexOf(x: number, y: number): number {
    return clamp(Math.floor(y), 0, this.#height - 1) * this.#width + clamp(Math.floor(x), 0, this.#width - 1);
  }

  #isInside(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.#width && y < this.#height;
  }

  /** Edge-directed interpolation: the level under a blemish, along the axis on which its two sides are most alike. */
  #guessAt(x: number, y: number, range: number): number | undefined {
    const firstClean = (angle: number): { level: number; distance: number } | undefined => {
      for (let distance = 0; distance <= range; distance++) {
        const u = x + distance * Math.cos(angle), v = y + distance * Math.sin(angle);
        if (!this.#isInside(u, v)) return undefined;
        if (!this.#blemished[this.#indexOf(u, v)]) return { level: this.#grey[this.#indexOf(u, v)], distance };
      }
    };
    let guess: number | undefined, leastDoubt = Infinity;
    for (let axis = 0; axis < AXES; axis++) {
      const ahead = firstClean(Math.PI * axis / AXES), behind = firstClean(Math.PI * (axis / AXES + 1));
      if (!ahead || !behind) continue;
      const doubt = (Math.abs(ahead.level - behind.level) + 4) * (ahead.distance + behind.distance);
      if (doubt < leastDoubt) [guess, leastDoubt] = [(ahead.level + behind.level) / 2, doubt];
    }
    return guess;
  }

  #costFor(segment: Segment, reach: number): (offset: number[]) => number {
    const [rgb, contrast] = [this.#rgb, this.#contrast];
    const spacing = Math.max(1, reach / 8);
    const rings = (shares: number[]): number[][] =>
      shares.flatMap((share) => pointsAround(segment, share * reach, spacing)).filter(([x, y]) => this.#isInside(x, y));
    const rim = rings([1.05, 1.17, 1.3, 1.45]).filter(([x, y]) => !this.#blemished[this.#indexOf(x, y)]);
    const inside = rings([0, 0.2, 0.4, 0.6, 0.8, 1]);
    const around = rim.map(([x, y]) => contrast[this.#indexOf(x, y)]);
    const usual = around.reduce((sum, it) => sum + it, 0) / (rim.length || 1);
    const strongest = Math.max(0, ...around);
    // Texture cannot be guessed, so a source may differ from the guess by as much as the texture varies.
    const grain = rim.map(([x, y]) =>
      Math.abs(this.#grey[this.#indexOf(x, y)] - this.#grey[this.#indexOf(x + 2, y + 2)])
    );
    const leeway = 3 * (grain.sort((a, b) => a - b)[grain.length >> 1] ?? 0);
    const guessed = inside.flatMap(([x, y]) => {
      const level = this.#guessAt(x, y, 4 * reach);
      return level === undefined ? [] : [[x, y, level]];
    });
    const spreadAt = (dx: number, dy: number): number => {
      let sum = 0, squares = 0;
      for (const [x, y] of rim) {
        const level = this.#grey[this.#indexOf(x + dx, y + dy)];
        sum += level / rim.length;
        squares += level * level / rim.length;
      }
      return Math.sqrt(Math.max(0, squares - sum * sum));
    };
    const spread = spreadAt(0, 0);
    return ([dx, dy]) => {
      let sum = 0, peak = 0, forbidden = 0;
      for (const [x, y] of inside) {
        const at = this.#indexOf(x + dx, y + dy);
        if (this.#blemished[at] || !this.#isInside(x + dx, y + dy)) forbidden++;
        sum += contrast[at];
        peak = Math.max(peak, contrast[at]);
      }
      let squares = 0, red = 0, green = 0, blue = 0;
      for (const [x, y] of rim) {
        const here = 3 * this.#indexOf(x, y), there = 3 * this.#indexOf(x + dx, y + dy);
        const r = rgb[here] - rgb[there], g = rgb[here + 1] - rgb[there + 1], b = rgb[here + 2] - rgb[there + 2];
        squares += r * r + g * g + b * b;
        red += r, green += g, blue += b;
      }
      // Healing takes out most of a difference that is the same all round.
      const count = rim.length || 1;
      const mismatch = (squares / count - 0.85 * (red * red + green * green + blue * blue) / count ** 2) / 3;
      // A smooth source is nearer to any texture than another piece of that texture is, but would look like a smudge.
      const texture = (sum / inside.length - usual) ** 2 + 2 * (spreadAt(dx, dy) - spread) ** 2;
      const stranger = Math.max(0, peak - strongest) ** 2;
      const healing = (red + 2 * green + blue) / 4 / count;
      let surprise = 0;
      for (const [x, y, level] of guessed) {
        const error = Math.abs(this.#grey[this.#indexOf(x + dx, y + dy)] + healing - level);
        surprise += Math.max(0, error - leeway) ** 2 / guessed.length;
      }
      const farness = 1 + 0.01 * Math.hypot(dx, dy) / reach;
      return (mismatch + 2 * texture + 2 * stranger + 4 * surprise) * farness + FORBIDDEN * forbidden;
    };
  }
}
