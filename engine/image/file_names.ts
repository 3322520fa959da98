// What a file's name says of its kind.
import { extname } from "node:path";

/** Lower case, without the dot. */
export const RAW_EXTENSIONS: readonly string[] = [
  ...["dng", "cr2", "cr3", "crw", "nef", "nrw", "arw", "srf", "sr2", "raf", "orf", "rw2", "rwl", "pef", "srw"],
  ...["3fr", "fff", "iiq", "mef", "mos", "mrw", "erf", "kdc", "dcr"],
];

/** Every extension that can be imported; lower case, without the dot. */
export const PHOTO_EXTENSIONS: readonly string[] = [
  ...["jpg", "jpeg", "jpe", "png", "tif", "tiff", "webp", "avif", "heic", "heif", "hif"],
  ...RAW_EXTENSIONS,
];

/** Videos are catalogued and copied, and never decoded. */
export const VIDEO_EXTENSIONS: readonly string[] = ["mov", "mp4", "m4v", "3gp", "avi", "mts", "m2ts", "mpg", "mxf"];

/** Lower case, without the dot. */
export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

export function isPhotoName(path: string): boolean {
  return PHOTO_EXTENSIONS.includes(extensionOf(path));
}

export function isRawName(path: string): boolean {
  return RAW_EXTENSIONS.includes(extensionOf(path));
}

export function isVideoName(path: string): boolean {
  return VIDEO_EXTENSIONS.includes(extensionOf(path));
}

/** Whether a file of this name can be catalogued: a photo or a video. */
export function isMediaName(path: string): boolean {
  return isPhotoName(path) || isVideoName(path);
}
