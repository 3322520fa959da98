import type { CaptureTime } from "./capture_time.ts";

export const COLOURS = ["red", "yellow", "green", "blue", "purple"] as const;

/** What a person can write about a photo, in any words. */
export const TEXT_FIELDS = [
  "title",
  "headline",
  "caption",
  "altText",
  "extendedDescription",
  "location",
  "city",
  "state",
  "country",
  "creator",
  "credit",
  "source",
  "instructions",
  "copyright",
  "copyrightUrl",
  "usageTerms",
  "creatorAddress",
  "creatorCity",
  "creatorState",
  "creatorPostalCode",
  "creatorCountry",
  "creatorPhone",
  "creatorEmail",
  "creatorUrl",
] as const;
export const COPYRIGHT_STATUSES = ["copyrighted", "publicDomain", ""] as const;
/** The fields whose empty value is "". */
export const STRING_FIELDS = [...TEXT_FIELDS, "copyrightStatus"] as const;

export type TextField = (typeof TEXT_FIELDS)[number];
export type CopyrightStatus = (typeof COPYRIGHT_STATUSES)[number];
export type Flag = "pick" | "reject" | "none";
export type Label = (typeof COLOURS)[number] | "none";
export type Position = { latitude: number; longitude: number };
/** A keyword's names, from the top of its tree. */
export type KeywordPath = readonly string[];

/** What a person can say about a photo. A field is absent if its files are silent, and empty if they say "none". */
export interface StatedFields extends Partial<Record<TextField, string>> {
  copyrightStatus?: CopyrightStatus;
  rating?: number;
  flag?: Flag;
  label?: Label;
  gps?: Position | null;
}

/** What a photo was taken with. */
export interface CameraData {
  /** The model, such as `Canon EOS 450D`. */
  camera?: string;
  lens?: string;
  iso?: number;
  /** The f-number. */
  aperture?: number;
  /** Seconds. */
  shutterSpeed?: number;
  /** Millimetres. */
  focalLength?: number;
  /** EV. */
  exposureBias?: number;
}

/** All that a photo's metadata says, apart from its develop settings. Whatever is absent was not mentioned. */
export interface Description {
  fields: StatedFields;
  keywords?: KeywordPath[];
  time?: CaptureTime;
  /** The names of the people in the picture. */
  people?: string[];
  cameraData: CameraData;
}
