import { isAbsolute } from "node:path";
import { dayRange, type Filter } from "../../engine/catalog/filter.ts";
import { LABELS } from "../../engine/catalog/photo.ts";
import { parsePath } from "../../engine/catalog/tree_path.ts";
import { PICK_STATUS } from "./fields.ts";

/** A search descriptor. A wrong operation never returns in Lightroom, so every rule is made in this file. */
export type Rule =
  | { criteria: string; operation: string; value: string | number | boolean; value2?: string | number }
  | { combine: "intersect" | "union" | "exclude"; rules: Rule[] };

const FORMATS: Record<string, string[] | undefined> = {
  raw: ["RAW", "DNG"],
  dng: ["DNG"],
  jpeg: ["JPG"],
  png: ["PNG"],
  tiff: ["TIFF"],
  avif: ["AVIF"],
  psd: ["PSD", "PSB"],
  video: ["VIDEO"],
};

/** Adobe's reference says that every rule must have a value, even one such as `empty` that compares with nothing. */
const rule = (criteria: string, operation: string, value: string | number | boolean = ""): Rule => ({
  criteria,
  operation,
  value,
});
const hasTrait = (criteria: string, has = true): Rule => rule(criteria, has ? "isTrue" : "isFalse", true);
const anyOf = (...rules: Rule[]): Rule => ({ combine: "union", rules });
const noneOf = (...rules: Rule[]): Rule => ({ combine: "exclude", rules });
const shifted = (day: string, days: number): string => new Date(Date.parse(day) + days * 864e5).toJSON().slice(0, 10);

const EDITS = [hasTrait("hasAdjustments"), hasTrait("cropped")];

/** An unrated photo answers only to == 0. */
export const EVERY_PHOTO = anyOf(rule("rating", "==", 0), rule("rating", ">=", 1));

/** Finds the edited photos. With `fileNames`, it may leave out those that have other names. */
export function editedRule(fileNames?: string[]): Rule {
  const longestWord = (name: string): string =>
    safeWords(name).split(" ").reduce((longest, word) => word.length > longest.length ? word : longest);
  const words = [...new Set(fileNames?.map(longestWord))];
  const narrows = words.length > 0 && !words.includes("");
  return allOf([anyOf(...EDITS), narrows && rule("filename", "any", words.join(" "))])!;
}

function dateRule(filter: Filter): Rule | undefined {
  const { from, to } = dayRange(filter);
  // Dates have no >= or <=, and > and < leave out the day itself.
  if (from && to && from <= to) return { criteria: "captureTime", operation: "in", value: from, value2: to };
  const rules = [from && rule("captureTime", ">", shifted(from, -1)), to && rule("captureTime", "<", shifted(to, 1))];
  return allOf(rules);
}

function allOf(parts: unknown[]): Rule | undefined {
  const rules = parts.filter((part): part is Rule => Boolean(part));
  return rules.length > 0 ? { combine: "intersect", rules } : undefined;
}

/** The fields that Lightroom matches exactly as a filter means them. */
function exactRules(filter: Filter): unknown[] {
  const { ratingMin, ratingMax, flag, label, fileType, edited, hasGps, missing = [], isoMin, isoMax } = filter;
  const colour = (index: number): Rule => rule("labelColor", "==", index + 1);
  const formats = fileType && FORMATS[fileType];
  return [
    ratingMin && rule("rating", ">=", ratingMin),
    // An unrated photo answers only to == 0.
    ratingMax !== undefined && ratingMax < 5 && anyOf(rule("rating", "==", 0), rule("rating", "<=", ratingMax)),
    flag && rule("pick", "==", PICK_STATUS[flag]),
    label && (label === "none" ? noneOf(...[0, 1, 2, 3, 4].map(colour)) : colour(LABELS.indexOf(label))),
    formats && anyOf(...formats.map((format) => rule("fileFormat", "==", format))),
    edited !== undefined && (edited ? anyOf(...EDITS) : noneOf(...EDITS)),
    hasGps !== undefined && hasTrait("hasGPSData", hasGps),
    ...missing.map((field) => rule(field, "empty")),
    isoMin !== undefined && rule("isoSpeedRating", ">=", isoMin),
    isoMax !== undefined && rule("isoSpeedRating", "<=", isoMax),
    dateRule(filter),
  ];
}

/** Lightroom splits text at spaces and reads ! and + as operators. These parts it finds in any case and Unicode form. */
function safeWords(text: string): string {
  const letters = [...text.normalize("NFC")];
  const isSafe = (letter: string): boolean => /[A-Za-z0-9\p{Lo}]/u.test(letter) && letter.normalize("NFD") === letter;
  return letters.map((letter) => isSafe(letter) ? letter : " ").join("").trim().replace(/ +/g, " ");
}

export function isSearchableType(fileType: string): boolean {
  return FORMATS[fileType] !== undefined;
}

/** Rules that find every photo of the filter and, where it has text or dates, maybe more. Folder and collection are left out. */
export function narrowingRules(filter: Filter): Rule | undefined {
  const { text, keywords = [], camera, lens, fileName } = filter;
  const texts = [["all", text], ["camera", camera], ["lens", lens], ["filename", fileName]]
    .concat(keywords.map((keyword) => ["keywords", parsePath(keyword).at(-1)]));
  const textRules = texts.map(([criteria, value = ""]) => safeWords(value) && rule(criteria!, "all", safeWords(value)));
  // Compared as text, a photo dated "1987" or "1987-06" comes just before the first day of that period.
  const { from } = dayRange(filter);
  const dateFrom = from?.endsWith("-01") ? shifted(from, -1) : from;
  return allOf([...exactRules({ ...filter, dateFrom }), ...textRules]);
}

/** The nearest that a smart collection comes to a filter. Lightroom matches its text word by word. */
export function smartRules(filter: Filter): Rule {
  const { text, keywords = [], camera, lens, fileName, folder, collection, fileType } = filter;
  if ((folder && isAbsolute(folder)) || (fileType && !isSearchableType(fileType))) {
    throw new Error(
      "A Lightroom smart collection cannot match a folder's full path, or HEIC or WebP files. Give the folder's " +
        "name, or make a plain collection of a search's set.",
    );
  }
  const leaf = (path?: string): string | undefined => path && parsePath(path).at(-1);
  const containing = Object.entries({ all: text, camera, lens, filename: fileName });
  const naming = [["folder", folder], ["collection", leaf(collection)]]
    .concat(keywords.map((keyword) => ["keywords", leaf(keyword)]));
  const hasWords = (value?: string): boolean => /[^\s,]/.test(value ?? "");
  return allOf([
    ...exactRules(filter),
    ...containing.map(([criteria, value]) => hasWords(value) && rule(criteria, "all", value)),
    ...naming.map(([criteria, value]) => hasWords(value) && rule(criteria!, "words", value)),
  ]) ?? allOf([EVERY_PHOTO])!;
}
