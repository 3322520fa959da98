import { z } from "zod";
import type { Size } from "../image/orientation.ts";
import { parseAspect } from "./aspect.ts";

const MAX_PIXELS = 500e6;
/** The longest side that each codec can store. */
const MAX_SIDE: Record<string, number> = { jpeg: 65500, webp: 16383, avif: 16384 };
const PAPER = /^([\d.]+)"? ?[x\u00d7] ?([\d.]+) ?(in|inch|inches|"|cm|mm)$/i;
const pixels = z.int().min(1).max(65500).optional();

const watermark = z.strictObject({
  text: z.string().min(1).max(200).optional(),
  image: z.string().min(1).optional().describe("Path of a picture, instead of text"),
  preset: z.string().optional().describe("Name of one in Lightroom"),
  anchor: z.enum(["topLeft", "top", "topRight", "left", "center", "right", "bottomLeft", "bottom", "bottomRight"])
    .optional(),
  size: z.number().min(1).max(100).optional().describe("Percent of the width (20)"),
  opacity: z.number().min(1).max(100).optional().describe("Percent (70)"),
});

/** The export options that concern a file's content. */
export const outputParams = {
  format: z.enum(["jpeg", "png", "tiff", "webp", "avif", "original", "dng"]).optional().describe("Default jpeg"),
  longEdge: z.int().min(0).max(65500).optional().describe("Pixels; default 3000, 0 is full size. Give one size"),
  shortEdge: pixels,
  width: pixels.describe("With height: a box that fits either orientation"),
  height: pixels,
  megapixels: z.number().positive().max(500).optional(),
  percent: z.number().positive().max(400).optional(),
  print: z.string().max(40).optional().describe('Paper, as "8x10in" or "20x30cm": cropped to fill it, at 300 ppi'),
  aspect: z.union([z.number().positive(), z.string()]).optional()
    .describe('Crop the files to "4:5" (width:height), around the subject. "original" fits the whole photo on a print'),
  dontEnlarge: z.boolean().optional().describe("Default true"),
  quality: z.int().min(1).max(100).optional().describe("Default 90"),
  limitKb: z.int().min(1).optional().describe("Lower the quality until the file fits"),
  ppi: z.int().min(1).max(10000).optional(),
  colorSpace: z.enum(["srgb", "displayP3", "adobeRgb", "proPhoto", "rec2020"]).optional(),
  bitDepth: z.int().min(8).max(16).optional().describe("8, or 16 for png and tiff"),
  sharpen: z.enum(["none", "screen", "matte", "glossy"]).optional(),
  watermark: watermark.optional(),
  metadata: z.enum(["all", "copyright", "none"]).optional(),
  removeLocation: z.boolean().optional().describe("Default true: no GPS, place names or serial numbers"),
};

/** The ways to give a size. */
export const SIZE_OPTIONS = ["longEdge", "shortEdge", "width", "height", "megapixels", "percent", "print"] as const;

const outputSchema = z.object(outputParams);

/** Output options as a caller gives them. */
export type OutputRequest = z.infer<typeof outputSchema>;
export type Watermark = z.infer<typeof watermark>;

type Defaulted = "format" | "dontEnlarge" | "quality" | "ppi" | "colorSpace" | "bitDepth" | "sharpen" | "metadata";

/** Output options that have been checked, with their defaults filled in. */
export type OutputOptions = OutputRequest & Required<Pick<OutputRequest, Defaulted | "removeLocation">>;

const DEFAULTS = {
  format: "jpeg",
  dontEnlarge: true,
  quality: 90,
  ppi: 240,
  colorSpace: "srgb",
  bitDepth: 8,
  sharpen: "none",
  metadata: "all",
  removeLocation: true,
} as const;

