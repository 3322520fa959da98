// The components of one of Adobe's corrections, as shapes and back. Both are in the stored picture here.
import { clamp } from "../../../image/clamp.ts";
import type { Size } from "../../../image/orientation.ts";
import { rounded } from "../../mask_geometry.ts";
import type { Shape } from "../../masks.ts";
import { paintFromStroke, strokesFromPaint } from "./strokes.ts";
import { type AdobeTable, flagIn, NoEquivalent, numberIn, tablesIn } from "./table.ts";

/** What Adobe's models find, by `MaskSubType` and `MaskSubCategoryID`. The first code of a shape is the one we write. */
const FOUND_BY_ADOBE: [shape: Shape, subType: number, category?: number][] = [
  [{ kind: "subject" }, 1],
  [{ kind: "sky" }, 2],
  [{ kind: "sky" }, 0, 50006],
  [{ kind: "background" }, 0, 22],
  [{ kind: "person" }, 3, 13],
  [{ kind: "person", part: "face" }, 3, 2],
];
/** How far our luminance range fades beyond each end at a feather of 100, from 0 to 1. */
const LUMINANCE_FADE = 0.3;
/** About this many of Adobe's dabs lie on each point of a stroke, and each adds its flow. */
const OVERLAPPING_DABS = 4;

const percent = (share: number): number => Math.round(100 * clamp(share, 0, 1));

/** Like a crop's, the corners of a radial gradient turn with it. */
function turnCorner([x, y]: number[], degrees: number, { width, height }: Size): number[] {
  const cos = Math.cos(degrees * Math.PI / 180);
  const sin = Math.sin(degrees * Math.PI / 180);
  return [x * cos - y * sin * height / width, y * cos + x * sin * width / height];
}

function readRadial(component: AdobeTable, stored: Size): Shape {
  const [left, top, right, bottom] = ["Left", "Top", "Right", "Bottom"].map((name) => numberIn(component, name));
  const angle = numberIn(component, "Angle", 0);
  return {
    kind: "radial",
    center: [(left + right) / 2, (top + bottom) / 2].map(rounded),
    radius: turnCorner([(right - left) / 2, (bottom - top) / 2], -angle, stored).map(Math.abs).map(rounded),
    ...(angle !== 0 && { angle }),
    feather: numberIn(component, "Feather", 50),
  };
}

function readRange(range: AdobeTable): Shape {
  if (numberIn(range, "Type") !== 2) {
    throw new NoEquivalent(Number(range.Type) === 1 ? "a colour range" : "a depth range");
  }
  const [low, high] = [numberIn(range, "LumMin", 0), numberIn(range, "LumMax", 1)];
  const [fadeIn, from, to, fadeOut] = String(range.LumRange ?? `${low} ${low} ${high} ${high}`).split(" ").map(Number);
  const feather = percent(Math.max(from - fadeIn, fadeOut - to) / LUMINANCE_FADE);
  const darkest = Math.min(percent(from), 99);
  return { kind: "luminance", range: [darkest, Math.max(darkest + 1, percent(to))], feather };
}

function readPaint(paint: AdobeTable, stored: Size): Shape[] {
  const density = numberIn(paint, "MaskValue", 1);
  const opacity = percent((density || 1) * (1 - (1 - numberIn(paint, "Flow", 1)) ** OVERLAPPING_DABS));
  return strokesFromPaint(paint, stored).map(({ points, radius }) => ({
    kind: "brush",
    ...(density === 0 && { op: "subtract" }),
    points,
    size: radius,
    feather: percent(1 - numberIn(paint, "CenterWeight", 0.5)),
    ...(opacity < 100 && { opacity }),
  }));
}

/** An object that was brushed or boxed in Lightroom is asked for again by its marks. */
function readFound(component: AdobeTable): Shape {
  const subType = numberIn(component, "MaskSubType");
  const category = numberIn(component, "MaskSubCategoryID", 0);
  const known = FOUND_BY_ADOBE.find((row) => row[1] === subType && (row[2] ?? 0) === category);
  if (known && !component.InstanceIDs) return known[0];
  if (subType !== 0 || category !== 0 || tablesIn(component.Gesture).length === 0) {
    throw new NoEquivalent(category >= 50000 ? "a part of the landscape" : "a person or a part of one");
  }
  const marks = tablesIn(component.Gesture).flatMap((gesture) => [
    ...tablesIn(gesture.Points).map(({ X, Y }) => `d ${X} ${Y}`),
    ...Array.isArray(gesture.Dabs) ? gesture.Dabs.map(String) : [],
  ]);
  const points = marks.filter((mark) => mark.startsWith("d ")).map((mark) => mark.split(" ").slice(1).map(Number));
  const edge = (axis: number, pick: typeof Math.min, margin: number): number => {
    const extreme = points.reduce((most, point) => pick(most, point[axis]), points[0]?.[axis]);
    return rounded(clamp(extreme + margin, 0, 1));
  };
  const margin = 0.005;
  const box = [
    edge(0, Math.min, -margin),
    edge(1, Math.min, -margin),
    edge(0, Math.max, margin),
    edge(1, Math.max, margin),
  ];
  return { kind: "object", box };
}

/** A component's own shapes, before it is inverted or joined to the others. Only a brush has several. */
function ownShapes(component: AdobeTable, stored: Size): Shape[] {
  const point = (name: string): number[] => [numberIn(component, `${name}X`), numberIn(component, `${name}Y`)];
  switch (component.What) {
    case "Mask/Gradient":
      return [{ kind: "linear", from: point("Full"), to: point("Zero") }];
    case "Mask/CircularGradient":
      return [readRadial(component, stored)];
    case "Mask/RangeMask":
      return [readRange(tablesIn([component.CorrectionRangeMask])[0] ?? {})];
    case "Mask/Image":
      return [readFound(component)];
    case "Mask/Paint":
      return readPaint(component, stored);
    case "Mask/Aggregate":
      if (tablesIn(component.Masks).length === 0) throw new NoEquivalent("a brush in Adobe's packed form");
      return tablesIn(component.Masks).flatMap((paint) => readPaint(paint, stored));
    default:
      throw new NoEquivalent("a kind of mask that Lighthand does not know");
  }
}

