// What the commands for masks and for spots share.
import { z } from "zod";
import { type Mask, MAX_MASKS, MAX_SPOTS, type Spot } from "../develop/masks.ts";
import type { Settings, SettingsPatch } from "../develop/settings.ts";

export const POSITIONS =
  "Positions are 0 to 1 in the upright, uncropped photo. In a library, render_preview shows that with settings " +
  '{"crop":null,"geometry":null}.';
export const itemId = z.int().min(1);

const LIMITS = { masks: MAX_MASKS, spots: MAX_SPOTS };

type Lists = { masks: Mask; spots: Spot };

/** The patch that changes a photo's list of masks or of spots. */
export function editList<Key extends keyof Lists>(
  settings: Settings,
  key: Key,
  edit: (items: Lists[Key][]) => Lists[Key][],
): SettingsPatch {
  const items = edit((settings[key] ?? []) as Lists[Key][]);
  if (items.length > LIMITS[key]) throw new Error(`A photo can have ${LIMITS[key]} ${key}. Remove one first.`);
  return { [key]: items as Mask[] };
}

export const nextId = (items: { id: number }[]): number => Math.max(0, ...items.map(({ id }) => id)) + 1;

export function indexOf(items: { id: number }[], wanted: number, noun: string): number {
  const index = items.findIndex(({ id }) => id === wanted);
  if (index >= 0) return index;
  throw new Error(`This photo has no ${noun} ${wanted}. It has: ${items.map(({ id }) => id).join(", ") || "none"}.`);
}
