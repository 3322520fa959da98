// Correcting capture times.
import { z } from "zod";
import { type CaptureTime, hasTimeOfDay, parseCaptureTime, shiftedTime } from "../metadata/capture_time.ts";
import type { CatalogWith } from "./catalog.ts";
import { requireWritable } from "./editor.ts";
import type { Plan } from "./plan.ts";

const ISO_TIME = /^\d{4}(?:[-:]\d\d(?:[-:]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?)?)?$/;

/** A capture time as a caller types it. `parseCaptureTime` alone would drop the parts that make no sense. */
export const typedTime = z.string().trim().refine((text) => {
  const [isWellFormed, zone] = ISO_TIME.exec(text) ?? [];
  const time = isWellFormed && parseCaptureTime(text);
  if (!time || (zone && !time.utcOffset)) return false;
  return /[T ]/.test(text) ? hasTimeOfDay(time.captured) : time.captured.length === text.length;
}, "a real local time, such as 2026-06-14T15:30:00 or 2026-06-14T15:30:00+02:00, or a day, a month or a year");

export interface Retiming {
  photo: number;
  captured?: string;
  shiftSeconds?: number;
}

/** A photo's virtual copies were taken when it was, so they follow it. */
export async function planRetiming(catalog: CatalogWith<"writer">, all: Retiming[]): Promise<Plan> {
  const asked = all.filter(({ captured, shiftSeconds }) => captured !== undefined || shiftSeconds !== undefined);
  const plan: Required<Plan> = { assignments: [], skipped: [], warnings: [] };
  if (asked.length === 0) return plan;
  if (asked.some(({ captured, shiftSeconds }) => captured !== undefined && shiftSeconds !== undefined)) {
    throw new Error("Give a photo either captured or shiftSeconds, not both.");
  }
  requireWritable(catalog.writer, "captureTime");

  const retimings = new Map(asked.map((retiming) => [retiming.photo, retiming]));
  for (const { id, master } of await catalog.details(await catalog.files?.copiesOf([...retimings.keys()]) ?? [])) {
    if (!retimings.has(id)) retimings.set(id, retimings.get(master!)!);
  }
  const cells = [...retimings.keys()].map((photo) => ({ kind: "captureTime", photo } as const));
  const present = await catalog.writer.read(cells) as (CaptureTime | null)[];
  for (const [index, cell] of cells.entries()) {
    const value = retimed(present[index], retimings.get(cell.photo)!);
    if (typeof value === "string") plan.skipped.push({ id: cell.photo, reason: value });
    else plan.assignments.push({ cell, value });
  }
  return plan;
}

/** The new time, or why there is none. A time that is given without its zone stays in the photo's own. */
function retimed(present: CaptureTime | null, { captured, shiftSeconds }: Retiming): CaptureTime | string {
  if (captured !== undefined) {
    const { inUtc: _, ...time } = parseCaptureTime(captured)!;
    return hasTimeOfDay(time.captured) && present?.utcOffset ? { utcOffset: present.utcOffset, ...time } : time;
  }
  if (!present || !hasTimeOfDay(present.captured)) return "It has no time of day to shift. Give it one with captured.";
  const shifted = shiftedTime(present, shiftSeconds!);
  return parseCaptureTime(shifted.captured) ? shifted : `${shifted.captured} cannot be a capture time.`;
}
