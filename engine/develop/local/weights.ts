// How much a mask covers each pixel of a row.
import { clamp } from "../../image/clamp.ts";
import { linearToSrgb, WORKING_TO_SRGB } from "../../image/color_spaces.ts";
import type { Point, Size } from "../../image/orientation.ts";
import { allocate, kernels, upload } from "../../kernels/kernels.ts";
import { type Curve, smoothstep, tabulate } from "../curves.ts";
import type { Shape } from "../masks.ts";
import type { Planes } from "../stages/row.ts";
import { type Drawing, type Layer, TILE, tilesOf, valuesOf, VARIED } from "./layers.ts";

/** Positions are exact at every this-many-th pixel, as the kernel `fillFromKnots` expects. */
const RUN = 16;
const LUMINANCE_STEPS = 1024;

/** Where each pixel of a row lies, from 0 to 1. */
export interface Positions {
  u: Float32Array;
  v: Float32Array;
}

/** Gives the positions for a row: in the corrected photo, or with `inSource` in the file's own picture. */
export type Locator = (y: number, inSource: boolean) => Positions;

/** A row whose weights are wanted, with its colours as they are at that point of the pipeline. */
export type WeighedRow = Planes & { y: number };

/** What the masks of one picture share. */
export interface Canvas {
  width: number;
  photo: Size;
  locate: Locator;
  /** The tone curve that a row has still to go through, which a luminance range allows for. */
  shown: Curve;
}

type Cover = (row: WeighedRow, out: Float32Array) => void;

/** Works out a row's positions from those of a few of its pixels, and only once for all masks. */
export function rowPositions(width: number, pointAt: (x: number, y: number) => Point): (y: number) => Positions {
  const knots = [0, 1].map(() => allocate(Math.ceil(width / RUN) + 1));
  const [u, v] = knots.map(() => allocate(width + RUN));
  let known = NaN;
  return (y) => {
    if (y === known) return { u, v };
    known = y;
    for (let knot = 0; knot < knots[0].length; knot++) {
      const point = pointAt(knot * RUN, y);
      knots[0][knot] = point[0];
      knots[1][knot] = point[1];
    }
    kernels.fillFromKnots(knots[0].byteOffset, width, u.byteOffset);
    kernels.fillFromKnots(knots[1].byteOffset, width, v.byteOffset);
    return { u, v };
  };
}

/** The photo's sides as shares of its long edge, which makes distances round. */
const sidesOf = ({ width, height }: Size): number[] => [width, height].map((side) => side / Math.max(width, height));

function linearCover({ from, to }: Required<Shape>, { width, photo, locate }: Canvas): Cover {
  const [across, down] = sidesOf(photo);
  const dx = (from[0] - to[0]) * across, dy = (from[1] - to[1]) * down;
  const length = dx * dx + dy * dy + 1e-18;
  const slopeX = dx * across / length, slopeY = dy * down / length;
  return ({ y }, out) => {
    const { u, v } = locate(y, false);
    kernels.coverLinear(
      u.byteOffset,
      v.byteOffset,
      width,
      slopeX,
      slopeY,
      -slopeX * to[0] - slopeY * to[1],
      out.byteOffset,
    );
  };
}

function radialCover(
  { center, radius, angle = 0, feather = 50 }: Required<Shape>,
  { width, photo, locate }: Canvas,
): Cover {
  const [across, down] = sidesOf(photo);
  const cos = Math.cos(angle * Math.PI / 180), sin = Math.sin(angle * Math.PI / 180);
  const axis = (x: number, y: number, length: number): number[] =>
    [x, y, -x * center[0] - y * center[1]].map((term) => term / length);
  const toCircle = upload([
    ...axis(cos * across, sin * down, radius[0] * across),
    ...axis(-sin * across, cos * down, radius[1] * down),
  ]);
  return ({ y }, out) => {
    const { u, v } = locate(y, false);
    kernels.coverRadial(u.byteOffset, v.byteOffset, width, toCircle, 0.005 + 0.995 * feather / 100, out.byteOffset);
  };
}

function luminanceCover({ range: [low, high], feather = 50 }: Required<Shape>, { width, shown }: Canvas): Cover {
  const edge = 0.5 + 0.3 * feather;
  const weights = tabulate(LUMINANCE_STEPS, (root) => {
    const level = 100 * linearToSrgb(shown(root * root));
    return smoothstep(low - edge, low, level) * smoothstep(high + edge, high, level);
  });
  const table = upload([...weights, 0]);
  return ({ r, g }, out) =>
    kernels.coverLuminance(r.byteOffset, g.byteOffset, width, table, LUMINANCE_STEPS, out.byteOffset);
}

function colorCover({ hue, hueWidth = 30, feather = 50 }: Required<Shape>, { width }: Canvas): Cover {
  const weights = tabulate(360, (turn) => {
    const away = Math.abs((turn * 360 - hue + 540) % 360 - 180);
    return smoothstep(hueWidth * (1 + feather / 100) + 1, hueWidth * (1 - feather / 200), away);
  });
  const [table, toSrgb] = [upload([...weights, 0]), upload(WORKING_TO_SRGB)];
  return ({ r, g, b }, out) =>
    kernels.coverHue(r.byteOffset, g.byteOffset, b.byteOffset, width, toSrgb, table, out.byteOffset);
}

