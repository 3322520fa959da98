import { isDeepStrictEqual } from "node:util";
import type { Assignment } from "../catalog/cell.ts";
import type { PhotoFields } from "../catalog/photo.ts";
import { lineage, pathKey, type TreePath } from "../catalog/tree_path.ts";
import { OWN_KEYS } from "../develop/xmp/camera_raw.ts";
import { samePosition, type XmpFields } from "../metadata/xmp/fields.ts";
import type { Statement } from "../develop/xmp/metadata.ts";
import { NO_FIELDS } from "./photo_rows.ts";

type Values = Record<string, unknown>;

const byKey = (paths: readonly TreePath[] = []): Record<string, TreePath> =>
  Object.fromEntries(paths.map((path) => [`keyword ${pathKey(path)}`, path]));

function same(key: string, a: unknown, b: unknown): boolean {
  return key === "gps" ? samePosition(a as XmpFields["gps"], b as XmpFields["gps"]) : isDeepStrictEqual(a, b);
}

/**
 * What to save: the library's values, except where only another program has changed one since the two last agreed.
 * `unread` names the values kept for that reason, and `replaced` those that both have changed.
 */
export function mergeForSaving(
  agreed: Statement,
  ours: Statement,
  theirs: Statement,
): { statement: Statement; unread: string[]; replaced: string[] } {
  const [unread, replaced]: string[][] = [[], []];
  const merge = <Part extends Values>(base: Values, own: Part, other: Values | undefined): Part => {
    if (!other) return own;
    const entries = Object.keys({ ...own, ...other }).map((key) => {
      if (same(key, other[key], base[key]) || same(key, other[key], own[key])) return [key, own[key]];
      const untouched = same(key, own[key], base[key]);
      (untouched ? unread : replaced).push(key.replaceAll("\n", " > "));
      return [key, untouched ? other[key] : own[key]];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };
  const statement = {
    fields: merge({ ...NO_FIELDS, ...agreed.fields }, ours.fields, { ...NO_FIELDS, ...theirs.fields }),
    keywords: Object.values(merge(byKey(agreed.keywords), byKey(ours.keywords), byKey(theirs.keywords))),
    settings: merge(agreed.settings ?? {}, ours.settings ?? {}, theirs.settings),
  };
  return { statement, unread, replaced };
}

/** Gives a photo all that its files state, and clears what they stated at the last reading and no longer do. */
export function planReading(photo: number, agreed: Statement, ours: Statement, theirs: Statement): Assignment[] {
  const dropped = (Object.entries(agreed.fields) as [keyof PhotoFields, unknown][])
    .filter(([field, value]) => value !== NO_FIELDS[field]).map(([field]) => [field, NO_FIELDS[field]]);
  const fields = Object.entries({ ...Object.fromEntries(dropped), ...theirs.fields })
    .filter(([field, value]) => !same(field, value, ours.fields[field as keyof PhotoFields]));

  const wanted = byKey(theirs.keywords);
  const unwanted = Object.entries(byKey(theirs.keywords ? ours.keywords : agreed.keywords)).filter(([key]) =>
    !wanted[key]
  );

  // Other programs know nothing of our masks and spots, so their silence takes none away.
  const replaced = Object.keys(theirs.settings ? ours.settings ?? {} : {}).filter((key) => !OWN_KEYS.includes(key));
  const keys = new Set([...replaced, ...Object.keys({ ...agreed.settings, ...theirs.settings })]);
  return [
    ...fields.map(([field, value]): Assignment => ({
      cell: { kind: "field", photo, field: field as keyof PhotoFields },
      value,
    })),
    ...Object.values(wanted).flatMap(lineage).map((path): Assignment => ({
      cell: { kind: "keyword", path },
      value: true,
    })),
    ...Object.values(wanted).map((path): Assignment => ({ cell: { kind: "tag", photo, path }, value: true })),
    ...unwanted.map(([, path]): Assignment => ({ cell: { kind: "tag", photo, path }, value: false })),
    ...[...keys].map((key): Assignment => ({
      cell: { kind: "develop", photo, key },
      value: theirs.settings?.[key] ?? null,
    })),
  ];
}
