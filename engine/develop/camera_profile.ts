import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { FileInfo } from "../image/file_info.ts";
import { fileVersion, readJsonFile } from "../text/json_file.ts";

const profileSchema = z.object({
  version: fileVersion,
  camera: z.string(),
  matrix: z.array(z.number()).length(9),
  curve: z.array(z.number().min(0).max(1)).min(2),
});

/** What makes one camera model's raws look like its own JPEGs: a matrix on working colour, and even samples of a tone curve. */
export type CameraProfile = z.infer<typeof profileSchema>;

/** A camera's make and model as one name; nothing if the file does not say. */
export function cameraName({ make = "", camera }: FileInfo): string | undefined {
  const brand = make.split(" ")[0];
  return camera && (camera.toLowerCase().startsWith(brand.toLowerCase()) ? camera : `${brand} ${camera}`);
}

export const PROFILE_FOLDER = "camera-profiles";

/** When a profile was last stored or removed; 0 if there has been none. */
export function lastCalibration(home: string): number {
  const folder = join(home, PROFILE_FOLDER);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  // The folder's own time tells when a profile was taken away.
  return Math.max(
    0,
    ...[...names, "."].map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0),
  );
}

export function profilePath(home: string, camera: string): string {
  return join(home, PROFILE_FOLDER, `${camera.toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(0, 100)}.json`);
}

/** The profile that `lighthand calibrate` has stored for this photo's camera, if any. */
export function readCameraProfile(home: string, info: FileInfo): CameraProfile | undefined {
  const camera = cameraName(info);
  if (!camera) return undefined;
  const path = profilePath(home, camera);
  try {
    return readJsonFile(path, profileSchema);
  } catch (cause) {
    if (cause instanceof Deno.errors.NotFound) return undefined;
    const advice = "Delete it, or run lighthand calibrate again.";
    throw new Error(`The camera profile ${path} cannot be used: ${(cause as Error).message} ${advice}`, { cause });
  }
}
