// Reading photos from their rows.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type {
  DevelopState,
  Flag,
  Label,
  PhotoDetails,
  PhotoFields,
  PhotoSummary,
  StackPlace,
  Tally,
} from "../catalog/photo.ts";
import { showPath } from "../catalog/tree_path.ts";
import { RAW_DEFAULTS } from "../develop/settings.ts";
import { defined } from "../image/defined.ts";
import type { CaptureTime } from "../metadata/capture_time.ts";
import { STRING_FIELDS } from "../metadata/description.ts";
import { keywordsOf } from "./keyword_order.ts";
import { peopleIn } from "./named_people.ts";
import type { Store } from "./store.ts";
import { collectionTree } from "./tree.ts";

/** The columns of `photos` that are read back. `gps`, `settings`, `texts`, `exif` and `as_shot` are JSON. */
export interface PhotoRow {
  id: number;
  present: number;
  master: number | null;
  copy_name: string | null;
  path: string;
  bytes: number;
  file_type: string;
  width: number;
  height: number;
  orientation: number;
  captured: string | null;
  rating: number;
  flag: Flag;
  label: Label;
  gps: string | null;
  settings: string;
  texts: string;
  exif: string;
  as_shot: string | null;
  stack: number | null;
}

const SUMMARY = "id, path, width, height, captured, rating, flag, label, settings, stack";
const NO_TEXTS = Object.fromEntries(STRING_FIELDS.map((field) => [field, ""])) as Record<
  (typeof STRING_FIELDS)[number],
  ""
>;

export const VIDEO_IS_LOCKED = "It is a video, which cannot be developed.";

export const NO_FIELDS: PhotoFields = { ...NO_TEXTS, rating: 0, flag: "none", label: "none", gps: null };

export function photoRow(store: Store, id: number): PhotoRow {
  return found(id, store.row<PhotoRow>("SELECT * FROM photos WHERE id = ?", id));
}

/** Those of `ids` that are not in the library. */
export function unknownPhotos(store: Store, ids: number[]): number[] {
  return store.column(
    "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM photos WHERE photos.id = value AND present)",
    JSON.stringify(ids),
  );
}

export function developState(store: Store, id: number): DevelopState {
  const { settings, file_type, as_shot, width, height } = photoRow(store, id);
  const raw = file_type === "raw" || file_type === "dng";
  const state = { id, settings: JSON.parse(settings), raw, width, height };
  if (file_type === "video") return { ...state, locked: VIDEO_IS_LOCKED };
  return { ...state, ...(raw && { defaults: RAW_DEFAULTS }), ...(as_shot && { asShot: JSON.parse(as_shot) }) };
}

export function photoSummary(store: Store, id: number): PhotoSummary {
  return summaryOf(store, found(id, store.row<PhotoRow>(`SELECT ${SUMMARY} FROM photos WHERE id = ?`, id)));
}

export function tallyPhotos(store: Store, ids?: number[]): Tally[] {
  const sql = `SELECT rating, flag, label, settings != '{}' AS edited, count(*) AS photos FROM photos
    WHERE ${ids ? "id IN (SELECT value FROM json_each(?))" : "+present"} GROUP BY 1, 2, 3, 4`;
  const rows = ids ? store.rows<Tally>(sql, JSON.stringify(ids)) : store.rows<Tally>(sql);
  return rows.map((row) => ({ ...row, edited: Boolean(row.edited) }));
}

function fieldsOf({ texts, rating, flag, label, gps }: PhotoRow): PhotoFields {
  return { ...NO_TEXTS, ...JSON.parse(texts), rating, flag, label, gps: JSON.parse(gps ?? "null") };
}

export function photoDetails(store: Store, id: number): PhotoDetails {
  const [row, people] = [photoRow(store, id), peopleIn(store, id)];
  return {
    ...summaryOf(store, row),
    path: row.path,
    fileType: row.file_type,
    bytes: row.bytes,
    ...(!existsSync(row.path) && { missing: true }),
    ...(row.master !== null && { master: row.master, copyName: row.copy_name! }),
    ...JSON.parse(row.exif),
    ...fieldsOf(row),
    keywords: keywordsOf(store, id).map(showPath),
    collections: collectionTree(store).holding(id).map(showPath),
    ...(people.length > 0 && { people }),
  };
}

export function readCaptureTime(store: Store, id: number): CaptureTime | null {
  const row = store.row<PhotoRow>("SELECT captured, exif FROM photos WHERE id = ?", id);
  if (!row?.captured) return null;
  const { subSecond, utcOffset } = JSON.parse(row.exif);
  return defined({ captured: row.captured, subSecond, utcOffset });
}

/** If the top photo has been removed, the first of the others stands in for it. */
function placeInStack(store: Store, photo: number, top: number): StackPlace | undefined {
  const sql = "SELECT id FROM photos WHERE stack = ?1 AND +present ORDER BY id != ?1, local_ms, id";
  const members = store.column<number>(sql, top);
  const position = members.indexOf(photo) + 1;
  return position > 0 && members.length > 1 ? { top: members[0], size: members.length, position } : undefined;
}

function summaryOf(store: Store, row: PhotoRow): PhotoSummary {
  const { id, path, width, height, captured, rating, flag, label, settings } = row;
  const edited = settings !== "{}";
  const stack = row.stack !== null && placeInStack(store, id, row.stack);
  const summary = { id, fileName: basename(path), width, height, captured: captured ?? undefined, rating, flag, label };
  return { ...summary, edited, ...(stack && { stack }) };
}

function found(id: number, row: PhotoRow | undefined): PhotoRow {
  if (!row) throw new Error(`no such photo ${id}`);
  return row;
}
