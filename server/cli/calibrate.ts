import { readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { cameraName, type CameraProfile, profilePath } from "../../engine/develop/camera_profile.ts";
import { Darkroom } from "../../engine/develop/darkroom.ts";
import { meanError, neutralProfile, type Pair, refineProfile } from "../../engine/auto/calibration.ts";
import { lighthandHome, userPath } from "../../engine/home.ts";
import { RAW_EXTENSIONS } from "../../engine/image/file_names.ts";
import { reasonOf } from "../../engine/files/disk.ts";
import { writeWhole } from "../../engine/files/whole_file.ts";

const SIZE = 96;
const ROUNDS = 4;
/** Every so many photos, one is left out of the fit, to judge it by. */
const HELD_OUT_EVERY = 4;

interface Raw {
  path: string;
  camera: Float32Array;
  /** Which pixels count. A lone photo is split into stripes, to fit on some and be judged on the others. */
  counts(pixel: number): boolean;
}

async function rawsByCamera(darkroom: Darkroom, folder: string): Promise<Map<string, string[]>> {
  let names: string[];
  try {
    names = (readdirSync(folder, { recursive: true }) as string[]).sort();
  } catch (cause) {
    throw new Error(`Cannot read the folder ${folder}: ${reasonOf(cause)}`, { cause });
  }
  const cameras = new Map<string, string[]>();
  for (const path of names.map((name) => join(folder, name))) {
    if (!RAW_EXTENSIONS.includes(extname(path).slice(1).toLowerCase()) || basename(path).startsWith(".")) continue;
    const info = await darkroom.inspect(path).catch((error) => console.error(error.message));
    const camera = info?.raw && cameraName(info);
    if (camera) cameras.set(camera, [...cameras.get(camera) ?? [], path]);
  }
  return cameras;
}

async function pairUp(darkroom: Darkroom, raws: Raw[], profile: CameraProfile): Promise<Pair> {
  const pair: Pair = { ours: [], theirs: [] };
  for (const { path, camera, counts } of raws) {
    const { pixels } = await darkroom.sample({ path, settings: {} }, { size: SIZE, profile });
    for (const [index, value] of pixels.entries()) {
      if (!counts(Math.floor(index / 3))) continue;
      pair.ours.push(value);
      pair.theirs.push(camera[index]);
    }
  }
  return pair;
}

/** Fits one camera, and stores the profile if it helps. Nothing, if none of its raws has a preview. */
async function fit(darkroom: Darkroom, camera: string, paths: string[]): Promise<object | undefined> {
  const raws: Raw[] = [];
  for (const path of paths) {
    const preview = await darkroom.sample({ path, settings: {} }, { size: SIZE, embedded: true })
      .catch((error) => console.error(error.message));
    if (preview) raws.push({ path, camera: preview.pixels, counts: () => true });
  }
  if (raws.length === 0) return undefined;
  const lone = raws.length === 1;
  const stripes = (parity: number): Raw[] => [{ ...raws[0], counts: (pixel) => (pixel >> 9) % 2 === parity }];
  const [fitting, judging] = lone
    ? [0, 1].map(stripes)
    : [false, true].map((held) => raws.filter((_, i) => (i % HELD_OUT_EVERY === 1) === held));

  let profile = neutralProfile(camera);
  const before = meanError(await pairUp(darkroom, judging, profile));
  for (let round = 0; round < ROUNDS; round++) {
    profile = refineProfile(profile, await pairUp(darkroom, fitting, profile));
  }
  const after = meanError(await pairUp(darkroom, judging, profile));
  const path = after < before ? profilePath(lighthandHome(), camera) : undefined;
  if (path) await writeWhole(path, new TextEncoder().encode(`${JSON.stringify(profile)}\n`), { replace: true });
  return {
    camera,
    photos: raws.length,
    heldOut: lone ? 0 : judging.length,
    errorBefore: Number(before.toFixed(2)),
    errorAfter: Number(after.toFixed(2)),
    profile: path,
    ...(lone && { note: "With one photo, the error is from the stripes of it that were left out. Use more photos." }),
    ...(!path && { note: "The fit was no better than the standard rendering, so it was not stored." }),
  };
}

/** Fits a profile for each camera in a folder, and prints a line of JSON for each. Returns the exit status. */
export async function calibrate(folder: string, { max = 24 }: { max?: number } = {}): Promise<number> {
  const darkroom = new Darkroom();
  try {
    let fitted = 0;
    for (const [camera, paths] of await rawsByCamera(darkroom, userPath(folder))) {
      // Spread over the whole folder, since neighbours share their light.
      const count = Math.min(max, paths.length);
      const chosen = Array.from({ length: count }, (_, index) => paths[Math.floor(index * paths.length / count)]);
      const report = await fit(darkroom, camera, chosen);
      if (!report) continue;
      console.log(JSON.stringify(report));
      fitted++;
    }
    if (fitted === 0) throw new Error(`${folder} has no raws with embedded previews to calibrate from.`);
    return 0;
  } finally {
    darkroom.close();
  }
}
