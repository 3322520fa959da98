// Lightroom's masks as ours, and back. The mapping itself is XMP's, in engine/develop/adobe/local/.
import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Value } from "../../engine/catalog/cell.ts";
import { nearlyEqual } from "../../engine/catalog/editor.ts";
import type { OrientedPhoto } from "../../engine/develop/adobe/crop.ts";
import {
  adjustmentFields,
  correctionFromMask,
  isActive,
  maskFromCorrection,
} from "../../engine/develop/adobe/local/corrections.ts";
import { type AdobeTable, NoEquivalent, tablesIn } from "../../engine/develop/adobe/local/table.ts";
import { orientShape } from "../../engine/develop/mask_geometry.ts";
import type { Mask } from "../../engine/develop/masks.ts";
import { planRotation } from "../../engine/develop/reframing.ts";
import { inverseOrientation } from "../../engine/image/orientation.ts";
import type { MaskList } from "../link/protocol.ts";
import { canonicalJson, type LightroomRecords } from "../records.ts";

export const MASK_LIST = "MaskGroupBasedCorrections";

/** The format is undocumented and changes, so it is written only where other plug-ins have been seen to write it. */
const WRITABLE_VERSIONS = ["15.3", "15.6", "16.0"];
const SEVERAL_SAMPLES = "a colour range of several samples";
const PLACEHOLDER_SHAPE = { What: "Mask/Gradient", ZeroX: 0, ZeroY: 0, FullX: 1, FullY: 1 };
const ANY_PHOTO = { width: 1, height: 1, orientation: 1 };

export interface LightroomMask extends Mask {
  /** What keeps its shapes from being listed. Its name and adjustments can still be changed. */
  readOnly?: string;
  hidden?: true;
  /** Lightroom's models found nothing of what it asks for. */
  notFound?: true;
}

interface Entry {
  table: AdobeTable;
  mask: LightroomMask;
}

/** One photo's masks, as Lightroom has them now. `photo` is the photo as shown. */
export class PhotoMasks {
  readonly #entries: Entry[];

  constructor(readonly records: LightroomRecords, readonly id: number, list: unknown, readonly photo: OrientedPhoto) {
    const tables = tablesIn(list);
    const ids = this.#idsFor(tables);
    this.#entries = tables.map((table, index) => ({ table, mask: this.#asWritten(table, ids[index]) }));
    // Undo gives back Lightroom's own table, with all in it that our form lacks.
    for (const { table, mask } of this.#entries) records.note(table, "maskTable", id, digestOf(mask));
  }

  get masks(): LightroomMask[] {
    return this.#entries.map(({ mask }) => mask);
  }

  /** The edit that leaves the photo with these masks. Those that stay the same never leave Lightroom. */
  editFor(wanted: LightroomMask[]): MaskList {
    const ids = this.records.recall<Record<string, number>>("maskIds", this.id) ?? {};
    const list = wanted.map((mask) => {
      const place = this.#entries.findIndex((entry) => entry.mask.id === mask.id);
      const old = this.#entries[place];
      if (old && isDeepStrictEqual(old.mask, mask)) return place + 1;
      const table = this.records.recall<AdobeTable>("maskTable", this.id, digestOf(mask)) ?? this.#tableFor(mask, old);
      ids[keyOf(table, place)] = mask.id;
      // The old form is kept too, since the write may fail.
      const toStored = inverseOrientation(this.photo.orientation);
      const forms = [mask, ...old ? [old.mask] : []].map((form) => orientMask(form, toStored));
      this.records.note(forms, "maskAsWritten", this.id, mask.id);
      return table;
    });
    this.records.note(ids, "maskIds", this.id);
    return { presentIds: this.#entries.map(({ table }) => `${table.CorrectionID ?? ""}`), list };
  }

  /** A mask keeps its number while others come and go. */
  #idsFor(tables: AdobeTable[]): number[] {
    if (tables.length === 0) return [];
    const known = this.records.recall<Record<string, number>>("maskIds", this.id) ?? {};
    const keys = tables.map(keyOf);
    let highest = Math.max(0, ...keys.map((key) => known[key] ?? 0));
    const ids: number[] = [];
    for (const key of keys) {
      if (!known[key] || ids.includes(known[key])) known[key] = ++highest;
      ids.push(known[key]);
    }
    this.records.note(known, "maskIds", this.id);
    return ids;
  }

  /** The mapping is not exact, so a mask reads as it was given to us for as long as Lightroom's table agrees. */
  #asWritten(table: AdobeTable, id: number): LightroomMask {
    const read = describe(table, id, this.photo);
    const essence = ({ name, shapes, adjust }: Mask): unknown[] => [name, shapes, adjust];
    for (const noted of this.records.recall<LightroomMask[]>("maskAsWritten", this.id, id) ?? []) {
      if (noted.readOnly !== read.readOnly) continue;
      const { notFound: _notFound, hidden: _hidden, ...written } = orientMask(noted, this.photo.orientation);
      const expected = describe(this.#tableFor(written, { table, mask: read }), id, this.photo);
      if (nearlyEqual(essence(expected), essence(read))) return { ...written, ...statusOf(table) };
    }
    return read;
  }

  #tableFor(mask: LightroomMask, old?: Entry): AdobeTable {
    const outline = ({ shapes, invert = false }: Mask): unknown[] => [shapes, invert];
    if (old && isDeepStrictEqual(outline(old.mask), outline(mask))) return { ...old.table, ...adjustmentFields(mask) };
    // Another photo's mask that we cannot describe, as develop.copy brings one.
    if (mask.readOnly) throw new NoEquivalent(mask.readOnly);
    const fresh = correctionFromMask(mask, this.photo);
    const components = tablesIn(fresh.CorrectionMasks).map((component) => ({ MaskID: newId(), ...component }));
    return { CorrectionID: newId(), ...old?.table, ...fresh, CorrectionMasks: components };
  }
}

