/**
 * A photo's masks and spots among Adobe's settings, as plain objects: from XMP, a preset, a catalog or Lightroom's SDK.
 * `photo` is the photo as shown, with the user's own turns in its size and orientation.
 */
import { isDeepStrictEqual } from "node:util";
import { type Mask, MAX_MASKS, MAX_SPOTS, type Spot } from "../../masks.ts";
import type { OrientedPhoto } from "../crop.ts";
import {
  adjustmentFields,
  correctionFromMask,
  isActive,
  maskFromCorrection,
  unrenderedAdjustments,
} from "./corrections.ts";
import { areaFromInfo, areasFromSpot, spotFromArea } from "./retouch_areas.ts";
import { type AdobeTable, NoEquivalent, tablesIn } from "./table.ts";

const MASK_LIST = "MaskGroupBasedCorrections";
/** Where Adobe kept masks before 2021. */
const OLD_MASK_LISTS = ["GradientBasedCorrections", "CircularGradientBasedCorrections", "PaintBasedCorrections"];

/** Adobe's names for the lists that are read here. */
export const LOCAL_EDIT_LISTS = [MASK_LIST, ...OLD_MASK_LISTS, "RetouchAreas", "RetouchInfo"];

/** One entry of one of Adobe's lists, with what it is to us or why it is nothing. A hidden mask has neither. */
interface ListEntry<Item> {
  list: string;
  table: AdobeTable;
  item?: Item;
  fault?: string;
}

/** The lists to replace, and the ids of the items that are in them. `left` names what has no form there. */
export interface WrittenLists {
  lists: Record<string, AdobeTable[]>;
  written: number[];
  left: string[];
}

function attempt<Item>(convert: () => Item): { item?: Item; fault?: string } {
  try {
    return { item: convert() };
  } catch (error) {
    if (error instanceof NoEquivalent) return { fault: error.message };
    throw error;
  }
}

/** Each mask's id is its place in Adobe's lists, from 1. */
function maskEntries(values: AdobeTable, photo: OrientedPhoto): ListEntry<Mask>[] {
  // A file that has both forms has the same masks in each.
  const lists = tablesIn(values[MASK_LIST]).length > 0 ? [MASK_LIST] : OLD_MASK_LISTS;
  return lists.flatMap((list) => tablesIn(values[list]).map((table) => ({ list, table }))).map((entry, index) => {
    if (!isActive(entry.table)) return entry;
    if (index >= MAX_MASKS) return { ...entry, fault: `more than ${MAX_MASKS} masks` };
    return { ...entry, ...attempt(() => maskFromCorrection(entry.table, index + 1, photo)) };
  });
}

function spotEntries(values: AdobeTable, photo: OrientedPhoto): ListEntry<Spot>[] {
  const areas = tablesIn(values.RetouchAreas);
  const tables = areas.length === 0 && Array.isArray(values.RetouchInfo) ? values.RetouchInfo.map(areaFromInfo) : areas;
  return tables.map((table, index) => ({
    list: "RetouchAreas",
    table,
    ...index < MAX_SPOTS
      ? attempt(() => spotFromArea(table, index + 1, photo))
      : { fault: `more than ${MAX_SPOTS} spots` },
  }));
}

/** The masks and spots that we can render, and names for the rest. */
export function readLocalEdits(
  values: AdobeTable,
  photo: OrientedPhoto,
): { masks: Mask[]; spots: Spot[]; unsupported: string[] } {
  const masks = maskEntries(values, photo);
  const spots = spotEntries(values, photo);
  const unsupported = [
    ...[...masks, ...spots].flatMap(({ list, fault }) => fault ? `${list} (${fault})` : []),
    ...masks.flatMap(({ item, table }) => item ? unrenderedAdjustments(table) : []),
  ];
  return {
    masks: masks.flatMap(({ item }) => item ?? []),
    spots: spots.flatMap(({ item }) => item ?? []),
    unsupported: [...new Set(unsupported)],
  };
}

/** Whether two masks, or two spots, are the same but for their ids. */
export function sameEdit(a: Mask | Spot, b: Mask | Spot): boolean {
  return isDeepStrictEqual({ ...a, id: 0 }, { ...b, id: 0 });
}

/** Removes the first entry whose item passes the test, and returns it. */
function takeEntry<Item>(entries: ListEntry<Item>[], test: (item: Item) => boolean): ListEntry<Item> | undefined {
  const index = entries.findIndex(({ item }) => item && test(item));
  return index < 0 ? undefined : entries.splice(index, 1)[0];
}

/**
 * Adobe's lists with these masks in place of those that we can read in `present`. What we cannot read stays, and a mask
 * with the same shapes keeps the rest of its entry: Adobe's found pixels, and sliders that we lack.
 */
export function writeMasks(masks: Mask[], present: AdobeTable, photo: OrientedPhoto): WrittenLists {
  const entries = maskEntries(present, photo);
  const corrections: AdobeTable[] = [];
  const written: number[] = [];
  const left: string[] = [];
  for (const mask of masks) {
    const fresh = attempt(() => correctionFromMask(mask, photo));
    const old = takeEntry(entries, ({ shapes }) => !mask.invert && isDeepStrictEqual(shapes, mask.shapes));
    if (mask.adjust.blur) left.push(`the blur of mask ${mask.id}`);
    if (old?.list === MASK_LIST) {
      corrections.push(sameEdit(old.item!, mask) ? old.table : { ...old.table, ...adjustmentFields(mask) });
    } else if (fresh.item) {
      const { CorrectionRangeMask: _range, ...oldFields } = old?.table ?? {};
      corrections.push({ ...oldFields, ...fresh.item });
    } else {
      left.push(`mask ${mask.id} (${fresh.fault})`);
      continue;
    }
    written.push(mask.id);
  }
  const unread = (list: string): AdobeTable[] =>
    entries.filter((entry) => entry.list === list && !entry.item).map(({ table }) => table);
  const oldLists = OLD_MASK_LISTS.filter((list) => list in present).map((list) => [list, unread(list)]);
  return {
    lists: { ...Object.fromEntries(oldLists), [MASK_LIST]: [...unread(MASK_LIST), ...corrections] },
    written,
    left,
  };
}

/** As `writeMasks`. `RetouchInfo` repeats the round spots for old programs, and would bring removed ones back. */
export function writeSpots(spots: Spot[], present: AdobeTable, photo: OrientedPhoto): WrittenLists {
  const entries = spotEntries(present, photo);
  const areas = entries.filter(({ item }) => !item).map(({ table }) => table);
  const written: number[] = [];
  const left: string[] = [];
  for (const spot of spots) {
    const old = "RetouchAreas" in present ? takeEntry(entries, (item) => sameEdit(item, spot)) : undefined;
    const { item: tables, fault } = attempt(() => old ? [old.table] : areasFromSpot(spot, photo));
    areas.push(...tables ?? []);
    if (tables) written.push(spot.id);
    else left.push(`spot ${spot.id} (${fault})`);
  }
  return { lists: { RetouchAreas: areas, RetouchInfo: [] }, written, left };
}
