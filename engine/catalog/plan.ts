import type { Assignment } from "./cell.ts";
import type { PhotoFields } from "./photo.ts";

/** A photo that was left out, and why. */
export interface Skipped {
  id: number;
  reason: string;
}

/** What a command already knows will not go as asked. */
export interface Remarks {
  skipped?: Skipped[];
  warnings?: string[];
}

/** What a command wants to write. */
export interface Plan extends Remarks {
  assignments: Assignment[];
}

/** Gives a photo these values. Those that are undefined stay as they are. */
export function assignFields(photo: number, fields: Partial<PhotoFields>): Assignment[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => ({ cell: { kind: "field", photo, field: field as keyof PhotoFields }, value }));
}