const newId = (): string => crypto.randomUUID().toUpperCase();
const digestOf = (mask: Mask): string => hash("sha1", canonicalJson(mask));
const keyOf = (table: AdobeTable, place: number): string => `${table.CorrectionID ?? table.CorrectionSyncID ?? place}`;

function orientMask(mask: LightroomMask, orientation: number): LightroomMask {
  return { ...mask, shapes: mask.shapes.map((shape) => orientShape(shape, orientation)) };
}

function statusOf(table: AdobeTable): Pick<LightroomMask, "hidden" | "notFound"> {
  const notFound = tablesIn(table.CorrectionMasks).some(({ ErrorReason }) => Number(ErrorReason));
  return { ...(!isActive(table) && { hidden: true }), ...(notFound && { notFound: true }) };
}

function hasSeveralSamples(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  const samples = (value as AdobeTable).PointModels;
  return (Array.isArray(samples) && samples.length > 1) || Object.values(value).some(hasSeveralSamples);
}

function describe(table: AdobeTable, id: number, photo: OrientedPhoto): LightroomMask {
  try {
    if (hasSeveralSamples(table)) throw new NoEquivalent(SEVERAL_SAMPLES);
    return { ...maskFromCorrection(table, id, photo), ...statusOf(table) };
  } catch (error) {
    if (!(error instanceof NoEquivalent)) throw error;
    const withoutShapes = { ...table, CorrectionMasks: [PLACEHOLDER_SHAPE], CorrectionRangeMask: undefined };
    return { ...maskFromCorrection(withoutShapes, id, photo), shapes: [], readOnly: error.message, ...statusOf(table) };
  }
}

function whyNoAdobeForm(mask: LightroomMask, before: LightroomMask[]): string | undefined {
  if (mask.adjust.blur) return "Lightroom's masks have no blur.";
  const old = before.find(({ id }) => id === mask.id);
  if (mask.readOnly) {
    const reshaped = mask.shapes.length > 0 || mask.invert;
    return reshaped ? `Mask ${mask.id} holds ${mask.readOnly}, so only its name and adjust can change.` : undefined;
  }
  try {
    if (!isDeepStrictEqual(old?.shapes, mask.shapes)) correctionFromMask(mask, ANY_PHOTO);
  } catch (error) {
    if (!(error instanceof NoEquivalent)) throw error;
    return `Lighthand cannot safely make a mask of ${error.message} in Lightroom. ` +
      "Use sky, subject, background, person, linear, radial, brush or luminance.";
  }
}

/** Whether these are the same masks on a photo that has been turned. Lightroom turns them with it. */
export function areOnlyTurned(before: Value, after: Value): boolean {
  const turned = (degrees: number): Value => planRotation({ masks: before as Mask[] }, degrees).masks;
  return Array.isArray(before) && [90, 180, 270].some((degrees) => nearlyEqual(turned(degrees), after));
}

/** Why a photo's masks cannot go from `before` to `after` in this version of Lightroom. */
export function whyMasksUnwritable(before: Value, after: Value, version: string): string | undefined {
  const lists = [before ?? [], after ?? []];
  // Version 0.2 journalled only a count of the masks.
  if (!lists.every(Array.isArray)) return "The masks were not recorded. The snapshot saved before has them.";
  const [old, wanted] = lists as LightroomMask[][];
  if (!WRITABLE_VERSIONS.includes(version.split(".").slice(0, 2).join("."))) {
    return `Masks are written only in Lightroom Classic ${WRITABLE_VERSIONS.join(", ")}, where that has been seen ` +
      `to work, and this is ${version}. The snapshot saved before each change has them as they were.`;
  }
  const dangerous = [...old, ...wanted].find(({ readOnly }) => readOnly === SEVERAL_SAMPLES);
  if (dangerous) {
    return `Mask ${dangerous.id} holds ${SEVERAL_SAMPLES}. Writing a list with one has made a catalog crash at ` +
      "every start, so this photo's masks are left alone. Work on them in Lightroom.";
  }
  return wanted.map((mask) => whyNoAdobeForm(mask, old)).find(Boolean);
}
