// The user's own .dcp camera profiles.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { FileInfo } from "../image/file_info.ts";
import { openProfileFile } from "../image/raw/dng_profile.ts";
import { cameraName, PROFILE_FOLDER } from "./camera_profile.ts";
import type { RenderRequest } from "./render_request.ts";

/** Many times the largest real profile. */
const MAX_BYTES = 32 << 20;

interface Listed {
  path: string;
  /** Changes when the file does. */
  key: string;
  /** Both are folded, and missing if the file is no profile. */
  camera?: string;
  name?: string;
}

type Choice = Pick<RenderRequest, "colorProfile" | "warnings">;

const listings = new LRUCache<string, Listed>({ max: 5000 });
const choices = new LRUCache<string, Choice>({ max: 8 });

const fold = (name: string): string => name.toLowerCase().replace(/\.dcp$/, "").replace(/[^\p{L}\p{N}]/gu, "");

function list(path: string): Listed {
  const { size = 0, mtimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {};
  const key = JSON.stringify([path, size, mtimeMs]);
  if (listings.has(key)) return listings.get(key)!;
  const listed: Listed = { path, key };
  try {
    const { camera = "", name = "" } = size <= MAX_BYTES ? openProfileFile(readFileSync(path)) : {};
    Object.assign(listed, { camera: fold(camera), name: fold(name) });
  } catch {
    // It gets its warning if it is asked for by name.
  }
  listings.set(key, listed);
  return listed;
}

function load({ path, key }: Listed, fileName: string): Choice {
  if (choices.has(key)) return choices.get(key)!;
  const faults: string[] = [];
  let value;
  try {
    value = statSync(path).size <= MAX_BYTES ? openProfileFile(readFileSync(path)).read(faults) : undefined;
  } catch {
    value = undefined;
  }
  const warnings = value
    ? faults.map((fault) => `in the profile ${fileName}, ${fault}`)
    : [`the profile ${fileName} is damaged or no .dcp file, and was left out`];
  choices.set(key, { colorProfile: value && { key, value }, warnings });
  return choices.get(key)!;
}

/**
 * The .dcp that a raw's `profile` setting means. A name ending in ".dcp" is a file's, or the name inside a profile for
 * this camera. "standard" takes the camera's Adobe Standard, or else its only profile.
 */
export function chooseProfileFile(home: string, info: FileInfo, setting: string): Choice {
  const isNamed = /\.dcp$/i.test(setting);
  if (!isNamed && setting !== "standard") return {};
  const folder = join(home, PROFILE_FOLDER);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /\.dcp$/i.test(name)) : [];
  const exact = names.find((name) => name.toLowerCase() === setting.toLowerCase());
  if (exact) return load(list(join(folder, exact)), exact);

  const camera = fold(cameraName(info) ?? "unknown");
  const own = names.map((file) => ({ ...list(join(folder, file)), file })).filter((it) => it.camera === camera);
  const wanted = fold(isNamed ? setting : "Adobe Standard");
  const found = own.find(({ name }) => name === wanted) ?? (!isNamed && own.length === 1 ? own[0] : undefined);
  if (found) return load(found, found.file);
  return isNamed ? { warnings: [`there is no profile ${setting} in ${folder}, so its own colour was used`] } : {};
}
