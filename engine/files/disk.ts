import { existsSync, lstatSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fold } from "../catalog/tree_path.ts";
import { digest } from "../image/digest.ts";

/** Whether anything has this name, even a broken link. */
export function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** An absolute path with its links resolved, as far as it exists. */
export function realLocation(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    return dirname(path) === path ? path : join(realLocation(dirname(path)), basename(path));
  }
}

/** An error of the file system in plain words, without the call that met it. */
export function reasonOf(error: unknown): string {
  return String((error as Error)?.message ?? error).replace(/ \(os error \d+\).*/s, ".");
}

/** Makes new, renamed and deleted names survive a power cut. Windows cannot open a folder, and needs no telling. */
export function syncFolder(folder: string): void {
  if (Deno.build.os === "windows") return;
  using handle = Deno.openSync(folder);
  try {
    handle.syncSync();
  } catch (error) {
    // Some network file systems have no such call.
    if (!["EINVAL", "ENOTSUP"].includes((error as { code: string }).code)) throw error;
  }
}

/** Creates a folder and those above it, durably. */
export function makeFolder(folder: string): void {
  if (Deno.build.os === "windows" || isTaken(folder)) return Deno.mkdirSync(folder, { recursive: true });
  makeFolder(dirname(folder));
  Deno.mkdirSync(folder, { recursive: true });
  syncFolder(dirname(folder));
}

export async function sameContent(a: string, b: string): Promise<boolean> {
  if ((await Deno.stat(a)).size !== (await Deno.stat(b)).size) return false;
  const [first, second] = await Promise.all([digest(a), digest(b)]);
  return first === second;
}

/** Gives a copy the date of the file that it was made from. Not every disk can, and the copy is whole without it. */
export async function keepDate(copy: string, source: string): Promise<void> {
  const { atime, mtime } = await Deno.stat(source);
  if (mtime) await Deno.utime(copy, atime ?? mtime, mtime).catch(() => {});
}

/** Changes when the file does. */
export function stampOf(path: string): string {
  const { size, mtime } = Deno.statSync(path);
  return `${size} ${Number(mtime)}`;
}

/**
 * Whether two names may lead to one file: through a link, a second mount, or a disk that ignores case. Network and FUSE
 * disks can give each path its own inode number, so a copy with the same name, size and date counts too.
 */
export function sameFile(a: string, b: string): boolean {
  if (realLocation(a) === realLocation(b)) return true;
  if (!existsSync(a) || !existsSync(b)) return false;
  return inodeOf(a) === inodeOf(b) || (fold(basename(a)) === fold(basename(b)) && stampOf(a) === stampOf(b));
}

/** Undefined if there is no such file. A disk that has no inode numbers gives the path. */
export function inodeOf(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const { dev, ino } = statSync(path);
  return ino ? `${dev} ${ino}` : realLocation(path);
}
