// Turns the rules of a Lightroom smart collection into our filters.
import { type Filter, storedFilterSchema } from "../../catalog/filter.ts";
import { LABELS } from "../../catalog/photo.ts";
import { defined } from "../../image/defined.ts";
import { COLOURS } from "../../metadata/description.ts";

/** A rule, or with `combine` a group whose rules are under numeric keys. */
type Rule = Record<string, unknown>;
/** A photo must pass any one of these. */
type Choices = Filter[];

/** Rules that multiply into more filters than this would make every search of the collection slow. */
const MAX_CHOICES = 64;
const DAY_MS = 86_400_000;
const FORMATS: Record<string, Filter["fileType"]> = {
  DNG: "dng",
  JPG: "jpeg",
  TIFF: "tiff",
  PNG: "png",
  PSD: "psd",
  AVIF: "avif",
  HEIC: "heic",
  VIDEO: "video",
};
const FLAGS_BY_PICK: Record<string, Filter["flag"]> = { "1": "pick", "0": "none", "-1": "reject" };

/** The filters, or else the rules that we cannot follow, in Lightroom's terms. */
export function filtersFor(rules: Rule): { anyOf: Choices } | { unfollowed: string[] } {
  const unfollowed: string[] = [];
  const anyOf = choicesOf(rules, unfollowed);
  return unfollowed.length > 0 ? { unfollowed } : { anyOf };
}

function choicesOf(rule: Rule, unfollowed: string[]): Choices {
  if (rule.criteria !== undefined) {
    const choices = ruleChoices(rule);
    if (choices?.every((filter) => storedFilterSchema.safeParse(filter).success)) return choices;
    const words = [rule.criteria, rule.operation, rule.value, rule.value2 || undefined, rule.value_units];
    unfollowed.push(words.filter((word) => word !== undefined).join(" ").slice(0, 200));
    return [];
  }
  const parts = Object.values(rule).filter((part) => typeof part === "object").map((part) =>
    choicesOf(part as Rule, unfollowed)
  );
  const choices = rule.combine === "union" ? parts.flat() : rule.combine === "exclude" ? undefined : allOf(parts);
  if (choices && choices.length <= MAX_CHOICES) return choices;
  unfollowed.push(rule.combine === "exclude" ? "none of the following" : "this combination of rules");
  return [];
}

/** Each way to pass all the parts. Undefined if two of them cannot be said in one filter. */
function allOf(parts: Choices[]): Choices | undefined {
  let all: Choices = [{}];
  for (const choices of parts) {
    const merged = all.flatMap((a) => choices.map((b) => both(a, b)));
    if (merged.includes(undefined) || merged.length > MAX_CHOICES) return undefined;
    all = merged.filter((filter) => filter !== null) as Choices;
  }
  return all;
}

/** Null if no photo can pass both, and undefined if one filter cannot say both. */
function both(a: Filter, b: Filter): Filter | null | undefined {
  const merged: Record<string, unknown> = { ...a, ...b };
  for (const key of Object.keys(a) as (keyof Filter)[]) {
    const [first, second] = [a[key]!, b[key]];
    if (second === undefined || first === second) continue;
    if (Array.isArray(first)) merged[key] = [...new Set([...first, ...second as string[]])];
    else if (key === "text") merged[key] = `${first} ${second}`;
    else if (/Min$|From$/.test(key)) merged[key] = first > second ? first : second;
    else if (/Max$|To$/.test(key)) merged[key] = first < second ? first : second;
    else return ["flag", "label", "fileType", "edited", "hasGps"].includes(key) ? null : undefined;
  }
  return merged;
}

function ruleChoices({ criteria, operation, value, value2 }: Rule): Choices | undefined {
  const is = String(operation);
  switch (criteria) {
    case "rating":
      return ranges(is, Number(value), Number(value2))?.filter(([min = 0, max = 5]) => min <= 5 && max >= 0)
        .map(([ratingMin, ratingMax]) => defined({ ratingMin, ratingMax }));
    case "isoSpeedRating":
      return ranges(is, Number(value), Number(value2))?.map(([isoMin, isoMax]) => defined({ isoMin, isoMax }));
    case "captureTime":
      return dateChoices(is, String(value), String(value2));
    case "pick":
      return oneOf(is, FLAGS_BY_PICK[String(value)], Object.values(FLAGS_BY_PICK))?.map((flag) => ({ flag }));
    case "labelColor": {
      const named = value === "none" ? "none" : COLOURS[Number(value) - 1];
      return oneOf(is, named, LABELS)?.map((label) => ({ label }));
    }
    case "fileFormat":
      return is === "==" && FORMATS[String(value)] ? [{ fileType: FORMATS[String(value)] }] : undefined;
    case "hasGPSData":
      return [{ hasGps: isTrue(is, value) }];
    case "hasAdjustments":
      return [{ edited: isTrue(is, value) }];
    case "title":
    case "caption":
      return is === "empty" ? [{ missing: [criteria] }] : undefined;
    case "keywords":
      return is === "empty" ? [{ missing: [criteria] }] : textChoices(is, value, (word) => ({ keywords: [word] }));
    case "all":
      return textChoices(is, value, (text) => ({ text }));
    case "filename":
      return textChoices(is, value, (fileName) => ({ fileName }));
    case "camera":
    case "lens":
      return is === "==" ? [{ [criteria]: String(value) }] : textChoices(is, value, (word) => ({ [criteria]: word }));
  }
}

function isTrue(operation: string, value: unknown): boolean {
  return operation === "isTrue" || (operation === "==" && value === true);
}

/** The ranges of whole numbers that pass. Undefined for an operation that we do not know. */
function ranges(operation: string, value: number, value2: number): [min?: number, max?: number][] | undefined {
  const known: Record<string, [number?, number?][]> = {
    "==": [[value, value]],
    "!=": [[undefined, value - 1], [value + 1]],
    ">": [[value + 1]],
    ">=": [[value]],
    "<": [[undefined, value - 1]],
    "<=": [[undefined, value]],
    "in": [[Math.min(value, value2), Math.max(value, value2)]],
  };
  return Object.hasOwn(known, operation) ? known[operation] : undefined;
}

/** Rules such as "in the last month" move with today's date, which a filter cannot. */
function dateChoices(operation: string, day: string, lastDay: string): Choices | undefined {
  const shifted = (days: number): string => new Date(Date.parse(day) + days * DAY_MS).toJSON()?.slice(0, 10) ?? "";
  if (operation === "==") return [{ dateFrom: day, dateTo: day }];
  if (operation === "in") return [{ dateFrom: day, dateTo: lastDay }];
  if (operation === ">") return [{ dateFrom: shifted(1) }];
  if (operation === "<") return [{ dateTo: shifted(-1) }];
}

function oneOf<Option>(operation: string, value: Option | undefined, all: readonly Option[]): Option[] | undefined {
  if (value === undefined || (operation !== "==" && operation !== "!=")) return undefined;
  return all.filter((option) => (option === value) === (operation === "=="));
}

/** Lightroom parts the text into words, and reads a leading ! or + as an operator. */
function textChoices(operation: string, text: unknown, filterOf: (word: string) => Filter): Choices | undefined {
  const words = String(text ?? "").split(/[\s,]+/).filter(Boolean);
  if (words.length === 0 || words.some((word) => /^[!+]|\+$/.test(word))) return undefined;
  if (operation === "any") return words.map(filterOf);
  return operation === "all" || operation === "words" ? allOf(words.map((word) => [filterOf(word)])) : undefined;
}
