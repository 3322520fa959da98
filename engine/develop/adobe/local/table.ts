// Adobe's masks and spots are nested tables. In XMP all their values are text; Lightroom's SDK and catalog have types.
import type { Size } from "../../../image/orientation.ts";

export type AdobeTable = Record<string, unknown>;

/** Thrown for a part that has no form on the other side. Its message is what to call that part. */
export class NoEquivalent extends Error {}

/** The tables in a list. Lua has no empty list, so anything else counts as one. */
export function tablesIn(list: unknown): AdobeTable[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === "object" && item !== null) : [];
}

export function numberIn(table: AdobeTable, name: string, fallback?: number): number {
  const value = Number(table[name] ?? fallback);
  if (Number.isFinite(value)) return value;
  throw new NoEquivalent(`a damaged ${name}`);
}

export function flagIn(table: AdobeTable, name: string, fallback = false): boolean {
  return /^true$/i.test(String(table[name] ?? fallback));
}

/** A photo's sides as shares of its long edge. */
export function sidesOf({ width, height }: Size): [across: number, down: number] {
  const long = Math.max(width, height);
  return [width / long, height / long];
}
