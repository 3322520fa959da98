/** What Lighthand's home remembers of libraries, so that it does not start an empty one in place of the user's work. */
import { hash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { privateFolder } from "../../engine/home.ts";
import { realLocation } from "../../engine/files/disk.ts";
import { nearestFolder, requireMounted } from "../../engine/files/drives.ts";
import { writeWhole } from "../../engine/files/whole_file.ts";

/** In a library that was given no folder: what its sources were known by, whatever they are called now. */
const SOURCES_FILE = "sources.txt";

export const shortHash = (text: string): string => hash("sha256", text).slice(0, 16);

/** The note of a library named with `--library`. It holds the number of the device that the library was on. */
function noteOf(home: string, folder: string): string {
  return join(home, "known-libraries", shortHash(folder));
}

/** Refuses to make a new library where there are signs that an old one is on a drive that is not connected. */
export function requireLibraryDrive(home: string, folder: string): void {
  if (existsSync(join(folder, "library.db"))) return;
  requireMounted(folder);
  const note = noteOf(home, folder);
  if (!existsSync(note)) return;
  if (wasDeleted(folder, Deno.readTextFileSync(note))) return;
  throw new Error(
    `There was a library in ${folder}, but it is not there now. Connect its drive, or name the folder that it has ` +
      `moved to. To start a new one there, delete ${note}.`,
  );
}

/** A library that was deleted leaves its surroundings as they were: the same device, and no empty mount point. */
function wasDeleted(folder: string, device: string): boolean {
  const real = realLocation(folder);
  const nearest = nearestFolder(real);
  if (device !== `${statSync(nearest).dev}`) return false;
  if (nearest === real) return true;
  return nearest === dirname(real) && readdirSync(nearest).some((name) => !name.startsWith("."));
}

export async function noteLibrary(home: string, folder: string): Promise<void> {
  await keepNote(noteOf(home, folder), `${statSync(folder).dev}`);
}

/** The folder of the library that belongs to these files and folders, or did before they were renamed. */
export function libraryOfSources(home: string, sources: string[], demo: boolean): string {
  const libraries = join(home, "libraries");
  const own = join(libraries, shortHash(JSON.stringify([demo, ...sources.toSorted()])));
  const identity = identityOf(sources, demo);
  if (existsSync(own) || !identity || !existsSync(libraries)) return own;
  const notes = readdirSync(libraries).map((name) => join(libraries, name, SOURCES_FILE));
  const earlier = notes.find((note) => existsSync(note) && Deno.readTextFileSync(note) === identity);
  return earlier ? dirname(earlier) : own;
}

export async function noteSources(library: string, sources: string[], demo: boolean): Promise<void> {
  const identity = identityOf(sources, demo);
  if (identity) await keepNote(join(library, SOURCES_FILE), identity);
}

/** Stays the same through a rename. The time of creation keeps a reused inode number from passing for the old one. */
function identityOf(sources: string[], demo: boolean): string | undefined {
  if (!sources.every((path) => existsSync(path))) return undefined;
  const stats = sources.map((path) => Deno.statSync(path));
  if (stats.some(({ ino, birthtime }) => !ino || !Number(birthtime))) return undefined;
  return JSON.stringify([demo, ...stats.map(({ ino, birthtime }) => `${ino} ${Number(birthtime)}`).sort()]);
}

async function keepNote(path: string, text: string): Promise<void> {
  try {
    if (existsSync(path) && Deno.readTextFileSync(path) === text) return;
    privateFolder(dirname(path));
    await writeWhole(path, new TextEncoder().encode(text), { replace: true });
  } catch {
    // A library must open even if the home folder is read-only or full.
  }
}