/** Bilinear interpolation, except for runs of pixels that lie in tiles of one value. */
function drawingCover(drawing: Drawing, { width: count, locate }: Canvas): Cover {
  const { width, height, area } = drawing;
  const values = valuesOf(drawing);
  const { tiles, columns } = tilesOf(drawing);
  const unit = 1 / (2 ** drawing.bits - 1);
  const scaleX = width / area.width, offsetX = -area.left * scaleX - 0.5, lastX = Math.max(0, width - 1.001);
  const scaleY = height / area.height, offsetY = -area.top * scaleY - 0.5, lastY = Math.max(0, height - 1.001);
  const next = width > 1 ? 1 : 0, below = height > 1 ? width : 0;
  const tileAt = (u: number, v: number): number =>
    tiles[
      (clamp(v * scaleY + offsetY, 0, lastY) / TILE | 0) * columns + (clamp(u * scaleX + offsetX, 0, lastX) / TILE | 0)
    ];
  const slantedRun = (u: Float32Array, v: Float32Array, start: number, end: number, out: Float32Array): void => {
    for (let i = start; i < end; i++) {
      const x = clamp(u[i] * scaleX + offsetX, 0, lastX), y = clamp(v[i] * scaleY + offsetY, 0, lastY);
      const at = (y | 0) * width + (x | 0), right = x - (x | 0);
      const upper = values[at] + right * (values[at + next] - values[at]);
      const lower = values[at + below] + right * (values[at + below + next] - values[at + below]);
      out[i] = unit * (upper + (y - (y | 0)) * (lower - upper));
    }
  };
  const levelRun = (u: Float32Array, v: number, start: number, end: number, out: Float32Array): void => {
    const y = clamp(v * scaleY + offsetY, 0, lastY), line = (y | 0) * width, down = y - (y | 0);
    let column = -1, left = 0, rise = 0;
    for (let i = start; i < end; i++) {
      const place = u[i] * scaleX + offsetX, x = place < 0 ? 0 : place > lastX ? lastX : place;
      if (column !== (x | 0)) {
        column = x | 0;
        const at = line + column;
        left = values[at] + down * (values[at + below] - values[at]);
        rise = values[at + next] + down * (values[at + below + next] - values[at + next]) - left;
      }
      out[i] = unit * (left + (x - column) * rise);
    }
  };
  return (row, out) => {
    const { u, v } = locate(row.y, drawing.fitsSource);
    for (let start = 0; start < count; start += RUN) {
      const end = Math.min(count, start + RUN);
      const tile = tileAt(u[start], v[start]);
      if (tile !== VARIED && tile === tileAt(u[end - 1], v[end - 1])) {
        for (let i = start; i < end; i++) out[i] = tile * unit;
      } else if (v[start] === v[end - 1]) levelRun(u, v[start], start, end, out);
      else slantedRun(u, v, start, end, out);
    }
  };
}

const FORMULAS: Partial<Record<Shape["kind"], (shape: Required<Shape>, canvas: Canvas) => Cover>> = {
  linear: linearCover,
  radial: radialCover,
  luminance: luminanceCover,
  color: colorCover,
};

function coverOf(layer: Layer, canvas: Canvas): Cover {
  if (layer.drawing) return drawingCover(layer.drawing, canvas);
  return FORMULAS[layer.kind]?.(layer as Required<Shape>, canvas) ?? ((_, out) => void out.fill(0));
}

/** The terms that `joinCover` takes, for each way of joining a shape and its inverse. */
const JOINS = {
  add: { plain: [0, 1, 1, -1], inverted: [1, 0, -1, 1] },
  subtract: { plain: [0, 1, 0, -1], inverted: [0, 0, 0, 1] },
  intersect: { plain: [0, 0, 0, 1], inverted: [0, 1, 0, -1] },
} as const;

/** Returns a function that gives a row's weights. They are valid until it is called again. */
export function maskWeights(layers: Layer[], invert: boolean, canvas: Canvas): (row: WeighedRow) => Float32Array {
  const { width } = canvas;
  const [weights, cover] = [allocate(width), allocate(width)];
  const [first, ...covers] = layers.map((layer) => coverOf(layer, canvas));
  const joins = layers.slice(1).map(({ op = "add", invert }) => JOINS[op][invert ? "inverted" : "plain"]);
  // A first shape that subtracts does so from the whole photo.
  const startsInverted = Boolean(layers[0].invert) !== (layers[0].op === "subtract");
  const flip = (): void => kernels.joinCover(weights.byteOffset, weights.byteOffset, width, 1, -1, 0, 0);
  return (row) => {
    first(row, weights);
    if (startsInverted) flip();
    for (const [index, [a, b, c, d]] of joins.entries()) {
      covers[index](row, cover);
      kernels.joinCover(weights.byteOffset, cover.byteOffset, width, a, b, c, d);
    }
    if (invert) flip();
    return weights;
  };
}
