/**
 * Brings a matte to the size of the picture, with the picture's own edges: the fast guided filter (He and Sun, 2015).
 * Around each of the matte's pixels, coverage is fitted as a linear function of colour. That function is then applied to
 * the picture's pixels.
 */
import { inflateSync } from "node:zlib";
import { clamp } from "../../image/clamp.ts";
import type { Size } from "../../image/orientation.ts";
import { bilinearTaps, boxMean, newPlane, orientPlane, type Plane, resizePlane } from "../../image/plane.ts";
import type { DecodedImage } from "../../image/raster.ts";
import { smoothstep } from "../curves.ts";
import type { Layout } from "../layout.ts";
import type { Matte } from "../mattes.ts";
import { type Upright, upright } from "../stages/sampling.ts";
import { type Drawing, valuesOf } from "./layers.ts";
import { lightTables } from "../stages/source_light.ts";

/**
 * What a drawing gives for a pixel that is partly inside: the share of its "area" that is, or the share of its "light"
 * that comes from inside. An adjustment needs the second. A pixel that is half bright sky and half dark branch has nearly
 * all its light from the sky, and would shine as a halo if only half of it were darkened.
 */
export type Share = "area" | "light";

/** 1 if the inside is to become darker than the outside, and -1 if lighter. A dark rim shows far less than a bright one. */
export type Lean = -1 | 0 | 1;

const RADIUS = 2;
/** Colours that differ by less than this share of their brightness say nothing about an edge. */
const FAINTEST_EDGE = 0.035;
/** Coverage within this much of none or of all is noise. */
const DEAD_ZONE = 0.05;
const MAX_LIGHT_RATIO = 10;
/** By how much a lean multiplies the odds that a pixel of an edge is on the darker side. */
const LEAN_ODDS = 3;
/** For each of the matte's pixels: gains for red, green and blue, an offset, and how much brighter the inside is. */
const TERMS = 5;

function unpacked(matte: Matte, layout: Layout): Plane {
  const plane = orientPlane({ ...matte, values: inflateSync(matte.packed) }, layout.orientation);
  const coverage = newPlane(plane);
  for (let at = 0; at < plane.values.length; at++) coverage.values[at] = plane.values[at] / 255;
  const surplus = plane.width / layout.sourceSize.width;
  return surplus <= 1 ? coverage : resizePlane(boxMean(coverage, Math.floor(surplus / 2)), layout.sourceSize);
}

/** The picture's linear light at the matte's size, for the pixels where `needed` is above 0. */
function shrunk(view: Upright, [red, green, blue]: Float32Array[], needed: Plane): Float32Array {
  const { samples, origin, right, down } = view;
  const colors = new Float32Array(3 * needed.width * needed.height);
  const across = view.width / needed.width, high = view.height / needed.height;
  const skip = Math.ceil(across / 4);
  for (let y = 0, at = 0; y < needed.height; y++) {
    const top = Math.round(y * high), bottom = Math.max(top + 1, Math.round((y + 1) * high));
    for (let x = 0; x < needed.width; x++, at++) {
      if (needed.values[at] < 1e-4) continue;
      const left = Math.round(x * across), end = Math.max(left + 1, Math.round((x + 1) * across));
      let r = 0, g = 0, b = 0, count = 0;
      for (let v = top; v < bottom; v += skip) {
        for (let u = left; u < end; u += skip, count++) {
          const from = origin + u * right + v * down;
          r += red[samples[from]];
          g += green[samples[from + 1]];
          b += blue[samples[from + 2]];
        }
      }
      colors[3 * at] = r / count;
      colors[3 * at + 1] = g / count;
      colors[3 * at + 2] = b / count;
    }
  }
  return colors;
}

