import { basename, dirname, extname, join } from "node:path";
import { fold } from "../catalog/tree_path.ts";
import { isTaken, reasonOf, sameFile, syncFolder } from "../files/disk.ts";
import type { FolderNames } from "../files/folder_names.ts";
import { masterAt } from "./originals.ts";
import { photoRow } from "./photo_rows.ts";
import { repoint } from "./photo_writes.ts";
import { filesOfShot, followPhoto } from "../files/shots.ts";
import type { Store } from "./store.ts";

type Rename = [from: string, to: string];

/** The renames of one shot, which happen all or not at all. */
export interface ShotMove {
  renames: Rename[];
  /** Why it stays as it is. */
  refusal?: string;
}

/**
 * The disk and the database cannot change as one, so renames are noted under these names first, and taken back in this
 * order if we never commit. A file is parked under a spare name while its own goes to another.
 */
const [RENAMES, PARKINGS] = ["renames", "parkings"];

/** For each photo, the move of its whole shot. Photos of one shot get the same object. */
export function planMoves(store: Store, wishes: { photo: number; to: string }[], names: FolderNames): ShotMove[] {
  const moveOf = new Map<string, ShotMove>();
  const moves = wishes.map(({ photo, to }): ShotMove => {
    const from = photoRow(store, photo).path;
    const planned = moveOf.get(from);
    if (planned) {
      const agrees = planned.renames.some(([old, renamed]) => old === from && renamed === to);
      return agrees ? planned : { renames: [], refusal: "It keeps the name of the other files of its shot." };
    }
    if (!isTaken(from)) return { renames: [], refusal: `${from} is missing. photo.relink finds it again.` };
    const renames = filesOfShot(from, names).map((file): Rename => [file, followPhoto(file, from, to)]);
    const move = { renames: renames.filter(([old, renamed]) => old !== renamed && !moveOf.has(old)) };
    for (const [old] of move.renames) moveOf.set(old, move);
    return move;
  });
  refuseCollisions(store, new Set(moves), moveOf, names);
  return moves;
}

/** Whether one of the moves takes a name that another gives up. Such moves must be made in one go. */
export function tradeNames(moves: ShotMove[]): boolean {
  return inTheWay(moves).length > 0;
}

/** Renames the files and points their photos at them. A shot whose files cannot be renamed gets its `refusal`. */
export function makeMoves(store: Store, moves: ShotMove[]): void {
  takeBackUnfinishedMoves(store);
  const parkings = inTheWay(moves).map((path): Rename => [path, spareName(path)]);
  const parked = new Map(parkings);
  const lastLeg = ({ renames }: ShotMove): Rename[] => renames.map(([from, to]) => [parked.get(from) ?? from, to]);
  try {
    if (parkings.length > 0) {
      store.remember(PARKINGS, parkings);
      const refusal = renameAll(parkings);
      if (refusal) throw new Error(refusal);
      syncFolders(parkings);
    }
    store.remember(RENAMES, moves.flatMap(lastLeg));
    for (const move of moves) {
      move.refusal = renameAll(lastLeg(move));
      // Its old name may have gone to another shot already.
      if (move.refusal && parkings.length > 0) throw new Error(move.refusal);
    }
    const made = [...parkings, ...moves.filter(({ refusal }) => !refusal).flatMap(lastLeg)];
    syncFolders(made);
    store.transaction(() => {
      for (const [from, to] of made) repoint(store, from, to);
      for (const note of [RENAMES, PARKINGS]) store.forget(note);
    });
  } catch (error) {
    takeBackUnfinishedMoves(store);
    throw error;
  }
}

export function takeBackUnfinishedMoves(store: Store): void {
  for (const note of [RENAMES, PARKINGS]) {
    const renames = store.recall<Rename[]>(note);
    if (!renames) continue;
    takeBack(renames);
    store.forget(note);
  }
}

/** A name is free if its holder moves too, so one refusal can lead to others. */
function refuseCollisions(store: Store, moves: Set<ShotMove>, moveOf: Map<string, ShotMove>, names: FolderNames): void {
  const waitingFor = new Map<ShotMove, { move: ShotMove; refusal: string }[]>();
  const claimed = new Set<string>();
  for (const move of moves) {
    for (const [, to] of move.renames) {
      const holder = names.find(to);
      const twin = masterAt(store, to);
      const refusal = twin ? `${basename(to)} is the name of photo ${twin}.` : `${holder ?? to} already exists.`;
      const leaving = holder === undefined ? undefined : moveOf.get(holder);
      if (claimed.has(fold(to)) || (!leaving && (holder || twin))) move.refusal ??= refusal;
      else if (leaving) waitingFor.set(leaving, [...waitingFor.get(leaving) ?? [], { move, refusal }]);
      claimed.add(fold(to));
    }
  }
  const refused = [...moves].filter(({ refusal }) => refusal);
  for (const stuck of refused) {
    for (const { move, refusal } of waitingFor.get(stuck) ?? []) {
      if (!move.refusal) refused.push(Object.assign(move, { refusal }));
    }
  }
}

/** The files that hold a name which another file is to get. */
function inTheWay(moves: ShotMove[]): string[] {
  const renames = moves.flatMap(({ renames }) => renames);
  const wanted = new Set(renames.filter(([from, to]) => fold(from) !== fold(to)).map(([, to]) => fold(to)));
  return renames.map(([from]) => from).filter((from) => wanted.has(fold(from)));
}

/** Neither hidden nor without its extension, so that a photo that a crash strands here can still be found. */
function spareName(path: string): string {
  return join(dirname(path), `renaming-${crypto.randomUUID()}${extname(path)}`);
}

function syncFolders(renames: Rename[]): void {
  for (const folder of new Set(renames.flat().map((path) => dirname(path)))) syncFolder(folder);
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
