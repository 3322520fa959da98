// The camera profile. Lightroom stores one as a base profile's name and, for most of Adobe's, a `Look` table that
// only Lightroom can make. So each one that is read is remembered, and can then be given to other photos by name.
import type { DevelopState } from "../../engine/catalog/photo.ts";
import type { LightroomRecords } from "../records.ts";

type Profile = { CameraProfile?: unknown; Look?: unknown };

/** These are whole profiles with no `Look`. */
const PLAIN_PROFILE = /^(Adobe Standard|Camera .+)$/;
const FOR_RAWS_ONLY = /^(Adobe (Standard|Color|Landscape|Neutral|Portrait|Vivid|Monochrome)$|Camera |Adaptive )/;

/** The profile's name as Lightroom shows it. A photo that is not raw has none unless it has a look. */
export function readProfile(records: LightroomRecords, id: number, values: Profile, raw: boolean): string | undefined {
  const { Name: look, Amount: amount = 1 } = (values.Look ?? {}) as { Name?: unknown; Amount?: number };
  if (typeof look !== "string") {
    if (!raw || typeof values.CameraProfile !== "string") return undefined;
    // The user's own profiles can have any name.
    records.note(true, "plainProfile", values.CameraProfile);
    return values.CameraProfile;
  }
  const name = amount === 1 ? look : `${look} (${Math.round(amount * 100)}%)`;
  records.note(values.Look, "look", name);
  records.note(values.CameraProfile ?? null, "profileUnderLook", id, name);
  return name;
}

/** Adobe's values for a profile, or why the photo cannot have it. */
export function profileValues(
  records: LightroomRecords,
  { id, raw }: DevelopState,
  name: string | null,
): Profile | string {
  if (name === null) return raw ? "A raw always has a profile. Name one, or use develop.reset." : { Look: [] };
  if (!raw && FOR_RAWS_ONLY.test(name)) return `The profile "${name}" is for raws.`;
  const look = records.recall("look", name);
  if (look) {
    const base = records.recall<string>("profileUnderLook", id, name) ?? "Adobe Standard";
    return { Look: look, ...(raw && { CameraProfile: base }) };
  }
  if (PLAIN_PROFILE.test(name) || records.recall("plainProfile", name)) return { CameraProfile: name, Look: [] };
  return `Lighthand has not seen the profile "${name}". "Adobe Standard" and "Camera ..." are set by name. For any ` +
    "other, use develop.copy from a photo that has it.";
}