/** Ridge regression of coverage on colour, in the window around one pixel. */
function fitWindow(
  { width, height, values }: Plane,
  colors: Float32Array,
  x: number,
  y: number,
  lean: Lean,
  terms: Float32Array,
): void {
  let n = 0, r = 0, g = 0, b = 0, a = 0, aa = 0, ar = 0, ag = 0, ab = 0, rr = 0, rg = 0, rb = 0, gg = 0, gb = 0, bb = 0;
  for (let v = Math.max(0, y - RADIUS); v <= Math.min(height - 1, y + RADIUS); v++) {
    for (let u = Math.max(0, x - RADIUS); u <= Math.min(width - 1, x + RADIUS); u++, n++) {
      const at = v * width + u, alpha = values[at];
      const red = colors[3 * at], green = colors[3 * at + 1], blue = colors[3 * at + 2];
      r += red, g += green, b += blue, a += alpha;
      aa += alpha * alpha, ar += alpha * red, ag += alpha * green, ab += alpha * blue;
      rr += red * red, rg += red * green, rb += red * blue, gg += green * green, gb += green * blue, bb += blue * blue;
    }
  }
  // From sums to means and covariances.
  r /= n, g /= n, b /= n, a /= n;
  const light = (r + g + b) / 3, ridge = (FAINTEST_EDGE * light) ** 2 + 1e-7;
  aa = aa / n - a * a, ar = ar / n - a * r, ag = ag / n - a * g, ab = ab / n - a * b;
  rr = rr / n - r * r + ridge, gg = gg / n - g * g + ridge, bb = bb / n - b * b + ridge;
  rg = rg / n - r * g, rb = rb / n - r * b, gb = gb / n - g * b;
  // Cramer's rule.
  const c11 = gg * bb - gb * gb, c12 = rb * gb - rg * bb, c13 = rg * gb - rb * gg;
  const c22 = rr * bb - rb * rb, c23 = rg * rb - rr * gb, c33 = rr * gg - rg * rg;
  const determinant = rr * c11 + rg * c12 + rb * c13;
  const at = y * width + x, to = TERMS * at;
  terms[to] = (c11 * ar + c12 * ag + c13 * ab) / determinant;
  terms[to + 1] = (c12 * ar + c22 * ag + c23 * ab) / determinant;
  terms[to + 2] = (c13 * ar + c23 * ag + c33 * ab) / determinant;
  // Where colour explains the matte, the fit is sharper and truer than the matte. Elsewhere it only adds detail to it.
  const explained = (terms[to] * ar + terms[to + 1] * ag + terms[to + 2] * ab) / (aa + 1e-4);
  const belief = smoothstep(0.45, 0.75, explained) * smoothstep(0.01, 0.04, aa);
  // Regression shrinks towards the mean by the share that it cannot explain.
  const stretch = 1 + belief * (1 / Math.max(0.5, explained) - 1);
  for (let channel = 0; channel < 3; channel++) terms[to + channel] *= stretch;
  const offsetFor = (coverage: number, red: number, green: number, blue: number): number =>
    coverage - terms[to] * red - terms[to + 1] * green - terms[to + 2] * blue;
  const own = offsetFor(values[at], colors[3 * at], colors[3 * at + 1], colors[3 * at + 2]);
  terms[to + 3] = own + belief * (offsetFor(a, r, g, b) - own);
  const slope = (ar + ag + ab) / 3 / (aa + 0.002);
  const least = light / MAX_LIGHT_RATIO + 1e-6;
  const ratio = Math.max(least, light + slope * (1 - a)) / Math.max(least, light - slope * a);
  // A broad transition is glare or haze, whose darkening would show as a band.
  const abruptness = smoothstep(0.02, 0.09, aa);
  const byLight = clamp(ratio, 1 / MAX_LIGHT_RATIO, MAX_LIGHT_RATIO) ** (0.5 + 0.5 * abruptness);
  const byLean = LEAN_ODDS ** (lean * abruptness);
  // Where the two pull the same way, the stronger is enough. Both together would draw a dark line along a hazy ridge.
  const stronger = lean > 0 ? Math.max(byLight, byLean) : Math.min(byLight, byLean);
  terms[to + 4] = (byLight - 1) * lean > 0 ? stronger : byLight * byLean;
}

