import { isDeepStrictEqual } from "node:util";
import type { PhotoFields } from "../catalog/photo.ts";
import { pathKey, showPath, type TreePath } from "../catalog/tree_path.ts";
import type { Settings } from "../develop/settings.ts";
import type { StatedValues } from "../files/photo_xmp.ts";
import { type CaptureTime, sameTime } from "../metadata/capture_time.ts";
import { samePosition } from "../metadata/xmp/position.ts";

/** One of a photo's values that can change without the others. */
export type Part =
  | { kind: "field"; field: keyof PhotoFields; value: PhotoFields[keyof PhotoFields] }
  | { kind: "keyword"; path: TreePath }
  | { kind: "settings"; settings: Settings }
  | { kind: "time"; time: CaptureTime };

/** A photo's parts, each under a key that is the same whoever states them. Empty values have no part. */
export type Parts = Map<string, Part>;

/** Settings that only make sense together, so that they never come half from one side and half from the other. */
const SETTING_GROUPS: [RegExp, string][] = [[/^wb\./, "white balance"], [/^(crop\.|rotation$|mirrored$)/, "crop"]];

export function partsOf({ fields, keywords = [], settings = {}, time }: StatedValues): Parts {
  const parts: Parts = new Map();
  for (const [field, value] of Object.entries(fields) as [keyof PhotoFields, PhotoFields[keyof PhotoFields]][]) {
    const isEmpty = field === "flag" || field === "label" ? value === "none" : !value;
    if (!isEmpty) parts.set(field, { kind: "field", field, value });
  }
  for (const path of keywords) parts.set(`keyword ${pathKey(path)}`, { kind: "keyword", path });
  const groupOf = ([key]: [string, unknown]): string => SETTING_GROUPS.find(([keys]) => keys.test(key))?.[1] ?? key;
  for (const [group, entries] of Map.groupBy(Object.entries(settings), groupOf)) {
    parts.set(group, { kind: "settings", settings: Object.fromEntries(entries) });
  }
  if (time) parts.set("capture time", { kind: "time", time });
  return parts;
}

/** The inverse of `partsOf`. Fields that are empty are left out. */
export function joinParts(parts: Iterable<Part>): Required<Omit<StatedValues, "time">> & StatedValues {
  const stated = {
    fields: {},
    keywords: [] as TreePath[],
    settings: {},
    time: undefined as CaptureTime | undefined,
  };
  for (const part of parts) {
    if (part.kind === "field") Object.assign(stated.fields, { [part.field]: part.value });
    else if (part.kind === "keyword") stated.keywords.push(part.path);
    else if (part.kind === "settings") Object.assign(stated.settings, part.settings);
    else stated.time = part.time;
  }
  return stated;
}

/** For two parts of one key. Keywords that differ only in case are the same. */
export function samePart(a: Part | undefined, b: Part | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.kind === "keyword") return true;
  if (a.kind === "time" && b.kind === "time") return sameTime(a.time, b.time);
  if (a.kind === "field" && b.kind === "field" && a.field === "gps") {
    return samePosition(a.value as PhotoFields["gps"], b.value as PhotoFields["gps"]);
  }
  return isDeepStrictEqual(a, b);
}

/** The keys whose parts differ. */
export function differingKeys(a: Parts, b: Parts): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => !samePart(a.get(key), b.get(key)));
}

/** `parts`, but with these keys as `other` has them. */
export function withPartsOf(parts: Parts, other: Parts, keys: string[]): Parts {
  const result = new Map(parts);
  for (const key of keys) {
    if (other.has(key)) result.set(key, other.get(key)!);
    else result.delete(key);
  }
  return result;
}

/** What to call a part in a message. */
export function partName(key: string, part: Part | undefined): string {
  return part?.kind === "keyword" ? `keyword ${showPath(part.path)}` : key;
}
