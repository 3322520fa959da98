// How much a mask covers each pixel of a row.
import { linearToSrgb, WORKING_TO_SRGB } from "../../image/color_spaces.ts";
import type { Size } from "../../image/orientation.ts";
import { allocate, kernels, upload } from "../../kernels/kernels.ts";
import { type Curve, smoothstep, tabulate } from "../curves.ts";
import type { Shape } from "../masks.ts";
import type { Planes } from "../stages/row.ts";
import { drawingReader } from "./drawing_reader.ts";
import type { Drawing, Layer } from "./layers.ts";
import type { Positions } from "./positions.ts";

const LUMINANCE_STEPS = 1024;

/** Gives the positions for a row: in the corrected photo, or with `inSource` in the file's own picture. */
export type Locator = (y: number, inSource: boolean) => Positions;

/** A row whose weights are wanted, with its colours as they are at that point of the pipeline. */
type WeighedRow = Planes & { y: number };

/** What the masks of one picture share. */
interface Canvas {
  width: number;
  photo: Size;
  locate: Locator;
  /** The tone curve that a row has still to go through, which a luminance range allows for. */
  shown: Curve;
}

type Cover = (row: WeighedRow, out: Float32Array) => void;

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

function drawingCover(drawing: Drawing, { locate }: Canvas): Cover {
  const read = drawingReader(drawing);
  return ({ y }, out) => read(locate(y, drawing.fitsSource), out);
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