/** The terms of every pixel, and 1 for those that are beside an edge. Elsewhere only the offset counts. */
function fitTerms(
  coverage: Plane,
  view: Upright,
  tables: Float32Array[],
  lean: Lean,
): { terms: Float32Array; edges: Plane } {
  const { width, values } = coverage;
  const around = boxMean(coverage, 1).values;
  const edges = newPlane(coverage);
  for (let at = 0; at < around.length; at++) if (around[at] > 0.002 && around[at] < 0.998) edges.values[at] = 1;
  const colors = shrunk(view, tables, boxMean(edges, RADIUS));
  const terms = new Float32Array(TERMS * values.length);
  for (let at = 0; at < values.length; at++) {
    if (edges.values[at]) fitWindow(coverage, colors, at % width, at / width | 0, lean, terms);
    else {
      terms[TERMS * at + 3] = values[at];
      terms[TERMS * at + 4] = 1;
    }
  }
  return { terms, edges };
}

/** 1 for each pixel that is beside an edge, or whose neighbour to the right, below or both is. */
function edgeCells({ width, values }: Plane): Uint8Array {
  const cells = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at++) {
    if (!values[at]) continue;
    const left = at % width ? 1 : 0, above = at < width ? 0 : width;
    cells[at] =
      cells[at - left] =
      cells[at - above] =
      cells[at - above - left] =
        1;
  }
  return cells;
}

/** For each of the matte's columns, the first of the picture's that lies between it and the next. */
function spanStarts(before: Int32Array, matte: Size): Int32Array {
  const starts = new Int32Array(matte.width + 1).fill(before.length);
  for (let x = before.length - 1; x >= 0; x--) starts[before[x]] = x;
  for (let column = matte.width - 1; column >= 0; column--) {
    starts[column] = Math.min(starts[column], starts[column + 1]);
  }
  return starts;
}

export function enlargeMatte(
  matte: Matte,
  source: DecodedImage,
  layout: Layout,
  share: Share,
  lean: Lean,
  drawing: Drawing,
): void {
  const view = upright(source, layout);
  const { samples, right } = view;
  const tables = lightTables(source);
  const [red, green, blue] = tables;
  const coverage = unpacked(matte, layout);
  const { terms, edges } = fitTerms(coverage, view, tables, lean);
  const cells = edgeCells(edges);
  const columns = bilinearTaps(coverage.width, view.width), rows = bilinearTaps(coverage.height, view.height);
  const starts = spanStarts(columns.before, coverage);
  const out = valuesOf(drawing);
  const left = new Float64Array(TERMS), rise = new Float64Array(TERMS);
  for (let y = 0; y < view.height; y++) {
    const above = rows.before[y] * coverage.width, below = rows.after[y] * coverage.width, down = rows.share[y];
    const line = y * view.width, origin = view.origin + y * view.down;
    const isEdge = cells.subarray(above, above + coverage.width);
    for (let column = 0; column < coverage.width; column++) {
      const next = Math.min(coverage.width - 1, column + 1), start = starts[column];
      if (!isEdge[column]) {
        const level = 255 * Math.round(coverage.values[above + column]);
        while (column + 1 < coverage.width && !isEdge[column + 1]) column++;
        out.fill(level, line + start, line + starts[column + 1]);
        continue;
      }
      for (let i = 0; i < TERMS; i++) {
        left[i] = terms[TERMS * (above + column) + i] * (1 - down) + terms[TERMS * (below + column) + i] * down;
        rise[i] = terms[TERMS * (above + next) + i] * (1 - down) + terms[TERMS * (below + next) + i] * down - left[i];
      }
      for (let x = start; x < starts[column + 1]; x++) {
        const t = columns.share[x], at = origin + x * right;
        const fitted = (left[0] + t * rise[0]) * red[samples[at]] + (left[1] + t * rise[1]) * green[samples[at + 1]] +
          (left[2] + t * rise[2]) * blue[samples[at + 2]] + left[3] + t * rise[3];
        const inside = clamp((fitted - DEAD_ZONE) / (1 - 2 * DEAD_ZONE), 0, 1);
        const weighted = share === "light" ? inside * (left[4] + t * rise[4]) : inside;
        out[line + x] = 255 * weighted / (weighted + 1 - inside) + 0.5;
      }
    }
  }
}
