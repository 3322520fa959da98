import type { Value } from "../../engine/catalog/cell.ts";
import { FLAGS, type Label, LABELS, type PhotoFields } from "../../engine/catalog/photo.ts";
import { type CaptureTime, mostExactTime, parseCaptureTime } from "../../engine/metadata/capture_time.ts";
import { COPYRIGHT_STATUSES, TEXT_FIELDS, type TextField } from "../../engine/metadata/description.ts";
import { type Key, type Row, unixMs } from "./rows.ts";

type Field = keyof PhotoFields;

/** How one of our fields is read from, and written as, Lightroom's metadata. */
interface Mapping<Held> {
  keys: Key[];
  read(row: Row): Value;
  write(value: Held): Metadata;
}

/** The arguments of `setRawMetadata`. */
type Metadata = { key: string; value: unknown };

/** A label that is not one of the five colours, such as "Approved" from another label set. Undo must bring it back. */
type CustomLabel = { custom: string };

export const PICK_STATUS = { pick: 1, reject: -1, none: 0 } as const;

const TEXT_KEYS: Partial<Record<TextField, Key>> = {
  altText: "altTextAccessibility",
  extendedDescription: "extDescrAccessibility",
  state: "stateProvince",
  credit: "provider",
  usageTerms: "rightsUsageTerms",
  copyrightUrl: "copyrightInfoUrl",
  creatorState: "creatorStateProvince",
};
const COPYRIGHT_STATES = { copyrighted: "copyrighted", publicDomain: "public domain", "": "unknown" };

function textMapping(field: TextField): Mapping<string> {
  const key = TEXT_KEYS[field] ?? field as Key;
  return { keys: [key], read: (row) => row[key] ?? "", write: (value) => ({ key, value }) };
}

function colourOf({ colorNameForLabel }: Row): Label {
  return LABELS.find((colour) => colour === colorNameForLabel) ?? "none";
}

export const FIELDS: { [Name in Field]: Mapping<PhotoFields[Name]> } = {
  ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, textMapping(field)])) as Record<TextField, Mapping<string>>,
  copyrightStatus: {
    keys: ["copyrightState"],
    read: (row) => COPYRIGHT_STATUSES.find((status) => COPYRIGHT_STATES[status] === row.copyrightState) ?? "",
    write: (status) => ({ key: "copyrightState", value: COPYRIGHT_STATES[status] }),
  },
  rating: {
    keys: ["rating"],
    read: (row) => row.rating ?? 0,
    // Writing 0 throws; unrated is nil.
    write: (stars) => ({ key: "rating", value: stars || undefined }),
  },
  flag: {
    keys: ["pickStatus"],
    read: (row) => FLAGS.find((flag) => PICK_STATUS[flag] === row.pickStatus) ?? "none",
    write: (flag) => ({ key: "pickStatus", value: PICK_STATUS[flag] }),
  },
  label: {
    keys: ["colorNameForLabel", "label"],
    read: (row) => colourOf(row) === "none" && row.label ? { custom: row.label } : colourOf(row),
    // By colour, because the text is the user's own and may be in any language.
    write: (label: Label | CustomLabel) =>
      typeof label === "string" ? { key: "colorNameForLabel", value: label } : { key: "label", value: label.custom },
  },
  gps: {
    keys: ["gps"],
    read: ({ gps }) => gps ? { latitude: gps.latitude, longitude: gps.longitude } : null,
    write: (gps) => ({ key: "gps", value: gps ?? undefined }),
  },
};

export function metadataFor<Name extends Field>(field: Name, value: PhotoFields[Name]): Metadata {
  return FIELDS[field].write(value);
}

export function fieldsOf(row: Row): PhotoFields {
  const fields = Object.entries(FIELDS).map(([field, { read }]) => [field, read(row)]);
  return { ...Object.fromEntries(fields), label: colourOf(row) };
}

export function capturedOf(row: Row): Partial<CaptureTime> {
  // Lightroom holds the local time as if it were UTC.
  const dated = typeof row.captureTime === "number" ? new Date(unixMs(row.captureTime)).toJSON()?.slice(0, 19) : "";
  const time = parseCaptureTime(row.dateTimeOriginalISO8601 ?? dated ?? "");
  return time ? mostExactTime([time])! : {};
}

export function fileTypeOf({ fileFormat = "" }: Row): string {
  return ({ JPG: "jpeg", PSB: "psd" })[fileFormat] ?? fileFormat.toLowerCase();
}
