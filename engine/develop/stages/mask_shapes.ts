import { linearToSrgb, WORKING_TO_SRGB } from "../../image/color_spaces.ts";
import type { Size } from "../../image/orientation.ts";
import { type Curve, smoothstep, tabulate } from "../curves.ts";
import type { Shape } from "../masks.ts";
import { hueOf } from "./mixer.ts";
import { larger, type Planes, smaller, workingLuminance } from "./row.ts";

/** Writes how much a shape covers each pixel of a row, from their positions in the photo and their colours. */
export type Coverage = (positions: Float64Array, colors: Planes, out: Float64Array) => void;

/** `across` and `down` are the photo's sides as shares of its long edge, which makes distances round. */
type Maker = (shape: Required<Shape>, across: number, down: number, softness: number, shown: Curve) => Coverage;

const linear: Maker = ({ from: [fromX, fromY], to }, across, down) => {
  const [dx, dy] = [(to[0] - fromX) * across, (to[1] - fromY) * down];
  const length = dx * dx + dy * dy + 1e-18, slopeX = dx * across / length, slopeY = dy * down / length;
  return (positions, _, out) => {
    for (let x = 0; x < out.length; x++) {
      out[x] = smoothstep(1, 0, (positions[2 * x] - fromX) * slopeX + (positions[2 * x + 1] - fromY) * slopeY);
    }
  };
};

const radial: Maker = ({ center: [centreX, centreY], radius, angle = 0 }, across, down, softness) => {
  const cos = Math.cos(angle * Math.PI / 180), sin = Math.sin(angle * Math.PI / 180);
  const perWidth = 1 / (radius[0] * across), perHeight = 1 / (radius[1] * down);
  return (positions, _, out) => {
    for (let x = 0; x < out.length; x++) {
      const dx = (positions[2 * x] - centreX) * across, dy = (positions[2 * x + 1] - centreY) * down;
      const u = (dx * cos + dy * sin) * perWidth, v = (dy * cos - dx * sin) * perHeight;
      out[x] = smoothstep(1, 0.995 - softness * 0.995, Math.sqrt(u * u + v * v));
    }
  };
};

/** Pixels are tested against a stroke's segments in runs, most of which are too far away to need it. */
const RUN = 16;

const brush: Maker = ({ points, size, opacity = 100 }, across, down, softness) => {
  const stroke = Float64Array.from([points[0], ...points].flatMap(([x, y]) => [x * across, y * down]));
  const distance = (s: number, x: number, y: number): number => {
    const dx = stroke[s + 2] - stroke[s], dy = stroke[s + 3] - stroke[s + 1];
    const px = x * across - stroke[s], py = y * down - stroke[s + 1];
    const t = smaller(larger((px * dx + py * dy) / (dx * dx + dy * dy + 1e-12), 0), 1);
    return Math.sqrt((px - t * dx) ** 2 + (py - t * dy) ** 2);
  };
  return (positions, _, out) => {
    out.fill(size);
    for (let first = 0; first < out.length; first += RUN) {
      const last = Math.min(out.length, first + RUN) - 1, x0 = positions[2 * first], y0 = positions[2 * first + 1];
      const slack = Math.hypot(positions[2 * last] - x0, positions[2 * last + 1] - y0);
      let nearest = size;
      for (let s = 0; s < stroke.length - 2; s += 2) nearest = Math.min(nearest, distance(s, x0, y0) + slack);
      for (let s = 0; s < stroke.length - 2; s += 2) {
        if (distance(s, x0, y0) - slack > nearest) continue;
        for (let x = first; x <= last; x++) {
          out[x] = smaller(out[x], distance(s, positions[2 * x], positions[2 * x + 1]));
        }
      }
    }
    for (let x = 0; x < out.length; x++) {
      out[x] = opacity / 100 * smoothstep(1, 0.995 - softness * 0.995, out[x] / size);
    }
  };
};

const luminanceRange: Maker = ({ range: [low, high] }, _across, _down, softness, shown) => {
  const edge = 0.5 + 30 * softness;
  const table = tabulate(1024, (root) => {
    const level = 100 * linearToSrgb(shown(root * root));
    return smoothstep(low - edge, low, level) * smoothstep(high + edge, high, level);
  });
  return (_, { r, g }, out) => {
    for (let x = 0; x < out.length; x++) {
      out[x] = table[Math.sqrt(smaller(larger(workingLuminance(r[x], g[x]), 0), 1)) * 1024 + 0.5 | 0];
    }
  };
};

const colorRange: Maker = ({ hue, hueWidth = 30 }, _across, _down, softness) => {
  const table = tabulate(360, (turn) => {
    const away = Math.abs((turn * 360 - hue + 540) % 360 - 180);
    return smoothstep(hueWidth * (1 + softness) + 1, hueWidth * (1 - softness / 2), away);
  });
  const m = WORKING_TO_SRGB;
  return (_, { r: red, g: green, b: blue }, out) => {
    for (let x = 0; x < out.length; x++) {
      const r = Math.sqrt(larger(m[0] * red[x] + m[1] * green[x] + m[2] * blue[x], 0));
      const g = Math.sqrt(larger(m[3] * red[x] + m[4] * green[x] + m[5] * blue[x], 0));
      const b = Math.sqrt(larger(m[6] * red[x] + m[7] * green[x] + m[8] * blue[x], 0));
      const high = larger(larger(r, g), b), chroma = (high - smaller(smaller(r, g), b)) / (high + 0.08);
      out[x] = table[hueOf(r, g, b) * 60 + 0.5 | 0] * smoothstep(0.02, 0.16, chroma);
    }
  };
};

const MAKERS: Record<string, Maker> = { linear, radial, brush, luminance: luminanceRange, color: colorRange };

export function coverageOf(shape: Shape, { width, height }: Size, shown: Curve): Coverage {
  const long = Math.max(width, height);
  return MAKERS[shape.kind](shape as Required<Shape>, width / long, height / long, (shape.feather ?? 50) / 100, shown);
}
