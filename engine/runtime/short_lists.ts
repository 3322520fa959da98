import { ANSWER_CHARACTERS, shortened } from "../catalog/answer_budget.ts";

/** The lists, each with its full length as `<name>Total` if it was cut. */
export type ShortLists<Lists> =
  & Lists
  & { [Name in keyof Lists & string as `${Name}Total`]?: number }
  & { warnings?: string[]; warningsTotal?: number };

/** Cuts the lists of an answer to fit a model's budget. */
export function shortLists<Lists extends Record<string, unknown[] | undefined>>(
  lists: Lists,
  warnings: string[] = [],
): ShortLists<Lists> {
  const all = Object.entries({ ...lists, ...(warnings.length > 0 && { warnings: [...new Set(warnings)] }) });
  const share = ANSWER_CHARACTERS / all.filter(([, items]) => items?.length).length;
  const answer: Record<string, unknown> = {};
  for (const [name, items] of all) {
    if (!items) continue;
    const kept = shortened(items, share);
    answer[name] = kept;
    if (kept.length < items.length) answer[`${name}Total`] = items.length;
  }
  return answer as ShortLists<Lists>;
}
