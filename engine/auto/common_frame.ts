import { effectiveCrop, tidyRect } from "../develop/crop.ts";
import type { Picture } from "../develop/picture.ts";
import { FRAMING_GROUPS, groupOf, type Rect, type Settings } from "../develop/settings.ts";
import type { Size } from "../image/orientation.ts";

/** A picture, and the photo that it shows. */
export interface PicturedPhoto {
  picture: Picture;
  photo: Size & { settings: Settings };
}

const WHOLE: Rect = [0, 0, 1, 1];
/** Less of the frame than this says too little about a photo's light. */
const LEAST_SHARE = 0.1;

const isCrop = (key: string): boolean => groupOf(key) === "crop";
const cropOf = ({ photo }: PicturedPhoto): Rect => effectiveCrop(photo, photo.settings);

/** How much of the frame a picture's file holds. A host that renders for itself has already cut the rest away. */
const heldBy = (it: PicturedPhoto): Rect => Object.keys(it.picture.settings).some(isCrop) ? WHOLE : cropOf(it);

function cutTo(part: Rect, it: PicturedPhoto): Picture {
  const held = heldBy(it);
  const rect = part.map((edge, i) => (edge - held[i % 2]) / (held[2 + i % 2] - held[i % 2]));
  const uncropped = Object.entries(it.picture.settings).filter(([key]) => !isCrop(key));
  return { ...it.picture, settings: { ...Object.fromEntries(uncropped), "crop.rect": tidyRect(rect) } };
}

/** Two differently cropped pictures, each showing the part of the frame that both can. */
export function inCommonFrame(a: PicturedPhoto, b: PicturedPhoto): [Picture, Picture] | undefined {
  if (String(cropOf(a)) === String(cropOf(b))) return undefined;
  const part = heldBy(a).map((edge, i) => (i < 2 ? Math.max : Math.min)(edge, heldBy(b)[i])) as Rect;
  if (Math.max(0, part[2] - part[0]) * (part[3] - part[1]) < LEAST_SHARE) return undefined;
  return [cutTo(part, a), cutTo(part, b)];
}

/** The picture as it is framed, without its other edits. */
export function framingOnly(picture: Picture): Picture {
  const framing = Object.entries(picture.settings).filter(([key]) => FRAMING_GROUPS.includes(groupOf(key)));
  return { ...picture, settings: Object.fromEntries(framing) };
}
