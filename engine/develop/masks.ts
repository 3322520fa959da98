import { z } from "zod";

// Positions run from 0 to 1 in the upright, uncropped photo, so a mask stays on its subject when the crop changes.
const position = z.array(z.number().min(-1).max(2)).length(2);
const percent = z.number().min(0).max(100);
const slider = z.number().min(-100).max(100).optional();

const share = z.number().min(0).max(1);
const inPhoto = z.array(share).length(2);

/** For each kind of shape, the fields that it needs and those that it may have, besides `op` and `invert`. */
const SHAPE_FIELDS = {
  linear: { needs: ["from", "to"], takes: [] },
  radial: { needs: ["center", "radius"], takes: ["angle", "feather"] },
  brush: { needs: ["points", "size"], takes: ["feather", "opacity"] },
  luminance: { needs: ["range"], takes: ["feather"] },
  color: { needs: ["hue"], takes: ["hueWidth", "feather"] },
  object: { needs: [], takes: ["box", "points", "exclude"] },
  sky: { needs: [], takes: [] },
  subject: { needs: [], takes: [] },
  background: { needs: [], takes: [] },
  person: { needs: [], takes: ["name", "points", "part"] },
} satisfies Record<string, { needs: string[]; takes: string[] }>;

type ShapeKind = keyof typeof SHAPE_FIELDS;

/** The kinds that a model has to find in each photo. */
const CONTENT_KINDS: ShapeKind[] = ["object", "sky", "subject", "background", "person"];

/** One part of a mask. It is one flat object, because some clients cannot read a union. */
const shapeFields = z.strictObject({
  kind: z.enum(Object.keys(SHAPE_FIELDS) as ShapeKind[]),
  op: z.enum(["add", "subtract", "intersect"]).optional().describe("How it joins the shapes before it (add)"),
  invert: z.boolean().optional(),
  feather: percent.optional().describe("Softness of the edge (50)"),
  from: position.optional().describe("linear: [x,y] of full effect"),
  to: position.optional().describe("linear: [x,y] of no effect"),
  center: position.optional().describe("radial: [x,y]"),
  radius: z.array(z.number().min(0.001).max(4)).length(2).optional().describe("radial: shares of [width,height]"),
  angle: z.number().min(-180).max(180).optional().describe("radial: degrees clockwise"),
  points: z.array(position).min(1).max(500).optional().describe(
    "[[x,y],...]. brush: the stroke; object, person: on it",
  ),
  size: z.number().min(0.001).max(1).optional().describe("brush: radius as a share of the long edge"),
  opacity: percent.optional().describe("brush (100)"),
  range: z.array(percent).length(2).optional().describe("luminance: [darkest,brightest], 0 to 100"),
  hue: z.number().min(0).max(360).optional().describe("color: 0 red, 120 green, 240 blue"),
  hueWidth: z.number().min(1).max(180).optional().describe("color: degrees either side (30)"),
  box: z.array(z.number()).length(4).optional().describe("object: [x0,y0,x1,y1] around it"),
  exclude: z.array(inPhoto).min(1).max(32).optional().describe("object: points that are not on it"),
  name: z.string().min(1).max(200).optional().describe("person: as in list_people. Without it or points, everyone"),
  part: z.enum(["face"]).optional().describe("person: the face alone"),
});

export const isContentShape = ({ kind }: Shape): boolean => CONTENT_KINDS.includes(kind);

/** What is wrong with a shape whose fields are each valid, if anything. */
function faultOf(shape: Shape): string | undefined {
  const { kind, from, to, range, box, points, name } = shape;
  const { needs, takes } = SHAPE_FIELDS[kind];
  const allowed = ["kind", "op", "invert", ...needs, ...takes];
  const stray = Object.keys(shape).find((key) => !allowed.includes(key));
  const aShape = `${kind === "object" ? "an" : "a"} ${kind} shape`;
  const isOutside = (numbers: number[] = []): boolean => numbers.some((number) => number < 0 || number > 1);
  if (needs.some((key) => !(key in shape))) return `${aShape} needs ${needs.join(" and ")}`;
  if (stray) return `${aShape} has no ${stray}; it takes ${allowed.join(", ")}`;
  if (from && String(from) === String(to)) return "from and to must differ";
  if (range && range[0] >= range[1]) return "range must go from darker to brighter";
  if (kind === "object" && !box && !points) return `${aShape} needs box or points`;
  if (isOutside(box)) return `box ${JSON.stringify(box)} is outside the picture, which runs from 0 to 1 on each side`;
  if (box && (box[0] >= box[2] || box[1] >= box[3])) return "box must be [x0, y0, x1, y1], with x0 < x1 and y0 < y1";
  if (!points || !isContentShape(shape)) return undefined;
  if (isOutside(points.flat())) return "points must be inside the picture, which runs from 0 to 1 on each side";
  if (points.length > 32) return `${aShape} takes at most 32 points`;
  return name ? "choose a person by name or by points, not both" : undefined;
}

const shapeSchema = shapeFields.superRefine((shape, context) => {
  const message = faultOf(shape);
  if (message) context.addIssue({ code: "custom", message });
});

/** What a mask does where it covers the photo. */
export const adjustmentsSchema = z.strictObject({
  exposure: z.number().min(-4).max(4).optional(),
  contrast: slider,
  highlights: slider,
  shadows: slider,
  whites: slider,
  blacks: slider,
  warmth: slider,
  tint: slider,
  saturation: slider,
  texture: slider,
  clarity: slider,
  dehaze: slider,
  sharpness: slider,
  blur: percent.optional().describe("Out of focus, as by a lens"),
});

/** Each brush stroke is a shape. */
const MAX_SHAPES = 200;

export const maskSchema = z.strictObject({
  id: z.int().min(1),
  name: z.string().max(200).optional(),
  shapes: z.array(shapeSchema).min(1).max(MAX_SHAPES),
  invert: z.boolean().optional(),
  adjust: adjustmentsSchema,
});

export const spotSchema = z.strictObject({
  id: z.int().min(1),
  mode: z.enum(["heal", "clone"]),
  at: inPhoto,
  /** Where the pixels for `at` come from. */
  source: inPhoto,
  /** The whole of a stroke, which starts at `at`. */
  points: z.array(inPhoto).min(2).max(500).optional(),
  /** Where the pixels for each of `points` but the last come from, if the stroke's segments have sources of their own. */
  sources: z.array(inPhoto).max(499).optional(),
  /** A share of the long edge. */
  radius: z.number().min(0.001).max(0.15),
  feather: percent.optional(),
  opacity: percent.optional(),
});

/** Spots' sources are chosen in a picture of this long edge, so in a larger one they are a few pixels out. */
export const SPOT_SEARCH_SIZE = 2048;
export const MAX_MASKS = 32;
export const MAX_SPOTS = 500;

export type Shape = z.infer<typeof shapeFields>;
export type Adjustments = z.infer<typeof adjustmentsSchema>;
export type Mask = z.infer<typeof maskSchema>;
export type Spot = z.infer<typeof spotSchema>;

export const masksOf = (settings: { masks?: unknown }): Mask[] => (settings.masks ?? []) as Mask[];