function isInverted(component: AdobeTable): boolean {
  // Before 2021 a radial gradient had only `Flipped`, and acted outside its ellipse without it.
  const outside = component.What === "Mask/CircularGradient" && !flagIn(component, "Flipped");
  const [range = {}] = tablesIn([component.CorrectionRangeMask]);
  return flagIn(component, "MaskInverted", outside) !== flagIn(range, "Invert");
}

function joined({ op: _op, invert: _invert, ...shape }: Shape, op: Shape["op"], invert: boolean): Shape {
  return { ...shape, ...(op !== "add" && { op }), ...(invert && { invert }) };
}

/** The same mask as Adobe builds one: the first shape adds, and an intersection subtracts the inverse. */
function withoutIntersections(shapes: Shape[]): Shape[] {
  return shapes.map((shape, index) => {
    const { op = "add", invert = false } = shape;
    if (index === 0) return joined(shape, "add", invert !== (op === "subtract"));
    return op === "intersect" ? joined(shape, "subtract", !invert) : shape;
  });
}

/** The shapes of the opposite mask, by De Morgan's laws. */
export function complement(shapes: Shape[]): Shape[] {
  return withoutIntersections(shapes).map((shape, index) => {
    const { op = "add", invert = false } = shape;
    return index === 0 ? joined(shape, "add", !invert) : joined(shape, op === "add" ? "subtract" : "add", invert);
  });
}

export function shapesFromComponents(components: AdobeTable[], stored: Size): Shape[] {
  return components.filter((component) => flagIn(component, "MaskActive", true)).flatMap((component, index) => {
    const shapes = ownShapes(component, stored);
    const invert = isInverted(component);
    const subtracts = numberIn(component, "MaskBlendMode", 0) === 1;
    if (!invert && !subtracts) return shapes;
    if (index === 0) return invert === subtracts ? shapes : complement(shapes);
    // Our shapes have no brackets, so several strokes can only be taken away one by one.
    const needsBrackets = shapes.length > 1 && (invert || shapes.some(({ op }) => op));
    if (needsBrackets) throw new NoEquivalent("a brush that is intersected, or erased from another");
    const op = !subtracts ? "add" : invert ? "intersect" : "subtract";
    return shapes.map((shape) => joined(shape, op, invert && !subtracts));
  });
}

function ownFields(shape: Shape, stored: Size): AdobeTable {
  // Each kind has those of the fields that it needs.
  const { from, to, center, radius, points, size, range } = shape as Required<Shape>;
  const { angle = 0, feather = 50, opacity = 100 } = shape;
  switch (shape.kind) {
    case "linear":
      return { What: "Mask/Gradient", ZeroX: to[0], ZeroY: to[1], FullX: from[0], FullY: from[1] };
    case "radial": {
      const [x, y] = turnCorner(radius, angle, stored);
      const [Left, Top, Right, Bottom] = [center[0] - x, center[1] - y, center[0] + x, center[1] + y].map(rounded);
      const look = { Angle: angle, Midpoint: 50, Roundness: 0, Feather: feather, Flipped: !shape.invert, Version: 2 };
      return { What: "Mask/CircularGradient", Top, Left, Bottom, Right, ...look };
    }
    case "brush": {
      const look = { MaskValue: rounded(opacity / 100), CenterWeight: rounded(1 - feather / 100) };
      const joining = { MaskActive: true, MaskBlendMode: 0, MaskInverted: false };
      return {
        What: "Mask/Aggregate",
        Masks: [{ ...paintFromStroke({ points, radius: size }, stored), ...joining, ...look }],
      };
    }
    case "luminance": {
      const [low, high] = range.map((level) => level / 100);
      const fade = LUMINANCE_FADE * feather / 100;
      const corners = [Math.max(0, low - fade), low, high, Math.min(1, high + fade)];
      const LumRange = corners.map((it) => it.toFixed(6)).join(" ");
      const sample = { SampleType: 0, LuminanceDepthSampleInfo: "0 0.500000 0.500000" };
      return {
        What: "Mask/RangeMask",
        CorrectionRangeMask: { Version: 3, Type: 2, Invert: false, LumRange, ...sample },
      };
    }
    case "color":
      // Adobe's numbers for a colour are its own, and wrong ones have crashed catalogs.
      throw new NoEquivalent("a colour range");
    case "object":
      throw new NoEquivalent("an object");
    default: {
      if (shape.name || shape.points) throw new NoEquivalent("one chosen person");
      const [, MaskSubType, category] = FOUND_BY_ADOBE.find(([it]) =>
        it.kind === shape.kind && it.part === shape.part
      )!;
      const code = { MaskVersion: 1, MaskSubType, ...(category && { MaskSubCategoryID: category }) };
      // Without digests, Lightroom knows that it has to find the mask itself.
      return { What: "Mask/Image", ...code, ReferencePoint: "0.500000 0.500000", ErrorReason: 0 };
    }
  }
}

export function componentsFromShapes(shapes: Shape[], stored: Size): AdobeTable[] {
  return withoutIntersections(shapes).map((shape) => ({
    ...ownFields(shape, stored),
    MaskActive: true,
    MaskBlendMode: shape.op === "subtract" ? 1 : 0,
    MaskInverted: shape.invert ?? false,
    MaskValue: shape.op === "subtract" ? 0 : 1,
  }));
}
