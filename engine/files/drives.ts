/**
 * A drive that is not mounted can leave an empty folder behind, or none. Files written there land on the system's own
 * disk, and vanish from sight when the drive is back.
 */
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Catalog } from "../catalog/catalog.ts";
import { NEWEST_FIRST } from "../catalog/filter.ts";
import { isMediaName } from "../image/file_names.ts";
import { realLocation } from "./disk.ts";

/** The nearest folder that exists, from `path` upwards. */
export function nearestFolder(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestFolder(dirname(path));
}

/** Whether it holds neither folders nor photos. A mount point often has a stray file or two. */
function isBareFolder(path: string): boolean {
  if (!statSync(path).isDirectory()) return false;
  const entries = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
  return entries.every((entry) => entry.isFile() && !isMediaName(entry.name));
}

/** Refuses a path that lies where the system mounts drives, if none is mounted there. */
export function requireMounted(path: string, mountFolders: string[] = usualMountFolders()): void {
  const real = realLocation(path);
  const holder = mountFolders.find((folder) => real.startsWith(folder + sep));
  if (!holder) return;
  const mountPoint = join(holder, relative(holder, real).split(sep)[0]);
  if (isMounted(holder) || isMounted(mountPoint) || (existsSync(mountPoint) && !isBareFolder(mountPoint))) return;
  throw new Error(
    `No drive is mounted at ${mountPoint}. Connect it and ask again. If that is meant to be an ordinary folder, ` +
      "make a folder inside it and name that.",
  );
}

/** Refuses a place where files would not last: on a drive that is not mounted, or in a throwaway library. */
export function requireLastingPlace({ files }: Catalog, path: string): void {
  requireMounted(path);
  if (!files?.throwaway || !(realLocation(path) + sep).startsWith(files.folder + sep)) return;
  throw new Error(
    "This library is a throwaway, and its folder is deleted when Lighthand ends. Give a destination or path outside " +
      "it, or start with --library DIR.",
  );
}

/** The same for originals, whose drive is also judged by the photos that the catalog has on it. */
export async function requireDestination(catalog: Catalog, destination: string): Promise<void> {
  requireLastingPlace(catalog, destination);
  const folder = absentPart(realLocation(destination));
  const ids = folder ? await catalog.find({ folder }, NEWEST_FIRST) : [];
  if (ids.length === 0) return;
  throw new Error(
    `The catalog's photos in ${folder} are missing (${ids.length}), so its drive seems not to be connected. Nothing ` +
      "was imported. Connect it and ask again; if they were moved or deleted, relink or remove them first.",
  );
}

/** The highest folder on the way to the destination that is missing or bare, if there is one. */
function absentPart(destination: string): string | undefined {
  const nearest = nearestFolder(destination);
  if (isBareFolder(nearest)) return nearest;
  return nearest === destination ? undefined : join(nearest, relative(nearest, destination).split(sep)[0]);
}

function isMounted(folder: string): boolean {
  return existsSync(folder) && statSync(folder).dev !== statSync(dirname(folder)).dev;
}

function usualMountFolders(): string[] {
  const user = Deno.env.get("USER");
  return ["/Volumes", `/run/media/${user}`, `/media/${user}`, "/media", "/mnt"];
}
