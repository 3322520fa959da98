import { basename, dirname } from "node:path";
import { fold } from "../catalog/tree_path.ts";
import { isTaken, reasonOf, sameFile, syncFolder } from "./disk.ts";
import type { FolderNames } from "./folder_names.ts";
import { masterAt } from "./originals.ts";
import { photoRow, repoint } from "./photo_rows.ts";
import { companionsOf, followPhoto } from "./sidecar_names.ts";
import type { Store } from "./store.ts";

type Rename = [from: string, to: string];

/**
 * Renames originals with their sidecars, and returns the reason for each that stays. The disk and the database cannot
 * change as one, so the renames are noted first, and `takeBackUnfinishedMoves` reverses them if we never commit.
 */
export function moveOriginals(
  store: Store,
  moves: { photo: number; to: string }[],
  names: FolderNames,
): (string | undefined)[] {
  takeBackUnfinishedMoves(store);
  const plans = moves.map(({ photo, to }) => plan(store, photoRow(store, photo).path, to, names));
  store.remember("renames", plans.filter((it) => typeof it !== "string").flat());
  try {
    const reasons = plans.map((renames) => typeof renames === "string" ? renames : renameAll(renames));
    const made = plans.filter((_, index) => !reasons[index]) as Rename[][];
    new Set(made.flat(2).map((path) => dirname(path))).forEach((folder) => syncFolder(folder));
    store.transaction(() => {
      for (const [original] of made) if (original) repoint(store, ...original);
      store.forget("renames");
    });
    return reasons;
  } catch (error) {
    takeBackUnfinishedMoves(store);
    throw error;
  }
}

export function takeBackUnfinishedMoves(store: Store): void {
  const renames = store.recall<Rename[]>("renames");
  if (!renames) return;
  takeBack(renames);
  store.forget("renames");
}

function plan(store: Store, from: string, to: string, names: FolderNames): Rename[] | string {
  if (from === to) return [];
  if (!isTaken(from)) return `${from} is missing. photo.relink finds it again.`;
  const twin = masterAt(store, to);
  if (twin) return `${basename(to)} is the name of photo ${twin}.`;
  const sidecars = companionsOf(from, names).map((sidecar): Rename => [sidecar, followPhoto(sidecar, to)]);
  const renames = [[from, to] as Rename, ...sidecars].filter(([old, renamed]) => old !== renamed);
  for (const [old, renamed] of renames) {
    const holder = names.find(renamed);
    if (holder && holder !== old) return `${holder} already exists.`;
  }
  for (const [old, renamed] of renames) {
    names.delete(old);
    names.add(renamed);
  }
  return renames;
}

function renameAll(renames: Rename[]): string | undefined {
  for (const [index, [from, to]] of renames.entries()) {
    try {
      if (isTaken(to) && !(fold(from) === fold(to) && sameFile(from, to))) throw new Error(`${to} already exists.`);
      Deno.renameSync(from, to);
    } catch (error) {
      takeBack(renames.slice(0, index));
      return `Cannot rename ${from}: ${reasonOf(error)}`;
    }
  }
}

function takeBack(renames: Rename[]): void {
  for (const [from, to] of renames.toReversed()) {
    try {
      if (isTaken(from) || !isTaken(to)) continue;
      Deno.renameSync(to, from);
      syncFolder(dirname(from));
    } catch {
      // The library must open even so. The file is whole under its new name, where photo.relink finds it.
    }
  }
}
