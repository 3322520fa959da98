import { z } from "zod";
import type { Mask, Spot } from "./masks.ts";

/** `[x0, y0, x1, y1]`, from 0 to 1. */
export type Rect = [number, number, number, number];
/** `[input, output]` pairs, from 0 to 255. */
export type CurvePoints = number[][];
export type SettingValue = number | boolean | string | number[] | CurvePoints | Mask[] | Spot[] | Look;

export const WB_MODES = [
  "asShot",
  "custom",
  "auto",
  "daylight",
  "cloudy",
  "shade",
  "tungsten",
  "fluorescent",
  "flash",
] as const;

/** How a raw is first rendered: as calibrated for its camera if it has been, never calibrated, or with no curve. */
export const PROFILES = ["standard", "generic", "linear"] as const;

/** The narrowest crop, as a share of the photo's side. */
export const MIN_CROP_SHARE = 0.01;

/** A number, or one written as text. */
export const numeric = z.preprocess(
  (value) => (typeof value === "string" && value.trim() ? Number(value) : value),
  z.number(),
);

const rising = (points: number[][]): boolean => points.every((point, i) => i === 0 || point[0] > points[i - 1][0]);
const wideEnough = ([x0, y0, x1, y1]: number[]): boolean => Math.min(x1 - x0, y1 - y0) >= MIN_CROP_SHARE - 1e-9;

const curvePoint = z.array(numeric.pipe(z.number().min(0).max(255))).length(2);
export const curveSchema = z.array(curvePoint).min(2).max(256).refine(rising);
export const cropRectSchema = z.array(numeric.pipe(z.number().min(0).max(1))).length(4).refine(wideEnough);

/** Settings that lie under the user's own, by id. `amount` is in percent. */
export const lookSchema = z.strictObject({
  name: z.string().max(200),
  amount: z.number().min(0).max(200),
  settings: z.record(z.string().max(40), z.union([z.number(), curveSchema])),
});
export type Look = z.infer<typeof lookSchema>;
