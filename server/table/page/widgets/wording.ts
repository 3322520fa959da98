// The server words things for a model. Here they are put into a person's words.
import type { PhotoFilter } from "../../../../engine/catalog/filter.ts";
import type { Left } from "../../../../engine/catalog/journal.ts";
import type { WriteResult } from "../../../../engine/catalog/write_result.ts";

const SPELT_OUT: Record<string, string> = {
  wb: "white balance",
  bw: "black and white mix",
  color: "colour",
  curve: "tone curve",
  mixer: "colour mixer",
  grading: "colour grading",
  sat: "saturation",
  lum: "luminance",
  nr: "noise",
  temp: "temperature",
  rect: "frame",
  url: "web address",
  gps: "position",
};

/** The start of a word that is not in a path, a file's name or quotes. */
const APART = String.raw`(?<![^\s(])`;
const NO_EXTENSION = String.raw`(?!(jpe?g|png|tiff?|webp|avif|heic|dng|xmp|html)\b)`;
/** These sections' sliders are clear without the section's name. */
const PLAIN_SECTIONS = "light|color|effects|wb|detail";
const SECTIONS = `${PLAIN_SECTIONS}|curve|mixer|bw|grading|vignette|grain|optics|geometry|crop|calibration`;
const SETTING = new RegExp(String.raw`${APART}(${SECTIONS})(\.${NO_EXTENSION}[a-zA-Z]{2,})+`, "g");
const TOOL = "(get|set|list|select|command|render|update|query|find|search|manage|apply|analyze)_[a-z_]+\\b(?!\\.\\w)";
const SUBJECTS = "edit|photo|library|develop|mask|spot|collection|keyword|presets?|export|job|app|catalog|people";
const COMMAND = String.raw`(${SUBJECTS})\.${NO_EXTENSION}[a-z]\w+`;
const FOR_A_MODEL = new RegExp(String.raw`${APART}(${TOOL}|${COMMAND})|\w: (true|false|-?\d+)\.?$|\{"|\bthe ids\b`);

/** `sharpenAmount` gives "Sharpen amount", and `red.sat` gives "Red saturation". */
export function titled(id: string): string {
  const words = id.replace(/(?<![A-Z])[A-Z]/g, ".$&").split(".").map((word) => {
    if (/^[A-Z]{2,}$|^[XY]$/.test(word)) return word;
    return SPELT_OUT[word.toLowerCase()] ?? word.toLowerCase();
  });
  return capitalized(words.join(" "));
}

function capitalized(text: string): string {
  return text.slice(0, 1).toUpperCase() + text.slice(1);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export const byName = new Intl.Collator("en", { numeric: true }).compare;

function withSliderNames(text: string): string {
  return text.replace(SETTING, (id) => titled(id.replace(new RegExp(`^(${PLAIN_SECTIONS})\\.`), "")));
}

/** A message without its advice to a model and its lists of values, and with sliders by their names. */
export function forPeople(text: string): string {
  const plain = text
    .replace(/^no such photo.*/s, "That photo is no longer in the library.")
    .replace(/^Photo \d+: /, "")
    .replace(/^Photo \d+/, "This photo")
    .replace(/^There is no step \d+ to (undo|redo)/, "That step is no longer there to $1")
    .replace(/, since [^.]* [a-z]+[A-Z]\w* (true|false)/, "")
    .replace(/,? (to|but is) [[{].*/s, ".");
  const [first, ...others] = withSliderNames(plain).split(/(?<=\.) (?=\S)/);
  const sentences = [first, ...others.filter((sentence) => !FOR_A_MODEL.test(sentence))];
  return sentences.join(" ").replace(/^[a-z]\w*(?= (must|is required))/, titled);
}

/** A step's label. */
export function stepName(label: string): string {
  const named = withSliderNames(label);
  if (!/^(Set|Develop|Reset) [a-z]\w*(, [a-z]\w*)*$/.test(named)) return named;
  return named.replace(/(?<= )\w+/g, (word) => titled(word).toLowerCase());
}

export function leftInWords({ what, reason }: Left): string {
  const name = /^[a-zA-Z]+$/.test(what) ? titled(what) : capitalized(withSliderNames(what));
  return `${name}: ${forPeople(reason.replace(/, to .*/s, "."))}`;
}

type Steps = { label: string }[];
type Outcome = Partial<WriteResult> & { undone?: Steps; redone?: Steps; left?: Left[] };

/** What is worth saying about a change that went through. */
export function remarkOn({ skipped = [], warnings = [], undone, redone, left }: Outcome): string | undefined {
  const [step] = undone ?? redone ?? [];
  const leftAlone = left ? ` Left alone: ${leftInWords(left[0])}` : "";
  if (step) return `${undone ? "Undone" : "Redone"}: ${stepName(step.label)}.${leftAlone}`;
  if (skipped.length > 0) return `${counted(skipped.length, "photo")} left out. ${forPeople(skipped[0].reason)}`;
  return warnings[0] && forPeople(warnings[0]);
}

const FILTER_WORDS: { [Key in keyof PhotoFilter]-?: (value: NonNullable<PhotoFilter[Key]>) => string } = {
  text: (text) => `“${text}”`,
  ratingMin: (stars) => `${counted(stars, "star")} or more`,
  ratingMax: (stars) => stars === 0 ? "Unrated" : `${counted(stars, "star")} or fewer`,
  flag: (flag) => ({ pick: "Picks", reject: "Rejects", none: "Unflagged" })[flag],
  label: (label) => label === "none" ? "No label" : `${capitalized(label)} label`,
  keywords: (keywords) => `Keyword ${keywords.join(" and ")}`,
  folder: (folder) => `In folder ${folder}`,
  collection: (name) => `In ${name}`,
  dateFrom: (date) => `From ${date.replace("T", " ")}`,
  dateTo: (date) => `Until ${date.replace("T", " ")}`,
  camera: (name) => `Camera ${name}`,
  lens: (name) => `Lens ${name}`,
  fileType: (type) => `${type.toUpperCase()} files`,
  fileName: (part) => `Name has “${part}”`,
  edited: (edited) => edited ? "Edited" : "Unedited",
  hasGps: (has) => has ? "With a position" : "Without a position",
  missing: (fields) => `No ${fields.join(" or ")}`,
  isoMin: (iso) => `ISO ${iso} or more`,
  isoMax: (iso) => `ISO ${iso} or less`,
  person: (name) => `With ${name}`,
  names: () => "A list of names",
};

/** Each condition of a filter, by its key. */
export function filterInWords(filter: PhotoFilter): [key: string, words: string][] {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return given.map(([key, value]) => [key, FILTER_WORDS[key as keyof PhotoFilter]?.(value as never) ?? titled(key)]);
}

/** What found a result set. That is often a filter, as JSON. */
export function originInWords(origin: string): string {
  if (!origin.startsWith("{")) return capitalized(origin.replace(/[{}[\]]/g, ""));
  return filterInWords(JSON.parse(origin)).map(([, words]) => words).join(", ") || "All photos";
}
