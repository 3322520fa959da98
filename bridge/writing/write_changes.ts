import { isDeepStrictEqual } from "node:util";
import { type Change, photoOf } from "../../engine/catalog/cell.ts";
import type { Written } from "../../engine/catalog/parts.ts";
import type { Task } from "../../engine/catalog/task.ts";
import { whyImpossible } from "./cell_kinds.ts";
import { batchByPhoto, readCells } from "./cells.ts";
import { writeGate } from "./gate.ts";
import { OutcomeUnknown } from "../link/queue.ts";
import { lightroomVersion, type Session } from "../session.ts";

/** A gate blocks Lightroom's own work, so it is kept to about two seconds. */
export const PHOTOS_PER_GATE = 50;
const DEEPER_THAN_ANY_TREE = 1000;
const CHANGED_MEANWHILE = "It was changed in Lightroom meanwhile, and was left so.";

/**
 * Which changes share a gate, by their positions. What a gate creates cannot be used until it ends, so trees are built
 * a level at a time before the photos change, and taken down a level at a time after.
 */
function planGates(changes: Change[], possible: number[]): number[][] {
  const cells = changes.map(({ cell }) => cell);
  const orderOf = ({ cell, after }: Change): number => {
    if (!("path" in cell || "parent" in cell) || "photo" in cell) return 0;
    const depth = "path" in cell ? cell.path.length : cell.parent.length + 1;
    // Creations sort below zero, shallowest first. Deletions sort above it, deepest first.
    return after ? depth - DEEPER_THAN_ANY_TREE : DEEPER_THAN_ANY_TREE - depth;
  };
  return [...Map.groupBy(possible, (position) => orderOf(changes[position]))]
    .sort(([a], [b]) => a - b)
    .flatMap(([, positions]) => batchByPhoto(cells, positions, PHOTOS_PER_GATE));
}

function photosOf(changes: Change[], gates: number[][]): string {
  const ids = [...new Set(gates.flat().flatMap((position) => photoOf(changes[position].cell) ?? []))];
  return ids.length > 60 ? `${ids.slice(0, 60).join(", ")} and ${ids.length - 60} more` : ids.join(", ") || "none";
}

/** `Writer.write`: one gate after another, each read back, with other calls free to come between. */
export async function writeChanges(session: Session, label: string, changes: Change[], task: Task): Promise<Written[]> {
  const version = lightroomVersion(session);
  const written = changes.map((change): Written => ({ value: change.before, reason: whyImpossible(change, version) }));
  const gates = planGates(changes, [...changes.keys()].filter((position) => !written[position].reason));
  const photosIn = (positions: number[]): number =>
    new Set(positions.flatMap((at) => photoOf(changes[at].cell) ?? [])).size;
  const total = photosIn(gates.flat());
  let done = 0;
  for (const [number, positions] of gates.entries()) {
    if (total > PHOTOS_PER_GATE) task.progress(done, total);
    try {
      // A long write gives the user time to change what it has yet to reach. Their value stands.
      const present = done > 0 ? await readCells(session, positions.map((at) => changes[at].cell)) : undefined;
      const due = positions.filter((position, at) => {
        if (!present || isDeepStrictEqual(present[at], changes[position].before)) return true;
        written[position] = { value: present[at], before: present[at], reason: CHANGED_MEANWHILE };
      });
      const gateTask: Task = { ...task, progress: (steps) => task.progress(done + steps, total) };
      const outcomes = due.length > 0 ? await writeGate(session, label, due.map((at) => changes[at]), gateTask) : [];
      outcomes.forEach((outcome, at) => written[due[at]] = outcome);
      done += photosIn(positions);
    } catch (error) {
      const { message } = error as Error;
      if (error instanceof OutcomeUnknown && gates.length > 1) {
        throw new OutcomeUnknown(
          `${message} Photos written: ${photosOf(changes, gates.slice(0, number))}. ` +
            `Not known: ${photosOf(changes, [positions])}. Not written: ${photosOf(changes, gates.slice(number + 1))}.`,
        );
      }
      if (error instanceof OutcomeUnknown || number === 0) throw error;
      for (const position of gates.slice(number).flat()) written[position].reason = message;
      return written;
    }
  }
  if (total > PHOTOS_PER_GATE) task.progress(total, total);
  return written;
}
