import type { TreePath } from "../../engine/catalog/tree_path.ts";

/** A photo's values as the plug-in reads them, under the SDK's keys. What a photo lacks is left out. */
export interface Row extends Partial<Record<TextKey, string> & Record<NumberKey, number>> {
  uuid: string;
  dimensions?: { width: number; height: number };
  croppedDimensions?: { width: number; height: number };
  gps?: { latitude: number; longitude: number };
  isVirtualCopy?: true;
  isInStackInFolder?: true;
  keywords?: TreePath[];
  available?: true;
  collections?: TreePath[];
  snapshots?: string[];
  develop?: Record<string, unknown>;
  /** The names of its keywords that are people. */
  people?: string[];
  aiState?: "ready" | "pending" | "computing";
  /** Comes with `dateTimeOriginalISO8601`, for a photo that lacks it. */
  captureTime?: number;
}

type TextKey =
  | "path"
  | "fileFormat"
  | "colorNameForLabel"
  | "dateTimeOriginalISO8601"
  | "masterPhoto"
  | "topOfStackInFolderContainingPhoto"
  | "copyrightState"
  | FormattedKey;
type NumberKey =
  | "rating"
  | "pickStatus"
  | "fileSize"
  | "isoSpeedRating"
  | "aperture"
  | "shutterSpeed"
  | "focalLength"
  | "exposureBias"
  | "stackPositionInFolder"
  | "countStackInFolderMembers"
  | "editCount"
  | "lastEditTime";

/** The SDK reads each key either raw or formatted, and a wrong one fails the whole batch. */
const FORMATTED = [
  ...["fileName", "cameraModel", "lens", "label", "copyName", "title", "headline", "caption"] as const,
  ...["altTextAccessibility", "extDescrAccessibility", "location", "city", "stateProvince", "country"] as const,
  ...["creator", "provider", "source", "instructions", "copyright", "copyrightInfoUrl", "rightsUsageTerms"] as const,
  ...["creatorAddress", "creatorCity", "creatorStateProvince", "creatorPostalCode", "creatorCountry"] as const,
  ...["creatorPhone", "creatorEmail", "creatorUrl"] as const,
];
/** These cost one SDK call for each photo. */
const EXTRA: readonly string[] = ["available", "collections", "snapshots", "develop", "people", "aiState"];

type FormattedKey = (typeof FORMATTED)[number];
export type Key = keyof Row;
export type Columns = Record<string, unknown[]>;

/** Keys in the form that the plug-in takes. */
export interface WantedKeys extends Record<"raw" | "formatted" | "extra", Key[]> {
  /** Develop values that the server assumes, and that therefore need not be sent. */
  defaults?: Record<string, unknown>;
}

export function wanted(keys: Iterable<Key>): WantedKeys {
  const side = (key: Key): string => {
    if (FORMATTED.includes(key as FormattedKey)) return "formatted";
    return EXTRA.includes(key) ? "extra" : "raw";
  };
  return { raw: [], formatted: [], extra: [], ...Object.groupBy(new Set(keys), side) };
}

/** The SDK counts seconds from 2001. */
export function unixMs(sdkTime: number): number {
  return sdkTime * 1000 + Date.UTC(2001, 0, 1);
}

export function rowsOf(columns: Columns): Row[] {
  const keys = Object.keys(columns);
  return columns.uuid.map((_, index) => {
    const row: Record<string, unknown> = {};
    for (const key of keys) if (columns[key][index] !== false) row[key] = columns[key][index];
    return row as unknown as Row;
  });
}
