// A sidecar of ours holds masks and spots twice: exactly, in `lighthand:Settings`, and as far as may be in Adobe's lists.
import type { XmpPacket } from "../../../metadata/xmp/packet.ts";
import { type Mask, MAX_MASKS, MAX_SPOTS, type Spot } from "../../masks.ts";
import type { OrientedPhoto } from "../crop.ts";
import { readLocalEdits, sameEdit, writeMasks, writeSpots, type WrittenLists } from "./local_edits.ts";
import type { AdobeTable } from "./table.ts";

export const LOCAL_KEYS = ["masks", "spots"] as const;
type LocalKey = (typeof LOCAL_KEYS)[number];
export type LocalEdit = Mask | Spot;

const SHARED = { masks: "lighthand:SharedMasks", spots: "lighthand:SharedSpots" } as const;

function toAdobeLists(
  key: LocalKey,
  items: LocalEdit[],
  present: AdobeTable,
  photo: OrientedPhoto,
): WrittenLists {
  return key === "masks" ? writeMasks(items as Mask[], present, photo) : writeSpots(items as Spot[], present, photo);
}

/** `items` followed by `more`, which get new ids where theirs are taken, up to the number that a photo can have. */
export function withMore<Item extends LocalEdit>(key: LocalKey, items: Item[], more: Item[]): Item[] {
  const taken = new Set(items.map(({ id }) => id));
  let lastId = Math.max(0, ...taken, ...more.map(({ id }) => id));
  const all = [...items, ...more.map((item) => taken.has(item.id) ? { ...item, id: ++lastId } : item)];
  return all.slice(0, key === "masks" ? MAX_MASKS : MAX_SPOTS);
}

/** The ids of our items that were put in Adobe's lists too. */
function sharedIds(packet: XmpPacket, key: LocalKey): number[] {
  return (packet.text(SHARED[key]) ?? "").split(" ").map(Number);
}

/**
 * What a sidecar's masks or spots are now. One of ours stands while Adobe's lists hold what we wrote for it. Otherwise
 * Lightroom has changed or deleted it, and those lists are right.
 */
export function reconcile(
  packet: XmpPacket,
  key: LocalKey,
  ours: LocalEdit[],
  adobes: LocalEdit[],
  photo: OrientedPhoto,
): LocalEdit[] {
  const shared = sharedIds(packet, key);
  let unclaimed = adobes;
  const claim = (forms: LocalEdit[]): boolean => {
    const found = forms.map((form) => unclaimed.find((it) => sameEdit(it, form)));
    if (found.length === 0 || found.includes(undefined)) return false;
    unclaimed = unclaimed.filter((it) => !found.includes(it));
    return true;
  };
  const standing = ours.filter((item) => {
    if (!shared.includes(item.id) || claim([item])) return true;
    const readBack = readLocalEdits(toAdobeLists(key, [item], {}, photo).lists, photo)[key];
    return readBack.length === 0 || claim(readBack);
  });
  return withMore(key, standing, unclaimed);
}

export function writeAdobeLists(packet: XmpPacket, key: LocalKey, items: LocalEdit[], photo: OrientedPhoto): void {
  const { lists, written } = toAdobeLists(key, items, packet.all("crs"), photo);
  for (const [name, tables] of Object.entries(lists)) {
    if (tables.length === 0) packet.remove(`crs:${name}`);
    else packet.setStructures(`crs:${name}`, tables);
  }
  if (written.length === 0) packet.remove(SHARED[key]);
  else packet.set(SHARED[key], written.join(" "));
}

/** Names what Lightroom will not show of our items. */
export function unsharedEdits(packet: XmpPacket, key: LocalKey, ours: LocalEdit[], photo: OrientedPhoto): string[] {
  const { left, written } = toAdobeLists(key, ours, packet.all("crs"), photo);
  const shared = sharedIds(packet, key);
  return written.every((id) => shared.includes(id)) ? left : [key];
}
