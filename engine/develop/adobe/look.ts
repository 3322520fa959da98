// Reads Adobe's `Look`. Its sliders and curves are rendered. Its colour tables are in a form that Adobe does not publish.
import { clamp } from "../../image/clamp.ts";
import { definitionOf } from "../setting_table.ts";
import type { Look } from "../setting_values.ts";
import { type AdobeReading, fromAdobe } from "./convert.ts";
import { ANY_PHOTO } from "./crop.ts";
import { isOn } from "./switches.ts";

type Values = Record<string, unknown>;

/** What Lightroom starts a raw with. */
export const DEFAULT_LOOK = "Adobe Color";
/** A preset may name that look without giving its settings. */
const DEFAULT_LOOK_VALUES = {
  ToneCurvePV2012: [0, 0, 22, 16, 40, 35, 127, 127, 224, 230, 240, 246, 255, 255],
  LookTable: 1,
};

/** In XMP, a curve is a list of texts such as "22, 16". */
export function withFlatCurves(values: Values): Values {
  const flat = (point: unknown): unknown =>
    typeof point === "string" ? point.split(",").map(Number) : typeof point === "number" ? point : NaN;
  const curves = Object.entries(values).filter(([name, value]) => name.startsWith("ToneCurve") && Array.isArray(value))
    .map(([name, points]) => [name, (points as unknown[]).flatMap(flat)]);
  return { ...values, ...Object.fromEntries(curves) };
}

/** Adds the look among `values` to a reading of them, and names the parts of it that are left out in place of "Look". */
export function withLook<Reading extends Pick<AdobeReading, "patch" | "unsupported">>(
  reading: Reading,
  values: Values,
): Reading {
  if (!isOn(values.Look) || typeof values.Look !== "object") return reading;
  const { Name, Amount = 1, Parameters } = values.Look as { Name?: unknown; Amount?: unknown; Parameters?: Values };
  const name = typeof Name === "string" ? Name.slice(0, 200) : "";
  const parameters = Parameters ?? (name === DEFAULT_LOOK ? DEFAULT_LOOK_VALUES : undefined);
  if (typeof parameters !== "object") return reading;
  const inner = fromAdobe({ ProcessVersion: "11.0", ...withFlatCurves(parameters) }, ANY_PHOTO);
  // Black and white is read with the photo's own settings.
  const stated = Object.entries(inner.settings).filter(([key]) => key !== "bw.enabled");
  const isUsable = ([key]: [string, unknown]): boolean =>
    definitionOf(key)?.stage === "rows" && !definitionOf(key)?.perPhoto && !/^wb\.(temp|tint|mode)$/.test(key);
  const amount = clamp(Math.round(100 * Number(Amount)) || 100, 0, 200);
  const look = { name, amount, settings: Object.fromEntries(stated.filter(isUsable)) } as Look;
  const left = [
    ...inner.unsupported,
    ...stated.filter((it) => !isUsable(it)).map(([key]) => definitionOf(key)?.adobe ?? key),
  ];
  return {
    ...reading,
    patch: { ...reading.patch, ...(Object.keys(look.settings).length > 0 && { look }) },
    unsupported: reading.unsupported.flatMap((it) =>
      it === "Look" ? left.map((part) => `Look${part.replace(/^Look/, "")}`) : it
    ),
  };
}
