import { basename, extname } from "node:path";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Measures } from "./measures.ts";

/** What Lightroom adds to the name of a file that it makes from a photo, as in `IMG_1-Enhanced-NR-Edit-2.tif`. */
const MADE_FROM = /(-(Edit|HDR|Pano|Enhanced(-(NR|SR|RD))*)(-\d{1,2})?)+$/;

/** What the camera recorded about a photo, as far as culling cares. */
export interface Shot {
  id: number;
  /** The file's path without its extension. A raw, its JPEG, their virtual copies and a retouched file share it. */
  stem: string;
  fileType?: string;
  /** In seconds. */
  time?: number;
  subSecond?: number;
  camera?: string;
  /** In stops: the exposure compensation, and the light let in by shutter, aperture and ISO. */
  bias?: number;
  exposure?: number;
  shutterSpeed?: number;
}

export type Frame = Shot & { measures: Measures };

export function shotOf(photo: PhotoDetails): Shot {
  const { id, path, fileType, captured, subSecond, camera, exposureBias, shutterSpeed, aperture, iso } = photo;
  return {
    id,
    stem: path.slice(0, path.length - extname(path).length).replace(MADE_FROM, ""),
    fileType,
    // A day or a year alone says nothing about which photos were taken together.
    time: captured?.includes("T") ? Date.parse(`${captured}Z`) / 1000 : undefined,
    subSecond,
    camera,
    bias: exposureBias,
    exposure: shutterSpeed ? Math.log2(shutterSpeed * (iso || 100) / (aperture || 1) ** 2) : undefined,
    shutterSpeed,
  };
}

/** Gives one stem to a raw and its JPEG that are kept in different folders, as from a camera with two cards. */
export function pairedAcrossFolders(shots: Shot[]): Shot[] {
  const namesakes = Map.groupBy(shots, ({ id, time, stem }) => time === undefined ? id : `${time} ${basename(stem)}`);
  return [...namesakes.values()].flatMap((same) => {
    const [{ stem, fileType }] = same;
    return same.some((it) => it.fileType !== fileType) ? same.map((it) => ({ ...it, stem })) : same;
  });
}

/** The seconds between two frames, less what a long exposure took. Undefined unless both are dated. */
export function pause(a: Shot, b: Shot): number | undefined {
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
