import { ANSWER_CHARACTERS, shortened } from "../catalog/answer_budget.ts";

/** Cuts the lists of an answer to fit a model's budget. A list that was cut gets its full length as `<name>Total`. */
export function shortLists(lists: Record<string, unknown[]>, warnings: string[] = []): Record<string, unknown> {
  const all = { ...lists, ...(warnings.length > 0 && { warnings: [...new Set(warnings)] }) };
  const share = ANSWER_CHARACTERS / Object.values(all).filter((items) => items.length > 0).length;
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, items]): [string, unknown][] => {
      const kept = shortened(items, share);
      return kept.length < items.length ? [[name, kept], [`${name}Total`, items.length]] : [[name, items]];
    }),
  );
}
