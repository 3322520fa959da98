import { z } from "zod";
import { FLAGS, LABELS } from "./photo.ts";
import { fold } from "./tree_path.ts";

const FILE_TYPES = ["raw", "dng", "jpeg", "png", "tiff", "webp", "avif", "heic", "psd", "video"] as const;
const OTHER_SPELLINGS: Record<string, string> = { jpg: "jpeg", tif: "tiff", heif: "heic" };

const words = z.string().trim().min(1).max(500);
export const stars = z.int().min(0).max(5);
const date = z.string().trim().overwrite((text) => text.replace(" ", "T"))
  .refine(isCalendarTime, "a real date, month, year or local time (2026-01-14, 2026-01, 2026 or 2026-01-14T15:30)");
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
 * - A photo with no date or ISO matches no bound on it. One dated to a year, a month or a day must lie wholly within
 *   them.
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
  dateFrom: date.describe("Inclusive, local: 2026, 2026-01, 2026-01-14 or 2026-01-14T15:30"),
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
  names: z.string().trim().min(1).max(1_000_000).describe("File names, one a line, as a gallery's page copies them"),
}).partial();

/** What a catalog can keep, in a smart collection or its view. `person` and `names` are looked up for each search. */
export const storedFilterSchema = filterSchema.omit({ person: true, names: true });

/** A filter as callers give it. */
export type PhotoFilter = z.output<typeof filterSchema>;
export type Filter = z.output<typeof storedFilterSchema>;

export const sortSchema = z.strictObject({
  key: z.enum(["captureDate", "importDate", "editDate", "fileName", "rating"]).default("captureDate"),
  ascending: z.boolean().default(false),
});

/**
 * Ties go by rising id in either direction. A missing value counts as the lowest, and names go by `nameOrder`.
 * Capture times go as `sortMoments` has them.
 */
export type Sort = z.output<typeof sortSchema>;
export const NEWEST_FIRST: Sort = { key: "captureDate", ascending: false };

/** Text that sorts as people expect of a name: without case, and with 2 before 10. Each number follows its length. */
export function nameOrder(name: string): string {
  return fold(name).replace(/0*(\d+)/g, (_, digits: string) => String(digits.length).padStart(3, "0") + digits);
}

/** The words that a filter's `text` looks for. The sign between a keyword's levels is not one. */
export function searchWords(text: string): string[] {
  return [...new Set(fold(text).split(/\s+/))].filter((word) => word !== "" && word !== ">");
}

/** The first and last second that a filter allows, both included. */
export function timeRange({ dateFrom, dateTo }: Filter): { from?: string; to?: string } {
  return { from: dateFrom && firstSecond(dateFrom), to: dateTo && lastSecond(dateTo) };
}

/** The first and last day that a filter allows any of, as `YYYY-MM-DD`. */
export function dayRange(filter: Filter): { from?: string; to?: string } {
  const { from, to } = timeRange(filter);
  return { from: from?.slice(0, 10), to: to?.slice(0, 10) };
}

/** Whether all of a photo's capture time, which may be a whole year, month or day, lies within a filter's dates. */
export function isWithinDates(captured: string, filter: Filter): boolean {
  const { from, to } = timeRange(filter);
  return captured !== "" && (!from || firstSecond(captured) >= from) && (!to || lastSecond(captured) <= to);
}

function firstSecond(period: string): string {
  return period + "0000-01-01T00:00:00".slice(period.length);
}

function lastSecond(period: string): string {
  const [year, month = 12] = period.split("-").map(Number);
  const lastOfMonth = new Date(Date.UTC(year, month, 0, 23, 59, 59)).toISOString().slice(0, 19);
  return period + lastOfMonth.slice(period.length);
}

function isCalendarTime(text: string): boolean {
  const isPeriod = /^[12]\d{3}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d)?)?)?)?$/.test(text);
  return isPeriod && z.iso.datetime({ local: true }).safeParse(firstSecond(text)).success;
}
