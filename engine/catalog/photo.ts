import type { PhotoDefaults, Settings } from "../develop/settings.ts";
import type { CaptureTime } from "../metadata/capture_time.ts";
import type { CameraData, CopyrightStatus, TextField } from "../metadata/description.ts";

export const FLAGS = ["pick", "reject", "none"] as const;
export const LABELS = ["red", "yellow", "green", "blue", "purple", "none"] as const;

export type Flag = (typeof FLAGS)[number];
export type Label = (typeof LABELS)[number];
type Gps = { latitude: number; longitude: number };

/** What a person can say about a photo. Empty is 0, "none", "" or null, and never undefined. */
export interface PhotoFields extends Record<TextField, string> {
  copyrightStatus: CopyrightStatus;
  rating: number;
  flag: Flag;
  label: Label;
  gps: Gps | null;
}

/** A row in a list of photos. */
export interface PhotoSummary {
  id: number;
  fileName: string;
  /** The upright original, before any crop. */
  width: number;
  height: number;
  /** The photo's local time, as `2026-01-14T09:30:00`. Only the day, the month or the year, if no more is known. */
  captured?: string;
  rating: number;
  flag: Flag;
  label: Label;
  edited: boolean;
  /** Absent unless it is stacked with other photos. */
  stack?: StackPlace;
}

/** A photo's place in its stack. The top photo stands for the stack, and has position 1. */
export interface StackPlace {
  top: number;
  size: number;
  position: number;
}

export interface PhotoDetails extends PhotoSummary, PhotoFields, CameraData {
  path: string;
  /** One of the filter's `FILE_TYPES`. */
  fileType: string;
  bytes?: number;
  /** The original is not where the catalog expects it. */
  missing?: boolean;
  /** For a virtual copy: the photo that it is a copy of, and its own name. */
  master?: number;
  copyName?: string;
  /** The fraction of a second after `captured`. */
  subSecond?: number;
  utcOffset?: string;
  /** What the camera's clock showed, where `captured` corrects it. */
  cameraTime?: string;
  /** Paths, as `Trips > Rome`. A library keeps them in the order they were given in. */
  keywords: string[];
  collections: string[];
  /** The people whom its files name. */
  people?: string[];
}

export function captureTimeOf({ captured, subSecond, utcOffset }: PhotoDetails): CaptureTime | undefined {
  return captured ? { captured, subSecond, utcOffset } : undefined;
}

/** A photo's develop settings, with what one must know about the photo to change them. */
export interface DevelopState {
  id: number;
  settings: Settings;
  /** What a reset goes back to, where that is not the controls' defaults. In Lightroom, each raw has its own. */
  baseline?: Settings | "unknown";
  /** What a missing key means, where that is not the control's default: a library sharpens raws without storing it. */
  defaults?: PhotoDefaults;
  raw: boolean;
  asShot?: { temp: number; tint: number };
  /** The upright original, before `rotation` and any crop. */
  width: number;
  height: number;
  /** Why this photo cannot be developed, such as being a video. */
  locked?: string;
}

/** How many photos have these marks. */
export type Tally = Pick<PhotoSummary, "rating" | "flag" | "label" | "edited"> & { photos: number };

/** A file, known only by its place and size. */
export interface FileSize {
  path: string;
  bytes: number;
}

/** A photo's original, with the size that the catalog has for it. */
export type OriginalFile = FileSize & { id: number; removed?: boolean };

/** What `{seq}` in a name counts by: the time that the photos were taken, or their order in the call. */
export const SEQ_ORDERS = ["capture", "given"] as const;
export type SeqOrder = (typeof SEQ_ORDERS)[number];
