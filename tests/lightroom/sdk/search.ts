// catalog:findPhotos and the search descriptors that smart collections share.
import { basename, dirname, extname } from "node:path";
import { yielding } from "../machine.ts";
import { hasAdjustments, isCropped } from "./develop.ts";
import { refuseInReadGate } from "./gate.ts";
import { lineage } from "./keyword.ts";
import { COLOURS } from "./metadata.ts";
import { captureTimeOf } from "./photo.ts";

const words = (text) => text.toLowerCase().split(/[\s,]+/).filter(Boolean);
const literal = (word) => word.replace(/[^\p{L}\p{N}_]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
const text = (key) => (photo) => photo.text[key] ?? "";
const joined = (...readers) => (photo, catalog) => readers.map((read) => read(photo, catalog)).join(" ");

const filename = (photo) => basename(photo.path);
const folder = (photo) => dirname(photo.path).replaceAll("/", " ");
const keywords = (photo) => [...photo.keywords].flatMap(lineage).map(({ name }) => name).join(" ");
const collection = (photo, catalog) =>
  catalog.collections.filter(({ photos }) => photos.has(photo)).map(({ name }) => name).join(" ");
const iptc = joined(
  ...["title", "caption", "creator", "copyright", "location", "city", "stateProvince", "country"].map(text),
);
const exif = joined(...["cameraMake", "cameraModel", "cameraSerialNumber", "lens"].map(text));
const metadata = joined(iptc, exif, keywords);

const ORDERED = {
  "==": (have, want) => have === want,
  "!=": (have, want) => have !== want,
  ">": (have, want) => have > want,
  "<": (have, want) => have < want,
  ">=": (have, want) => have >= want,
  "<=": (have, want) => have <= want,
  in: (have, from, to) => have >= from && have <= to,
};
const EQUALITY = { "==": ORDERED["=="], "!=": ORDERED["!="] };
const TEXT = {
  any: (have, want) => words(want).some((word) => have.toLowerCase().includes(word)),
  all: (have, want) => words(want).every((word) => have.toLowerCase().includes(word)),
  words: (have, want) => words(want).every((word) => words(have).includes(word)),
  noneOf: (have, want) => !TEXT.any(have, want),
  beginsWith: (have, want) => words(have).some((word) => word.startsWith(want.toLowerCase())),
  endsWith: (have, want) => words(have).some((word) => word.endsWith(want.toLowerCase())),
};
const OPTIONAL_TEXT = { ...TEXT, empty: (have) => have === "", notEmpty: (have) => have !== "" };
const EXACT_TEXT = {
  ...TEXT,
  "==": (have, want) => have.toLowerCase() === want.toLowerCase(),
  "!=": (have, want) => have.toLowerCase() !== want.toLowerCase(),
};
const BOOLEAN = { isTrue: (have) => have, isFalse: (have) => !have };

const UNIT_MS = { hours: 36e5, days: 864e5, weeks: 6048e5, months: 2592e6, years: 31536e6 };
const ago = (ms) => new Date(Date.now() - ms).toISOString();
const byDate = (operation) => (have, ...wants) =>
  have !== undefined && wants.slice(0, 2).every((want) => want === undefined || /^[\d-]{10}(T[\d:]{8})?$/.test(want)) &&
  ORDERED[operation](have.slice(0, wants[0].length), ...wants);
const sharesStart = (length, ms = 0) => (have) => have?.slice(0, length) === ago(ms).slice(0, length);
const DATE = {
  ...Object.fromEntries(["==", "!=", ">", "<", "in"].map((operation) => [operation, byDate(operation)])),
  inLast: (have, count, _, units) => have >= ago(count * UNIT_MS[units]),
  notInLast: (have, count, _, units) => have < ago(count * UNIT_MS[units]),
  today: sharesStart(10),
  yesterday: sharesStart(10, UNIT_MS.days),
  thisWeek: (have) => have >= ago(new Date().getDay() * UNIT_MS.days).slice(0, 10),
  thisMonth: sharesStart(7),
  thisYear: sharesStart(4),
};
// An unrated photo answers to `== 0` and to nothing else that compares.
const RATING = {
  ...ORDERED,
  "==": (have = 0, want) => have === want,
  "!=": (have = 0, want) => have !== want,
};

const CRITERIA = {
  rating: [RATING, (photo) => photo.raw.rating],
  isoSpeedRating: [ORDERED, (photo) => photo.raw.isoSpeedRating],
  pick: [ORDERED, (photo) => photo.raw.pickStatus],
  labelColor: [ORDERED, (photo) => COLOURS.indexOf(photo.colour) + 1 || (photo.text.label ? "custom" : "none")],
  all: [TEXT, joined(filename, (photo) => basename(dirname(photo.path)), collection, metadata, text("copyName"))],
  filename: [TEXT, filename],
  folder: [TEXT, folder],
  collection: [TEXT, collection],
  metadata: [TEXT, metadata],
  iptc: [TEXT, iptc],
  exif: [TEXT, exif],
  title: [OPTIONAL_TEXT, text("title")],
  caption: [OPTIONAL_TEXT, text("caption")],
  keywords: [OPTIONAL_TEXT, keywords],
  copyname: [OPTIONAL_TEXT, text("copyName")],
  labelText: [OPTIONAL_TEXT, text("label")],
  camera: [EXACT_TEXT, text("cameraModel")],
  cameraSN: [EXACT_TEXT, text("cameraSerialNumber")],
  state: [EXACT_TEXT, text("stateProvince")],
  ...Object.fromEntries(
    ["lens", "country", "city", "location", "creator", "jobIdentifier"].map((key) => [key, [EXACT_TEXT, text(key)]]),
  ),
  captureTime: [DATE, captureTimeOf],
  touchTime: [DATE, (photo) => new Date(photo.touched).toISOString()],
  hasGPSData: [BOOLEAN, (photo) => Boolean(photo.raw.gps)],
  hasAdjustments: [BOOLEAN, hasAdjustments],
  cropped: [BOOLEAN, isCropped],
  fileFormat: [EQUALITY, (photo) => photo.raw.fileFormat],
  treatment: [EQUALITY, (photo) => photo.develop.ConvertToGrayscale ? "grayscale" : "color"],
  aspectRatio: [EQUALITY, ({ raw }) => ["portrait", "square", "landscape"][Math.sign(raw.width - raw.height) + 1]],
};
const FORMATS = ["DNG", "RAW", "JPG", "TIFF", "PNG", "PSD", "PSB", "AVIF", "JXL", "VIDEO"];
const COMBINE = {
  intersect: (tests) => (photo) => tests.every((test) => test(photo)),
  union: (tests) => (photo) => tests.some((test) => test(photo)),
  exclude: (tests) => (photo) => !tests.some((test) => test(photo)),
};

export function compileSearch(catalog, search) {
  const hang = (why) => new Error(`This search would hang Lightroom: ${why}.`);
  if (!search?.criteria) {
    if (!search?.length || !COMBINE[search.combine]) throw hang("a group needs rules and a way to combine them");
    return COMBINE[search.combine](search.map((part) => compileSearch(catalog, part)));
  }
  const { criteria, operation, value, value2, value_units } = search;
  const [operations, read] = CRITERIA[criteria] ?? [];
  const holds = operations?.[operation];
  if (!holds) throw hang(`${criteria} has no operation ${operation}`);
  // Adobe's reference says that each rule must have a value.
  if (catalog.strict && value === undefined) throw hang(`the rule for ${criteria} has no value`);
  if (operation in TEXT && !words(value ?? "").length) throw hang(`${criteria} has no text to look for`);
  if (operation === "in" && value2 === undefined) throw hang("`in` needs value2");
  if (criteria === "fileFormat" && !FORMATS.includes(value)) throw hang(`${value} is not a file format`);
  if (operations === DATE && /^\d{4}-\d\d-\d\d$/.test(value)) {
    for (const day of [value, value2 ?? value]) {
      if (new Date(day).toJSON()?.slice(0, 10) !== day) throw hang(`${day} is not a day`);
    }
  }
  if (operation === "any") {
    const anyWord = new RegExp(words(value).map(literal).join("|"), "iu");
    return (photo) => anyWord.test(read(photo, catalog));
  }
  return (photo) => holds(read(photo, catalog), value, value2, value_units);
}

const SORT_KEYS = {
  captureTime: (photo) => captureTimeOf(photo) ?? "",
  fileName: filename,
  extension: (photo) => extname(photo.path),
};

export function searchSdk(app) {
  app.catalog.strict = app.strict;
  return {
    LrCatalog: {
      findPhotos: yielding((catalog, { searchDesc, sort = "captureTime", ascending = false }) => {
        refuseInReadGate(app, "findPhotos");
        const key = SORT_KEYS[sort];
        if (!key) throw new Error(`findPhotos: unknown sort ${sort}`);
        const found = catalog.photos.filter(compileSearch(catalog, searchDesc));
        const order = (a, b) => a.key < b.key ? -1 : Number(a.key > b.key);
        const sorted = found.map((photo) => ({ photo, key: key(photo) })).sort(order).map(({ photo }) => photo);
        return ascending ? sorted : sorted.reverse();
      }),
    },
  };
}
