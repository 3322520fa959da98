import { basename } from "node:path";
import type { PhotoDetails } from "../catalog/photo.ts";
import { sourceShotKey } from "../files/shot_names.ts";
import type { Measures } from "./measures.ts";

/** What the camera recorded about a photo, as far as culling cares. */
export interface Capture {
  id: number;
  /** Its `sourceShotKey`. A raw, its JPEG, their virtual copies and a retouched file share it. */
  shot: string;
  path: string;
  fileType?: string;
  pixels: number;
  /** Whether the user has rated, picked, edited or described it. */
  hasWork: boolean;
  /** In seconds. */
  time?: number;
  subSecond?: number;
  camera?: string;
  /** In stops: the exposure compensation, and the light let in by shutter, aperture and ISO. */
  bias?: number;
  exposure?: number;
  shutterSpeed?: number;
}

export type Frame = Capture & { measures: Measures };

export function captureOf(photo: PhotoDetails): Capture {
  const { id, path, fileType, captured, subSecond, camera, exposureBias, shutterSpeed, aperture, iso } = photo;
  return {
    id,
    shot: sourceShotKey(path),
    path,
    fileType,
    pixels: photo.width * photo.height,
    hasWork: photo.rating > 0 || photo.flag === "pick" || photo.edited || photo.keywords.length > 0,
    // A day or a year alone says nothing about which photos were taken together.
    time: captured?.includes("T") ? Date.parse(`${captured}Z`) / 1000 : undefined,
    subSecond,
    camera,
    bias: exposureBias,
    exposure: shutterSpeed ? Math.log2(shutterSpeed * (iso || 100) / (aperture || 1) ** 2) : undefined,
    shutterSpeed,
  };
}

/** Makes one shot of a raw and its JPEG that are kept in different folders, as from a camera with two cards. */
export function pairedAcrossFolders(captures: Capture[]): Capture[] {
  const namesakes = Map.groupBy(
    captures,
    ({ id, time, shot }) => time === undefined ? id : `${time} ${basename(shot)}`,
  );
  return [...namesakes.values()].flatMap((same) => {
    const [{ shot, fileType }] = same;
    return same.some((it) => it.fileType !== fileType) ? same.map((it) => ({ ...it, shot })) : same;
  });
}

/** The seconds between two frames, less what a long exposure took. Undefined unless both are dated. */
export function secondsBetween(a: Capture, b: Capture): number | undefined {
  if (a.time === undefined || b.time === undefined) return undefined;
  return Math.abs(a.time - b.time) - Math.max(a.shutterSpeed ?? 0, b.shutterSpeed ?? 0);
}

/** A level from 0 to 1, in stops from pure white. */
export function inStops(level: number): number {
  return 2.2 * Math.log2(Math.max(level, 0.005));
}

export function stopsOf({ measures }: Frame): number {
  return inStops(measures.brightness);
}
