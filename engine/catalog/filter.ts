import { z } from "zod";
import { FLAGS, LABELS } from "./photo.ts";

export const FILE_TYPES = ["raw", "dng", "jpeg", "png", "tiff", "webp", "avif", "heic", "psd", "video"] as const;
const OTHER_SPELLINGS: Record<string, string> = { jpg: "jpeg", tif: "tiff", heif: "heic" };

const words = z.string().trim().min(1).max(500);
const stars = z.int().min(0).max(5);
const date = z.string().refine(isCalendarDate, "a real date, month or year (2026-01-14, 2026-01 or 2026)");
const fileType = z.preprocess((value) => {
  const name = String(value).toLowerCase().replace(/^\./, "");
  return OTHER_SPELLINGS[name] ?? name;
}, z.enum(FILE_TYPES));

/**
 * Which photos. All given fields must hold, text is compared with `fold`, and both hosts must agree:
 *
 * - `text`: each word is part of the file name, title, caption, location, city, state, country or a keyword's path.
 * - `keywords`: for each one, a keyword of the photo `containsNames` it.
 * - `folder`: an absolute path means that folder and those below it; anything else is the name of any folder above
 *   the file.
 * - `collection`: see `findCollection`. A set means every collection in it.
 * - `camera` (the model), `lens`, `fileName`: the value contains the text.
 * - `fileType`: `raw` includes `dng`.
 * - A photo with no date or ISO matches no bound on it. One dated to a year or a month must lie wholly within them.
 */
export const filterSchema = z.strictObject({
  text: words.describe("Words in file name, title, caption, keywords or place"),
  ratingMin: stars,
  ratingMax: stars.describe("0 finds unrated photos"),
  flag: z.enum(FLAGS),
  label: z.enum(LABELS),
  keywords: z.array(words).max(100).describe("All must match; a keyword matches its children"),
  folder: words.describe("A folder's name or full path"),
  collection: words,
  dateFrom: date.describe("Inclusive: 2026-01-14, 2026-01 or 2026"),
  dateTo: date,
  camera: words,
  lens: words,
  fileType,
  fileName: words,
  edited: z.boolean(),
  hasGps: z.boolean(),
  missing: z.array(z.enum(["title", "caption", "keywords"])).max(3).describe("All of these are empty"),
  isoMin: z.int().min(0),
  isoMax: z.int().min(0),
  person: words.describe("A name from list_people"),
}).partial();

/** A filter as callers give it. Only the index knows people, so a catalog never sees `person`. */
export type PhotoFilter = z.output<typeof filterSchema>;
export type Filter = Omit<PhotoFilter, "person">;

export const sortSchema = z.strictObject({
  key: z.enum(["captureDate", "importDate", "editDate", "fileName", "rating"]).default("captureDate"),
  ascending: z.boolean().default(false),
});

/**
 * Ties go by rising id in either direction. A missing value counts as the lowest, and names are `fold`ed.
 * Capture times go as `sortMoments` has them.
 */
export type Sort = z.output<typeof sortSchema>;
export const NEWEST_FIRST: Sort = { key: "captureDate", ascending: false };

/** The first and last day that a filter allows, both as `YYYY-MM-DD` and both included. */
export function dayRange({ dateFrom, dateTo }: Filter): { from?: string; to?: string } {
  return { from: dateFrom && firstDay(dateFrom), to: dateTo && lastDay(dateTo) };
}

/** Whether all of a photo's capture time, which may be a whole year or month, lies within a filter's dates. */
export function isWithinDates(captured: string, filter: Filter): boolean {
  const [date, { from, to }] = [captured.slice(0, 10), dayRange(filter)];
  return (!from || firstDay(date) >= from) && (!to || lastDay(date) <= to);
}

function firstDay(date: string): string {
  return `${date}-01-01`.slice(0, 10);
}

function lastDay(date: string): string {
  const [year, month = 12, day] = date.split("-").map(Number);
  return day ? date : new Date(Date.UTC(year, month, 0)).toISOString().slice(0, 10);
}

function isCalendarDate(date: string): boolean {
  return /^[12]\d{3}(-\d\d){0,2}$/.test(date) && z.iso.date().safeParse(firstDay(date)).success;
}
