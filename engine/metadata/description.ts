import type { CaptureTime } from "./capture_time.ts";

export const COLOURS = ["red", "yellow", "green", "blue", "purple"] as const;

export type Flag = "pick" | "reject" | "none";
export type Label = (typeof COLOURS)[number] | "none";
export type Position = { latitude: number; longitude: number };
/** A keyword's names, from the top of its tree. */
export type KeywordPath = readonly string[];

/** What a person can say about a photo. A field is absent if its files are silent, and empty if they say "none". */
export interface StatedFields {
  title?: string;
  caption?: string;
  altText?: string;
  creator?: string;
  copyright?: string;
  location?: string;
  city?: string;
  state?: string;
  country?: string;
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