/** Fills in defaults and refuses what cannot be honoured. Keys that are not output options are dropped. */
export function checkOutput(request: OutputRequest): OutputOptions {
  const { data, error } = outputSchema.safeParse(request);
  if (error) throw new Error(`${error.issues[0].path.join(".")}: ${error.issues[0].message}.`);
  const given: OutputRequest = Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined));
  const copies = given.format === "original" || given.format === "dng";
  const options: OutputOptions = { ...DEFAULTS, ...given };
  const { format, bitDepth, watermark } = options;
  if (copies) {
    const harmless: OutputRequest = { ...DEFAULTS, format, removeLocation: options.removeLocation, longEdge: 0 };
    const refused = (Object.keys(given) as (keyof OutputRequest)[]).filter((key) => given[key] !== harmless[key]);
    if (refused.length === 0) return options;
    throw new Error(
      `Format ${format} keeps the photo's own data, so ${refused.join(", ")} cannot apply. Use jpeg or tiff.`,
    );
  }
  const isSide = (option: string): boolean => option === "width" || option === "height";
  const sizes = [
    ...new Set(SIZE_OPTIONS.filter((it) => it in given).map((it) => isSide(it) ? "width and height" : it)),
  ];
  if (sizes.length > 1) throw new Error(`Give one size, not ${sizes.join(" with ")}.`);
  if (sizes.length === 0) options.longEdge = 3000;
  if (given.print) Object.assign(options, printOptions(given.print, given));
  if (given.aspect !== undefined) parseAspect(given.aspect, { width: 1, height: 1 });
  if (bitDepth !== 8 && bitDepth !== 16) throw new Error(`bitDepth must be 8 or 16, but is ${bitDepth}.`);
  const lossless = format === "png" || format === "tiff";
  if (bitDepth === 16 && !lossless) throw new Error(`${format} cannot hold 16 bits. Use tiff or png, or bitDepth 8.`);
  if (options.limitKb && lossless) {
    throw new Error(`limitKb needs jpeg, webp or avif: ${format} has no quality to lower.`);
  }
  if (watermark?.preset) {
    if (Object.keys(watermark).length > 1) throw new Error("A watermark preset has its own look. Give it alone.");
  } else if (watermark && !watermark.text === !watermark.image) {
    throw new Error("A watermark needs either text or image.");
  }
  return options;
}

/** A print is a box of pixels. It is enlarged if need be, since a smaller file would print smaller. */
function printOptions(paper: string, { ppi = 300, dontEnlarge = false }: OutputRequest): OutputRequest {
  const [, first, second, unit] = PAPER.exec(paper.trim().replaceAll(",", ".")) ?? [];
  const perInch = unit?.toLowerCase() === "cm" ? 2.54 : unit?.toLowerCase() === "mm" ? 25.4 : 1;
  const [width, height] = [first, second].map((side) => Math.round(Number(side) / perInch * ppi));
  if (!(Math.min(width, height) >= 1 && Math.max(width, height) <= 65500)) {
    throw new Error(`print must be a paper size with its unit, such as "8x10in" or "20x30cm", but is "${paper}".`);
  }
  return { width, height, ppi, dontEnlarge };
}

/** The shape, as width over height, that the options crop a picture of this size to. A print turns with the picture. */
export function shapeFor(picture: Size, { aspect, print, width, height }: OutputOptions): number | undefined {
  if (aspect === "original") return undefined;
  if (aspect !== undefined) return parseAspect(aspect, picture);
  if (!print) return undefined;
  const longOverShort = Math.max(width!, height!) / Math.min(width!, height!);
  return picture.width >= picture.height ? longOverShort : 1 / longOverShort;
}

/** What the options ask a picture's sides to be multiplied by. */
export function scaleFor({ width, height }: Size, options: OutputRequest): number {
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  if (options.width && options.height) {
    return Math.min(Math.max(options.width, options.height) / long, Math.min(options.width, options.height) / short);
  }
  if (options.width) return options.width / width;
  if (options.height) return options.height / height;
  if (options.shortEdge) return options.shortEdge / short;
  if (options.megapixels) return Math.sqrt(options.megapixels * 1e6 / (width * height));
  if (options.percent) return options.percent / 100;
  return options.longEdge ? options.longEdge / long : 1;
}

/** The size of the exported file. Throws if the format cannot hold it. */
export function outputSize(developed: Size, options: OutputRequest): Size {
  const scale = Math.min(scaleFor(developed, options), options.dontEnlarge === false ? Infinity : 1);
  const [width, height] = [developed.width, developed.height].map((side) => Math.max(1, Math.round(side * scale)));
  const limit = MAX_SIDE[options.format ?? "jpeg"] ?? Infinity;
  if (width * height > MAX_PIXELS || Math.max(width, height) > limit) {
    throw new Error(
      `${width} x ${height} pixels is too large for ${options.format ?? "jpeg"}. Ask for a smaller size.`,
    );
  }
  return { width, height };
}
