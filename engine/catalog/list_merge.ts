// Masks and spots are each one cell that holds a list. Undo treats the items apart, so one step's mask can go while a
// later step's stays.
import { isDeepStrictEqual } from "node:util";
import type { Cell, Value } from "./cell.ts";

type Item = { id: number };

const LISTS = ["masks", "spots"];

export function holdsList(cell: Cell): boolean {
  return cell.kind === "develop" && LISTS.includes(cell.key);
}

/**
 * A three-way merge: makes in `present` the changes that lead from `from` to `to`. `conflicts` are the ids of the items
 * that have been changed in `present` too, and stay as they are there.
 */
export function mergeList(from: Value, to: Value, present: Value): { merged: Value; conflicts: number[] } {
  const [old, wanted, items] = [from, to, present].map((list) => [...(list ?? []) as Item[]]);
  const conflicts: number[] = [];
  for (const id of new Set([...old, ...wanted].map((item) => item.id))) {
    const [was, willBe, is] = [old, wanted, items].map((list) => list.find((item) => item.id === id));
    if (isDeepStrictEqual(was, willBe) || isDeepStrictEqual(is, willBe)) continue;
    if (is && !was && willBe) {
      // A newer item has taken the id of one that was removed.
      items.push({ ...willBe, id: Math.max(...[...items, ...wanted].map((item) => item.id)) + 1 });
    } else if (!isDeepStrictEqual(is, was)) conflicts.push(id);
    else if (!is) items.splice(wanted.indexOf(willBe!), 0, willBe!);
    else items.splice(items.indexOf(is), 1, ...willBe ? [willBe] : []);
  }
  return { merged: items.length > 0 ? items : null, conflicts };
}
