import { chunksOf } from "../../engine/catalog/chunks.ts";
import type { Task } from "../../engine/catalog/task.ts";
import { OutcomeUnknown } from "../link/queue.ts";

/** Works through items a chunk at a time. After a chunk that did not run, it and the rest get the reason. */
export async function inChunks<Item, Outcome>(
  items: Item[],
  size: number,
  task: Task,
  work: (chunk: Item[]) => Promise<Outcome[]>,
  skip: (item: Item, reason: string) => Outcome,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const chunk of chunksOf(items, size)) {
    try {
      outcomes.push(...await work(chunk));
    } catch (error) {
      if (outcomes.length === 0 || error instanceof OutcomeUnknown) throw error;
      return outcomes.concat(items.slice(outcomes.length).map((item) => skip(item, (error as Error).message)));
    }
    if (items.length > size) task.progress(outcomes.length, items.length);
  }
  return outcomes;
}
